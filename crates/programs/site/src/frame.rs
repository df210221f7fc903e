//! What the site's pages and the report have in common.

use checker::Status;
use course::{Appendix, Course, Lesson};
use pages::{badge, escape};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Site,
    /// One file, with every lesson in it and no server behind it.
    Report,
}

pub const TEXT_STYLE: &str = include_str!("../assets/site/text.css");

/// A page of the site. `title` is text, and `body` is HTML with a `<main>` in it.
pub fn page(title: &str, head: &str, body: &str) -> String {
    let top = "<nav class=\"top\" aria-label=\"Site\"><strong>Polylings</strong>\
               <a href=\"/lessons\">Lessons</a><a href=\"/playground\">Playground</a></nav>";
    let head = format!("<link rel=\"stylesheet\" href=\"/site/frame.css\">\n{head}");
    pages::framed(
        &format!("{title} · Polylings"),
        &head,
        &format!("{top}\n{body}"),
    )
}

pub fn address(lesson: &Lesson, place: Place) -> String {
    match place {
        Place::Site => format!("/lessons/{}", lesson.id),
        Place::Report => format!("#{}", lesson.id),
    }
}

pub fn name(lesson: &Lesson) -> String {
    format!("{:02} · {}", lesson.number(), lesson.title)
}

pub fn link(lesson: &Lesson, place: Place) -> String {
    format!(
        "<a href=\"{}\">{}</a>",
        address(lesson, place),
        escape(&name(lesson))
    )
}

pub fn appendix_address(appendix: Appendix) -> String {
    format!("/docs/{}", appendix.name)
}

pub fn appendix_link(appendix: Appendix) -> String {
    let address = appendix_address(appendix);
    format!("<a href=\"{address}\">{}</a>", appendix.title)
}

/// The lessons of each part, with the part's number.
pub fn parts(course: &Course) -> impl Iterator<Item = (usize, &[Lesson])> {
    (1..).zip(course.lessons.chunk_by(|a, b| a.part == b.part))
}

/// Every lesson under its part, and on the site the appendices. `statuses` has one for each lesson,
/// or none while they are not known, and `after` gives what follows a part.
pub fn list(
    course: &Course,
    statuses: &[Status],
    place: Place,
    after: impl Fn(usize) -> String,
) -> String {
    let done = statuses.iter().filter(|&&it| it == Status::Passed).count();
    let all = course.lessons.len();
    let mut html = match statuses {
        [] => "<p>Checking your answers…</p>".into(),
        _ => format!("<p>{done} of {all} lessons pass.</p>"),
    };
    html += &format!(
        "<progress value=\"{done}\" max=\"{all}\" aria-label=\"Lessons that pass\"></progress><div class=\"parts\">"
    );
    let mut statuses = statuses.iter();
    for (number, lessons) in parts(course) {
        html += &format!("<div><h2>{}</h2><ul>", escape(&lessons[0].part));
        for lesson in lessons {
            let status = statuses.next().map_or(String::new(), |&it| badge(it));
            let (link, remark) = (link(lesson, place), lesson.remark());
            html += &format!(
                "<li><span>{link}<span class=\"faint\">{remark}</span></span> {status}</li>"
            );
        }
        html += &format!("</ul>{}</div>", after(number));
    }
    let item = |appendix| format!("<li><span>{}</span></li>", appendix_link(appendix));
    let appendices: String = course.appendices().map(item).collect();
    if place == Place::Site && !appendices.is_empty() {
        html += &format!("<div><h2>Other pages</h2><ul>{appendices}</ul></div>");
    }
    html + "</div>"
}
