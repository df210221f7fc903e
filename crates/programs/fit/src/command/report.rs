//! What `fit` prints, as text or as JSON.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use cli::lab::Fit;
use serde::Serialize;

use super::{degree::HIGHEST_SEARCHED, model::Model, predictions::Predictions};
use crate::{
    dates,
    formula::{self, Formula},
    noise::Uncertainty,
    solvers::Frame,
    table::{Table, Unit},
    wording::{count, in_full, left_out, roughly, rounded},
};

#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(skip)]
    model: &'a Model<'a>,
    #[serde(skip)]
    sure: Option<&'a Uncertainty<'a>>,
    #[serde(skip)]
    written: Formula,
    degree: usize,
    formula: String,
    terms: Vec<String>,
    coefficients: &'a [f64],
    standard_errors: Option<Vec<f64>>,
    terms_left_out: Vec<String>,
    train_mse: f64,
    cv_mse: Option<f64>,
    /// There is none if y is constant.
    r_squared: Option<f64>,
    degree_chosen_by_cv: bool,
    ridge: f64,
    lasso: f64,
    /// With a penalty, what is subtracted from each input before its powers are taken.
    penalty_centres: Option<Vec<f64>>,
    x: &'a [&'a str],
    y: &'a str,
    /// Of the columns that are not plain numbers.
    units: BTreeMap<&'a str, &'a str>,
    rows: usize,
    rows_left_out: usize,
    by_degree: Vec<Errors>,
    #[serde(flatten)]
    predictions: Option<Predictions>,
    pub warnings: Vec<String>,
    pub plots: Vec<String>,
}

#[derive(Serialize)]
struct Errors {
    degree: usize,
    train_mse: f64,
    cv_mse: Option<f64>,
}

impl<'a> Report<'a> {
    pub fn new(
        model: &'a Model,
        sure: Option<&'a Uncertainty>,
        asked: Option<&Table>,
        options: &Fit,
    ) -> Self {
        let sweep = &model.sweep;
        let cv_mse = |degree: usize| sweep.held_out.get(degree).map(|error| error.mse);
        let by_degree = sweep.train_mse.iter().enumerate();
        let by_degree = by_degree.map(|(degree, &train_mse)| Errors {
            degree,
            train_mse,
            cv_mse: cv_mse(degree),
        });
        let (train_mse, variance) = (sweep.train_mse[model.degree], sweep.train_mse[0]);

        let terms_left_out = model.names_of(&sweep.terms_left_out(model.degree));
        let mut warnings = Vec::from_iter(terms_warning(&terms_left_out));
        if options.degree.is_none() {
            warnings.extend(search_warning(model));
        }
        warnings.extend(sure.into_iter().flat_map(noise_warnings));
        let predictions = asked.map(|asked| Predictions::new(model, sure, asked, &mut warnings));
        let (written, plain) = (model.formula(), vec![Frame::PLAIN; model.inputs.len()]);
        let names = model.input_names.iter().chain([&model.y_name]);
        let units = names
            .zip(&model.units)
            .filter_map(|(&name, &unit)| match unit {
                Unit::PLAIN => None,
                Unit::DATE => Some((name, dates::UNIT)),
                _ => Some((name, unit.name())),
            });
        Self {
            model,
            sure,
            degree: model.degree,
            formula: written.lines.join(" "),
            written,
            terms: model.names_of(&sweep.terms(model.degree)),
            coefficients: &model.coefficients,
            standard_errors: sure.map(|sure| sure.standard_errors(&plain)),
            terms_left_out,
            train_mse,
            cv_mse: cv_mse(model.degree),
            r_squared: (variance > 0.0).then(|| 1.0 - train_mse / variance),
            degree_chosen_by_cv: options.degree.is_none(),
            ridge: options.ridge.unwrap_or(0.0),
            lasso: options.lasso.unwrap_or(0.0),
            penalty_centres: (!sweep.is_exact())
                .then(|| sweep.basis.inputs.iter().map(|axis| axis.centre).collect()),
            x: model.input_names,
            y: model.y_name,
            units: units.collect(),
            rows: model.y.len(),
            rows_left_out: model.left_out,
            by_degree: by_degree.collect(),
            predictions,
            warnings,
            plots: Vec::new(),
        }
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(
            out,
            "Fitted {}.{}",
            count(self.rows, "row"),
            left_out(self.rows_left_out)
        )?;
        write!(out, "Degree {}", self.degree)?;
        if self.degree_chosen_by_cv {
            write!(out, ", the highest that the data supports")?;
        }
        for (name, strength) in [("ridge", self.ridge), ("lasso", self.lasso)] {
            if strength > 0.0 {
                write!(out, ", {name} λ = {}", in_full(strength))?;
            }
        }
        let centres = self.penalty_centres.iter().flatten().zip(self.x);
        for (k, (&centre, name)) in centres.enumerate().filter(|(_, it)| *it.0 != 0.0) {
            write!(
                out,
                ", with {name} centred on {}",
                self.model.written(k, centre)
            )?;
        }
        let y = formula::symbol(self.y);
        let next_line = format!("\n   {}", " ".repeat(y.chars().count()));
        writeln!(out, ":\n\n  {y} = {}", self.written.lines.join(&next_line))?;
        let units = self
            .units
            .iter()
            .map(|(name, unit)| format!("{name} is in {unit}"));
        if !self.units.is_empty() {
            writeln!(out, "\nHere {}.", Vec::from_iter(units).join(", and "))?;
        }
        self.write_standard_errors(out)?;

        let or = |value: Option<f64>, reason: &str| value.map_or(reason.into(), rounded);
        let r_squared = or(self.r_squared, "none: every value is the same");
        let cv_mse = or(self.cv_mse, "none: too few distinct rows to hold any out");
        writeln!(out, "\nR²                   {r_squared}")?;
        writeln!(out, "Training MSE         {}", rounded(self.train_mse))?;
        writeln!(out, "Cross-validated MSE  {cv_mse}")?;

        writeln!(out, "\nDegree  Training MSE  Cross-validated MSE")?;
        for errors in &self.by_degree {
            let (train, cv) = (rounded(errors.train_mse), or(errors.cv_mse, "none"));
            let mark = if errors.degree == self.degree {
                "  <"
            } else {
                ""
            };
            writeln!(out, "{:>6}  {train:>12}  {cv:>19}{mark}", errors.degree)?;
        }

        if let Some(predictions) = &self.predictions {
            predictions.write(self.model, out)?;
        }
        writeln!(out)?;
        self.plots
            .iter()
            .try_for_each(|path| writeln!(out, "Saved {path}"))
    }

