//! Derives a starter from a solution.

use anyhow::{Context, Result};
use checker::{Lesson, Outline};

/// The first line of a step's body. What follows it on that line is the learner's prompt.
const MARKER: &str = "// Step: ";

/// The solution, with the body of each step replaced by a `todo!()`.
pub(crate) fn starter(lesson: &Lesson, solution: &str) -> Result<String> {
    let mut source = solution.to_owned();
    for step in &lesson.steps {
        let name = &step.name;
        let function = Outline::of(&source).bytes_of(name);
        let function = function.with_context(|| format!("the solution has no `fn {name}`"))?;
        let marker = source[function.clone()].find(MARKER);
        let marker =
            marker.with_context(|| format!("`{name}` must begin with `{MARKER}<prompt>`"))?;
        let body = function.start + marker..function.end;
        let prompt = source[body.start + MARKER.len()..]
            .lines()
            .next()
            .unwrap_or_default();
        let message = format!("step `{name}`: {prompt}")
            .replace('{', "{{")
            .replace('}', "}}");
        source.replace_range(body, &format!("todo!({message:?})\n}}"));
    }
    Ok(source)
}
