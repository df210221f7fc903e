//! Keeps the paths of this machine, and so the name of its account, out of what others read.

use std::{
    env,
    path::{Path, PathBuf},
};

use course::Course;

use crate::kit::Kit;

/// Each spelling of a private folder, with what is shown in its place.
#[derive(Clone)]
pub struct PrivatePaths(Vec<(String, &'static str)>);

impl PrivatePaths {
    /// Every folder that the compiler or a program might print.
    pub fn around(course: &Course, kit: &Kit, scratch: &Path) -> Self {
        let above = |path: &Path, steps| path.ancestors().nth(steps).map(PathBuf::from);
        let folders = [
            (Some(scratch.into()), "/scratch"),
            (above(&kit.folder, 2), "/build"),
            (Some(course.root.clone()), "/course"),
            (
                above(&kit.toolchain.rustc, 2).filter(|it| it.join("lib/rustlib").is_dir()),
                "/rust",
            ),
            (env::var_os("CARGO_HOME").map(PathBuf::from), "/cargo"),
            (env::home_dir(), "~"),
        ];
        let folders = folders.into_iter();
        Self::of(folders.filter_map(|(folder, shown)| Some((folder?, shown))))
    }

    fn of(folders: impl Iterator<Item = (PathBuf, &'static str)>) -> Self {
        let mut spellings = Vec::new();
        for (folder, shown) in folders.filter(|(it, _)| it.is_absolute() && it.parent().is_some()) {
            let real = folder.canonicalize().ok();
            for path in real.into_iter().chain([folder.components().collect()]) {
                let plain = path.display().to_string();
                // `{:?}` and JSON both escape quotes and backslashes, so a path may be escaped twice.
                let escaped = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
                let all = [escaped(&escaped(&plain)), escaped(&plain), plain];
                spellings.extend(all.map(|spelling| (spelling, shown)));
            }
        }
        // A folder is replaced before the folders that contain it.
        spellings.sort_by(|(a, _), (b, _)| (b.len(), b).cmp(&(a.len(), a)));
        spellings.dedup_by(|(a, _), (b, _)| a == b);
        Self(spellings)
    }

    pub fn hide(&self, text: String) -> String {
        self.0.iter().fold(text, |text, (path, shown)| {
            let mut pieces = text.split(path.as_str());
            let mut hidden = pieces.next().unwrap_or_default().to_string();
            for piece in pieces {
                let is_another = piece.starts_with(char::is_alphanumeric);
                hidden += if is_another { path } else { shown };
                hidden += piece;
            }
            hidden
        })
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_folder_is_replaced_however_it_is_quoted() {
        let folders = [
            ("/home/ada/", "~"),
            ("/home/ada/a \"b\"", "/course"),
            ("/", "never"),
        ];
        let paths = PrivatePaths::of(
            folders
                .map(|(path, shown)| (path.into(), shown))
                .into_iter(),
        );
        let file = "/home/ada/a \"b\"/x.rs";
        assert_eq!(
            paths.hide(format!("{file} {file:?} /home/ada: /home/adam")),
            "/course/x.rs \"/course/x.rs\" ~: /home/adam"
        );
    }
}
