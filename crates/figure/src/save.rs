//! Where a finished figure goes.

use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use anyhow::{Context, Result, ensure};

use crate::Figure;

type Sink = fn(&str, &Figure) -> Result<()>;

static CAPTURE: OnceLock<Sink> = OnceLock::new();

/// Sends every later [`Figure::save`] of this process to `sink`, and not to a file.
#[doc(hidden)]
pub fn capture(sink: Sink) {
    CAPTURE.get_or_init(|| sink);
}

impl Figure {
    /// Writes `plots/<name>.svg` in the course's folder, and prints where that is.
    pub fn save(&self, name: &str) -> Result<()> {
        ensure!(
            !name.is_empty() && !name.contains(['/', '\\', ':']),
            "{name:?} cannot name a plot: give a plain name, with no folder"
        );
        if let Some(sink) = CAPTURE.get() {
            return sink(name, self);
        }
        let folder = course_folder(&env::current_dir()?).join("plots");
        let path = folder.join(format!("{name}.svg"));
        let svg = self.to_svg()?;
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(&path, svg))
            .with_context(|| format!("could not write {}", path.display()))?;
        println!("Saved {}", path.display());
        Ok(())
    }
}

fn course_folder(start: &Path) -> PathBuf {
    let is_course = |dir: &&Path| dir.join("exercises/Cargo.toml").is_file();
    start.ancestors().find(is_course).unwrap_or(start).into()
}
