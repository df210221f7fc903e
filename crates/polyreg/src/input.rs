//! Checks the tensors that a function is given, and reads their numbers.
//!
//! `name` is always what an error message calls the tensor.

use std::{iter::repeat_n, slice::ChunksExact};

use anyhow::{Result, bail, ensure};
use candle_core::{DType, Tensor};

use crate::fast::{Numbers, collect, dot, transpose};

pub const FEATURES: &str = "the feature matrix";

/// An `f64` matrix that is not empty.
pub struct Matrix<'a> {
    /// Row by row.
    pub numbers: Numbers<'a>,
    pub height: usize,
    pub width: usize,
}

impl<'a> Matrix<'a> {
    /// A matrix that may contain NaN or infinity.
    pub fn any(name: &str, tensor: &'a Tensor) -> Result<Self> {
        let &[height, width] = tensor.dims() else {
            bail!("{name} must be a matrix, but has shape {:?}", tensor.dims());
        };
        let dtype = tensor.dtype();
        ensure!(dtype == DType::F64, "{name} must be F64, but is {dtype:?}");
        ensure!(height > 0 && width > 0, "{name} is empty");
        Ok(Self {
            numbers: Numbers::of(tensor)?,
            height,
            width,
        })
    }

    /// A matrix without NaN or infinity.
    pub fn finite(name: &str, tensor: &'a Tensor) -> Result<Self> {
        let matrix = Self::any(name, tensor)?;
        let numbers = &matrix.numbers[..];
        // The sum of squares is a quick first test. It can also overflow when all are finite.
        if !dot(numbers, numbers).is_finite()
            && let Some(i) = numbers.iter().position(|number| !number.is_finite())
        {
            bail!("{name} has {} in row {}", numbers[i], i / matrix.width);
        }
        Ok(matrix)
    }

    /// A square matrix without NaN or infinity.
    pub fn square(tensor: &'a Tensor) -> Result<Self> {
        let matrix = Self::finite("the matrix", tensor)?;
        let (n, p) = (matrix.height, matrix.width);
        ensure!(n == p, "a ({n}, {p}) matrix is not square");
        Ok(matrix)
    }

    pub fn rows(&self) -> ChunksExact<'_, f64> {
        self.numbers.chunks_exact(self.width)
    }

    /// A copy of the numbers in blocks of `rows` rows, with each block stored column by column.
    pub fn by_columns(&self, rows: usize) -> Vec<f64> {
        let mut numbers = collect(repeat_n(0.0, self.numbers.len()));
        let size = rows * self.width;
        for (block, columns) in self.numbers.chunks(size).zip(numbers.chunks_mut(size)) {
            transpose(block, self.width, columns);
        }
        numbers
    }
}

/// An `(n, 1)` tensor without NaN or infinity.
pub fn finite_column<'a>(name: &str, tensor: &'a Tensor) -> Result<Matrix<'a>> {
    let dims = tensor.dims();
    ensure!(
        matches!(dims, [_, 1]),
        "{name} must have shape (n, 1), but has shape {dims:?}"
    );
    Matrix::finite(name, tensor)
}

/// Finite features and targets with the same number of rows.
pub fn features_and_y<'a>(
    features: &'a Tensor,
    y: &'a Tensor,
) -> Result<(Matrix<'a>, Numbers<'a>)> {
    let features = Matrix::finite(FEATURES, features)?;
    let y = finite_column("y", y)?.numbers;
    let (n, count) = (features.height, y.len());
    ensure!(n == count, "{FEATURES} has {n} rows, but y has {count}");
    Ok((features, y))
}

/// The numbers of a finite `(p, 1)` tensor that has one weight for each feature.
pub fn weights_for(features: &Matrix, name: &str, weights: &Tensor) -> Result<Vec<f64>> {
    let weights = finite_column(name, weights)?.numbers.to_vec();
    let (count, p) = (weights.len(), features.width);
    ensure!(count == p, "there are {count} weights for {p} features");
    Ok(weights)
}

/// Checks a setting that may be zero, such as λ or σ.
pub fn ensure_not_negative(name: &str, value: f64) -> Result<()> {
    ensure!(
        value.is_finite() && value >= 0.0,
        "{name} must be finite, and zero or more, but is {value}"
    );
    Ok(())
}
