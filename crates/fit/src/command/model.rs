//! A file's columns, and the polynomial chosen for them.

use anyhow::{Context, Result, bail, ensure};
use cli::lab::Fit;

use super::degree;
use crate::{
    solvers::{Folds, Penalty, Sweep, distinct, extent, term_count},
    table::Table,
    wording::{count, quoted},
};

pub const FOLDS: Folds = Folds { count: 5 };

pub struct Model<'a> {
    pub input_names: &'a [&'a str],
    pub y_name: &'a str,
    pub inputs: Vec<Vec<f64>>,
    pub y: Vec<f64>,
    pub left_out: usize,
    pub sweep: Sweep,
    pub degree: usize,
    pub coefficients: Vec<f64>,
}

impl<'a> Model<'a> {
    /// y is the last of the `names`, and of the table's columns.
    pub fn fit(names: &'a [&'a str], table: Table, options: &Fit) -> Result<Self> {
        let (y_name, input_names) = names.split_last().context("no column is named")?;
        let mut inputs = table.columns;
        let y = inputs.remove(input_names.len());
        let (ridge, lasso) = (options.ridge.unwrap_or(0.0), options.lasso.unwrap_or(0.0));
        let lambda = ridge + lasso;
        let l1_share = lasso / lambda;
        let penalty = (lambda > 0.0).then_some(Penalty { lambda, l1_share });

        let asked = options.degree.map(usize::from);
        let top = degree::top(inputs.len(), asked)?;
        // A search that cannot even try a line has nothing to choose from.
        let least = asked.unwrap_or(1);
        if penalty.is_none() {
            check_enough_rows(input_names, &inputs, least)?;
        }
        let sweep = Sweep::new(&inputs, &y, top, penalty, FOLDS)?;
        let highest = sweep.train_mse.len() - 1;
        if highest < least {
            bail!(
                "these rows determine no fit above degree {highest}: {}. Lower the degree, or add \
                 a penalty with --ridge",
                match inputs.len() {
                    1 => "the values of the input are too close together",
                    _ => "an input or a term is a combination of the others",
                }
            );
        }
        let degree = match asked {
            Some(degree) => degree,
            None => {
                let (low, high) = extent(&y);
                let rounding = (1e-14 * low.abs().max(high.abs())).powi(2);
                let chosen = degree::choose(&sweep.held_out, rounding);
                chosen.filter(|_| sweep.held_out.len() > 1).context(
                    "there are too few distinct rows to choose a degree by cross-validation: \
                     give one with --degree",
                )?
            }
        };
        let coefficients = sweep.coefficients(degree);
        ensure!(
            coefficients.iter().all(|c| c.is_finite()),
            "at degree {degree} the coefficients are too large for f64: change the inputs' units"
        );
        Ok(Self {
            input_names,
            y_name,
            inputs,
            y,
            left_out: table.left_out,
            sweep,
            degree,
            coefficients,
        })
    }

    pub fn predict(&self, row: &[f64]) -> f64 {
        self.sweep.predict(self.degree, row)
    }

    /// Such as `1`, `a` and `a^2*b`.
    pub fn term_names(&self) -> Vec<String> {
        let power = |same: &[usize]| match same.len() {
            1 => self.input_names[same[0]].into(),
            n => format!("{}^{n}", self.input_names[same[0]]),
        };
        let name = |factors: &Vec<usize>| {
            let powers: Vec<String> = factors.chunk_by(|a, b| a == b).map(power).collect();
            if powers.is_empty() {
                "1".into()
            } else {
                powers.join("*")
            }
        };
        self.sweep.terms(self.degree).iter().map(name).collect()
    }

    /// At most about `most` rows, from all through the file, with each column's extremes.
    pub fn sample(&self, most: usize) -> Vec<usize> {
        let count = self.y.len().div_ceil(most);
        let mut rows = Folds { count }.held_out(0, self.y.len());
        for column in self.inputs.iter().chain([&self.y]) {
            let (low, high) = extent(column);
            let place = |end| column.iter().position(|&value| value == end);
            rows.extend([low, high].into_iter().filter_map(place));
        }
        rows.sort();
        rows.dedup();
        rows
    }

    /// How far the printed coefficients, used in `f64`, stray from the fit at these rows.
    pub fn printing_error(&self, rows: &[usize]) -> f64 {
        let error = |&i: &usize| {
            let row = row(&self.inputs, i);
            let terms = self.sweep.terms(self.degree).iter().zip(&self.coefficients);
            let term = |(factors, c): (&Vec<usize>, &f64)| {
                factors.iter().map(|&k| row[k]).product::<f64>() * c
            };
            let error = (terms.map(term).sum::<f64>() - self.predict(&row)).abs();
            if error.is_nan() { f64::INFINITY } else { error }
        };
        rows.iter().map(error).fold(0.0, f64::max)
    }
}

pub fn row(columns: &[Vec<f64>], i: usize) -> Vec<f64> {
    columns.iter().map(|column| column[i]).collect()
}

fn check_enough_rows(names: &[&str], inputs: &[Vec<f64>], degree: usize) -> Result<()> {
    for (name, values) in names.iter().zip(inputs) {
        let found = distinct(values, degree + 1);
        ensure!(
            found > degree,
            "degree {degree} needs {} distinct values in column {}, but it has only {found}",
            degree + 1,
            quoted(name)
        );
    }
    let (terms, rows) = (term_count(inputs.len(), degree), inputs[0].len());
    ensure!(
        rows >= terms,
        "degree {degree} has {terms} terms, too many to determine from {}",
        count(rows, "row")
    );
    Ok(())
}
