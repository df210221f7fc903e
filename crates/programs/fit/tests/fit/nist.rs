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
fn coefficients_have_twelve_and_a_half_digits_and_their_errors_ten() {
    // Cargo runs tests in their package's folder, but the path was typed in the course's.
    let course = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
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
            Some((line[1].parse::<f64>().ok()?, line[2].parse::<f64>().ok()?))
        };
        let (certified, deviations): (Vec<_>, Vec<_>) =
            preamble.iter().filter_map(estimate).unzip();

        let inputs: Vec<String> = (1..rows[0].len()).map(|i| format!("x{i}")).collect();
        let inputs = inputs.join(",");
        let rows: Vec<String> = rows.iter().map(|row| row.join(",")).collect();
        let csv = format!("y,{inputs}\n{}", rows.join("\n"));
        let run = Run::new(
            &csv,
            &format!("--x {inputs} --y y --degree {degree} --json"),
        );
        let digits = |field, expected: &[f64]| {
            let ours = run.numbers(field);
            assert_eq!(ours.len(), expected.len(), "{name}");
            // Two sets have no noise, and there an error is measured against its coefficient.
            let size = |i: usize| {
                if expected[i] == 0.0 {
                    certified[i]
                } else {
                    expected[i]
                }
            };
            let errors = (0..ours.len()).map(|i| ((ours[i] - expected[i]) / size(i)).abs());
            -errors.fold(1e-15, f64::max).log10()
        };
        let found = [
            digits("coefficients", &certified),
            digits("standard_errors", &deviations),
        ];
        println!(
            "{name:9} {:.1} digits, standard errors {:.1}",
            found[0], found[1]
        );
        assert!(found[0] >= 12.5 && found[1] >= 10.0, "{name}: {found:.1?}");
    }
}
