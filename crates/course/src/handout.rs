//! What sets a handout apart from a clone.

use std::path::Path;

use anyhow::{Context, Result};
use plumbing::files;
use serde::Deserialize;

use crate::{Course, layout};

/// What the instructor chose.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    hints_show_edits: bool,
}

impl Settings {
    /// `None` in a clone.
    pub(crate) fn load(root: &Path) -> Result<Option<Self>> {
        let path = root.join(layout::HANDOUT_SETTINGS);
        if !path.exists() {
            return Ok(None);
        }
        toml::from_str(&files::read_text(&path)?)
            .map(Some)
            .with_context(|| format!("could not understand {}", path.display()))
    }
}

impl Course {
    /// Whether the last hint may show the edit that mends a step, and not only its line.
    pub fn hints_show_edits(&self) -> bool {
        self.handout.as_ref().is_none_or(|it| it.hints_show_edits)
    }
}
