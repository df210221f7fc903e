//! The playground's points and fits. Its page only draws.

mod descent;
mod normal;
pub mod points;
pub mod refit;

use anyhow::Result;
use serde_json::{from_slice, to_string};

/// What goes inside the page's `<main>`.
pub(crate) const PAGE: &str = include_str!("../../assets/playground/lab.html");

/// Scripts and styles, each served at `/NAME`.
pub(crate) const FILES: &[(&str, &str)] = assets!(
    "playground": "api.js", "chart.js", "dom.js", "editing.js", "files.js", "lab.css", "lab.js",
    "results.js", "scene.js", "settings.js", "sources.js"
);

/// The JSON for a POST to `path`, if that is one of the playground's.
pub(crate) fn answer(path: &str, query: &str, body: &[u8]) -> Result<Option<String>> {
    Ok(Some(match path {
        "/fit" => to_string(&refit::refit(from_slice(body)?)?)?,
        "/preset" => to_string(&points::sample(from_slice(body)?)?)?,
        "/csv" => to_string(&points::load(body, query)?)?,
        _ => return Ok(None),
    }))
}
