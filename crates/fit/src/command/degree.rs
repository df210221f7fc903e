//! Which degrees to try, and which to keep.

use anyhow::{Result, ensure};

use crate::{
    solvers::{HeldOut, term_count},
    wording::count,
};

const MAX_TERMS: usize = 300;
/// Cross-validation goes no higher unless it is asked to.
pub const HIGHEST_SEARCHED: usize = 10;
/// How far past a given degree the errors go on, to show whether it was a good choice.
const LOOK_AHEAD: usize = 2;

/// The highest degree to fit.
pub fn top(inputs: usize, asked: Option<usize>) -> Result<usize> {
    let least = asked.unwrap_or(1);
    ensure!(
        term_count(inputs, least) <= MAX_TERMS,
        "degree {least} in {} has {} terms, and the limit is {MAX_TERMS}",
        count(inputs, "input"),
        term_count(inputs, least)
    );
    let wished = asked.map_or(HIGHEST_SEARCHED, |d| HIGHEST_SEARCHED.min(d + LOOK_AHEAD));
    let affordable = (least..=wished).take_while(|&d| term_count(inputs, d) <= MAX_TERMS);
    Ok(affordable.last().unwrap_or(least))
}

/// The lowest degree whose error is within one standard error of the best.
///
/// The very best is often a degree or two higher by luck. Errors below `rounding` are all alike.
pub fn choose(held_out: &[HeldOut], rounding: f64) -> Option<usize> {
    let best = held_out.iter().min_by(|a, b| a.mse.total_cmp(&b.mse))?;
    let good_enough = best.mse + best.standard_error + rounding;
    held_out.iter().position(|error| error.mse <= good_enough)
}
