//! Which degrees to try, and which to keep.

use anyhow::{Result, ensure};

use crate::{
    solvers::{Sweep, statistics::chance_of_leaving, term_count},
    wording::count,
};

const MAX_TERMS: usize = 300;
/// The search goes no higher unless it is asked to.
pub const HIGHEST_SEARCHED: usize = 10;
/// How far past a given degree the errors go on, to show whether it was a good choice.
const LOOK_AHEAD: usize = 2;
/// With fewer, a fold is so small that its error is mostly luck.
const ROWS_TO_TRUST_FOLDS: usize = 25;
/// With enough rows any wiggle is significant. Past a cubic, a degree has to remove this share of
/// the error too, since it makes the curve wilder beyond the data.
const WORTHWHILE: f64 = 0.01;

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

/// From a constant upward, moves to each degree that is clearly better than the one in hand.
///
/// Errors below `rounding` are all alike. `tests/fit/degree.rs` has the simulation behind the rule.
pub fn choose(sweep: &Sweep, rounding: f64) -> usize {
    (1..sweep.held_out.len()).fold(0, |kept, higher| {
        let moves = sweep.train_mse[kept] > rounding && is_better(sweep, higher, kept);
        if moves { higher } else { kept }
    })
}

fn is_better(sweep: &Sweep, higher: usize, kept: usize) -> bool {
    let (rows, terms) = (sweep.rows, sweep.terms(higher).len());
    let (new, old) = (&sweep.held_out[higher], &sweep.held_out[kept]);

    // One false step in twenty at five rows, where a stricter test would miss real curves, and one
    // in a hundred from 25 rows on. A leap over degrees has to be surer.
    let risk = (0.25 / rows as f64).max(0.01) / (higher - kept) as f64;
    let share = sweep.train_mse[higher] / sweep.train_mse[kept];
    let added = terms - sweep.terms(kept).len();
    let is_significant = rows > terms && chance_of_leaving(share, added, rows - terms) < risk;
    // A penalised term uses up less than a whole row, so the test is too strict for it.
    let is_clear = is_significant || (sweep.is_penalised() && new.mse < old.mse / 2.0);

    // The test is fooled by a few rows that are noisier than the rest. The folds are not.
    let losses = new
        .by_fold
        .iter()
        .zip(&old.by_fold)
        .filter(|(new, old)| new >= old);
    let is_borne_out = rows < ROWS_TO_TRUST_FOLDS || losses.count() <= 1;
    let is_worthwhile = higher <= 3 || share < 1.0 - WORTHWHILE * (higher - kept) as f64;
    is_clear && is_borne_out && is_worthwhile
}
