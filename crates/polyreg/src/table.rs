//! A tensor's numbers, read where they lie, with the checks that every function shares.

use std::ops::{Deref, Range};

use anyhow::{Result, bail, ensure};
use candle_core::{CpuStorage, DType, Storage, StorageRef, Tensor};

use crate::{
    kernels::{add_rows, add_scaled, dot, dot_rows, larger},
    threads::in_parts,
};

pub const FEATURES: &str = "the feature matrix";

pub enum Numbers<'a> {
    Lent(StorageRef<'a>, Range<usize>),
    Owned(Vec<f64>),
}

impl<'a> Numbers<'a> {
    /// Copies only if the rows do not lie one after another in this process's memory.
    pub fn of(tensor: &'a Tensor) -> Result<Self> {
        Ok(match tensor.layout().contiguous_offsets() {
            Some((start, end))
                if tensor.device().is_cpu() && tensor.dtype() == DType::F64 && start < end =>
            {
                Self::Lent(tensor.storage_and_layout().0, start..end)
            }
            _ => Self::Owned(tensor.flatten_all()?.to_vec1()?),
        })
    }
}

impl Deref for Numbers<'_> {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        match self {
            Self::Owned(numbers) => numbers,
            Self::Lent(storage, range) => match &**storage {
                Storage::Cpu(CpuStorage::F64(numbers)) => &numbers[range.clone()],
                _ => unreachable!("only F64 on the CPU is lent"),
            },
        }
    }
}

/// The numbers of a checked matrix, row by row.
pub struct Table<'a> {
    pub numbers: Numbers<'a>,
    pub rows: usize,
    pub columns: usize,
}

impl<'a> Table<'a> {
    pub fn owning(numbers: Vec<f64>, columns: usize) -> Self {
        Self {
            rows: numbers.len() / columns,
            columns,
            numbers: Numbers::Owned(numbers),
        }
    }

    /// A matrix that is not empty. `name` is what errors call it.
    pub fn any(name: &str, tensor: &'a Tensor) -> Result<Self> {
        let &[rows, columns] = tensor.dims() else {
            bail!("{name} must be a matrix, but has shape {:?}", tensor.dims());
        };
        let dtype = tensor.dtype();
        ensure!(dtype == DType::F64, "{name} must be F64, but is {dtype:?}");
        ensure!(rows > 0 && columns > 0, "{name} is empty");
        Ok(Self {
            numbers: Numbers::of(tensor)?,
            rows,
            columns,
        })
    }

    pub fn finite(name: &str, tensor: &'a Tensor) -> Result<Self> {
        let table = Self::any(name, tensor)?;
        table.ensure_finite(name)?;
        Ok(table)
    }

    pub fn ensure_finite(&self, name: &str) -> Result<()> {
        let numbers = &*self.numbers;
        // The sum of squares is the quick test, but it can overflow where no number does.
        if !dot(numbers, numbers).is_finite()
            && let Some(i) = numbers.iter().position(|value| !value.is_finite())
        {
            bail!("{name} has {} in row {}", numbers[i], i / self.columns);
        }
        Ok(())
    }

    pub fn slice(&self, rows: Range<usize>) -> &[f64] {
        &self.numbers[rows.start * self.columns..rows.end * self.columns]
    }

    pub fn each_row(&self) -> impl Iterator<Item = &[f64]> {
        self.numbers.chunks_exact(self.columns)
    }

    /// For each column, the total by `add` of `term(value, that column's setting)`.
    fn fold_columns<T: Copy>(
        &self,
        settings: &[T],
        term: impl Fn(f64, T) -> f64,
        add: impl Fn(f64, f64) -> f64,
    ) -> Vec<f64> {
        let settings = self.side_by_side(settings);
        let mut totals = vec![0.0; settings.len()];
        for rows in self.numbers.chunks(settings.len()) {
            for ((total, &value), &setting) in totals.iter_mut().zip(rows).zip(&settings) {
                *total = add(*total, term(value, setting));
            }
        }
        for i in (self.columns..totals.len()).rev() {
            totals[i - self.columns] = add(totals[i - self.columns], totals[i]);
        }
        totals.truncate(self.columns);
        totals
    }

    /// Copies of `row` end to end: enough for a loop over them to gain from vector instructions.
    pub fn side_by_side<T: Copy>(&self, row: &[T]) -> Vec<T> {
        row.repeat(self.rows.min(64_usize.div_ceil(self.columns)))
    }

