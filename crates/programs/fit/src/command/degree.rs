//! Which degrees to try, and which to keep.

use anyhow::{Result, ensure};

use crate::{
    noise::{Drift, statistics::chance_of_leaving},
    solvers::{Folds, Sweep, term_count},
    wording::count,
};

const MAX_TERMS: usize = 300;
/// The search goes no higher unless it is asked to.
pub const HIGHEST_SEARCHED: usize = 10;
/// How far past a given degree the errors go on, to show whether it was a good choice.
const LOOK_AHEAD: usize = 2;
/// With fewer, drift cannot be told from a curve at all.
const ROWS_TO_SEE_DRIFT: usize = 15;
/// The chance of taking drift for a parabola, a cubic, or more. Higher degrees do more harm.
const RISKS_OF_DRIFT: [f64; 3] = [0.05, 0.02, 0.005];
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

/// From a constant upward, moves to each degree whose `exact` fit is clearly better than the one in
/// hand. `tests/fit/degree.rs` has the simulation behind the rule.
pub fn choose(exact: &Sweep, inputs: &[Vec<f64>], y: &[f64]) -> usize {
    // Two distinct values allow only a line, and there may be no row to test it with.
    if exact.train_mse.len() == 2 || exact.held_out.len() < 2 {
        return (exact.train_mse.len() - 1).min(1);
    }
    let search = |drift: Option<&Drift>| {
        (1..exact.held_out.len()).fold(0, |kept, higher| {
            let beats = |drift: &Drift| {
                let risk = RISKS_OF_DRIFT[higher.min(4) - 2] / (higher - kept) as f64;
                drift.chance(higher, kept) < risk
            };
            let moves = exact.leaves_noise(kept) && is_better(exact, higher, kept);
            if moves && (higher == 1 || drift.is_none_or(beats)) {
                higher
            } else {
                kept
            }
        })
    };
    // The first search takes the noise as independent. Its residuals show the noise's size.
    match search(None) {
        first if first < 2 || inputs.len() > 1 || y.len() < ROWS_TO_SEE_DRIFT => first,
        first => search(Some(&Drift::new(exact, first, inputs, y))),
    }
}

/// A penalty also allows degrees for which the rows are too few to test an exact fit. The search
/// goes on from `chosen` to each of those that halves the held-out error.
pub fn extend(chosen: usize, exact: &Sweep, penalised: &Sweep) -> usize {
    let errors = &penalised.held_out;
    (exact.held_out.len().max(chosen + 1)..errors.len()).fold(chosen, |kept, higher| {
        if errors[higher].mse < errors[kept].mse / 2.0 {
            higher
        } else {
            kept
        }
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

    // The test is fooled by a few rows that are noisier than the rest. The folds are not.
    // With one input the second search weights such rows, which is enough up to a cubic.
    let losses = new
        .by_fold
        .iter()
        .zip(&old.by_fold)
        .filter(|(new, old)| new >= old);
    let is_exempt = rows < Folds::ROWS_TO_TRUST || (higher <= 3 && sweep.basis.inputs.len() == 1);
    let is_borne_out = is_exempt || (losses.count() <= 1 && new.mse < old.mse);
    let is_worthwhile = higher <= 3 || share < 1.0 - WORTHWHILE * (higher - kept) as f64;
    is_significant && is_borne_out && is_worthwhile
}
