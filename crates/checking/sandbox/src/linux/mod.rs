//! The sandbox on Linux. A process enters it between its fork and its exec.
//!
//! Landlock says which files it may open, and seccomp which system calls it may make. A monitor
//! enforces the limits that the kernel does not offer for a single process.

mod confine;
mod errno;
mod landlock;
mod monitor;
mod seccomp;

pub use confine::{as_another_user, confine, landlock};
