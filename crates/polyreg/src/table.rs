//! A tensor's numbers, read where they lie, with the checks that every function shares.

use std::ops::{Deref, Range};

use anyhow::{Result, bail, ensure};
use candle_core::{CpuStorage, DType, Storage, StorageRef, Tensor};

use crate::kernels::{add_product, dot};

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
        table.ensure_finite(name, 0..table.rows)?;
        Ok(table)
    }

    pub fn ensure_finite(&self, name: &str, rows: Range<usize>) -> Result<()> {
        let numbers = self.slice(rows.clone());
        // The sum of squares is the quick test, but it can overflow where no number does.
        if !dot(numbers, numbers).is_finite()
            && let Some(i) = numbers.iter().position(|value| !value.is_finite())
        {
            let row = rows.start + i / self.columns;
            bail!("{name} has {} in row {row}", numbers[i]);
        }
        Ok(())
    }

    pub fn slice(&self, rows: Range<usize>) -> &[f64] {
        &self.numbers[rows.start * self.columns..rows.end * self.columns]
    }

    pub fn each_row(&self) -> impl Iterator<Item = &[f64]> {
        self.numbers.chunks_exact(self.columns)
    }

    /// For each column, `Σ term(value − centre)`, or another fold by `add` in place of the sum.
    pub fn fold_columns(
        &self,
        centres: &[f64],
        term: impl Fn(f64) -> f64,
        add: impl Fn(f64, f64) -> f64,
    ) -> Vec<f64> {
        // Several rows side by side make the inner loop long enough for vector instructions.
        let centres = centres.repeat(self.rows.min(64_usize.div_ceil(self.columns)));
        let mut totals = vec![0.0; centres.len()];
        for rows in self.numbers.chunks(centres.len()) {
            for ((total, value), centre) in totals.iter_mut().zip(rows).zip(&centres) {
                *total = add(*total, term(value - centre));
            }
        }
        for i in (self.columns..totals.len()).rev() {
            totals[i - self.columns] = add(totals[i - self.columns], totals[i]);
        }
        totals.truncate(self.columns);
        totals
    }

    /// The sum of the squared residuals `X w − y`, and `Xᵀ (X w − y)`, in one pass over the rows.
    pub fn squares_and_slopes(&self, y: &[f64], weights: &[f64]) -> (f64, Vec<f64>) {
        let p = self.columns;
        let (mut squares, mut slopes, mut residuals) = (0.0, vec![0.0; p], Vec::new());
        for rows in blocks(self.rows, (4096 / p).clamp(8, 256)) {
            let (n, block) = (rows.len(), self.slice(rows.clone()));
            residuals.clear();
            residuals.extend(y[rows].iter().map(|y| -y));
            let (by_rows, by_columns) = ((block, [p, 1]), (block, [1, p]));
            add_product(
                [n, p, 1],
                (&mut residuals, [1, n]),
                1.0,
                by_rows,
                (weights, [1, p]),
            );
            add_product(
                [p, n, 1],
                (&mut slopes, [1, p]),
                1.0,
                by_columns,
                (&residuals, [1, n]),
            );
            squares += dot(&residuals, &residuals);
        }
        (squares, slopes)
    }

    pub fn means(&self) -> Vec<f64> {
        let sums = self.fold_columns(&vec![0.0; self.columns], |value| value, |a, b| a + b);
        sums.iter().map(|sum| sum / self.rows as f64).collect()
    }
}

/// An `(n, 1)` tensor, whose numbers are not yet checked.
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
    table.ensure_finite(name, 0..table.rows)?;
    Ok(table.numbers)
}

/// Finite features and targets with the same number of rows.
pub fn problem<'a>(features: &'a Tensor, y: &'a Tensor) -> Result<(Table<'a>, Numbers<'a>)> {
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

/// `0..n` in consecutive ranges of at most `size`.
pub fn blocks(n: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..n).step_by(size).map(move |i| i..n.min(i + size))
}
