//! The site's pages. They wait for no check: the script asks for verdicts afterwards.

use anyhow::Result;
use checker::Status;
use course::{Course, Lesson, Side};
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

/// The list, with a way to each part's missed questions.
pub fn progress(course: &Course, statuses: &[Status]) -> String {
    let mut offers = Vec::new();
    for (number, lessons) in frame::parts(course) {
        // Each lesson's page says so if the choices cannot be read.
        let missed = missed(course, lessons).unwrap_or_default();
        let count: usize = missed.iter().map(|it| it.questions.len()).sum();
        let plural = if count == 1 { "" } else { "s" };
        offers.push(match count {
            0 => String::new(),
            _ => format!(
                "<a class=\"again\" href=\"/review/{number}\">Try {count} missed question{plural} again</a>"
            ),
        });
    }
    frame::list(course, statuses, Place::Site, |part| {
        offers[part - 1].clone()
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
    let ends_part =
        |(_, lessons): &(usize, &[Lesson])| lessons.last().is_some_and(|it| it.id == lesson.id);
    let review = frame::parts(course)
        .find(ends_part)
        .map_or(String::new(), |(number, _)| {
            format!(
                "<h2>The end of this part</h2><p id=\"review\" data-address=\"/review/{number}\">\
             Questions that you miss in “{}” come back here.</p>",
                escape(&lesson.part)
            )
        });
    let name = frame::name(lesson);
    let body = format!(
        "<main class=\"text\" data-lesson=\"{}\"><h1>{}</h1><p class=\"faint\">Edit <code>{}</code> \
         and this page follows each save.</p>{text}{review}{}</main>\n{}{}",
        lesson.id,
        escape(&name),
        lesson.file(side),
        onward(course, lesson),
        include_str!("../assets/site/work.html"),
        side_list(course),
    );
    Ok(page(&name, &body))
}

/// A link to the lesson after this one, if there is one.
pub fn next(course: &Course, lesson: &Lesson) -> Option<String> {
    let next = course.lessons.iter().find(|it| it.id > lesson.id)?;
    Some(format!("Next: {}", link(next, Place::Site)))
}

fn onward(course: &Course, lesson: &Lesson) -> String {
    next(course, lesson).map_or(String::new(), |next| {
        format!("<p class=\"onward\">{next}</p>")
    })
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
        "<main class=\"text\"><h1>{}</h1><p>{lead}</p>{html}{}</main>{}",
        escape(&title),
        onward(course, &lessons[lessons.len() - 1]),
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
