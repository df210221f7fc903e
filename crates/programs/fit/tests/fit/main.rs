//! One program for all the tests, which are compiled optimised as the crate is.

mod command;
mod degree;
mod formula;
mod long_way;
mod nist;
mod solvers;
mod table;
mod uncertainty;

use std::{fs, process::Command};

use fixture::{assert_close, seeded};
use serde_json::Value;
use tempfile::TempDir;

const TEN_ROWS: &str = "x,y\n-2.5,20.75\n-1.25,8.5\n0,4.25\n0.5,3.5\n1.75,3.875\n2.25,2.5\n3,-0.5\n\
                        4.5,-20.25\n5,-31.5\n6.5,-87.125\n";

fn csv(x: &[f64], y: &[f64]) -> String {
    let rows = x.iter().zip(y).map(|(x, y)| format!("{x},{y}\n"));
    "x,y\n".to_string() + &rows.collect::<String>()
}

/// Normal noise of deviation 1, in which each value has this correlation with the one before.
fn noise(rng: &mut polyreg::Rng, rows: usize, correlation: f64) -> Vec<f64> {
    let mut noise = polyreg::values(&polyreg::normal(rng, rows, 1).unwrap()).unwrap();
    for i in 1..rows {
        noise[i] = correlation * noise[i - 1] + (1.0 - correlation.powi(2)).sqrt() * noise[i];
    }
    noise
}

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

    fn plot(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(format!("plots/my data_{name}.svg"))).unwrap()
    }

    fn numbers(&self, field: &str) -> Vec<f64> {
        serde_json::from_value(self.json()[field].take()).unwrap()
    }
}
