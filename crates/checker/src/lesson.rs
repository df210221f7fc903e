//! A lesson, as its `lesson.toml` describes it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::{Side, compare::Tolerance, files};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    /// The name of its files: `02_fit_cubic`.
    #[serde(skip)]
    pub id: String,
    #[serde(skip)]
    pub folder: PathBuf,
    pub title: String,
    pub part: String,
    /// Whether the plots of `main` show rounding error itself, and so differ between machines.
    #[serde(default)]
    pub plots_show_rounding: bool,
    #[serde(rename = "step")]
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// The function that the learner writes, and the probe that calls it.
    pub name: String,
    /// The `polyreg` functions that would do this step's job for it.
    #[serde(default)]
    pub forbids: Vec<String>,
    #[serde(default)]
    pub tolerance: Tolerance,
    /// From a nudge to nearly the answer.
    pub hints: Vec<String>,
}

impl Lesson {
    pub(crate) fn load(folder: PathBuf) -> Result<Self> {
        let path = folder.join("lesson.toml");
        let lesson: Self = toml::from_str(&files::read_text(&path)?)
            .with_context(|| format!("could not understand {}", path.display()))?;
        let name = folder.file_name().unwrap_or_default();
        Ok(Self {
            id: name.to_string_lossy().into(),
            folder,
            ..lesson
        })
    }

    /// 2 for `02_fit_cubic`.
    pub fn number(&self) -> usize {
        let digits = self.id.split('_').next().unwrap_or_default();
        digits.parse().unwrap_or_default()
    }

    /// `fit_cubic` for `02_fit_cubic`.
    pub fn name(&self) -> &str {
        self.id.split_once('_').map_or(&self.id, |(_, name)| name)
    }

    /// The answer's path from the course's folder, as messages show it.
    pub fn file(&self, side: Side) -> String {
        format!("{}/{}.rs", side.folder(), self.id)
    }

    pub fn page(&self) -> String {
        format!("exercises/{}.md", self.id)
    }

    /// The untouched starter. The one in `exercises/` belongs to the learner.
    pub fn starter_path(&self) -> PathBuf {
        self.folder.join("starter.rs")
    }

    pub fn starter(&self) -> Result<String> {
        files::read_text(&self.starter_path())
    }

    /// The module of `course::lessons` that holds its probes.
    pub fn module(&self) -> String {
        format!("l{}", self.id)
    }
}
