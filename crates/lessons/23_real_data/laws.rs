use std::f64::consts::TAU;

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::Dataset;

use crate::laws::{column, data, holds, same, series, values};

pub fn parse(step: fn(&str) -> Result<Dataset>) -> Result<()> {
    let read = |middle: &str, ending: &str| {
        let lines = [
            "date,year,co2",
            "1958-07-02,1958.5,316.5",
            middle,
            "1961-07-02,1961.5,319",
        ];
        let data = step(&lines.join(ending))?;
        anyhow::Ok((values(&data.x)?, values(&data.y)?))
    };
    let (whole, gap) = ("1960-07-02,1960.5,317", "1960-07-02,1960.5,");
    same(
        &read(whole, "\n")?,
        &([1958.5, 1960.5, 1961.5], [316.5, 317.0, 319.0]),
        "For a header and three complete rows, with no line ending after the last, x and y should be {b}. Yours are {a}.",
        "Only the first line is a header. Every other line has the fields `date`, `year` and `co2`: the second is x and the third is y, as they are written.",
    )?;
    let two_rows = ([1958.5, 1961.5], [316.5, 319.0]);
    let (x, y) = read(gap, "\n")?;
    // `same` gives up on NaN, which is a likely stand-in for a missing reading.
    holds(
        x == two_rows.0 && y == two_rows.1,
        &(x, y),
        "For three rows of which the middle one has an empty `co2`, x and y should be ([1958.5, 1961.5], [316.5, 319]). Yours are {a}.",
        "A row with no reading is left out of both x and y, and the rows after it are still read. Nothing is put in its place.",
    )?;
    same(
        &read(gap, "\r\n")?,
        &two_rows,
        "With lines that end in `\\n`, your x and y are {b}. With `\\r\\n` they are {a}.",
        "A line may end in `\\n` or in `\\r\\n`, and that ending is not part of its last field.",
    )?;
    for damaged in [
        "1960-07-02,1960.5,3l7",
        "1960-07-02,196O.5,317",
        "1960-07-02,,317",
    ] {
        holds(
            read(damaged, "\n").is_err(),
            &(),
            &format!(
                "For a text with the damaged row `{damaged}`, your step returns data, and it should return an error."
            ),
            "Only a row with an empty `co2` is left out. Any other `year` or `co2` that is not a number means that the file is damaged, so the step returns an error.",
        )?;
    }
    for (year, co2) in [
        (1960.5, 0.0),
        (1960.5, -2.5),
        (2001.5, 1317.0),
        (1958.5, 317.0),
    ] {
        same(
            &read(&format!("1960-07-02,{year},{co2}"), "\n")?,
            &([1958.5, year, 1961.5], [316.5, co2, 319.0]),
            "For three complete rows, of which the middle one is unusual, x and y should be {b}. Yours are {a}.",
            "Every row that has its two numbers is kept, whatever those numbers are, and the rows stay in the order of the text.",
        )?;
    }
    Ok(())
}

pub fn split(step: fn(&Dataset, f64) -> Result<(Dataset, Dataset)>) -> Result<()> {
    let (x, y) = (
        [1980.0, 1989.0, 1989.5, 1991.0, 1992.0],
        [5.0, 3.0, 9.0, 4.0, 7.0],
    );
    let all = data(&x, &y)?;
    let cuts_at = |year: f64, count: usize, idea| {
        let (past, future) = step(&all, year)?;
        let (past, future) = (values(&past.x)?, values(&future.x)?);
        holds(
            past == x[..count] && future == x[count..],
            &(past, future),
            &format!(
                "For the years [1980, 1989, 1989.5, 1991, 1992] and `year` = {year}, the past should be the first {count} rows, and the future the rest. The years of your two parts are {{a}}."
            ),
            idea,
        )
    };
    let by_date = "Each row's x is compared with `year`, including the part after the decimal point. The rows before it are the past, which comes first, and all the others are the future. Nothing is shuffled.";
    cuts_at(1989.25, 2, by_date)?;
    cuts_at(1991.75, 4, by_date)?;
    cuts_at(
        1991.0,
        3,
        "A row exactly at `year` belongs to the future, and only to the future.",
    )?;
    let (past, future) = step(&all, 1990.0)?;
    same(
        &(values(&past.y)?, values(&future.y)?),
        &(&y[..3], &y[3..]),
        "For a split after three of five rows, the y of the two parts should be {b}. Yours are {a}.",
        "Whole rows are divided, so each y stays with its x, unchanged.",
    )
}

