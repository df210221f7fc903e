//! A step's values beside its lines, as coloured text.

use anstyle::AnsiColor;
use anyhow::{Context, Result, ensure};
use checker::{Checker, Trace};
use course::Lesson;
use plumbing::text::printable;

use crate::show::{BOLD, FAINT};

/// Of the step named, or the one to work on, or the first.
pub fn of(checker: &Checker, lesson: &Lesson, step: Option<&str>) -> Result<String> {
    let verdict = checker.verdict(lesson)?;
    let names: Vec<&str> = verdict
        .steps
        .iter()
        .map(|step| step.name.as_str())
        .collect();
    let current = verdict.current_step().map(|step| step.name.as_str());
    let step = step
        .or(current)
        .or(names.first().copied())
        .unwrap_or_default();
    let (id, all) = (&lesson.id, names.join("`, `"));
    ensure!(
        names.contains(&step),
        "{id} has no step `{}`: it has `{all}`",
        printable(step)
    );
    let trace = checker.trace(lesson, step)?.with_context(|| {
        format!(
            "`{step}` has to compile first: `cargo xtask check {}` shows why it does not",
            lesson.number()
        )
    })?;
    Ok(shown(step, &trace))
}

pub fn shown(step: &str, trace: &Trace) -> String {
    let mut lines = vec![format!(
        "{BOLD}The values in `{step}`, on {}:{BOLD:#}",
        trace.input.label
    )];
    lines.extend(
        trace
            .input
            .arguments
            .iter()
            .map(|argument| format!("  {argument}")),
    );
    let (plain, reached) = (AnsiColor::Cyan.on_default(), AnsiColor::Green.on_default());
    for line in &trace.lines {
        lines.push(format!("{FAINT}{:5} |{FAINT:#} {}", line.number, line.code));
        let indent = " ".repeat(line.code.len() - line.code.trim_start().len());
        for value in &line.values {
            let (style, mark) = if value.is_reached {
                (reached, Trace::MARK)
            } else {
                (plain, '→')
            };
            lines.push(format!(
                "        {indent}{style}{mark} {}{style:#}",
                value.text
            ));
        }
    }
    lines.push(trace.ending.clone());
    let mut values = trace.lines.iter().flat_map(|line| &line.values);
    if values.any(|value| value.is_reached) {
        lines.push(format!("{FAINT}{}{FAINT:#}", Trace::LEGEND));
    }
    lines.join("\n")
}
