//! The inner loops, written so that the compiler turns them into vector instructions.

use std::hint::black_box;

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
