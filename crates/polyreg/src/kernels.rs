//! The inner loops, written so that the compiler turns them into vector instructions.

use std::{array, hint::black_box};

/// How many numbers a loop keeps in hand. One alone would wait on each addition in turn.
pub const LANES: usize = 16;

/// Runs `work` with AVX2 where the processor has it. The results are the same either way.
///
/// Only code that is inlined into it gains, hence each `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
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

/// `Σ term(aᵢ, bᵢ)`, as far as the shorter of the two goes.
#[inline(always)]
pub fn sum_over(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let n = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..n].as_chunks::<LANES>(), b[..n].as_chunks::<LANES>());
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
                // In sight of the last additions, the compiler would narrow the vectors above.
                let [a, b, c, d] = black_box([quarter(0), quarter(1), quarter(2), quarter(3)]);
                (a + b) + (c + d)
            },
        );
    }
    total
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum_over(a, b, |a, b| a * b)
}

/// `sums += factor · numbers`.
pub fn add_scaled(sums: &mut [f64], factor: f64, numbers: &[f64]) {
    vectorised(
        #[inline(always)]
        move || {
            for (sum, number) in sums.iter_mut().zip(numbers) {
                *sum += factor * number;
            }
        },
    );
}

/// The [`dot`] of each of the `rows` with `weights`. Four rows at a time share each load of those.
pub fn dot_rows(products: &mut [f64], rows: &[f64], weights: &[f64]) {
    let (p, (fours, last)) = (weights.len(), products.as_chunks_mut::<4>());
    vectorised(
        #[inline(always)]
        || {
            let (whole, rest) = weights.as_chunks::<4>();
            for (products, rows) in fours.iter_mut().zip(rows.chunks_exact(4 * p)) {
                let rows: [_; 4] = array::from_fn(|i| rows[i * p..][..p].as_chunks::<4>());
                let mut sums = [[0.0; 4]; 4];
                for (j, weights) in whole.iter().enumerate() {
                    for (sums, row) in sums.iter_mut().zip(rows) {
                        *sums = array::from_fn(|k| sums[k] + row.0[j][k] * weights[k]);
                    }
                }
                *products = black_box(sums).map(|[a, b, c, d]| (a + b) + (c + d));
                for (j, weight) in rest.iter().enumerate() {
                    *products = array::from_fn(|i| products[i] + rows[i].1[j] * weight);
                }
            }
        },
    );
    for (product, row) in last.iter_mut().rev().zip(rows.rchunks_exact(p)) {
        *product = dot(row, weights);
    }
}

/// [`add_scaled`] with each of the `rows` and its factor, four at a time.
pub fn add_rows(sums: &mut [f64], factors: &[f64], rows: &[f64]) {
    let (p, (fours, last)) = (sums.len(), factors.as_chunks::<4>());
    vectorised(
        #[inline(always)]
        || {
            let (whole, rest) = sums.as_chunks_mut::<4>();
            for (&factors, rows) in fours.iter().zip(rows.chunks_exact(4 * p)) {
                let rows: [_; 4] = array::from_fn(|i| rows[i * p..][..p].as_chunks::<4>());
                let mix = |[a, b, c, d]: [f64; 4]| {
                    (factors[0] * a + factors[1] * b) + (factors[2] * c + factors[3] * d)
                };
                for (j, sums) in whole.iter_mut().enumerate() {
                    let numbers = rows.map(|row| row.0[j]);
                    *sums = array::from_fn(|k| sums[k] + mix(numbers.map(|row| row[k])));
                }
                for (j, sum) in rest.iter_mut().enumerate() {
                    *sum += mix(rows.map(|row| row.1[j]));
                }
            }
        },
    );
    for (&factor, row) in last.iter().rev().zip(rows.rchunks_exact(p)) {
        add_scaled(sums, factor, row);
    }
}

/// Turns the pair of vectors `u` and `v` through an angle.
pub fn turn(u: &mut [f64], v: &mut [f64], sin: f64, cos: f64) {
    vectorised(
        #[inline(always)]
        move || {
            for (u, v) in u.iter_mut().zip(v) {
                (*u, *v) = (cos * *u - sin * *v, sin * *u + cos * *v);
            }
        },
    );
}

/// `f64::max` without its care for NaN, which makes it one instruction.
pub fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The largest absolute value.
pub fn largest(numbers: &[f64]) -> f64 {
    let ((whole, rest), mut sizes) = (numbers.as_chunks::<8>(), [0.0; 8]);
    for lanes in whole {
        sizes = array::from_fn(|k| larger(sizes[k], lanes[k].abs()));
    }
    (sizes.iter().chain(rest)).fold(0.0, |size, value| larger(size, value.abs()))
}

/// Asks for a number's memory ahead of its use, where there is a way to ask.
pub fn prefetch(_number: &f64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_number).cast());
    }
}

/// The power of two at or below `size`. Dividing by it rounds nothing.
pub fn unit(size: f64) -> f64 {
    f64::from_bits(size.max(f64::MIN_POSITIVE).to_bits() & f64::INFINITY.to_bits())
}

/// A matrix inside a slice, with the steps from one row, and from one column, to the next.
pub type Strided<Slice> = (Slice, [usize; 2]);

/// `sums += factor · a b`, for an `(m, k)` matrix `a` and a `(k, n)` matrix `b`.
pub fn add_product(
    [m, k, n]: [usize; 3],
    (sums, in_sums): Strided<&mut [f64]>,
    factor: f64,
    (a, in_a): Strided<&[f64]>,
    (b, in_b): Strided<&[f64]>,
) {
    if m == 0 || k == 0 || n == 0 {
        return;
    }
    let checked = |length: usize, rows: usize, columns: usize, [down, across]: [usize; 2]| {
        assert!((rows - 1) * down + (columns - 1) * across < length);
        (down as isize, across as isize)
    };
    let (sums_down, sums_across) = checked(sums.len(), m, n, in_sums);
    let (a_down, a_across) = checked(a.len(), m, k, in_a);
    let (b_down, b_across) = checked(b.len(), k, n, in_b);
    // SAFETY: each matrix lies within its slice, and nothing else borrows `sums`.
    #[rustfmt::skip]
    unsafe {
        gemm::gemm(
            m, n, k,
            sums.as_mut_ptr(), sums_across, sums_down, true,
            a.as_ptr(), a_across, a_down,
            b.as_ptr(), b_across, b_down,
            1.0, factor, false, false, false, gemm::Parallelism::None,
        );
    };
}
