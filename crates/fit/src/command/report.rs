//! What `fit` prints, as text or as JSON.

use std::io::{self, Write};

use cli::lab::Fit;
use serde::Serialize;

use super::{
    degree::HIGHEST_SEARCHED,
    model::{FOLDS, Model, row},
};
use crate::{
    solvers::extent,
    table::Table,
    wording::{count, in_full, quoted, roughly, rounded},
};

#[derive(Serialize)]
pub struct Report<'a> {
    degree: usize,
    terms: Vec<String>,
    coefficients: &'a [f64],
    train_mse: f64,
    cv_mse: Option<f64>,
    /// There is none if y is constant.
    r_squared: Option<f64>,
    degree_chosen_by_cv: bool,
    ridge: f64,
    lasso: f64,
    x: &'a [&'a str],
    y: &'a str,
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

#[derive(Serialize)]
struct Predictions {
    predictions: Vec<f64>,
    predicted_at: Vec<Vec<f64>>,
    extrapolated: Vec<bool>,
    prediction_rows_left_out: usize,
}

impl<'a> Report<'a> {
    pub fn new(model: &'a Model, asked: Option<&Table>, options: &Fit) -> Self {
        let sweep = &model.sweep;
        let cv_mse = |degree: usize| sweep.held_out.get(degree).map(|error| error.mse);
        let by_degree = sweep.train_mse.iter().enumerate();
        let by_degree = by_degree.map(|(degree, &train_mse)| Errors {
            degree,
            train_mse,
            cv_mse: cv_mse(degree),
        });
        let (train_mse, variance) = (sweep.train_mse[model.degree], sweep.train_mse[0]);

        let mut warnings = Vec::from_iter(printing_warning(model));
        if options.degree.is_none() {
            warnings.extend(search_warning(model));
        }
        let predictions = asked.map(|asked| predict(model, asked, &mut warnings));
        Self {
            degree: model.degree,
            terms: model.term_names(),
            coefficients: &model.coefficients,
            train_mse,
            cv_mse: cv_mse(model.degree),
            r_squared: (variance > 0.0).then(|| 1.0 - train_mse / variance),
            degree_chosen_by_cv: options.degree.is_none(),
            ridge: options.ridge.unwrap_or(0.0),
            lasso: options.lasso.unwrap_or(0.0),
            x: model.input_names,
            y: model.y_name,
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
            write!(out, ", chosen by {}-fold cross-validation", FOLDS.count)?;
        }
        for (name, strength) in [("ridge", self.ridge), ("lasso", self.lasso)] {
            if strength > 0.0 {
                write!(out, ", {name} λ = {}", in_full(strength))?;
            }
        }
        writeln!(out, ":\n\n  {} = {}", self.y, in_full(self.coefficients[0]))?;
        let indent = " ".repeat(self.y.chars().count());
        for (term, &c) in self.terms.iter().zip(self.coefficients).skip(1) {
            let sign = if c < 0.0 { '-' } else { '+' };
            writeln!(out, "  {indent} {sign} {} * {term}", in_full(c.abs()))?;
        }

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

        if let Some(asked) = &self.predictions {
            let rows = count(asked.predictions.len(), "row");
            writeln!(
                out,
                "\nPredicted {rows}.{}",
                left_out(asked.prediction_rows_left_out)
            )?;
            writeln!(out, "{}\t{}", self.x.join("\t"), self.y)?;
            for (i, &y) in asked.predictions.iter().enumerate() {
                for &x in &asked.predicted_at[i] {
                    write!(out, "{}\t", in_full(x))?;
                }
                let remark = if asked.extrapolated[i] {
                    "\textrapolated"
                } else {
                    ""
                };
                writeln!(out, "{}{remark}", in_full(y))?;
            }
        }
        writeln!(out)?;
        self.plots
            .iter()
            .try_for_each(|path| writeln!(out, "Saved {path}"))
    }
}

fn left_out(rows: usize) -> String {
    match rows {
        0 => String::new(),
        _ => format!(" Left out {} with an empty or NA cell.", count(rows, "row")),
    }
}

fn search_warning(model: &Model) -> Option<String> {
    let (degree, errors) = (model.degree, &model.sweep.train_mse);
    let is_perfect = errors[degree] <= 1e-20 * errors[0];
    let reason = match degree {
        HIGHEST_SEARCHED => "try it with --degree",
        _ => "it would have too many terms, or need more distinct rows",
    };
    (degree + 1 == model.sweep.held_out.len() && !is_perfect).then(|| {
        format!("the search ended at degree {degree}, and a higher one may be better: {reason}.")
    })
}

fn printing_warning(model: &Model) -> Option<String> {
    let error = model.printing_error(&model.sample(1000));
    let (low, high) = extent(&model.y);
    let harmless = 1e-6 * model.sweep.train_mse[0].sqrt() + 1e-14 * low.abs().max(high.abs());
    (error > harmless).then(|| {
        format!(
            "the printed coefficients cannot reproduce the fit in f64: they miss it by up to {}. \
             Use --predict, which is not affected, or subtract a typical value from the inputs.",
            roughly(error)
        )
    })
}

fn predict(model: &Model, asked: &Table, warnings: &mut Vec<String>) -> Predictions {
    let mut extrapolated = vec![false; asked.rows()];
    for (k, name) in model.input_names.iter().enumerate() {
        let (low, high) = extent(&model.inputs[k]);
        let is_outside = |&i: &usize| !(low..=high).contains(&asked.columns[k][i]);
        let outside: Vec<usize> = (0..asked.rows()).filter(is_outside).collect();
        outside.iter().for_each(|&i| extrapolated[i] = true);
        if !outside.is_empty() {
            warnings.push(format!(
                "extrapolating in {} of {}: the data has {} only from {} to {}, and a polynomial \
                 can go anywhere beyond that.",
                outside.len(),
                count(asked.rows(), "prediction"),
                quoted(name),
                in_full(low),
                in_full(high)
            ));
        }
    }
    let predicted_at: Vec<_> = (0..asked.rows()).map(|i| row(&asked.columns, i)).collect();
    Predictions {
        predictions: predicted_at.iter().map(|row| model.predict(row)).collect(),
        predicted_at,
        extrapolated,
        prediction_rows_left_out: asked.left_out,
    }
}
