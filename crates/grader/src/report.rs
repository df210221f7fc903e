//! What `grade` says in the terminal.

use std::{
    io::{Write, stdout},
    path::Path,
    process::ExitCode,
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

pub fn nothing_yet(settings: &Path) -> Result<ExitCode> {
    writeln!(
        stdout(),
        "There is no work to grade yet: give an export. The settings are in {}.",
        settings.display()
    )?;
    Ok(ExitCode::SUCCESS)
}

fn some_lines(label: &str, lines: &[String]) -> Result<()> {
    for text in lines.iter().take(MOST_LINES_SHOWN) {
        writeln!(stdout(), "{label}: {}", line(text))?;
    }
    if let more @ 1.. = lines.len().saturating_sub(MOST_LINES_SHOWN) {
        writeln!(stdout(), "{label}: {more} more are on the class page")?;
    }
    Ok(())
}

impl Report<'_> {
    /// As soon as the gradebook is written.
    pub fn grades(&self, changes: &[String], judged_now: usize, imports: &[Import]) -> Result<()> {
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
        some_lines("note", &notes)?;
        some_lines("changed", changes)?;
        if !counts.is_empty() {
            writeln!(stdout(), "On the class page: {}.", counts.join(", "))?;
        }
        let lessons = self.book.students.iter().flat_map(|grade| &grade.lessons);
        let files = lessons.filter(|lesson| lesson.file.is_some()).count();
        writeln!(stdout(), "{}.", self.book.summary())?;
        writeln!(
            stdout(),
            "Graded {} now, and reused the verdicts of {} unchanged or identical.",
            counted(judged_now, "file"),
            files.saturating_sub(judged_now)
        )?;
        self.file("Gradebook", GRADES)?;
        imports
            .iter()
            .try_for_each(|import| self.file("To import", import.name))
    }

    pub fn pages(&self, likenesses: &[Likeness], has_zip: bool) -> Result<ExitCode> {
        self.file("Class page", CLASS_PAGE)?;
        self.file("For students", "feedback")?;
        if has_zip {
            self.file("To upload", returns::FILE)?;
        }
        if !likenesses.is_empty() {
            writeln!(
                stdout(),
                "note: some work equals another's or the solutions: see the class page"
            )?;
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
        Ok(ExitCode::SUCCESS)
    }

    fn file(&self, what: &str, name: &str) -> Result<()> {
        Ok(writeln!(
            stdout(),
            "{what:13}{}",
            self.folder.join(name).display()
        )?)
    }
}
