pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{CO2_CSV, Dataset, add_noise, column, evaluate, linspace};

use crate::outcome::ok_or_err;
use probe::{Probe, call, fields};

/// Noisy readings that rise by the year. Their spacing is no simple part of a year, so that they
/// fall in every season.
fn readings(probe: &mut Probe, start: f64, spacing: f64, n: usize) -> Result<Dataset> {
    let x = linspace(start, start + spacing * (n - 1) as f64, n)?;
    let trend = evaluate(&probe.numbers(&[315.0, 0.8, 0.012]), &(&x - 1958.0)?)?;
    let y = add_noise(&trend, 2.0, probe.rng())?;
    Ok(Dataset { x, y })
}

pub fn parse(step: fn(&str) -> Result<Dataset>, probe: &mut Probe) -> Result<()> {
    let [a, b, c] = [316.9, 317.5, 317.9].map(|reading| probe.number(reading));
    let csv = format!(
        "date,year,co2\n1958-05-03,1958.3356,{a:.1}\n1958-05-10,1958.3548,\n\
         1958-05-17,1958.3740,{b:.1}\n1958-05-24,1958.3932,{c:.1}\n1958-05-31,1958.4123,\n"
    );
    call!(probe, "five weeks, two of them missing", step(&csv))?;

    let (gap, header) = ("1958-05-10,1958.3548,", "date,year,co2");
    let odd = format!(
        "{header}\n{gap}\n{gap}\n2001-12-29,2001.9932,1{a:.2}\n1958-05-17,1958.374,0\n1958-05-17,1958.374,-2.5\n1958-05-17,1958.374,{b:.0}"
    );
    for (label, csv) in [
        ("gaps first, odd rows, and no line ending at the end", odd),
        (
            "a gap in the last line, which has no ending",
            csv.trim_end().to_owned(),
        ),
        ("every line ends in \\r\\n", csv.replace('\n', "\r\n")),
    ] {
        call!(probe, label, step(&csv))?;
    }

    let typos = [
        ("a letter in a reading", csv.replace("3740,", "3740,l")),
        ("a letter in a year", csv.replace("3740", "374O")),
        ("a letter in the first row", csv.replace("3356,", "3356,l")),
        (
            "a unit in the last row",
            format!("{csv}1958-06-07,1958.4315,317.9ppm"),
        ),
        ("a reading with no year", csv.replace("1958.3740", "")),
    ];
    for (label, csv) in typos {
        call!(probe, label, step(&csv), ok_or_err)?;
    }

    let weeks = probe.count(40, 41..=60);
    let lines: Vec<&str> = CO2_CSV.lines().take(1 + weeks).collect();
    let csv = lines.join("\r\n");
    call!(
        probe,
        "the first weeks, with lines that end in \\r\\n",
        step(&csv)
    )
}

pub fn split(
    step: fn(&Dataset, f64) -> Result<(Dataset, Dataset)>,
    probe: &mut Probe,
) -> Result<()> {
    let start = probe.count(1987, 1960..=1986) as f64;
    let data = Dataset {
        x: column(&[0.25, 1.0, 1.25, 2.5, 3.0, 3.75, 6.0].map(|later| start + later))?,
        y: probe.column(&[351.0, 350.5, 353.5, 352.0, 354.0, 351.5, 357.0])?,
    };
    let n = probe.count(11, 12..=20);
    let longer = readings(probe, start, 0.77, n)?;
    for (label, data, year) in [
        ("a cut between two rows", &data, start + 1.5),
        ("a cut exactly at a row", &data, start + 3.0),
        ("a cut just after a row", &data, start + 2.5 + 1e-8),
        ("a cut just before a row", &data, start + 2.5 - 1e-8),
        ("one row in the past", &data, start + 0.5),
        ("one row in the future", &data, start + 6.0),
        ("more rows", &longer, start + 5.0),
    ] {
        call!(probe, label, step(data, year), |result| {
            let (past, future) = result?;
            Ok(fields! { "past" => past, "future" => future })
        })?;
    }
    Ok(())
}

pub fn forecast(
    step: fn(&Dataset, usize, &Tensor) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    for (label, degree, spacing, n, years) in [
        ("degree 1", 1, 0.77, 9, &[1971.5, 1977.125, 1979.75][..]),
        (
            "degree 2, with the latest row first",
            2,
            0.77,
            probe.count(14, 15..=20),
            &[1982.875],
        ),
        (
            "degree 7",
            7,
            0.77,
            40,
            &[1974.375, 1988.0, 2000.25, 2001.625],
        ),
        (
            "degree 9",
            9,
            0.37,
            probe.count(85, 86..=95),
            &[1999.625, 1969.875, 1984.25],
        ),
    ] {
        // Some weeks are missing, as in the real file.
        let mut kept: Vec<usize> = (0..n).filter(|row| row % 20 != 11).collect();
        // `main` also fits to rows that are not in order.
        if degree == 2 {
            kept.reverse();
        }
        let train = readings(probe, 1970.1, spacing, n)?.take(&kept)?;
        let years = column(years)?;
        call!(probe, label, step(&train, degree, &years))?;
    }
    Ok(())
}

pub fn plot(
    step: fn(&Dataset, &Dataset, &[(usize, Dataset)]) -> Result<Figure>,
    probe: &mut Probe,
) -> Result<()> {
    let past = readings(probe, 1970.1, 3.3, 6)?;
    let future = readings(probe, 1990.4, 2.7, 4)?;
    let curves = [
        (3, readings(probe, 1970.0, 5.0, 7)?),
        (9, readings(probe, 1970.0, 7.5, 5)?),
    ];
    call!(probe, "two curves", step(&past, &future, &curves))?;

    let (mut curves, n) = (Vec::new(), probe.count(8, 9..=12));
    for degree in [5, 1, 2] {
        curves.push((degree, readings(probe, 1970.0, 3.0, n + degree)?));
    }
    call!(probe, "three curves", step(&past, &future, &curves))
}
