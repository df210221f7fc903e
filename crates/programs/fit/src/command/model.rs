//! A file's columns, and the polynomial chosen for them.

use anyhow::{Context, Result, ensure};
use cli::lab::Fit;

use super::degree;
use crate::{
    dates,
    formula::{self, Domain, Formula},
    solvers::{Folds, Frame, Penalty, Sweep, distinct, extent},
    table::{Table, Unit},
    wording::{count, in_full, quoted},
};

pub struct Model<'a> {
    pub input_names: &'a [&'a str],
    pub y_name: &'a str,
    pub inputs: Vec<Vec<f64>>,
    pub y: Vec<f64>,
    /// Of each input, and then of y.
    pub ranges: Vec<(f64, f64)>,
    pub units: Vec<Unit>,
    pub left_out: usize,
    pub sweep: Sweep,
    pub degree: usize,
    pub coefficients: Vec<f64>,
}

impl<'a> Model<'a> {
    /// y is the last of the `names`, and of the table's columns.
    pub fn fit(names: &'a [&'a str], table: Table, options: &Fit) -> Result<Self> {
        let (y_name, input_names) = names.split_last().context("no column is named")?;
        let ranges: Vec<_> = table.columns.iter().map(|column| extent(column)).collect();
        let units: Vec<_> = table
            .formats
            .into_iter()
            .map(|format| format.unit)
            .collect();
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
        let penalised = penalty.map(|penalty| Sweep::penalised(&inputs, &y, top, penalty));
        let exact = || Sweep::exact(&inputs, &y, top);
        let (degree, sweep) = match (asked, penalised.transpose()?) {
            (Some(degree), Some(sweep)) => (degree, sweep),
            (Some(degree), None) => (degree, exact()?),
            (None, Some(sweep)) => {
                let exact = exact()?;
                let chosen = degree::choose(&exact, &inputs, &y);
                (degree::extend(chosen, &exact, &sweep), sweep)
            }
            (None, None) => exact().map(|it| (degree::choose(&it, &inputs, &y), it))?,
        };
        let highest = sweep.train_mse.len() - 1;
        ensure!(
            highest >= least,
            "these rows determine no fit above degree {highest}: {}. Lower the degree, or add a \
             penalty with --ridge",
            match inputs.len() {
                1 => "the values of the input are too close together",
                _ => "each higher term is a combination of the lower ones",
            }
        );
        let coefficients = sweep.coefficients(degree, &vec![Frame::PLAIN; inputs.len()]);
        ensure!(
            coefficients.iter().all(|c| c.is_finite()),
            "at degree {degree} the coefficients are too large for f64: change the inputs' units"
        );
        Ok(Self {
            input_names,
            y_name,
            inputs,
            y,
            ranges,
            units,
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
    pub fn names_of(&self, terms: &[&[usize]]) -> Vec<String> {
        let input = |i: usize| formula::symbol(self.input_names[i]);
        let name = |factors: &&[usize]| formula::product(factors, "*", input);
        terms.iter().map(name).collect()
    }

    /// A value of the input with this index, as its file has it.
    pub fn written(&self, input: usize, value: f64) -> String {
        match self.units[input] {
            Unit::DATE => dates::write(value),
            _ => in_full(value),
        }
    }

    pub fn formula(&self) -> Formula {
        let domain = Domain {
            names: self.input_names,
            ranges: &self.ranges[..self.inputs.len()],
            deviation: self.sweep.train_mse[0].sqrt(),
        };
        Formula::new(&domain, &self.sweep, self.degree)
    }

    /// At most about `most` rows, from all through the file, with each column's extremes.
    pub fn sample(&self, most: usize) -> Vec<usize> {
        let mut rows = Folds::sample(self.y.len(), most);
        for (column, &(low, high)) in self.inputs.iter().chain([&self.y]).zip(&self.ranges) {
            let place = |end| column.iter().position(|&value| value == end);
            rows.extend([low, high].into_iter().filter_map(place));
        }
        rows.sort();
        rows.dedup();
        rows
    }
}

fn check_enough_rows(names: &[&str], inputs: &[Vec<f64>], degree: usize) -> Result<()> {
    let found: Vec<usize> = inputs
        .iter()
        .map(|values| distinct(values, degree + 1))
        .collect();
    if let [found] = found[..] {
        ensure!(
            found > degree,
            "degree {degree} needs {} distinct values in column {}, but it has only {found}",
            degree + 1,
            quoted(names[0])
        );
    }
    // How many terms there are of each degree, if an input with n values has powers below n.
    let mut terms = vec![0; degree + 1];
    terms[0] = 1;
    for powers in found {
        terms = (0..=degree)
            .map(|d| terms[..=d].iter().rev().take(powers).sum())
            .collect();
    }
    let (terms, rows) = (terms.iter().sum::<usize>(), inputs[0].len());
    ensure!(
        rows >= terms,
        "degree {degree} has {terms} terms, too many to determine from {}",
        count(rows, "row")
    );
    Ok(())
}
