//! Replaces the Linux sandbox on systems that have none.

use std::{path::Path, process::Command};

use anyhow::{Result, bail};

use crate::policy::{Isolation, Policy};

pub enum Monitor {}

impl Monitor {
    pub fn violation(&self, _: Option<u32>) -> Option<String> {
        match *self {}
    }
}

pub fn landlock() -> Option<Isolation> {
    None
}

pub fn as_another_user(_: &[&Path]) -> Result<Isolation> {
    bail!("there is no sandbox on this system")
}

pub fn confine(_: &Policy, _: &mut Command, _: &Path) -> Result<Monitor> {
    bail!("there is no sandbox on this system")
}
