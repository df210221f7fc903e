//! Between tensors and plain numbers.

use std::iter::zip;

use anyhow::{Result, bail, ensure};
use candle_core::{Device, Tensor};

use crate::fast::{Numbers, collect, map_blocks};
use crate::input::Matrix;

/// An `(n, 1)` tensor of these numbers.
///
/// ```
/// assert_eq!(polyreg::column(&[1.0, 2.0, 3.0])?.dims(), [3, 1]);
/// # anyhow::Ok(())
/// ```
pub fn column(numbers: &[f64]) -> Result<Tensor> {
    matrix(numbers, numbers.len(), 1)
}

/// A `(rows, columns)` tensor, filled row by row.
pub fn matrix(numbers: &[f64], rows: usize, columns: usize) -> Result<Tensor> {
    let count = numbers.len();
    ensure!(
        rows.checked_mul(columns) == Some(count),
        "{count} numbers do not fill a ({rows}, {columns}) matrix"
    );
    into_matrix(collect(numbers.iter().copied()), rows, columns)
}

/// All the numbers of an `f64` tensor of any shape, row by row.
pub fn values(tensor: &Tensor) -> Result<Vec<f64>> {
    Ok(collect(Numbers::of(tensor)?.iter().copied()))
}

/// The rows with these indices, in this order.
pub fn take_rows(tensor: &Tensor, indices: &[usize]) -> Result<Tensor> {
    let source = Matrix::any("the tensor", tensor)?;
    let (numbers, n, p) = (&source.numbers[..], source.height, source.width);
    if let Some(i) = indices.iter().find(|&&i| i >= n) {
        bail!("there is no row {i} in {n} rows");
    }
    let taken = map_blocks((indices, 1), p, |indices, rows| {
        for (&i, row) in zip(indices, rows.chunks_exact_mut(p)) {
            row.copy_from_slice(&numbers[i * p..(i + 1) * p]);
        }
    });
    into_matrix(taken, indices.len(), p)
}

/// Like [`matrix`], but it takes over the vector and copies nothing.
pub(crate) fn into_matrix(numbers: Vec<f64>, rows: usize, columns: usize) -> Result<Tensor> {
    Ok(Tensor::from_vec(numbers, (rows, columns), &Device::Cpu)?)
}

/// A tensor with `width` columns, in which `fill` writes one row for each row of `input`.
pub(crate) fn map_rows(
    input: &Matrix,
    width: usize,
    fill: impl Fn(&[f64], &mut [f64]) + Sync,
) -> Result<Tensor> {
    let numbers = map_blocks((&input.numbers, input.width), width, |inputs, rows| {
        let inputs = inputs.chunks_exact(input.width);
        for (input, row) in zip(inputs, rows.chunks_exact_mut(width)) {
            fill(input, row);
        }
    });
    into_matrix(numbers, input.height, width)
}
