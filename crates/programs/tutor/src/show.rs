//! Verdicts as coloured text. The colour is removed on printing, if the terminal wants none.

use std::{
    io::{IsTerminal, stdout},
    path::Path,
};

use anstyle::{AnsiColor, Style};
use checker::{Status, StepVerdict, Verdict};
use course::{Course, Lesson};
use explain::{Advice, Findings, StepFindings, Trace};
use textwrap::{Options, WordSplitter};

pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// In lines. A longer trace would push the diagnosis off the screen.
const LONGEST_UNASKED_TRACE: usize = 50;

fn style(status: Status) -> Style {
    match status {
        Status::Passed => AnsiColor::Green.on_default(),
        Status::Todo => Style::new(),
        Status::Blocked => AnsiColor::Yellow.on_default(),
        _ => AnsiColor::Red.on_default().bold(),
    }
}

/// A sign and a word, so that it can be read without colour.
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
            "{arrow} {label}{padding} {FAINT}{}{}{FAINT:#}",
            lesson.title,
            lesson.remark()
        ));
    }
    lines.join("\n")
}

/// What follows the last lesson, or all of them.
pub fn farewell(course: &Course) -> String {
    match course.ending() {
        Some(ending) => format!(
            "Read {} for a recap, projects to try, further reading and a glossary.",
            ending.page()
        ),
        None => "`cargo xtask report` shows all your plots, and `cargo xtask fit` takes data of \
                 your own."
            .into(),
    }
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

fn compile_errors(verdict: &Verdict, findings: &Findings) -> String {
    let red = style(Status::CompileError);
    joined(
        findings
            .compile_errors(verdict)
            .into_iter()
            .map(|(error, advice)| {
                let (first, rest) = error.split_at(error.find('\n').unwrap_or(error.len()));
                format!("{red}{first}{red:#}{rest}\n{advice}")
                    .trim_end()
                    .into()
            }),
    )
}

/// Where to find what the brief errors leave out. It is empty if they leave out nothing.
pub fn full_errors_notice(verdict: &Verdict, how: &str) -> String {
    match verdict.errors.iter().filter(|it| it.line.is_some()).count() {
        0 => String::new(),
        1 => format!("{FAINT}{how} shows rustc's full text.{FAINT:#}"),
        count => format!("{FAINT}{how} shows rustc's full text of the {count} errors.{FAINT:#}"),
    }
}

/// The scores, and then a line for each step. It is empty if no step could be judged.
pub fn steps(verdict: &Verdict) -> String {
    let steps = verdict.steps.iter().filter(|_| verdict.has_steps_to_show());
    let width = steps.clone().map(|step| step.name.len()).max().unwrap_or(0);
    let scores = steps.clone().flat_map(|step| &step.score);
    let mut lines: Vec<String> = scores
        .map(|score| format!("{BOLD}{score}{BOLD:#}\n"))
        .collect();
    lines.extend(steps.map(|step| format!("  {}", labelled(&step.name, width, step.status))));
    lines.join("\n")
}

/// Paragraphs on what is wrong, the most important first, each with the findings on its step.
pub fn problems(verdict: &Verdict, findings: &Findings) -> Vec<String> {
    let mut paragraphs = Vec::new();
    if verdict.status == Status::CompileError {
        paragraphs.push(compile_errors(verdict, findings));
    }
    let mut steps: Vec<&StepVerdict> = verdict.steps.iter().collect();
    steps.sort_by_key(|step| step.priority());
    for (rank, step) in steps.into_iter().enumerate() {
        match step.status {
            Status::Passed | Status::CompileError => {}
            Status::Todo if rank > 0 => {}
            Status::Blocked => paragraphs.push(format!(
                "`{}` is blocked. {}",
                step.name,
                diagnosis(step, findings)
            )),
            _ => {
                let found = findings.of(&step.name).map(step_findings);
                paragraphs.push(joined([
                    diagnosis(step, findings),
                    found.unwrap_or_default(),
                ]));
            }
        }
    }
    paragraphs.push(verdict.warnings.clone());
    paragraphs
}

/// What `main` printed, and where the plots are.
pub fn experiment(course: &Course, verdict: &Verdict) -> String {
    // The numbers that `main` prints are for other data than a score's, and could be mistaken for it.
    let has_score = verdict.steps.iter().any(|step| step.score.is_some());
    let is_wanted = verdict.passed() || verdict.status == Status::Failed && !has_score;
    let mut paragraphs = Vec::new();
    if is_wanted && !verdict.output.is_empty() {
        paragraphs.push(printed("`main`", &verdict.output));
    }
    if !verdict.figures.is_empty() {
        let files = verdict
            .figures
            .iter()
            .map(|file| format!("\n  {}", path(course, file)));
        paragraphs.push(format!(
            "{FAINT}Your plots:{FAINT:#}{}",
            files.collect::<String>()
        ));
    }
    joined(paragraphs)
}

/// The paragraphs that are not empty, with a blank line between them.
pub fn joined(paragraphs: impl IntoIterator<Item = String>) -> String {
    let filled = paragraphs.into_iter().filter(|text| !text.is_empty());
    filled.collect::<Vec<_>>().join("\n\n")
}

fn diagnosis(step: &StepVerdict, findings: &Findings) -> String {
    let mut lines = Vec::new();
    if !step.output.is_empty() {
        lines.push(printed(&format!("`{}`", step.name), &step.output));
    }
    if let Some(diagnosis) = &step.diagnosis {
        let causes = diagnosis.explanations().into_iter();
        lines.extend(causes.map(|cause| format!("{BOLD}In `{}`: {cause}{BOLD:#}", step.name)));
        let advice = findings.advice_on(&step.name).map(Advice::text);
        lines.extend(advice.map(|text| {
            let (first, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
            format!("{BOLD}In `{}`: {first}{BOLD:#}{rest}\n", step.name)
        }));
        lines.extend(diagnosis.observations(&step.name));
        lines.extend(diagnosis.evidence());
    }
    lines.join("\n")
}

/// The suspect lines of a step, or else its trace.
pub fn step_findings(found: &StepFindings) -> String {
    let pointers = found.pointers().map(|(sentence, suspect)| {
        let (line, code, question) = (suspect.place.line, &suspect.place.code, &suspect.question);
        format!("{BOLD}{sentence}{BOLD:#}\n{FAINT}{line:5} |{FAINT:#} {code}\n{question}")
    });
    let notice = found
        .time_notice()
        .map(|text| format!("{FAINT}{text}{FAINT:#}"));
    let values = found
        .trace
        .iter()
        .map(|values| match trace(&found.name, values) {
            text if text.lines().count() <= LONGEST_UNASKED_TRACE => text,
            _ => format!(
                "`cargo xtask trace` shows the values in `{}`, line by line.",
                found.name
            ),
        });
    pointers
        .chain(notice)
        .chain(values)
        .collect::<Vec<_>>()
        .join("\n")
}

/// A step's code, with its values below the lines that set them.
pub fn trace(step: &str, trace: &Trace) -> String {
    let (input, cyan) = (&trace.input, AnsiColor::Cyan.on_default());
    let mut lines = vec![format!(
        "{BOLD}The values in `{step}`, on {}:{BOLD:#}",
        input.label
    )];
    lines.extend(input.arguments.iter().map(|text| format!("  {text}")));
    for line in &trace.lines {
        lines.push(format!("{FAINT}{:5} |{FAINT:#} {}", line.number, line.code));
        let indent = " ".repeat(8 + line.code.len() - line.code.trim_start().len());
        lines.extend(
            line.values
                .iter()
                .map(|it| format!("{indent}{cyan}→ {it}{cyan:#}")),
        );
    }
    lines.push(trace.ending.clone());
    lines.join("\n")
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

/// Lines of at most `width` columns. A wrapped line keeps its indent.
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
