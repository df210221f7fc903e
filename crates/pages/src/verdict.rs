//! A verdict and its plots.

use anyhow::Result;
use checker::{Picture, Status, StepVerdict, Verdict};
use figure::Figure;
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
fn prose(text: &str) -> String {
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

fn step(step: &StepVerdict) -> String {
    let (evidence, sentences): (Vec<&str>, Vec<&str>) = step
        .message
        .lines()
        .partition(|line| line.starts_with("  "));
    let mut html = format!(
        "<li>{} <code>{}</code>",
        badge(step.status),
        escape(&step.name)
    );
    for (i, sentence) in sentences.into_iter().enumerate() {
        let class = if i == 0 && step.mistake.is_some() {
            " class=\"mistake\""
        } else {
            ""
        };
        html += &format!("<p{class}>{}</p>", prose(sentence));
    }
    if !evidence.is_empty() {
        html += &format!("<pre>{}</pre>", escape(&evidence.join("\n")));
    }
    html + &folded("What it printed", &step.output) + "</li>"
}

/// The compiler's errors, or each step with its diagnosis.
pub fn verdict(verdict: &Verdict) -> String {
    if verdict.status == Status::CompileError {
        return format!("<pre>{}</pre>", escape(&without_colour(&verdict.message)));
    }
    let steps: String = verdict.steps.iter().map(step).collect();
    format!(
        "<ol class=\"steps\">{steps}</ol>{}",
        folded("What <code>main</code> printed", &verdict.output)
    )
}

/// Each of the answer's plots beside its target, on the target's axes.
pub fn pictures(pictures: &[Picture]) -> Result<String> {
    let panel = |heading: &str, figure: Option<&Figure>| -> Result<String> {
        let content = match figure {
            Some(figure) => plot(&figure.to_svg()?, &figure.title),
            None => "<div class=\"blank\">Not drawn</div>".into(),
        };
        Ok(format!("<div><h4>{heading}</h4>{content}</div>"))
    };
    let pair = |picture: &Picture| {
        let mut panels = panel("Yours", picture.yours_on_target_axes().as_ref())?;
        if picture.target.is_some() {
            panels += &panel("Target", picture.target.as_ref())?;
        }
        let caption = prose(&picture.caption);
        Ok(format!(
            "<figure><figcaption>{caption}</figcaption><div class=\"pair\">{panels}</div></figure>"
        ))
    };
    pictures.iter().map(pair).collect()
}

pub(crate) fn plot(svg: &str, description: &str) -> String {
    format!(
        "<span class=\"plot\" role=\"img\" aria-label=\"{}\">{svg}</span>",
        escape(description)
    )
}
