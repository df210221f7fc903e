//! Inputs that several lessons use.

use anyhow::Result;
use candle_core::Tensor;
use polyreg::{DATA_A, Dataset, Recipe};

use probe::Probe;

/// Data A with the noise that the lessons' `main` has. A hidden run gets fewer points, and other
/// noise.
pub fn data_a(probe: &mut Probe) -> Result<Dataset> {
    let n = probe.count(DATA_A.n, 30..=50);
    Recipe { n, ..DATA_A }.sample(probe.seed(42))
}

/// Five x in rising order: not symmetric, with negatives and a zero, so that few mistakes cancel.
pub fn awkward_x(probe: &mut Probe) -> Result<Tensor> {
    probe.column(&[-2.0, -0.5, 0.0, 1.5, 3.0])
}

/// [`awkward_x`], with y that lie on no simple curve.
pub fn awkward_data(probe: &mut Probe) -> Result<Dataset> {
    Ok(Dataset {
        x: awkward_x(probe)?,
        y: probe.column(&[4.0, 1.5, -1.0, 2.0, 7.5])?,
    })
}

/// Seven points in no order and unevenly spaced, with neither end first or last. A hidden run gets
/// 8 to 11.
pub fn scattered(probe: &mut Probe) -> Result<Dataset> {
    let x = [
        1.25, -1.0, 2.5, -2.25, 0.5, -0.25, 1.75, -1.5, 0.125, 0.8, -0.6,
    ];
    let y = [-3.0, 2.5, 6.0, -4.5, 0.0, 1.25, -0.75, 3.5, -2.0, 5.0, 0.5];
    let x = first_few(probe, &x, 7);
    Ok(Dataset {
        y: probe.column(&y[..x.len()])?,
        x: polyreg::column(&x)?,
    })
}

/// The first `count` of these numbers. A hidden run gets more of them.
pub fn first_few(probe: &mut Probe, numbers: &[f64], count: usize) -> Vec<f64> {
    let count = probe.count(count, count + 1..=numbers.len());
    probe.numbers(&numbers[..count])
}
