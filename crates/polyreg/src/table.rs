//! A tensor's numbers, read where they lie, with the checks that every function shares.

use std::ops::{Deref, Range};

use anyhow::{Result, bail, ensure};
use candle_core::{CpuStorage, DType, Storage, StorageRef, Tensor};

use crate::kernels::{add_product, dot, larger};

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

    /// The sum of the squared residuals `X w − y`, and `Xᵀ (X w − y)`, in one pass over the rows.
    pub fn squares_and_slopes(&self, y: &[f64], weights: &[f64]) -> (f64, Vec<f64>) {
        let p = self.columns;
        let (mut squares, mut slopes, mut residuals) = (0.0, vec![0.0; p], Vec::new());
        for rows in blocks(self.rows, (4096 / p).clamp(8, 256)) {
            let (n, block) = (rows.len(), self.slice(rows.clone()));
            residuals.clear();
            residuals.extend(y[rows].iter().map(|y| -y));
            let sums = (&mut residuals[..], [1, n]);
            add_product([n, p, 1], sums, 1.0, (block, [p, 1]), (weights, [1, p]));
            let sums = (&mut slopes[..], [1, p]);
            add_product([p, n, 1], sums, 1.0, (block, [1, p]), (&residuals, [1, n]));
            squares += dot(&residuals, &residuals);
        }
        (squares, slopes)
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
