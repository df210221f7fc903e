pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{Scaler, matrix, powers, values};

use crate::inputs::{awkward_x, data_a, first_few, scattered};
use probe::{Probe, call, fields};

fn side_by_side(columns: &[[f64; 4]]) -> Result<Tensor> {
    Ok(matrix(columns.as_flattened(), columns.len(), 4)?
        .t()?
        .contiguous()?)
}

pub fn fit_scaler(step: fn(&Tensor) -> Result<Scaler>, probe: &mut Probe) -> Result<()> {
    // There are four rows of multiples of 1/8, so that every way of averaging them is exact.
    let [c, d] = [2.5, 7.0].map(|number| (probe.number(number) * 8.0).round() / 8.0);
    let far = [0.0, c, -d, 3.0].map(|offset| 1e5 + offset);
    // An answer may count a variance or a deviation below 1e-12 as zero. This column stays above
    // that.
    let tiny = [1e-6, -2e-6, 0.0, 3e-6].map(|number| probe.number(number));
    let huge = [-3e9, 5e8, -7e9, 1e9].map(|number| probe.number(number));
    for (label, columns) in [
        (
            "x and x² of five points",
            powers(&awkward_x(probe)?, 2)?.narrow(1, 1, 2)?,
        ),
        (
            "a constant column and a tiny one",
            side_by_side(&[[c; 4], tiny])?,
        ),
        (
            "x, x² and x³ of Data A",
            powers(&data_a(probe)?.x, 3)?.narrow(1, 1, 3)?,
        ),
        (
            "a huge column, and one far from zero",
            side_by_side(&[huge, far])?,
        ),
        (
            "columns that are constant but for one row",
            side_by_side(&[[d, c, c, c], [c, c, -d, c], [c, c, c, d]])?,
        ),
        (
            "ones, zeros and other constants among the columns",
            side_by_side(&[
                [1.0; 4],
                [c, -c, -c, c],
                [0.0; 4],
                [-d, -c, -3.0, -c],
                [-d; 4],
            ])?,
        ),
        ("a single column", scattered(probe)?.x),
    ] {
        let columns = columns.contiguous()?;
        call!(probe, label, step(&columns))?;
    }
    Ok(())
}

type Standardise = fn(&Tensor, &Tensor) -> Result<(Tensor, Tensor)>;

pub fn standardise(step: Standardise, probe: &mut Probe) -> Result<()> {
    let constant = (probe.number(2.5) * 8.0).round() / 8.0;
    let varied = [2.0, 0.0, -1.5, -3.0].map(|x| probe.number(x));
    for (label, train, test) in [
        (
            "a line: five training rows, three test rows",
            powers(&awkward_x(probe)?, 1)?,
            powers(&probe.column(&[-3.0, 1.0, 6.0])?, 1)?,
        ),
        (
            "a cubic, on rows in no order",
            powers(&scattered(probe)?.x, 3)?,
            powers(&awkward_x(probe)?, 3)?,
        ),
        (
            "a column that is constant in training, and one test row",
            side_by_side(&[[1.0; 4], [constant; 4], varied])?,
            matrix(&[1.0, probe.number(-4.0), probe.number(50.0)], 1, 3)?,
        ),
    ] {
        call!(probe, label, step(&train, &test), |result| {
            let (train, test) = result?;
            Ok(fields! { "train" => train, "test" => test })
        })?;
    }

    // An answer may add 1e-12 to the scale. That would change the digits of so small a scale, so
    // only the rough size of the result is compared.
    let train = powers(&(awkward_x(probe)? * 1e-6)?, 1)?;
    let test = powers(&probe.column(&[4e-6, -1e-6, 0.0])?, 1)?;
    call!(
        probe,
        "a column in tiny units",
        step(&train, &test),
        |result| {
            let stretched = values(&result?.1)?.iter().any(|z| (1.1..4.0).contains(z));
            Ok(fields! { "the column is stretched" => stretched })
        }
    )
}

pub fn unscale(step: fn(&Tensor, &Scaler) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    for (label, weights, mean, scale) in [
        ("a line", &[7.0, 3.0][..], &[5.0][..], &[2.0][..]),
        (
            "a cubic",
            &[1.5, -2.0, 6.0, 0.5],
            &[-0.5, 3.0, 0.25],
            &[0.5, 4.0, 10.0],
        ),
        (
            "a tiny scale and a huge one",
            &[-2.0, 3e-10, 50.0],
            &[0.0, -3e9],
            &[2e-6, 4e9],
        ),
    ] {
        let scaler = Scaler {
            mean: matrix(&probe.numbers(mean), 1, mean.len())?,
            scale: matrix(&probe.numbers(scale), 1, scale.len())?,
        };
        let weights = probe.column(weights)?;
        call!(probe, label, step(&weights, &scaler))?;
    }

    let weights = first_few(probe, &[0.0, 2.5, 0.0, -1.5, 4.0, 0.75, -3.0], 5);
    let k = weights.len() - 1;
    let scaler = Scaler {
        mean: matrix(&probe.numbers(&[3.0, -2.0, 0.0, 1.5, 6.0, -0.5][..k]), 1, k)?,
        scale: matrix(&[1.0, 0.25, 2.0, 5.0, 0.5, 8.0][..k], 1, k)?,
    };
    let weights = polyreg::column(&weights)?;
    call!(
        probe,
        "a scale of 1, and some zeros",
        step(&weights, &scaler)
    )
}

pub fn plot(step: fn(&[[f64; 2]], [f64; 2]) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    let mut vary = |weights: [f64; 2]| weights.map(|weight| probe.number(weight));
    let path = [[0.0, 0.0], [2.0, 4.5], [1.0, -0.5], [3.0, 3.5], [2.5, 0.5]].map(&mut vary);
    let best = vary([5.0, 1.0]);
    call!(probe, "a zigzag of four updates", step(&path, best))?;

    let data = scattered(probe)?;
    let pairs = values(&data.x)?.into_iter().zip(values(&data.y)?);
    let path: Vec<[f64; 2]> = pairs.map(<[f64; 2]>::from).collect();
    let best = [probe.number(-0.75), probe.number(-6.0)];
    call!(probe, "a longer path from elsewhere", step(&path, best))
}
