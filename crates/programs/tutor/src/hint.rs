//! Hints as coloured text.

use anyhow::Result;
use checker::Checker;
use course::Lesson;
use explain::{advise, hints};

use crate::show::{self, BOLD, FAINT};

/// The hints given so far, and a new one.
pub fn next(checker: &Checker, lesson: &Lesson) -> Result<String> {
    let id = &lesson.id;
    let Some(hints) = hints::next(checker, lesson)? else {
        let (verdict, findings) = advise(checker, lesson)?;
        return Ok(match verdict.passed() {
            true => format!("{id} passes, so it needs no more hints."),
            false => format!(
                "{id} does not compile. Start with this:\n\n{}",
                show::joined(show::problems(&verdict, &findings))
            ),
        });
    };
    let (shown, all) = (hints.shown.len(), hints.in_all);
    let heading = format!(
        "{BOLD}Hint {shown} of {all} for `{}` in {id}{BOLD:#}",
        hints.step
    );
    let advice = hints
        .advice
        .iter()
        .map(|text| format!("{BOLD}Start from this:{BOLD:#} {text}"));
    let mut text = show::joined(advice.take(1).chain([heading]));
    for (i, hint) in hints.shown.iter().enumerate() {
        let style = if i + 1 < shown {
            FAINT
        } else {
            anstyle::Style::new()
        };
        text += &format!(
            "\n  {style}{}. {}{style:#}",
            i + 1,
            hint.replace('\n', "\n   ")
        );
    }
    if shown == all && checker.course.has_solutions() {
        text += &format!(
            "\nThat was the last hint. `cargo xtask solution {} --force` shows the answer.",
            lesson.number()
        );
    }
    Ok(text)
}
