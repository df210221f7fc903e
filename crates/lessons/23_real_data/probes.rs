use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{CO2_CSV, Dataset, add_noise, column, evaluate, linspace};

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

    let typos = [
        ("a letter in a reading", csv.replace("3740,", "3740,l")),
        ("a letter in a year", csv.replace("3740", "374O")),
    ];
    for (label, csv) in typos {
        call!(probe, label, step(&csv), |result| {
            Ok(fields! { "is an error" => result.is_err() })
        })?;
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
    for (label, year) in [
        ("a cut between two rows", start + 1.5),
        ("a cut exactly at a row", start + 3.0),
    ] {
        call!(probe, label, step(&data, year), |result| {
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
    for (label, degree, n, years) in [
        ("degree 1", 1, 9, &[1971.5, 1977.125, 1979.75][..]),
        ("degree 2", 2, 14, &[1980.25, 1982.875]),
        ("degree 7", 7, 40, &[1974.375, 1988.0, 2000.25, 2001.625]),
    ] {
        let (train, years) = (readings(probe, 1970.1, 0.77, n)?, column(years)?);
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
    call!(probe, "two curves", step(&past, &future, &curves))
}
