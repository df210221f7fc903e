//! What `grade` says in the terminal.

use std::io::{Write, stdout};

use super::gradebook::{concerns, summary};
use crate::{
    base::text::{counted, line},
    class::Concern,
    score::Gradebook,
};

const MOST_LINES_SHOWN: usize = 20;

/// Grading goes on if nobody is listening.
pub fn say(text: &str) {
    let _ = writeln!(stdout(), "{}", line(text));
}

pub fn say_path(what: &str, path: &str) {
    say(&format!("{what:13}{path}"));
}

pub fn say_some(label: &str, lines: &[String]) {
    for text in lines.iter().take(MOST_LINES_SHOWN) {
        say(&format!("{label}: {text}"));
    }
    if let more @ 1.. = lines.len().saturating_sub(MOST_LINES_SHOWN) {
        say(&format!("{label}: and {more} more"));
    }
}

/// A first run has no `changes`.
pub fn report(book: &Gradebook, changes: Option<&[String]>, files: usize, judged_now: usize) {
    let (mut conflicts, mut notes, mut counts) = (Vec::new(), book.notices.clone(), Vec::new());
    for (concern, flagged) in concerns(book) {
        let lines = flagged
            .iter()
            .map(|(grade, text)| format!("{}: {text}", grade.who));
        match concern {
            Concern::Conflict => conflicts.extend(lines),
            _ if concern.is_pressing() => notes.extend(lines),
            _ => counts.push(format!(
                "{} ({})",
                concern.heading().to_lowercase(),
                flagged.len()
            )),
        }
    }
    say_some("conflict", &conflicts);
    say_some("note", &notes);
    match changes {
        Some([]) => say("No grade has changed."),
        _ => say_some("changed", changes.unwrap_or_default()),
    }
    if !counts.is_empty() {
        say(&format!("On the class page: {}.", counts.join(", ")));
    }
    say(&format!("{}.", summary(book)));
    let reused = files.saturating_sub(judged_now);
    say(&format!(
        "Graded {} now, and reused the verdicts of {reused} unchanged or identical.",
        counted(judged_now, "file")
    ));
}
