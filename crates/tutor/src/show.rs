//! Verdicts as coloured text. Whoever prints it strips the colour if the terminal wants none.

use std::{
    io::{IsTerminal, stdout},
    path::Path,
};

use anstyle::{AnsiColor, Style};
use checker::{Status, StepVerdict, Verdict};
use course::{Course, Lesson};
use plumbing::text::without_colour;
use textwrap::{Options, WordSplitter};

pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

const RESULT_TIP: &str = "Tip: candle's calls return a `Result`, and so do `+`, `-`, `*` and `/` on \
                          tensors. Write `(a * b)?` to get the tensor, and `Ok(…)` to return one.\n\n";

fn style(status: Status) -> Style {
    match status {
        Status::Passed => AnsiColor::Green.on_default(),
        Status::Todo => Style::new(),
        Status::Blocked => AnsiColor::Yellow.on_default(),
        _ => AnsiColor::Red.on_default().bold(),
    }
}

/// A sign and a word, so that colour is never the only cue.
fn labelled(name: &str, width: usize, status: Status) -> String {
    let sign = match status {
        Status::Passed => '✓',
        Status::Todo | Status::Blocked => '·',
        _ => '✗',
    };
    let style = style(status);
    format!(
        "{style}{sign}{style:#} {name:width$}  {style}{}{style:#}",
        status.name()
    )
}

pub fn heading(lesson: &Lesson, verdict: &Verdict) -> String {
    let (style, status) = (style(verdict.status), verdict.status.name());
    format!(
        "{BOLD}{} · {}{BOLD:#}: {style}{status}{style:#}",
        lesson.id, lesson.title
    )
}

/// One line for each lesson, under its part, with an arrow at the `selected` row.
pub fn by_part(rows: &[(&Lesson, &Verdict)], selected: Option<usize>) -> String {
    let width = rows
        .iter()
        .map(|(lesson, _)| lesson.id.len())
        .max()
        .unwrap_or(0);
    let mut lines = Vec::new();
    for (i, (lesson, verdict)) in rows.iter().enumerate() {
        if i == 0 || rows[i - 1].0.part != lesson.part {
            lines.push(format!("{BOLD}{}{BOLD:#}", lesson.part));
        }
        let arrow = if selected == Some(i) { '>' } else { ' ' };
        let padding = " ".repeat(Status::CompileError.name().len() - verdict.status.name().len());
        let label = labelled(&lesson.id, width, verdict.status);
        lines.push(format!(
            "{arrow} {label}{padding} {FAINT}{}{FAINT:#}",
            lesson.title
        ));
    }
    lines.join("\n")
}

pub fn progress(verdicts: &[Verdict]) -> String {
    let cell = |verdict: &Verdict| match verdict.passed() {
        true => format!("{0}█{0:#}", style(Status::Passed)),
        false => format!("{FAINT}░{FAINT:#}"),
    };
    let bar: String = verdicts.iter().map(cell).collect();
    let done = verdicts.iter().filter(|verdict| verdict.passed()).count();
    format!("Progress {bar} {done}/{}", verdicts.len())
}

fn compile_errors(verdict: &Verdict) -> String {
    let errors = without_colour(&verdict.message);
    let unwrapped = [
        "`Result<Tensor,",
        "`Result<candle_core::Tensor,",
        "for `Result<",
        "&Result<",
    ];
    let tip = errors.contains("Tensor") && unwrapped.iter().any(|sign| errors.contains(sign));
    format!("{}{}", if tip { RESULT_TIP } else { "" }, verdict.message)
}

