//! A lesson, as its `lesson.toml` describes it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use plumbing::files;
use serde::Deserialize;

use crate::{
    layout::{self, Part, Side},
    tolerance::Tolerance,
};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    /// The name of its files: `02_fit_cubic`.
    #[serde(skip)]
    pub id: String,
    /// The course's folder.
    #[serde(skip)]
    pub(crate) root: PathBuf,
    pub title: String,
    pub part: String,
    /// Whether lists of lessons say that a learner may leave this one out.
    #[serde(default)]
    pub can_be_skipped: bool,
    /// Whether an assignment or a handout has this lesson only if the instructor names it.
    #[serde(default)]
    pub assigned_only_by_name: bool,
    /// Whether the plots of `main` show rounding error itself, and so differ between machines.
    #[serde(default)]
    pub plots_show_rounding: bool,
    #[serde(default)]
    pub suspects: Suspects,
    #[serde(rename = "step")]
    pub steps: Vec<Step>,
}

/// How much a learner is told of the line on which a small edit makes a failing step pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Suspects {
    /// The line comes with the verdict.
    #[default]
    Shown,
    /// Finding the line is the exercise, so it is given only in a hint.
    OnHint,
    /// The step has no single right answer, so no line can be blamed.
    Never,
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
    /// From the most general to the most direct.
    pub hints: Vec<String>,
}

impl Lesson {
    pub(crate) fn load(root: &Path, id: &str) -> Result<Self> {
        let path = root.join(Part::Settings.of(id));
        let lesson: Self = toml::from_str(&files::read_text(&path)?)
            .with_context(|| format!("could not understand {}", path.display()))?;
        Ok(Self {
            id: id.into(),
            root: root.into(),
            ..lesson
        })
    }

    /// The lesson as its settings are now.
    pub fn reloaded(&self) -> Result<Self> {
        Self::load(&self.root, &self.id)
    }

    pub fn path(&self, part: Part) -> PathBuf {
        self.root.join(part.of(&self.id))
    }

    pub fn read(&self, part: Part) -> Result<String> {
        files::read_text(&self.path(part))
    }

    /// The answer's path from the course's folder.
    pub fn file(&self, side: Side) -> String {
        Part::Answer(side).of(&self.id)
    }

    pub fn page(&self) -> String {
        Part::Page.of(&self.id)
    }

    /// The module of the `lessons` crate that holds its probes.
    pub fn module(&self) -> String {
        format!("l{}", self.id)
    }

    /// What follows its title in a list of lessons.
    pub fn remark(&self) -> &'static str {
        match self.can_be_skipped {
            true => " (can be skipped)",
            false => "",
        }
    }

    /// See [`layout::is_warm_up`].
    pub fn is_warm_up(&self) -> bool {
        layout::is_warm_up(&self.id)
    }

    pub fn has_step(&self, name: &str) -> bool {
        self.steps.iter().any(|step| step.name == name)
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
}
