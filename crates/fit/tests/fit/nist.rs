//! NIST's Statistical Reference Datasets for least squares, whose answers are certified.

use std::{env, fs, path::Path};

use crate::Run;

const SETS: [(&str, usize); 9] = [
    ("Norris", 1),
    ("Pontius", 2),
    ("Filip", 10),
    ("Longley", 1),
    ("Wampler1", 5),
    ("Wampler2", 5),
    ("Wampler3", 5),
    ("Wampler4", 5),
    ("Wampler5", 5),
];
const LINES_BEFORE_DATA: usize = 60;

#[test]
#[ignore = "needs NIST's .dat files, in the folder that NIST_DIR names"]
fn every_coefficient_has_twelve_and_a_half_digits() {
    // Cargo runs tests in their package's folder, but the path was typed in the course's.
    let course = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = course.join(env::var_os("NIST_DIR").expect("NIST_DIR is not set"));
    for (name, degree) in SETS {
        let text = fs::read_to_string(folder.join(format!("{name}.dat"))).expect(name);
        let lines: Vec<Vec<&str>> = text
            .lines()
            .map(|l| l.split_whitespace().collect())
            .collect();
        let (preamble, rows) = lines.split_at(LINES_BEFORE_DATA);
        let estimate = |line: &Vec<&str>| {
            line.first()?.strip_prefix('B')?.parse::<usize>().ok()?;
            line[1].parse().ok()
        };
        let certified: Vec<f64> = preamble.iter().filter_map(estimate).collect();

        let inputs: Vec<String> = (1..rows[0].len()).map(|i| format!("x{i}")).collect();
        let inputs = inputs.join(",");
        let rows: Vec<String> = rows.iter().map(|row| row.join(",")).collect();
        let csv = format!("y,{inputs}\n{}", rows.join("\n"));
        let run = Run::new(
            &csv,
            &format!("--x {inputs} --y y --degree {degree} --json"),
        );
        let ours = run.numbers("coefficients");

        assert_eq!(ours.len(), certified.len(), "{name}");
        let errors = ours
            .iter()
            .zip(&certified)
            .map(|(a, b)| ((a - b) / b).abs());
        let digits = -errors.fold(1e-15, f64::max).log10();
        println!("{name:9} {digits:.1} digits");
        assert!(digits >= 12.5, "{name} has only {digits:.1} correct digits");
    }
}
