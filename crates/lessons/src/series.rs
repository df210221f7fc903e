//! Series made from tensors, for the illustrations.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Role, Series};
use polyreg::{Dataset, values};

/// A point for each row of `data`.
pub fn points_of(role: Role, data: &Dataset) -> Result<Series> {
    Ok(Series::points(role, &values(&data.x)?, &values(&data.y)?))
}

/// A line through the rows of `x` and `y`.
pub fn curve_of(role: Role, x: &Tensor, y: &Tensor) -> Result<Series> {
    Ok(Series::line(role, &values(x)?, &values(y)?))
}
