//! The secret that hidden data comes from.

use std::path::Path;

use anyhow::{Result, ensure};
use hmac_sha256::HMAC;
use plumbing::files;

use super::log::write_durably;
use crate::base::hash::hex;

const SHORTEST: usize = 16;

#[derive(PartialEq, Eq)]
pub struct Secret(String);

impl Secret {
    pub const FILE: &str = "secret";

    /// The secret that is kept in an assignment's folder. The first is the one `given`, or a new one.
    pub fn kept_in(folder: &Path, given: Option<&Path>) -> Result<Self> {
        let kept = folder.join(Self::FILE);
        if !kept.exists() {
            let secret = given.map_or_else(Self::random, Self::read)?;
            write_durably(&kept, secret.file_content().as_bytes())?;
        }
        Self::read(&kept)
    }

    pub fn random() -> Result<Self> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes)?;
        Ok(Self(hex(&bytes)))
    }

    /// An editor's line ends and byte-order mark are no part of it.
    pub fn read(path: &Path) -> Result<Self> {
        let text = files::read_text(path)?;
        let text = text.trim_start_matches('\u{feff}').trim();
        ensure!(
            text.len() >= SHORTEST,
            "the secret in {} is too easy to guess: it needs {SHORTEST} characters or more",
            path.display()
        );
        Ok(Self(text.into()))
    }

    pub fn file_content(&self) -> String {
        format!("{}\n", self.0)
    }

    /// The seed of one lesson's hidden data. It gives away neither the secret nor another seed.
    pub fn seed(&self, lesson: &str) -> u64 {
        let digest = HMAC::mac(lesson, &self.0);
        u64::from_be_bytes(std::array::from_fn(|i| digest[i]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_is_the_start_of_an_hmac_as_python_computes_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("secret");
        files::write(&path, "\u{feff}0123456789abcdef\r\n").unwrap();
        assert_eq!(
            Secret::read(&path).unwrap().seed("02_fit_cubic"),
            0xf112cf26f9254fc1
        );
    }
}
