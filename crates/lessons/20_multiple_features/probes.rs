pub mod illustrations;
pub mod laws;

use anyhow::Result;
use candle_core::Tensor;
use figure::Figure;
use polyreg::{Surface, matrix, normal};

use probe::{Probe, call};

pub fn terms(step: fn(usize, usize) -> Result<Vec<Vec<usize>>>, probe: &mut Probe) -> Result<()> {
    for (label, inputs, degree) in [
        ("two inputs, degree 3", 2, 3),
        ("three inputs, degree 2", 3, 2),
        ("one input", 1, probe.count(4, 5..=9)),
        ("degree 1", probe.count(5, 6..=12), 1),
        ("degree 0", 3, 0),
        ("a higher degree", probe.count(3, 4..=4), 5),
        ("more than ten inputs", probe.count(11, 12..=14), 2),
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
    let terms = vec![
        vec![0, 1, 2],
        vec![2],
        vec![1, 1, 1, 2],
        vec![0, 0],
        vec![1],
    ];
    call!(probe, "a few chosen terms", step(&x, &terms))?;

    let (n, k) = (probe.count(8, 9..=12), probe.count(5, 6..=7));
    let x = (normal(probe.rng(), n, k)? * 3.0)?;
    for (label, terms) in [
        (
            "the constant is not first",
            vec![vec![k - 1], vec![], vec![0, 1, 1, 3, 4, 4]],
        ),
        ("the constant alone", vec![vec![]]),
    ] {
        call!(probe, label, step(&x, &terms))?;
    }
    Ok(())
}

pub fn term_count(step: fn(usize, usize) -> Result<usize>, probe: &mut Probe) -> Result<()> {
    for (label, inputs, degree) in [
        ("three inputs, degree 2", 3, 2),
        ("degree 3", probe.count(4, 5..=12), 3),
        ("one input", 1, probe.count(5, 6..=9)),
        ("degree 0", 3, 0),
        ("degree 1", probe.count(7, 8..=12), 1),
        ("many inputs", probe.count(26, 27..=49), 3),
        ("50 inputs", 50, 2),
        ("a high degree", 1, probe.count(25, 26..=30)),
    ] {
        call!(probe, label, step(inputs, degree))?;
    }
    Ok(())
}

pub fn plot(step: fn(&Surface, &[f64], &[f64]) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    let chosen = vec![vec![1], vec![0, 0, 1], vec![], vec![0, 0, 0]];
    let count = probe.count(3, 5..=6);
    for (label, terms, grid, levels) in [
        (
            "two slices",
            polyreg::terms(2, 2)?,
            &[-2.0, -0.5, 0.0, 1.5][..],
            &[2.0, -0.5][..],
        ),
        (
            "a surface with other terms",
            chosen,
            &[-1.0, -0.25, 0.25, 1.0, 2.0, 3.0, 4.5],
            &[-1.5, 0.75, 0.0, 3.0, -0.25, 2.0][..count],
        ),
    ] {
        let weights = probe.column(&[6.0, 0.5, -2.0, -1.5, -3.0, 0.25][..terms.len()])?;
        let surface = Surface { terms, weights };
        let (grid, levels) = (probe.numbers(grid), probe.numbers(levels));
        call!(probe, label, step(&surface, &grid, &levels))?;
    }
    Ok(())
}
