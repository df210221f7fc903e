//! One program for all the lab's tests, which are compiled optimised as the lab is.

mod fit;
mod nist;
mod numerics;
mod refit;
mod server;
mod table;

use std::{fs, process::Command};

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use tempfile::TempDir;

fn lab() -> Command {
    Command::new(env!("CARGO_BIN_EXE_polylings-lab"))
}

/// A run of `fit`, in a folder of its own.
struct Run {
    folder: TempDir,
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Run {
    fn new(csv: &str, arguments: &str) -> Self {
        Self::predicting(csv, "", arguments)
    }

    /// `other` is in the file `new.csv`.
    fn predicting(csv: &str, other: &str, arguments: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("my data.csv"), csv).unwrap();
        fs::write(folder.path().join("new.csv"), other).unwrap();
        let mut command = lab();
        command.current_dir(&folder).args(["fit", "my data.csv"]);
        let output = command.args(arguments.split(' ')).output().unwrap();
        Self {
            folder,
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }

    fn numbers(&self, field: &str) -> Vec<f64> {
        serde_json::from_value(self.json()[field].take()).unwrap()
    }
}

#[track_caller]
fn assert_close(ours: &[f64], expected: &[f64], tolerance: f64) {
    let close = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * b.abs();
    let all_close = ours.len() == expected.len() && ours.iter().zip(expected).all(close);
    assert!(all_close, "{ours:?} is not {expected:?}");
}

fn seeded() -> Config {
    Config {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
