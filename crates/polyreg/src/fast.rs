//! The few loops that have to be fast, and all the `unsafe` code of this crate.
//!
//! The first line of each function's comment says what it computes. You do not need to read on to
//! understand the rest of the crate.

use std::{
    hint::black_box,
    iter::zip,
    mem::{MaybeUninit, swap},
    ops::{Deref, Range},
    sync::Mutex,
    thread,
};

use anyhow::Result;
use candle_core::{CpuStorage, DType, Storage, StorageRef, Tensor};

/// How many partial results a loop keeps. With only one, each step would wait for the one before.
const LANES: usize = 16;
/// A block of this many numbers stays in the processor's fastest cache.
const BLOCK: usize = 1024;
/// A block of this many rows of a matrix stays in the processor's cache.
pub const BLOCK_ROWS: usize = 256;
/// Going through this many numbers takes longer than starting a thread.
pub const WORTH_A_THREAD: usize = 1 << 18;

/// `Σ aᵢ bᵢ`, up to the end of the shorter slice.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum_pairs(a, b, |a, b| a * b)
}

/// `Σ term(aᵢ)`.
pub fn sum(numbers: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    sum_pairs(numbers, numbers, move |number, _| term(number))
}

/// `Σ term(aᵢ, bᵢ)`, up to the end of the shorter slice.
#[inline(always)]
pub fn sum_pairs(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let n = a.len().min(b.len());
    let (a, a_rest) = a[..n].as_chunks::<LANES>();
    let (b, b_rest) = b[..n].as_chunks::<LANES>();
    let mut total = 0.0;
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        total += term(a, b);
    }
    if n >= LANES {
        total += vectorised(
            #[inline(always)]
            move || {
                let mut sums = [0.0; LANES];
                for (a, b) in a.iter().zip(b) {
                    for i in 0..LANES {
                        sums[i] += term(a[i], b[i]);
                    }
                }
                let quarter = |i: usize| (sums[i] + sums[i + 4]) + (sums[i + 8] + sums[i + 12]);
                // If the compiler saw the last additions, it would use narrower vectors above.
                let [a, b, c, d] = black_box([quarter(0), quarter(1), quarter(2), quarter(3)]);
                (a + b) + (c + d)
            },
        );
    }
    total
}

/// Adds `factor · numbers` to `sums`.
pub fn add_scaled(sums: &mut [f64], factor: f64, numbers: &[f64]) {
    vectorised(move || {
        for (sum, number) in zip(sums, numbers) {
            *sum += factor * number;
        }
    });
}

/// The mean of the squared residuals `r = X w − y`, and its gradient `(2/n) Xᵀ r`.
///
/// `columns` is X in blocks of [`BLOCK_ROWS`] rows, with each block stored column by column.
pub fn loss_and_gradient(columns: &[f64], y: &[f64], weights: &[f64]) -> (f64, Vec<f64>) {
    let (n, p) = (y.len() as f64, weights.len());
    let (mut squares, mut gradient) = (0.0, vec![0.0; p]);
    for (columns, y) in zip(columns.chunks(BLOCK_ROWS * p), y.chunks(BLOCK_ROWS)) {
        let mut residuals: Vec<f64> = y.iter().map(|y| -y).collect();
        for (column, &weight) in zip(columns.chunks(y.len()), weights) {
            add_scaled(&mut residuals, weight, column);
        }
        squares += dot(&residuals, &residuals);
        for (column, slope) in zip(columns.chunks(y.len()), &mut gradient) {
            *slope += 2.0 / n * dot(column, &residuals);
        }
    }
    (squares / n, gradient)
}

/// `Σ wₖ Tₖ(t)` at each `t`, where Tₖ is the Chebyshev polynomial of degree k.
pub fn chebyshev_sum(t: &[f64], weights: &[f64]) -> Vec<f64> {
    map_blocks((t, 1), 1, |t, y| {
        let (mut current, mut next) = (vec![1.0; t.len()], t.to_vec());
        for weight in weights {
            for i in 0..t.len() {
                y[i] += weight * current[i];
                current[i] = 2.0 * t[i] * next[i] - current[i];
            }
            swap(&mut current, &mut next);
        }
    })
}

