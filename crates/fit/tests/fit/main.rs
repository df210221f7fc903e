//! One program for all the tests, which are compiled optimised as the crate is.

mod command;
mod long_way;
mod nist;
mod solvers;
mod table;

use std::{fs, process::Command};

use fixture::{assert_close, seeded};
use serde_json::Value;
use tempfile::TempDir;

fn lab() -> Command {
    Command::new(env!("CARGO_BIN_EXE_polylings-fit"))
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
