//! A verdict.

use checker::{Diagnosis, Status, StepVerdict, Verdict};
use explain::{Findings, StepFindings, Trace};
use plumbing::text::without_colour;

use crate::escape;

pub fn badge(status: Status) -> String {
    let name = status.name();
    format!(
        "<span class=\"badge {name}\">{}</span>",
        name.replace('_', " ")
    )
}

/// Text in which `backticks` mark code.
pub fn prose(text: &str) -> String {
    let piece = |(i, piece)| match i % 2 {
        0 => escape(piece),
        _ => format!("<code>{}</code>", escape(piece)),
    };
    text.split('`').enumerate().map(piece).collect()
}

fn folded(summary: &str, text: &str) -> String {
    match text.is_empty() {
        true => String::new(),
        false => format!(
            "<details><summary>{summary}</summary><pre>{}</pre></details>",
            escape(text)
        ),
    }
}

/// Lines of sentences, and then lines of code, which are indented.
pub fn prose_and_code(text: &str) -> String {
    let (words, code) = text.split_once("\n  ").unwrap_or((text, ""));
    let paragraphs = words.lines().map(|line| format!("<p>{}</p>", prose(line)));
    String::from_iter(paragraphs) + &preformatted(&code.replace("\n  ", "\n"))
}

fn advice(text: &str) -> String {
    format!("<div class=\"advice\">{}</div>", prose_and_code(text))
}

fn compile_errors(verdict: &Verdict, findings: &Findings) -> String {
    let mut html = String::new();
    for (error, text) in findings.compile_errors(verdict) {
        let (sentence, code) = error.split_once('\n').unwrap_or((&error, ""));
        html += &format!(
            "<p class=\"mistake\">{}</p>{}",
            prose(sentence),
            preformatted(code)
        );
        html.extend((!text.is_empty()).then(|| advice(&text)));
    }
    if verdict.errors.iter().any(|it| it.line.is_some()) {
        html += &folded(
            "All errors, in rustc's full text",
            &without_colour(&verdict.message()),
        );
    }
    html
}

fn step(step: &StepVerdict, findings: &Findings) -> String {
    let found = findings.of(&step.name);
    let (badge, name) = (badge(step.status), escape(&step.name));
    let mut html = format!("<li>{badge} <code>{name}</code>");
    for cause in step.diagnosis.iter().flat_map(Diagnosis::explanations) {
        html += &format!("<p class=\"mistake\">{}</p>", prose(&cause));
    }
    let own_advice = findings
        .advice_on(&step.name)
        .filter(|it| !it.is_for_compile_error);
    html.extend(own_advice.map(|it| advice(&it.text())));
    for (sentence, suspect) in found.into_iter().flat_map(StepFindings::pointers) {
        html += &format!(
            "<div class=\"suspect\"><p>{}</p><pre>{} | {}</pre><p>{}</p></div>",
            prose(&sentence),
            suspect.place.line,
            escape(suspect.place.code.trim()),
            prose(&suspect.question)
        );
    }
    if let Some(diagnosis) = &step.diagnosis {
        for sentence in diagnosis.observations(&step.name) {
            html += &format!("<p>{}</p>", prose(&sentence));
        }
        html += &preformatted(&diagnosis.evidence().join("\n"));
    }
    if let Some(notice) = found.and_then(StepFindings::time_notice) {
        html += &format!("<p class=\"faint\">{}</p>", prose(&notice));
    }
    if let Some(found) = found
        && let Some(values) = &found.trace
    {
        let open = if found.suspects.is_empty() && findings.advice_on(&step.name).next().is_none() {
            " open"
        } else {
            ""
        };
        html += &format!(
            "<details{open}><summary>Its values, line by line</summary>{}</details>",
            trace(values)
        );
    }
    html + &folded("What it printed", &step.output) + "</li>"
}

fn preformatted(text: &str) -> String {
    match text.is_empty() {
        true => String::new(),
        false => format!("<pre>{}</pre>", escape(text)),
    }
}

fn trace(trace: &Trace) -> String {
    let mut html = String::new();
    for line in &trace.lines {
        html += &format!("{:3} | {}\n", line.number, escape(&line.code));
        let indent = " ".repeat(line.code.len() - line.code.trim_start().len());
        for value in &line.values {
            let value = escape(value);
            html += &format!("      {indent}<em class=\"traced\">→ {value}</em>\n");
        }
    }
    format!("<pre>{html}{}</pre>", escape(&trace.ending))
}

/// The scores, the compiler's errors, and each step with its diagnosis.
pub fn verdict(verdict: &Verdict, findings: &Findings) -> String {
    let errors = compile_errors(verdict, findings);
    if !verdict.has_steps_to_show() {
        return errors;
    }
    let (mut scores, mut steps) = (String::new(), String::new());
    for one in &verdict.steps {
        steps += &step(one, findings);
        if let Some(score) = &one.score {
            scores += &format!("<p class=\"score\">{}</p>", prose(score));
        }
    }
    format!(
        "{scores}{errors}<ol class=\"steps\">{steps}</ol>{}",
        folded("What <code>main</code> printed", &verdict.output)
    )
}
