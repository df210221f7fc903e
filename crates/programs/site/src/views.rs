//! The site's pages. They wait for no check: the script asks for verdicts afterwards.

use anyhow::Result;
use checker::Status;
use course::{Appendix, Course, Lesson, Side};
use pages::escape;

use crate::{
    answers::Answers,
    frame::{self, link},
    text::{Place, Text},
};

const HEAD: &str = "<link rel=\"stylesheet\" href=\"/site/text.css\">\n\
                    <link rel=\"stylesheet\" href=\"/site/site.css\">\n\
                    <script type=\"module\" src=\"/site/site.js\"></script>\n";

fn page(title: &str, body: &str) -> String {
    let notice = "<div id=\"notice\" role=\"alert\"></div>";
    frame::page(title, HEAD, &format!("{body}\n{notice}"))
}

fn side_list(course: &Course) -> String {
    let list = frame::list(course, &[], Place::Site, |_| String::new());
    format!("<nav id=\"list\" class=\"side\" aria-label=\"Lessons\">{list}</nav>")
}

pub fn overview(course: &Course) -> String {
    let list = frame::list(course, &[], Place::Site, |_| String::new());
    page(
        "Lessons",
        &format!("<main><h1>Lessons</h1><div id=\"list\">{list}</div></main>"),
    )
}

/// For an address that leads nowhere, or a page that cannot be made.
pub fn problem(reason: &str) -> String {
    let title = "This page cannot be shown";
    let body = format!(
        "<main><h1>{title}</h1><p class=\"mistake\">Error: {}</p>\
         <p>Go to <a href=\"/lessons\">the list of lessons</a>.</p></main>",
        escape(reason)
    );
    frame::page(title, "", &body)
}

/// The list, with a way to each part's missed questions.
pub fn progress(course: &Course, statuses: &[Status]) -> String {
    frame::list(course, statuses, Place::Site, |part| {
        review_link(course, part).unwrap_or_default()
    })
}

/// A link to the missed questions of the part with this number, if it has any.
fn review_link(course: &Course, number: usize) -> Option<String> {
    let (_, lessons) = frame::parts(course).find(|part| part.0 == number)?;
    // Each lesson's page says so if the choices cannot be read.
    let missed = missed(course, lessons).ok()?;
    let count: usize = missed.iter().map(|it| it.questions.len()).sum();
    let plural = if count == 1 { "" } else { "s" };
    (count > 0).then(|| {
        format!(
            "<a class=\"again\" href=\"/review/{number}\">Try {count} missed question{plural} again</a>"
        )
    })
}

pub fn lesson(course: &Course, lesson: &Lesson, side: Side) -> Result<String> {
    let text = Text::read(course, lesson, Place::Site)?;
    let text = match Answers::of(course, lesson) {
        Ok(answers) => text.html(&answers),
        Err(error) => {
            let error = escape(&format!("{error:#}"));
            format!(
                "<p class=\"mistake\">{error}</p>{}",
                text.html(&Answers::default())
            )
        }
    };
    let name = frame::name(lesson);
    let body = format!(
        "<main class=\"text\" data-lesson=\"{}\"><h1>{}</h1><p class=\"faint\">Edit <code>{}</code> \
         and this page follows each save.</p>{text}<p id=\"onward\">{}</p></main>\n{}{}",
        lesson.id,
        escape(&name),
        lesson.file(side),
        next(course, lesson),
        include_str!("../assets/site/work.html"),
        side_list(course),
    );
    Ok(page(&name, &body))
}

pub fn appendix(course: &Course, appendix: Appendix) -> Result<String> {
    let body = format!(
        "<main class=\"text\" data-appendix=\"{}\"><h1>{}</h1>{}</main>{}",
        appendix.name,
        appendix.title,
        Text::of_appendix(course, appendix)?.html(&Answers::default()),
        side_list(course),
    );
    Ok(page(appendix.title, &body))
}

/// Where to go after a lesson. At the end of a part, its missed questions come first.
pub fn next(course: &Course, lesson: &Lesson) -> String {
    let ended = frame::parts(course).find(|(_, all)| all[all.len() - 1].id == lesson.id);
    let review = ended.and_then(|(number, _)| review_link(course, number));
    review.map_or_else(|| next_lesson(course, lesson), |it| format!("Next: {it}"))
}

fn next_lesson(course: &Course, lesson: &Lesson) -> String {
    match course.lessons.iter().find(|it| it.id > lesson.id) {
        Some(next) => format!("Next: {}", link(next, Place::Site)),
        None if let Some(ending) = course.ending() => {
            format!("Next: {}", frame::appendix_link(ending))
        }
        None => "That was the last lesson.".into(),
    }
}

/// Asks a part's missed questions afresh.
pub fn review(course: &Course, lessons: &[Lesson]) -> Result<String> {
    let title = format!("Once more: {}", lessons[0].part);
    let mut html = String::new();
    for Missed {
        lesson,
        questions,
        target,
    } in missed(course, lessons)?
    {
        html += &format!(
            "<div data-lesson=\"{}\" data-retry><h2>{}</h2>\
             <details><summary>The lesson's target</summary>{target}</details>{}</div>",
            lesson.id,
            link(lesson, Place::Site),
            questions.concat()
        );
    }
    let lead = match html.is_empty() {
        true => "You have no missed questions in this part.",
        false => "You missed these. One that you get right at the first try leaves this list.",
    };
    let body = format!(
        "<main class=\"text\"><h1>{}</h1><p>{lead}</p>{html}<p id=\"onward\">{}</p></main>{}",
        escape(&title),
        next_lesson(course, &lessons[lessons.len() - 1]),
        side_list(course),
    );
    Ok(page(&title, &body))
}

struct Missed<'a> {
    lesson: &'a Lesson,
    questions: Vec<String>,
    target: String,
}

fn missed<'a>(course: &Course, lessons: &'a [Lesson]) -> Result<Vec<Missed<'a>>> {
    let mut found = Vec::new();
    for lesson in lessons {
        let answers = Answers::of(course, lesson)?;
        if answers.any_missed() {
            let text = Text::read(course, lesson, Place::Site)?;
            let questions = text.questions().filter(|question| answers.missed(question));
            found.push(Missed {
                lesson,
                questions: questions.map(|question| question.html(None)).collect(),
                target: text.target(),
            });
        }
    }
    found.retain(|missed| !missed.questions.is_empty());
    Ok(found)
}
