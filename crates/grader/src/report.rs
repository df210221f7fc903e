//! What `grade` says in the terminal.

use std::{
    io::{Write, stdout},
    path::Path,
};

use anyhow::{Result, ensure};

use crate::{
    class::{CLASS_PAGE, GRADES},
    copies::Likeness,
    grades::{Gradebook, Outcome, StudentGrade},
    import::Import,
    returns,
    text::{counted, line},
};

const MOST_LINES_SHOWN: usize = 20;

pub struct Report<'a> {
    pub book: &'a Gradebook,
    pub folder: &'a Path,
}

/// Grading goes on if nobody is listening.
fn say(text: &str) {
    let _ = writeln!(stdout(), "{}", line(text));
}

pub fn nothing_yet(settings: &Path) {
    say(&format!(
        "There is no work to grade yet: give an export. The settings are in {}.",
        settings.display()
    ));
}

fn some_lines(label: &str, lines: &[String]) {
    for text in lines.iter().take(MOST_LINES_SHOWN) {
        say(&format!("{label}: {text}"));
    }
    if let more @ 1.. = lines.len().saturating_sub(MOST_LINES_SHOWN) {
        say(&format!("{label}: {more} more are on the class page"));
    }
}

impl Report<'_> {
    /// As soon as the gradebook is written. A first run has no `changes`.
    pub fn grades(&self, changes: Option<&[String]>, marked_now: usize, imports: &[Import]) {
        let (mut notes, mut counts) = (self.book.notices.clone(), Vec::new());
        for (concern, flagged) in self.book.concerns() {
            match concern.is_pressing() {
                true => notes.extend(
                    flagged
                        .iter()
                        .map(|(grade, text)| format!("{}: {text}", grade.who())),
                ),
                false => counts.push(format!(
                    "{} ({})",
                    concern.heading().to_lowercase(),
                    flagged.len()
                )),
            }
        }
        some_lines("note", &notes);
        match changes {
            Some([]) => say("No grade has changed."),
            _ => some_lines("changed", changes.unwrap_or_default()),
        }
        if !counts.is_empty() {
            say(&format!("On the class page: {}.", counts.join(", ")));
        }
        let lessons = self.book.students.iter().flat_map(|grade| &grade.lessons);
        let files = lessons.filter(|lesson| lesson.file.is_some()).count();
        say(&format!("{}.", self.book.summary()));
        say(&format!(
            "Graded {} now, and reused the verdicts of {} unchanged or identical.",
            counted(marked_now, "file"),
            files.saturating_sub(marked_now)
        ));
        self.file("Gradebook", GRADES);
        imports
            .iter()
            .for_each(|import| self.file("To import", import.name));
    }

    /// It is an error if the grader failed on someone.
    pub fn pages(&self, likenesses: &[Likeness], has_zip: bool) -> Result<()> {
        self.file("Class page", CLASS_PAGE);
        self.file("For students", "feedback");
        if has_zip {
            self.file("To upload", returns::FILE);
        }
        if !likenesses.is_empty() {
            say("note: some work equals another's or the solutions: see the class page");
        }
        let has_failed = |grade: &&StudentGrade| {
            grade.total.is_none()
                && grade
                    .lessons
                    .iter()
                    .any(|lesson| lesson.status == Outcome::GraderError)
        };
        let failed = self.book.students.iter().filter(has_failed).count();
        ensure!(
            failed == 0,
            "a grader error left {} without a score: see the notes, and run the same command again",
            counted(failed, "student")
        );
        Ok(())
    }

    fn file(&self, what: &str, name: &str) {
        say(&format!("{what:13}{}", self.folder.join(name).display()));
    }
}
