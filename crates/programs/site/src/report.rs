//! The learner's report: one file with their progress, and each lesson with its verdict and plots.

use std::path::PathBuf;

use anyhow::Result;
use checker::{Checker, Verdict};
use course::{Lesson, Side};
use explain::Findings;
use pages::{badge, escape};
use plumbing::{cores, files, parallel_map};

use crate::{
    answers::Answers,
    frame,
    text::{Place, Text},
};

pub fn write(checker: &Checker) -> Result<PathBuf> {
    let course = checker.course;
    let verdicts = checker.all_verdicts()?;
    let rows: Vec<(&Lesson, &Verdict)> = course.lessons.iter().zip(&verdicts).collect();
    let passes = |lesson: &Lesson| Verdict::passed_among(&verdicts, lesson);
    let current = course.to_do(passes).next();
    let (title, file) = match checker.side {
        Side::Exercises => ("Polylings: your progress", "report.html"),
        Side::Solutions => ("Polylings: the finished course", "solutions.html"),
    };
    let sections = parallel_map(&rows, cores(), |(lesson, verdict)| {
        let is_current = current.is_some_and(|current| current.id == lesson.id);
        section(checker, lesson, verdict, is_current)
    });
    let sections: String = sections.into_iter().collect::<Result<_>>()?;
    let statuses: Vec<_> = verdicts.iter().map(|verdict| verdict.status).collect();
    let onward = current.map_or(String::new(), |lesson| {
        format!("<p>Go on with {}.</p>", frame::link(lesson, Place::Report))
    });
    let body = format!(
        "<main><h1 id=\"top\">{title}</h1>{onward}<nav>{}</nav>{sections}</main>",
        frame::list(course, &statuses, Place::Report, |_| String::new())
    );
    let style = format!("<style>\n{}</style>\n", frame::TEXT_STYLE);
    let path = course.state_folder().join(file);
    files::write(&path, pages::framed(title, &style, &body))?;
    Ok(path)
}

fn section(
    checker: &Checker,
    lesson: &Lesson,
    verdict: &Verdict,
    is_current: bool,
) -> Result<String> {
    let text = match Text::read(checker.course, lesson, Place::Report) {
        Ok(text) => text.html(&Answers::default()),
        Err(error) => format!("<p>{}</p>", escape(&format!("{error:#}"))),
    };
    Ok(format!(
        "<section id=\"{id}\"><h2>{} {}</h2><p class=\"faint\">{} · <a href=\"#top\">all lessons</a></p>\
         <details id=\"text-{id}\" class=\"text\"{}><summary>The lesson</summary>{text}</details>\
         <h3>Your answer</h3>{}{}</section>",
        escape(&frame::name(lesson)),
        badge(verdict.status),
        lesson.file(checker.side),
        if is_current { " open" } else { "" },
        pages::verdict(verdict, &Findings::default()),
        pages::pictures(&checker.pictures(lesson))?,
        id = lesson.id,
    ))
}