/// `(number − mean) / scale` for each number of a matrix, with a mean and a scale for each column.
pub fn standardise(numbers: &[f64], means: &[f64], scales: &[f64]) -> Vec<f64> {
    // With a copy of the two for each row of a block, one loop of vector instructions does it all.
    let width = means.len();
    let rows = BLOCK.min(numbers.len()).div_ceil(width);
    let (means, scales) = (means.repeat(rows), scales.repeat(rows));
    map_blocks((numbers, width), width, |numbers, results| {
        for ((result, number), (mean, scale)) in zip(zip(results, numbers), zip(&means, &scales)) {
            *result = (number - mean) / scale;
        }
    })
}

/// Rotates each point `(uᵢ, vᵢ)` through the angle that has this sine and cosine.
pub fn rotate(u: &mut [f64], v: &mut [f64], sin: f64, cos: f64) {
    // Adding a small change to each number rounds less than `cos · u − sin · v` does.
    let tan_of_half = sin / (1.0 + cos);
    vectorised(move || {
        for (u, v) in u.iter_mut().zip(v) {
            let old_u = *u;
            *u -= sin * (*v + tan_of_half * old_u);
            *v += sin * (old_u - tan_of_half * *v);
        }
    });
}

/// The larger number, in one instruction. `f64::max` takes several, because it has to handle NaN.
fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The smallest and the largest of `numbers`, which must not contain NaN.
pub fn min_and_max(numbers: &[f64]) -> (f64, f64) {
    let min = |a: f64, b: f64| if a < b { a } else { b };
    let (chunks, rest) = numbers.as_chunks::<LANES>();
    let (lows, highs) = vectorised(
        #[inline(always)]
        move || {
            let (mut lows, mut highs) = ([f64::INFINITY; LANES], [f64::NEG_INFINITY; LANES]);
            for chunk in chunks {
                for i in 0..LANES {
                    (lows[i], highs[i]) = (min(lows[i], chunk[i]), max(highs[i], chunk[i]));
                }
            }
            (lows, highs)
        },
    );
    let low = lows.iter().chain(rest).copied().fold(f64::INFINITY, min);
    let high = highs.iter().chain(rest).copied().fold(low, max);
    (low, high)
}

/// Each column's largest absolute value, in a matrix that has `width` columns.
pub fn column_sizes(numbers: &[f64], width: usize) -> Vec<f64> {
    // Taking several rows at a time lets the compiler use vector instructions.
    let mut sizes = vec![0.0; numbers.len().min(8 * width)];
    for rows in numbers.chunks(sizes.len()) {
        for (size, number) in sizes.iter_mut().zip(rows) {
            *size = max(*size, number.abs());
        }
    }
    let of_column = |j| sizes[j..].iter().step_by(width).copied().fold(0.0, max);
    (0..width).map(of_column).collect()
}

/// Writes `rows`, which have `width` numbers each, into `columns`, one column after another.
pub fn transpose(rows: &[f64], width: usize, columns: &mut [f64]) {
    // This many rows stay in the cache while each of their columns is read.
    const ROWS: usize = 64;
    let height = rows.len() / width;
    for (i, block) in rows.chunks(ROWS * width).enumerate() {
        for j in 0..width {
            let column = &mut columns[j * height + i * ROWS..];
            for (cell, row) in column.iter_mut().zip(block.chunks_exact(width)) {
                *cell = row[j];
            }
        }
    }
}

