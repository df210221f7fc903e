//! What the lessons' laws are written with.
//!
//! A law is a property that a right step has, tried on tiny inputs. It has two sentences: `seen`
//! says what was observed, and `idea` recalls the idea from the page. A broken law returns an error,
//! so `?` stops at the first one.

use anyhow::{Context, Result, ensure};
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::Dataset;
use probe::{Recorded, report_broken_law};
use record::Value;

pub use polyreg::{column, values};

/// Far above rounding error, and far below what a misunderstanding changes.
const TOLERANCE: f64 = 1e-6;

/// The law that `a` and `b` have the same numbers. In `seen`, `{a}` and `{b}` stand for them.
pub fn same(a: &dyn Recorded, b: &dyn Recorded, seen: &str, idea: &str) -> Result<()> {
    compare(true, a.record(), b.record(), seen, idea)
}

/// The law that `a` and `b` differ, as they do if a result depends on an argument.
pub fn differ(a: &dyn Recorded, b: &dyn Recorded, seen: &str, idea: &str) -> Result<()> {
    compare(false, a.record(), b.record(), seen, idea)
}

/// Any other law. In `seen`, `{a}` stands for `a`.
pub fn holds(is_true: bool, a: &dyn Recorded, seen: &str, idea: &str) -> Result<()> {
    match is_true {
        true => Ok(()),
        false => report_broken_law(&seen.replace("{a}", &a.record().preview()), idea),
    }
}

fn compare(should_agree: bool, a: Value, b: Value, seen: &str, idea: &str) -> Result<()> {
    let (left, right) = (a.numbers(), b.numbers());
    // NaN equals nothing, so it would break a law that has nothing to do with its cause.
    let is_finite = left.iter().chain(&right).all(|it| it.is_finite());
    ensure!(is_finite, "a result is not finite");
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= TOLERANCE * (1.0 + b.abs());
    let agree = match left.is_empty() {
        true => format!("{a:?}") == format!("{b:?}"),
        false => left.len() == right.len() && left.iter().zip(&right).all(is_near),
    };
    let seen = seen.replace("{b}", &b.preview());
    holds(agree == should_agree, &a, &seen, idea)
}

/// A tensor with these rows.
pub fn rows(rows: &[&[f64]]) -> Result<Tensor> {
    polyreg::matrix(&rows.concat(), rows.len(), rows[0].len())
}

/// A dataset with one input.
pub fn data(x: &[f64], y: &[f64]) -> Result<Dataset> {
    Ok(Dataset {
        x: column(x)?,
        y: column(y)?,
    })
}

/// The first series with this role.
pub fn series(figure: &Figure, role: Role) -> Result<Series> {
    let found = figure.series.iter().find(|it| it.role == role);
    found.cloned().context("the figure has no such series")
}
