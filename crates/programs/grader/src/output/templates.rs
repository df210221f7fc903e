//! Fills in the templates of `assets/`. Every value is escaped, unless a template marks it `safe`.

use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use minijinja::{Environment, Error, UndefinedBehavior, Value, value::Serde};
use plumbing::text::printable;
use serde_json::json;

use crate::{base::text::line, score::StudentGrade};

const TEMPLATES: [(&str, &str); 4] = [
    ("parts.html", include_str!("../../assets/parts.html")),
    ("class.html", include_str!("../../assets/class.html")),
    ("feedback.html", include_str!("../../assets/feedback.html")),
    ("question.html", include_str!("../../assets/question.html")),
];
const STYLE: &str = include_str!("../../assets/grades.css");

static ENVIRONMENT: LazyLock<Result<Environment, Error>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_formatter(|out, _, value| {
        let number = || f64::try_from(value.clone());
        Ok(match value.as_str() {
            Some(html) if value.is_safe() => out.write_str(html),
            Some(text) => out.write_str(&pages::escape(&printable(text))),
            // Whole points are shown without decimals, and no score as nothing.
            None => number().map_or(Ok(()), |number| write!(out, "{number}")),
        }?)
    });
    environment.add_filter("line", |text: &str| line(text));
    // In a note, backticks mark names.
    let note = |text: &str| Value::from_safe_string(pages::prose(&line(text)));
    environment.add_filter("note", note);
    for (name, source) in TEMPLATES {
        environment.add_template(name, source)?;
    }
    Ok(environment)
});

/// The template gets the `title` too, unless `values` has one.
pub fn page(template: &str, title: &str, mut values: serde_json::Value) -> Result<String> {
    if values["title"].is_null() {
        values["title"] = title.into();
    }
    let environment = ENVIRONMENT.as_ref().map_err(|error| anyhow!("{error}"))?;
    let body = environment.get_template(template)?.render(Serde(values))?;
    let (head, body) = (
        format!("<style>\n{STYLE}</style>\n"),
        format!("<main>\n{body}\n</main>"),
    );
    Ok(pages::framed(&line(title), &head, &body))
}

/// What the templates need for a link to a student's feedback.
pub fn link(grade: &StudentGrade) -> serde_json::Value {
    json!({"page": grade.feedback, "who": grade.who})
}
