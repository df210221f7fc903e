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
const STYLE: &str = concat!(
    "<style>\n",
    include_str!("../../assets/grades.css"),
    "</style>\n"
);

static ENVIRONMENT: LazyLock<Result<Environment, Error>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_formatter(|out, _, value| {
        let text = match value.as_str() {
            Some(html) if value.is_safe() => html.into(),
            Some(text) => pages::escape(&printable(text)),
            // Whole points are shown without decimals, and no score as nothing.
            None => f64::try_from(value.clone())
                .map(|it| it.to_string())
                .unwrap_or_default(),
        };
        Ok(out.write_str(&text)?)
    });
    environment.add_filter("line", |text: &str| line(text));
    // In a note, backticks mark names.
    environment.add_filter("note", |text: &str| {
        Value::from_safe_string(pages::prose(&line(text)))
    });
    for (name, source) in TEMPLATES {
        environment.add_template(name, source)?;
    }
    Ok(environment)
});

pub fn page(template: &str, title: &str, values: &serde_json::Value) -> Result<String> {
    let environment = ENVIRONMENT.as_ref().map_err(|error| anyhow!("{error}"))?;
    let body = environment.get_template(template)?.render(Serde(values))?;
    Ok(pages::framed(
        &line(title),
        STYLE,
        &format!("<main>\n{body}\n</main>"),
    ))
}

/// What the templates need for a link to a student's feedback.
pub fn link(grade: &StudentGrade) -> serde_json::Value {
    json!({"page": grade.feedback, "who": grade.who()})
}
