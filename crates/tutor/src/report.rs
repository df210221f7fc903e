//! The learner's report: progress, and each lesson with its verdict and plots.

use std::{
    fs,
    path::PathBuf,
    time::{SystemTime, UNIX_EPOCH},
};

use anyhow::Result;
use checker::{Checker, Verdict};
use course::{Course, Lesson, Part, Side};
use pages::{badge, escape};
use plumbing::{cores, files, parallel_map};

pub fn path(course: &Course, side: Side) -> PathBuf {
    course.state_folder().join(match side {
        Side::Exercises => "report.html",
        Side::Solutions => "solutions.html",
    })
}

/// `verdicts` has one for each lesson of the course.
pub fn write(checker: &Checker, verdicts: &[Verdict]) -> Result<PathBuf> {
    let rows: Vec<(&Lesson, &Verdict)> = checker.course.lessons.iter().zip(verdicts).collect();
    let current = rows
        .iter()
        .find(|(_, verdict)| !verdict.passed())
        .map(|row| row.0);
    let title = match checker.side {
        Side::Exercises => "Polylings: your progress",
        Side::Solutions => "Polylings: the finished course",
    };
    let sections = parallel_map(&rows, cores(), |(lesson, verdict)| {
        section(
            checker,
            lesson,
            verdict,
            current.is_some_and(|current| current.id == lesson.id),
        )
    });
    let sections: String = sections.into_iter().collect::<Result<_>>()?;

    let path = path(checker.course, checker.side);
    let version_path = path.with_extension("js");
    let version = SystemTime::now().duration_since(UNIX_EPOCH)?.as_nanos();
    let body = format!(
        "<h1 id=\"top\">{title}</h1>{}{sections}\
         <script data-version=\"{version}\" data-version-file=\"{}\">{}</script>",
        overview(&rows, current),
        version_path.file_name().unwrap_or_default().display(),
        include_str!("../assets/follow.js")
    );
    files::write(&path, pages::document(title, &body))?;
    let announcement =
        format!("dispatchEvent(new CustomEvent('report-version', {{ detail: '{version}' }}));\n");
    files::write(&version_path, announcement)?;
    Ok(path)
}

fn name(lesson: &Lesson) -> String {
    format!("{:02} · {}", lesson.number(), escape(&lesson.title))
}

fn link(lesson: &Lesson) -> String {
    format!("<a href=\"#{}\">{}</a>", lesson.id, name(lesson))
}

fn overview(rows: &[(&Lesson, &Verdict)], current: Option<&Lesson>) -> String {
    let (done, all) = (rows.iter().filter(|row| row.1.passed()).count(), rows.len());
    let onward = current.map_or(String::new(), |lesson| {
        format!(" Go on with {}.", link(lesson))
    });
    let part = |rows: &[(&Lesson, &Verdict)]| {
        let item = |(lesson, verdict): &(&Lesson, &Verdict)| {
            format!("<li>{} {}</li>", link(lesson), badge(verdict.status))
        };
        let items: String = rows.iter().map(item).collect();
        format!(
            "<div><h3>{}</h3><ul>{items}</ul></div>",
            escape(&rows[0].0.part)
        )
    };
    let parts: String = rows
        .chunk_by(|a, b| a.0.part == b.0.part)
        .map(part)
        .collect();
    format!(
        "<p>{done} of {all} lessons pass.{onward}</p><progress value=\"{done}\" max=\"{all}\"></progress>\
         <nav class=\"parts\">{parts}</nav>"
    )
}

fn section(
    checker: &Checker,
    lesson: &Lesson,
    verdict: &Verdict,
    is_current: bool,
) -> Result<String> {
    let page = lesson.path(Part::Page);
    let text = match (fs::read(&page), page.parent()) {
        (Ok(markdown), Some(folder)) => {
            pages::lesson_text(&String::from_utf8_lossy(&markdown), folder)?
        }
        _ => format!("<p>{} could not be read.</p>", lesson.page()),
    };
    Ok(format!(
        "<section id=\"{id}\"><h2>{} {}</h2><p class=\"faint\">{} · <a href=\"#top\">all lessons</a></p>{}{}\
         <details id=\"text-{id}\" class=\"text\"{}><summary>The lesson</summary>{text}</details></section>",
        name(lesson),
        badge(verdict.status),
        lesson.file(checker.side),
        pages::verdict(verdict),
        pages::pictures(&checker.pictures(lesson)?)?,
        if is_current { " open" } else { "" },
        id = lesson.id,
    ))
}
