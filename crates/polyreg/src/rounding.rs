//! What the numerical methods need to know about the size of a column.

use anyhow::{Result, ensure};

use crate::fast::min_and_max;

/// The largest absolute value.
pub fn largest_size(numbers: &[f64]) -> f64 {
    let (low, high) = min_and_max(numbers);
    high.max(-low)
}

/// The power of two at or below `size`.
///
/// Dividing a column by it causes no rounding, and afterwards the squares of its largest numbers
/// cannot overflow or underflow.
pub fn power_of_two(size: f64) -> f64 {
    // The bits of infinity are exactly the bits that hold an exponent.
    f64::from_bits(size.max(f64::MIN_POSITIVE).to_bits() & f64::INFINITY.to_bits())
}

/// Refuses column `j` of a matrix with `cells` numbers, if it adds nothing to the earlier columns.
///
/// `size` is the column's largest absolute value. `pivot` is what a solver has left of the column
/// after removing the earlier ones from it.
pub fn ensure_independent(j: usize, pivot: f64, size: f64, cells: usize) -> Result<()> {
    ensure!(size > 0.0, "column {j} is all zeros");
    ensure!(
        pivot.abs() / size > 4.0 * f64::EPSILON * cells as f64,
        "column {j} is a combination of the columns before it, to within rounding"
    );
    Ok(())
}
