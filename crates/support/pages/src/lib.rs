//! Self-contained HTML: verdicts and plots. It loads nothing from anywhere.
//!
//! The site, the learner's report and the instructor's feedback pages are all made of these parts.

mod pictures;
mod verdict;

pub use pictures::{image, over_target, pictures, plot};
pub use verdict::{badge, prose, prose_and_code, verdict};

/// Text made safe for an element or a quoted attribute.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    // Writing to a string cannot fail.
    let _ = pulldown_cmark_escape::escape_html(&mut escaped, text);
    escaped
}

/// A whole page in the course's style. `title` is text, and `body` is HTML.
pub fn document(title: &str, body: &str) -> String {
    framed(title, "", &format!("<main>\n{body}\n</main>"))
}

/// The same with more in its head, and with a body that brings its own `<main>`.
pub fn framed(title: &str, head: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <link rel=\"icon\" href=\"data:,\">\n<title>{}</title>\n<style>\n{}</style>\n{head}</head>\n\
         <body>\n{body}\n</body>\n</html>\n",
        escape(title),
        include_str!("../assets/page.css")
    )
}
