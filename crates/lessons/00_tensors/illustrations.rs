//! The illustrations of lesson 00.

use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};

/// Draws one line for each column of `prices`, which has one row for each year.
pub fn prices_by_year(prices: &Tensor) -> Result<()> {
    let years: Vec<f64> = (0..prices.dim(0)?).map(|year| year as f64).collect();
    let mut figure = Figure::new("Each line is one column of the tensor")
        .x_label("years from now (the row)")
        .y_label("price of a cup");
    let columns = prices.t()?.to_vec2::<f64>()?;
    for (drink, column) in ["tea", "coffee", "juice"].into_iter().zip(columns) {
        figure = figure.with(Series::line(Role::Named(drink.into()), &years, &column).with_dots());
    }
    figure.save("00_prices")
}
