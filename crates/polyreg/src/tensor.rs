//! Between tensors and plain numbers, with the checks that every function shares.

use anyhow::{Result, bail, ensure};
use candle_core::{DType, Device, Tensor};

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
    ensure!(
        rows.checked_mul(columns) == Some(numbers.len()),
        "{} numbers do not fill a ({rows}, {columns}) matrix",
        numbers.len()
    );
    Ok(Tensor::from_slice(numbers, (rows, columns), &Device::Cpu)?)
}

/// All the numbers of an `f64` tensor of any shape, row by row.
pub fn values(tensor: &Tensor) -> Result<Vec<f64>> {
    Ok(tensor.flatten_all()?.to_vec1()?)
}

/// The rows with these indices, in this order.
pub fn take_rows(tensor: &Tensor, indices: &[usize]) -> Result<Tensor> {
    let table = Table::any("the tensor", tensor)?;
    let mut picked = Vec::with_capacity(indices.len() * table.columns);
    for &i in indices {
        ensure!(i < table.rows, "there is no row {i} in {} rows", table.rows);
        picked.extend_from_slice(&table.numbers[i * table.columns..][..table.columns]);
    }
    matrix(&picked, indices.len(), table.columns)
}

/// The numbers of a checked matrix, row by row.
pub(crate) struct Table {
    pub numbers: Vec<f64>,
    pub rows: usize,
    pub columns: usize,
}

impl Table {
    /// A matrix that is not empty. `name` is what errors call it.
    pub fn any(name: &str, tensor: &Tensor) -> Result<Self> {
        let &[rows, columns] = tensor.dims() else {
            bail!("{name} must be a matrix, but has shape {:?}", tensor.dims());
        };
        let dtype = tensor.dtype();
        ensure!(dtype == DType::F64, "{name} must be F64, but is {dtype:?}");
        ensure!(rows > 0 && columns > 0, "{name} is empty");
        Ok(Self {
            numbers: values(tensor)?,
            rows,
            columns,
        })
    }

    pub fn finite(name: &str, tensor: &Tensor) -> Result<Self> {
        let table = Self::any(name, tensor)?;
        if let Some(i) = table.numbers.iter().position(|value| !value.is_finite()) {
            let (value, row) = (table.numbers[i], i / table.columns);
            bail!("{name} has {value} in row {row}");
        }
        Ok(table)
    }

    pub fn each_row(&self) -> impl Iterator<Item = &[f64]> {
        self.numbers.chunks_exact(self.columns)
    }
}

/// The numbers of a finite `(n, 1)` tensor.
pub(crate) fn finite_column(name: &str, tensor: &Tensor) -> Result<Vec<f64>> {
    let dims = tensor.dims();
    ensure!(
        matches!(dims, [_, 1]),
        "{name} must have shape (n, 1), but has shape {dims:?}"
    );
    Ok(Table::finite(name, tensor)?.numbers)
}

/// Finite features and targets with the same number of rows.
pub(crate) fn problem(features: &Tensor, y: &Tensor) -> Result<(Table, Vec<f64>)> {
    let features = Table::finite("the feature matrix", features)?;
    let y = finite_column("y", y)?;
    ensure!(
        features.rows == y.len(),
        "the feature matrix has {} rows, but y has {}",
        features.rows,
        y.len()
    );
    Ok((features, y))
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