    /// For the terms as the formula has them.
    fn write_standard_errors(&self, out: &mut impl Write) -> io::Result<()> {
        let (sweep, frames) = (&self.model.sweep, &self.written.frames);
        let Some(sure) = self.sure else {
            let reason = match sweep.is_exact() {
                true => "that takes more rows than terms",
                false => "they do not hold for a penalised fit",
            };
            return writeln!(out, "\nNo standard errors or intervals: {reason}.");
        };
        writeln!(out, "\n Coefficient  Standard error  Term")?;
        let numbers = sweep
            .coefficients(self.degree, frames)
            .into_iter()
            .zip(sure.standard_errors(frames));
        for ((c, error), factors) in numbers.zip(sweep.terms(self.degree)) {
            let term = formula::term(factors, self.x, frames);
            writeln!(out, "{:>12}  {:>14}  {term}", rounded(c), rounded(error))?;
        }
        Ok(())
    }
}

/// Says which assumptions of the standard errors the data breaks.
fn noise_warnings(sure: &Uncertainty) -> impl Iterator<Item = String> {
    let uneven = sure.spread_factor().map(|factor| {
        format!(
            "the size of the noise changes along the curve, by a factor of about {}. The intervals \
             and bands follow it, but the standard errors assume noise of one size.",
            roughly(factor)
        )
    });
    let correlated = sure.correlation.map(|correlation| {
        format!(
            "neighbouring rows have similar residuals (correlation {correlation:.2}), as with drift, \
             seasons or a bend that the fit misses. The standard errors, intervals and bands assume \
             independent noise, so the fit is less certain than they say."
        )
    });
    uneven.into_iter().chain(correlated)
}

fn terms_warning(left_out: &[String]) -> Option<String> {
    const NAMED: usize = 8;
    let mut names = left_out[..left_out.len().min(NAMED)].join(", ");
    if left_out.len() > NAMED {
        names += &format!(" and {} more", left_out.len() - NAMED);
    }
    (!left_out.is_empty()).then(|| {
        format!("left out {names}, which these rows cannot tell apart from a combination of the other terms.")
    })
}

fn search_warning(model: &Model) -> Option<String> {
    let (degree, sweep) = (model.degree, &model.sweep);
    let (train, held_out) = (&sweep.train_mse, &sweep.held_out);
    if train[degree] <= 1e-20 * train[0] {
        return None;
    }
    // With a handful of rows, even a close fit can be chance.
    let is_closer = |&higher: &usize| {
        let has_spare_row = sweep.terms(higher).len() < sweep.rows;
        has_spare_row && train[degree] > 0.1 * train[0] && train[higher] < 0.03 * train[degree]
    };
    if let Some(higher) = (degree + 1..held_out.len()).find(is_closer) {
        return Some(format!(
            "degree {higher} is much closer to the rows, but they are too few to show that it is \
             more than chance. If you expect such a curve, ask for it with --degree {higher}."
        ));
    }
    let reason = match degree {
        HIGHEST_SEARCHED => "try it with --degree",
        _ => "it would have too many terms, or need more distinct rows",
    };
    (degree + 1 == held_out.len()).then(|| {
        format!("the search ended at degree {degree}, and a higher one may be better: {reason}.")
    })
}
