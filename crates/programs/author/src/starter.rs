//! Derives a starter from a solution.

use anyhow::{Context, Result, ensure};
use course::Lesson;
use source::Outline;

use crate::wrong::Catalogue;

/// The first line of a step's body. What follows it on that line is the learner's prompt.
const MARKER: &str = "// Step: ";
/// The longest `todo!()`. rustfmt would break a longer one, and the exercise would then count as
/// edited.
const LONGEST_TODO: usize = 96;

/// The solution, with the body of each step replaced by a `todo!()`. A step that has a mistake
/// marked `in_starter` keeps its body instead, with that mistake made in it.
pub(crate) fn starter(lesson: &Lesson, solution: &str) -> Result<String> {
    let mut source = solution.to_owned();
    let catalogue = Catalogue::load(lesson)?;
    for step in &lesson.steps {
        let name = &step.name;
        let mistake = catalogue.in_starter(name)?;
        if let Some(mistake) = mistake {
            let faulty = mistake.applied_to(&source);
            source = faulty.with_context(|| format!("the mistake `{}`", mistake.id))?;
        }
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
        if mistake.is_some() {
            let rest = &source[body.start + MARKER.len() + prompt.len()..];
            source = [&source[..body.start], rest.trim_start()].concat();
            continue;
        }
        let message = format!("step `{name}`: {prompt}")
            .replace('{', "{{")
            .replace('}', "}}");
        let todo = format!("todo!({message:?})");
        ensure!(
            todo.chars().count() <= LONGEST_TODO,
            "the prompt of `{name}` is too long for one line of the starter"
        );
        source.replace_range(body, &format!("{todo}\n}}"));
    }
    ensure!(
        !source.contains(MARKER),
        "a function that begins with `{MARKER}` is not among the steps in lesson.toml"
    );
    Ok(source)
}