/// The steps, what is wrong with them, and the plots.
pub fn details(course: &Course, verdict: &Verdict) -> String {
    if !verdict.has_steps_to_show() {
        return compile_errors(verdict);
    }
    let width = verdict
        .steps
        .iter()
        .map(|step| step.name.len())
        .max()
        .unwrap_or(0);
    let line = |step: &StepVerdict| format!("  {}", labelled(&step.name, width, step.status));
    let mut blocks = vec![
        verdict
            .steps
            .iter()
            .map(line)
            .collect::<Vec<_>>()
            .join("\n"),
    ];
    if verdict.status == Status::CompileError {
        blocks.push(compile_errors(verdict));
    }
    let current = verdict.current_step().map(|step| &step.name);
    for step in &verdict.steps {
        let worth_telling = step.status != Status::Todo || Some(&step.name) == current;
        match step.status {
            Status::Blocked => {
                blocks.push(format!("`{}` is blocked. {}", step.name, step.message()))
            }
            Status::Passed | Status::CompileError => {}
            _ if worth_telling => blocks.push(diagnosis(step)),
            _ => {}
        }
    }
    if !verdict.warnings.is_empty() {
        blocks.push(verdict.warnings.clone());
    }
    if matches!(verdict.status, Status::Passed | Status::Failed) && !verdict.output.is_empty() {
        blocks.push(printed("`main`", &verdict.output));
    }
    if !verdict.figures.is_empty() {
        let files = verdict
            .figures
            .iter()
            .map(|file| format!("\n  {}", path(course, file)));
        blocks.push(format!(
            "{FAINT}Your plots:{FAINT:#}{}",
            files.collect::<String>()
        ));
    }
    blocks.join("\n\n")
}

fn diagnosis(step: &StepVerdict) -> String {
    let mut lines = Vec::new();
    if let Some(diagnosis) = &step.diagnosis {
        lines.extend(explanations(step));
        lines.extend(suspects(step).map(|text| text + "\n"));
        lines.extend(diagnosis.observations(&step.name));
        lines.extend(diagnosis.evidence());
    }
    if !step.output.is_empty() {
        lines.push(printed("It", &step.output));
    }
    lines.extend(values(step).map(|text| format!("\n{text}")));
    lines.join("\n")
}

/// What an investigation has added to the step that was shown as `before`.
pub fn findings(before: &StepVerdict, step: &StepVerdict) -> impl Iterator<Item = String> {
    let named =
        explanations(step).filter(|_| before.mistake().is_none() && step.mistake().is_some());
    [named, suspects(step), values(step)].into_iter().flatten()
}

fn explanations(step: &StepVerdict) -> Option<String> {
    let causes = step.diagnosis.as_ref()?.explanations().into_iter();
    let lines = causes.map(|cause| format!("{BOLD}In `{}`: {cause}{BOLD:#}", step.name));
    lines.reduce(|all, line| all + "\n" + &line)
}

fn suspects(step: &StepVerdict) -> Option<String> {
    let pointers = step.pointers().map(|(sentence, suspect)| {
        let (line, code, question) = (suspect.place.line, &suspect.place.code, &suspect.question);
        format!("{BOLD}{sentence}{BOLD:#}\n{FAINT}{line:5} |{FAINT:#} {code}\n{question}")
    });
    pointers.reduce(|all, pointer| all + "\n" + &pointer)
}

fn values(step: &StepVerdict) -> Option<String> {
    Some(crate::trace::shown(&step.name, step.trace.as_ref()?))
}

fn printed(who: &str, output: &str) -> String {
    format!(
        "{FAINT}{who} printed:{FAINT:#}\n{}",
        textwrap::indent(output, "  ")
    )
}

/// A path from the current folder if that is the course's, and else in full.
pub fn path(course: &Course, path: &Path) -> String {
    let at_root = std::env::current_dir().is_ok_and(|here| here == course.root);
    let short = path.strip_prefix(&course.root).ok().filter(|_| at_root);
    short.unwrap_or(path).display().to_string()
}

/// Lines of at most `width` columns. A broken line goes on at its own indent.
pub fn wrapped(text: &str, width: usize) -> Vec<String> {
    let wrap = |line: &str| {
        let indent = &line[..line.len() - line.trim_start_matches(' ').len()];
        let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
        let options = options.subsequent_indent(&indent[..indent.len().min(width / 2)]);
        textwrap::wrap(line, options)
            .into_iter()
            .map(String::from)
            .collect::<Vec<_>>()
    };
    text.replace('\t', "    ")
        .split('\n')
        .flat_map(wrap)
        .collect()
}

/// Text wrapped to the terminal, or as it is for a file or a pipe.
pub fn fitted(text: &str) -> String {
    match stdout().is_terminal().then(crossterm::terminal::size) {
        Some(Ok((columns @ 20.., _))) => wrapped(text, columns.into()).join("\n"),
        _ => text.into(),
    }
}