    /// Each column's largest absolute value.
    pub fn sizes(&self) -> Vec<f64> {
        self.fold_columns(&vec![(); self.columns], |value, ()| value.abs(), larger)
    }

    /// For each column, the mean of `term(value, that column's setting)`.
    pub fn means<T: Copy>(&self, settings: &[T], term: impl Fn(f64, T) -> f64) -> Vec<f64> {
        let sums = self.fold_columns(settings, term, |a, b| a + b);
        sums.iter().map(|sum| sum / self.rows as f64).collect()
    }

    /// [`in_parts`] of the rows, for `work` that gives a square matrix. That pays only if a part has
    /// many more rows than the matrix has.
    pub fn in_tall_parts<T: Send + Sync>(&self, work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
        let is_tall = self.rows >= 16 * self.columns;
        in_parts(self.rows, if is_tall { self.columns } else { 0 }, work)
    }

    /// The sum of the squared residuals `X w − y`, and `Xᵀ (X w − y)`.
    pub fn squares_and_slopes(&self, y: &[f64], weights: &[f64]) -> (f64, Vec<f64>) {
        self.forth_and_back(weights, 4096, &|rows, predictions| {
            add_scaled(predictions, -1.0, &y[rows]);
            dot(predictions, predictions)
        })
    }

    /// One pass over the rows, in blocks of about `size` numbers. `score` gives the loss of a
    /// block's predictions `X w`, and puts slopes in their place. Returns the whole loss, and Xᵀ
    /// times those slopes.
    pub fn forth_and_back(
        &self,
        weights: &[f64],
        size: usize,
        score: &(dyn Fn(Range<usize>, &mut [f64]) -> f64 + Sync),
    ) -> (f64, Vec<f64>) {
        let p = self.columns;
        let mut parts = in_parts(self.rows, p, |part| {
            let (mut loss, mut slopes, mut by_row) = (0.0, vec![0.0; p], Vec::new());
            for rows in blocks_of(part, (size / p).max(8)) {
                let block = self.slice(rows.clone());
                by_row.resize(rows.len(), 0.0);
                dot_rows(&mut by_row, block, weights);
                loss += score(rows, &mut by_row);
                add_rows(&mut slopes, &by_row, block);
            }
            (loss, slopes)
        });
        let (mut loss, mut slopes) = parts.swap_remove(0);
        for (more_loss, more_slopes) in parts {
            loss += more_loss;
            add_scaled(&mut slopes, 1.0, &more_slopes);
        }
        (loss, slopes)
    }
}

/// An `(n, 1)` tensor, which may still hold NaN or infinity.
pub fn any_column<'a>(name: &str, tensor: &'a Tensor) -> Result<Table<'a>> {
    let dims = tensor.dims();
    ensure!(
        matches!(dims, [_, 1]),
        "{name} must have shape (n, 1), but has shape {dims:?}"
    );
    Table::any(name, tensor)
}

/// The numbers of a finite `(n, 1)` tensor.
pub fn finite_column<'a>(name: &str, tensor: &'a Tensor) -> Result<Numbers<'a>> {
    let table = any_column(name, tensor)?;
    table.ensure_finite(name)?;
    Ok(table.numbers)
}

/// Finite features and targets with the same number of rows.
pub fn problem<'a>(features: &'a Tensor, y: &'a Tensor) -> Result<(Table<'a>, Numbers<'a>)> {
    let (features, y) = unread_problem(features, y)?;
    features.ensure_finite(FEATURES)?;
    Ok((features, y))
}

/// The same, but the features may still hold NaN or infinity, which would show in any loss.
pub fn unread_problem<'a>(features: &'a Tensor, y: &'a Tensor) -> Result<(Table<'a>, Numbers<'a>)> {
    let features = Table::any(FEATURES, features)?;
    let y = finite_column("y", y)?;
    ensure!(
        features.rows == y.len(),
        "the feature matrix has {} rows, but y has {}",
        features.rows,
        y.len()
    );
    Ok((features, y))
}

/// `0..n` in consecutive ranges of at most `size`.
pub fn blocks(n: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    blocks_of(0..n, size)
}

pub fn blocks_of(all: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    (all.clone().step_by(size)).map(move |i| i..all.end.min(i + size))
}
