//! Runs a process under limits and, on Linux, confines it. It knows nothing of lessons.

mod cancel;
#[cfg(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
#[path = "linux/mod.rs"]
mod isolation;
#[cfg(not(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
#[path = "unsupported.rs"]
mod isolation;
mod limits;
#[cfg_attr(unix, path = "platform/unix.rs")]
#[cfg_attr(windows, path = "platform/windows.rs")]
mod platform;
mod policy;
mod process;

pub use cancel::{Cancel, Cancelled};
pub use isolation::{as_another_user, landlock};
pub use limits::{Exit, Limits};
pub use platform::ProcessGroup;
pub use policy::{Isolation, Phase, Policy};
pub use process::{Ended, run, spawn};
