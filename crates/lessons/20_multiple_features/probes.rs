use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{Surface, matrix};

use probe::{Probe, call};

pub fn terms(step: fn(usize, usize) -> Result<Vec<Vec<usize>>>, probe: &mut Probe) -> Result<()> {
    for (label, inputs, degree) in [
        ("two inputs, degree 2", 2, 2),
        ("three inputs, degree 2", 3, 2),
        ("one input", 1, probe.count(4, 5..=9)),
        ("degree 1", probe.count(5, 6..=12), 1),
        ("degree 0", 3, 0),
        ("a higher degree", probe.count(3, 2..=4), 4),
    ] {
        call!(probe, label, step(inputs, degree))?;
    }
    Ok(())
}

pub fn features(
    step: fn(&Tensor, &[Vec<usize>]) -> Result<Tensor>,
    probe: &mut Probe,
) -> Result<()> {
    let x = matrix(&probe.numbers(&[2.0, -3.0, 0.0, 5.0, -0.5, 4.0]), 3, 2)?;
    let terms = polyreg::terms(2, 2)?;
    call!(probe, "three rows of two inputs", step(&x, &terms))?;

    let x = matrix(&probe.numbers(&[2.0, -3.0, 5.0, -1.5, 0.5, 4.0]), 2, 3)?;
    let terms = vec![vec![0, 1, 2], vec![2], vec![1, 1, 1, 2]];
    call!(probe, "a few chosen terms", step(&x, &terms))
}

pub fn term_count(step: fn(usize, usize) -> Result<usize>, probe: &mut Probe) -> Result<()> {
    for (label, inputs, degree) in [
        ("two inputs, degree 2", 2, 2),
        ("degree 3", probe.count(4, 5..=12), 3),
        ("one input", 1, probe.count(5, 6..=9)),
        ("degree 0", 3, 0),
        ("many inputs", probe.count(40, 41..=50), 3),
    ] {
        call!(probe, label, step(inputs, degree))?;
    }
    Ok(())
}

pub fn plot(step: fn(&Surface, &[f64], &[f64]) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    let surface = Surface {
        terms: polyreg::terms(2, 2)?,
        weights: probe.column(&[6.0, 0.5, -2.0, -1.5, -3.0, 0.25])?,
    };
    for (label, grid, levels) in [
        ("two slices", &[-2.0, -0.5, 0.0, 1.5][..], &[2.0, -0.5][..]),
        ("three slices", &[-1.0, 0.25, 3.0], &[-1.5, 0.0, 0.75]),
    ] {
        let (grid, levels) = (probe.numbers(grid), probe.numbers(levels));
        call!(probe, label, step(&surface, &grid, &levels))?;
    }
    Ok(())
}