pub fn forecast(step: fn(&Dataset, usize, &Tensor) -> Result<Tensor>) -> Result<()> {
    let x: Vec<f64> = (0..40).map(|row| 1970.1 + 0.77 * f64::from(row)).collect();
    let run = |truth: fn(f64) -> f64, degree, years: &[f64]| {
        let y: Vec<f64> = x.iter().map(|&t| truth(t)).collect();
        values(&step(&data(&x, &y)?, degree, &column(years)?)?)
    };
    let parabola = |t: f64| 300.0 + (t - 1980.0).powi(2);
    let wave = |t: f64| 10.0 + 5.0 * (TAU * t + 3.0_f64.atan2(4.0)).sin();
    let years = [1990.0, 2000.0, 2010.0];
    let trend = run(parabola, 2, &years)?;
    holds(
        trend.len() == 3,
        &trend,
        "For 40 training rows and three `years`, there should be three values, and yours are {a}.",
        "The result is the fitted model's prediction at each of `years`: the features of those years, times the weights.",
    )?;
    same(
        &trend[2],
        &run(parabola, 2, &[2010.0, 2011.0, 2015.0])?.first(),
        "Your forecast for 2010 is {a} when `years` is [1990, 2000, 2010], but {b} when it is [2010, 2011, 2015].",
        "The map to [-1, 1] and the weights come from the training rows alone. Later years go through that same map, which takes them above 1.",
    )?;
    same(
        &trend,
        &[400.0, 700.0, 1200.0],
        "For training rows from 1970 to 2000 that lie exactly on 300 + (x - 1980)², degree 2 should give {b} in 1990, 2000 and 2010. Yours gives {a}.",
        "One least-squares fit finds all the weights, for a polynomial of the given degree and the wave. The same columns, with the same map of the years, are used to fit and to predict, also beyond the training years.",
    )?;
    let lies_on_a_line = |it: &[f64]| (it[0] - 2.0 * it[1] + it[2]).abs() < 1e-6;
    let yearly = run(wave, 1, &[2001.25, 2002.25, 2003.25])?;
    holds(
        lies_on_a_line(&yearly),
        &yearly,
        "For training rows on a yearly wave, degree 1 should give values that change by equal steps at 2001.25, 2002.25 and 2003.25. Yours are {a}.",
        "The wave repeats exactly once a year. Its angle is 2π times the year as it is given, and not the mapped year.",
    )?;
    same(
        &run(wave, 1, &[2001.0, 2001.25, 2001.5, 2001.75])?,
        &[13.0, 14.0, 7.0, 6.0],
        "For training rows exactly on 10 + 4 sin 2πx + 3 cos 2πx, the four quarters of 2001 should have the values {b}. Yours are {a}.",
        "The wave is two columns, the sine and the cosine of 2π times the year, each with a weight of its own. They are fitted together with the polynomial in one least-squares fit, and not in a second fit.",
    )?;
    let straight = run(parabola, 1, &years)?;
    holds(
        lies_on_a_line(&straight),
        &straight,
        "With degree 1, the forecasts for 1990, 2000 and 2010 should lie on a straight line. For curved training data, yours are {a}.",
        "The polynomial has exactly the given degree, and the wave is only added to it. So the model has degree + 3 columns.",
    )
}

pub fn plot(step: fn(&Dataset, &Dataset, &[(usize, Dataset)]) -> Result<Figure>) -> Result<()> {
    let (past, future) = (
        data(&[1.0, 2.0], &[5.0, 7.0])?,
        data(&[3.0, 4.0], &[6.0, 9.0])?,
    );
    let curves = [
        (3, data(&[0.0, 5.0], &[4.0, 8.0])?),
        (1, data(&[1.0, 6.0], &[2.0, 3.0])?),
    ];
    let figure = step(&past, &future, &curves)?;
    for (name, role, rows) in [
        ("past", Role::Data, &past),
        ("future", Role::TestData, &future),
    ] {
        same(
            &series(&figure, role)?,
            &(values(&rows.x)?, values(&rows.y)?),
            &format!("The x and y of `{name}` are {{b}}, but your points with its role are {{a}}."),
            "The past and the future are two series of points. Each shows its own rows as they are given, with the year as x and the reading as y.",
        )?;
    }
    for (degree, curve) in &curves {
        same(
            &series(&figure, Role::Fit(*degree))?,
            &(values(&curve.x)?, values(&curve.y)?),
            &format!(
                "The curve of degree {degree} has the x and y {{b}}, but your line with `Role::Fit({degree})` is {{a}}."
            ),
            "Each curve comes with its degree and with its own x and y. Its line goes through exactly those points, and its role holds that degree.",
        )?;
    }
    Ok(())
}
