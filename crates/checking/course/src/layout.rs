//! Where everything is. A lesson's files are in three places:
//!
//! ```text
//! exercises/NN_name.{md,rs}                 what the learner opens
//! crates/lessons/NN_name/                   what is handed out with it
//! solutions/NN_name.rs, solutions/NN_name/  what is private
//! ```

mod parts;

use std::path::Path;

use plumbing::files;

pub(crate) use parts::SETTINGS;
pub use parts::{LESSONS, Part, Side, is_warm_up};

/// What the instructor chose for a handout. A clone has none.
pub const HANDOUT_SETTINGS: &str = "handout.toml";
/// The exercises' manifest without its binaries. It exists only in a handout that is not yet used.
pub const UNPACKED_MANIFEST: &str = "crates/lessons/unpacked.toml";
/// In a handout, the blank files of written answers, which go to `exercises/` on its first use.
pub const QUESTIONS: &str = "crates/lessons/questions";
/// The feature of `exercises/` without which cargo leaves out the warm-up, so that its compile
/// error does not stop a build of the workspace.
pub const WARM_UP_FEATURE: &str = "warm-up";
/// The example programs. Each one's name starts with its lesson's number.
pub const EXAMPLES: &str = "crates/lessons/examples";
/// The folder with a crate for each program.
pub const PROGRAMS: &str = "crates/programs";
/// No manifest lists it as a dependency. A `[patch]` makes candle use it.
pub const NO_TOKENIZERS: &str = "crates/support/no-tokenizers";
/// The crates that answers are linked to.
pub const LIBRARIES: [&str; 7] = [
    "crates/figure",
    LESSONS,
    NO_TOKENIZERS,
    "crates/support/pinned-features",
    "crates/polyreg",
    "crates/checking/probe",
    "crates/checking/record",
];

/// The folder of the course that `folder` is in.
pub fn root_above(folder: &Path) -> Option<&Path> {
    folder
        .ancestors()
        .find(|above| above.join(LESSONS).is_dir())
}

/// Whether this source of a library, given by its path from the course's folder, is compiled into
/// it. A lesson's settings, snapshots and starter are not, so a change to them needs no new kit.
/// Its data files count as compiled, because its probes and illustrations may include them.
pub(crate) fn is_compiled(path: &Path) -> bool {
    let is_in = |folder: &str| path.iter().any(|part| part == folder);
    let is_code = path.extension().is_some_and(|end| end == "rs") && !path.ends_with("starter.rs");
    let is_manifest = path.file_stem() == Some("Cargo".as_ref());
    files::is_lesson_data(path) || !is_in("examples") && (is_in("src") || is_code || is_manifest)
}