/// A matrix with `width` columns, and one row for every `per_row` of the `inputs`.
///
/// `fill` gets a few rows' inputs at a time, and writes those rows, which start as zeros.
pub fn map_blocks<T: Sync>(
    (inputs, per_row): (&[T], usize),
    width: usize,
    fill: impl Fn(&[T], &mut [f64]) + Sync,
) -> Vec<f64> {
    let count = inputs.len() / per_row * width;
    let mut numbers = with_capacity(count);
    let (part, block) = (WORTH_A_THREAD.div_ceil(width), BLOCK.div_ceil(width));
    let unwritten = numbers.spare_capacity_mut()[..count].chunks_mut(part * width);
    let parts = zip(inputs.chunks(part * per_row), unwritten);
    for_each(parts, |(inputs, rows)| {
        let blocks = rows.chunks_mut(block * width);
        for (inputs, rows) in zip(inputs.chunks(block * per_row), blocks) {
            rows.fill(MaybeUninit::new(0.0));
            // SAFETY: the line above has written all of `rows`.
            vectorised(|| fill(inputs, unsafe { rows.assume_init_mut() }));
        }
    });
    // SAFETY: the blocks together have covered the first `count` numbers.
    unsafe { numbers.set_len(count) };
    numbers
}

/// The same as `jobs.for_each(work)`, but several jobs can run at once.
pub fn for_each<T>(jobs: impl ExactSizeIterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    let (count, jobs) = (jobs.len(), Mutex::new(jobs));
    let next = || jobs.lock().ok()?.next();
    on_threads(count, &|| std::iter::from_fn(next).for_each(&work));
}

/// Runs `work` once on each of up to `most` threads. It is not generic, to save compile time.
fn on_threads(most: usize, work: &(dyn Fn() + Sync)) {
    if most <= 1 {
        return work();
    }
    thread::scope(|scope| {
        for _ in 1..thread::available_parallelism().map_or(1, |cores| most.min(cores.get())) {
            // If a thread cannot be started, the others do its jobs.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}

/// Runs `work`, with AVX2 instructions if the processor has them. The results are the same.
///
/// Only inlined code uses them, so a long closure needs `#[inline(always)]`.
#[inline(always)]
fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// The same as `items.collect()`.
pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut collected = with_capacity(items.len());
    collected.extend(items);
    collected
}

/// The same as `Vec::with_capacity(count)`.
fn with_capacity<T>(count: usize) -> Vec<T> {
    let buffer = Vec::<T>::with_capacity(count);
    // Linux takes longer to provide a large buffer in small pages than we take to fill it.
    #[cfg(target_os = "linux")]
    {
        const LARGE_PAGE: usize = 2 << 20;
        let bytes = count * size_of::<T>();
        if bytes >= 2 * LARGE_PAGE {
            let start = buffer.as_ptr().cast::<u8>();
            let skip = start.align_offset(LARGE_PAGE);
            // SAFETY: the range lies within the buffer, and the advice changes no contents.
            unsafe { libc::madvise(start.add(skip) as _, bytes - skip, libc::MADV_HUGEPAGE) };
        }
    }
    buffer
}

/// The numbers of a tensor, row by row, which can be used as a `&[f64]`.
///
/// They are copied only if the tensor does not already store them in that order.
pub enum Numbers<'a> {
    Borrowed(StorageRef<'a>, Range<usize>),
    Copied(Vec<f64>),
}

impl<'a> Numbers<'a> {
    pub fn of(tensor: &'a Tensor) -> Result<Self> {
        let can_borrow = tensor.device().is_cpu() && tensor.dtype() == DType::F64;
        Ok(match tensor.layout().contiguous_offsets() {
            Some((start, end)) if can_borrow && start < end => {
                Self::Borrowed(tensor.storage_and_layout().0, start..end)
            }
            _ => Self::Copied(tensor.flatten_all()?.to_vec1()?),
        })
    }
}

impl Deref for Numbers<'_> {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        match self {
            Self::Copied(numbers) => numbers,
            Self::Borrowed(storage, range) => match &**storage {
                Storage::Cpu(CpuStorage::F64(numbers)) => &numbers[range.clone()],
                _ => unreachable!("only F64 on the CPU is borrowed"),
            },
        }
    }
}
