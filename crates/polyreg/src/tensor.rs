//! Between tensors and plain numbers.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use candle_core::{Device, Tensor};

use crate::{
    kernels::{LANES, prefetch, vectorised},
    table::{Numbers, Table, blocks},
};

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
    owning(copy(numbers), rows, columns)
}

/// All the numbers of an `f64` tensor of any shape, row by row.
pub fn values(tensor: &Tensor) -> Result<Vec<f64>> {
    Ok(match Numbers::of(tensor)? {
        Numbers::Owned(numbers) => numbers,
        lent => copy(&lent),
    })
}

/// The rows with these indices, in this order.
pub fn take_rows(tensor: &Tensor, indices: &[usize]) -> Result<Tensor> {
    let table = Table::any("the tensor", tensor)?;
    let (numbers, rows, columns) = (&*table.numbers, table.rows, table.columns);
    if let Some(i) = indices.iter().find(|&&i| i >= rows) {
        bail!("there is no row {i} in {rows} rows");
    }
    let picked = match columns {
        1 => short_rows::<1>(numbers, indices),
        2 => short_rows::<2>(numbers, indices),
        4 => short_rows::<4>(numbers, indices),
        _ => {
            let mut picked = room(indices.len() * columns);
            // Short rows from far apart would each keep the processor waiting.
            let later = indices.get(24..).filter(|_| columns < 64);
            let mut later = later.unwrap_or_default().iter();
            for &i in indices {
                if let Some(&i) = later.next() {
                    prefetch(&numbers[i * columns]);
                    prefetch(&numbers[(i + 1) * columns - 1]);
                }
                picked.extend_from_slice(&numbers[i * columns..][..columns]);
            }
            picked
        }
    };
    owning(picked, indices.len(), columns)
}

/// A row of a known width is copied in place, where any other takes a call.
fn short_rows<const WIDTH: usize>(numbers: &[f64], indices: &[usize]) -> Vec<f64> {
    let (rows, mut picked) = (numbers.as_chunks::<WIDTH>().0, room(indices.len()));
    picked.extend(indices.iter().map(|&i| rows[i]));
    picked.into_flattened()
}

/// A tensor that takes these numbers over, with no copy.
pub(crate) fn owning(numbers: Vec<f64>, rows: usize, columns: usize) -> Result<Tensor> {
    Ok(Tensor::from_vec(numbers, (rows, columns), &Device::Cpu)?)
}

/// A tensor that `fill` writes some rows at a time: few enough to stay in the cache.
pub(crate) fn by_blocks(
    rows: usize,
    columns: usize,
    fill: &dyn Fn(Range<usize>, &mut [f64]),
) -> Result<Tensor> {
    let mut numbers = room(rows * columns);
    for block in blocks(rows, (1024 / columns).max(8)) {
        numbers.resize(block.end * columns, 0.0);
        fill(block.clone(), &mut numbers[block.start * columns..]);
    }
    owning(numbers, rows, columns)
}

/// The column that `change` makes of `x`, which it is given [`LANES`] numbers at a time.
#[inline(always)]
pub(crate) fn by_lanes(
    x: &[f64],
    change: impl Fn(&[f64; LANES]) -> [f64; LANES],
) -> Result<Tensor> {
    let (whole, rest) = x.as_chunks();
    let mut last = [0.0; LANES];
    last[..rest.len()].copy_from_slice(rest);
    let mut numbers = room(x.len() + LANES);
    vectorised(
        #[inline(always)]
        || {
            for lanes in whole.iter().chain([&last]) {
                numbers.extend_from_slice(&change(lanes));
            }
        },
    );
    numbers.truncate(x.len());
    owning(numbers, x.len(), 1)
}

fn copy(numbers: &[f64]) -> Vec<f64> {
    let mut copy = room(numbers.len());
    copy.extend_from_slice(numbers);
    copy
}

/// An empty vector with room for `count` items.
pub(crate) fn room<T>(count: usize) -> Vec<T> {
    let numbers = Vec::<T>::with_capacity(count);
    // Linux takes longer to hand out memory in small pages than we take to fill it.
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let bytes = count * size_of::<T>();
        if bytes >= 2 * HUGE_PAGE {
            let start = numbers.as_ptr().cast::<u8>();
            let skip = start.align_offset(HUGE_PAGE);
            // SAFETY: the range starts within the allocation, and the advice changes no contents.
            unsafe { libc::madvise(start.add(skip) as _, bytes - skip, libc::MADV_HUGEPAGE) };
        }
    }
    numbers
}
