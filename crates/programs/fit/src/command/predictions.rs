//! `--predict`: the fit at the rows of another file.

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::{Result, ensure};
use cli::lab::Decimal;
use serde::Serialize;

use super::model::Model;
use crate::{
    noise::Uncertainty,
    solvers::row,
    table::{Hints, Table, Unit},
    wording::{count, left_out, quoted, within},
};

/// Reads the inputs as the fitted file wrote them. A currency or `%` may be left off.
pub fn open(path: &Path, inputs: &[&str], mut hints: Hints, fitted: &Table) -> Result<Table> {
    let formats = &fitted.formats[..inputs.len()];
    // A file of one column has little else to go by.
    let shown = formats.iter().find_map(|format| format.decimal);
    hints.decimal = hints
        .decimal
        .or(shown.filter(|&mark| mark == Decimal::Comma));
    hints.order = formats.iter().find_map(|format| format.order);
    let names = &fitted.names[..inputs.len()];
    let table = Table::open(path, |text| Table::parse_like(text, names, inputs, hints))?;
    for ((name, new), old) in names.iter().zip(&table.formats).zip(formats) {
        ensure!(
            new.unit == old.unit || (new.unit == Unit::PLAIN && old.unit != Unit::DATE),
            "column {} of {} has {}, but the fit is to {}",
            quoted(name),
            path.display(),
            described(new.unit),
            described(old.unit)
        );
    }
    Ok(table)
}

fn described(unit: Unit) -> String {
    match unit {
        Unit::PLAIN => "plain numbers".into(),
        Unit::DATE => "dates".into(),
        _ => format!("numbers in {}", unit.name()),
    }
}

#[derive(Serialize)]
pub struct Predictions {
    predictions: Vec<f64>,
    /// Where a new observation falls, 95 times in 100.
    prediction_intervals: Option<Vec<[f64; 2]>>,
    predicted_at: Vec<Vec<f64>>,
    extrapolated: Vec<bool>,
    prediction_rows_left_out: usize,
}

impl Predictions {
    pub fn new(
        model: &Model,
        sure: Option<&Uncertainty>,
        asked: &Table,
        warnings: &mut Vec<String>,
    ) -> Self {
        let mut extrapolated = vec![false; asked.rows()];
        for (k, name) in model.input_names.iter().enumerate() {
            let (low, high) = model.ranges[k];
            let is_outside = |&i: &usize| !(low..=high).contains(&asked.columns[k][i]);
            let outside: Vec<usize> = (0..asked.rows()).filter(is_outside).collect();
            outside.iter().for_each(|&i| extrapolated[i] = true);
            if !outside.is_empty() {
                warnings.push(format!(
                    "extrapolating in {} of {}: the data has {} only from {} to {}, and a \
                     polynomial can go anywhere beyond that.",
                    outside.len(),
                    count(asked.rows(), "prediction"),
                    quoted(name),
                    model.written(k, low),
                    model.written(k, high)
                ));
            }
        }
        let predicted_at: Vec<_> = (0..asked.rows()).map(|i| row(&asked.columns, i)).collect();
        let predictions: Vec<f64> = predicted_at.iter().map(|row| model.predict(row)).collect();
        let prediction_intervals = sure.map(|sure| {
            let halves = predicted_at.iter().map(|row| sure.margins(row)[1]);
            halves
                .zip(&predictions)
                .map(|(half, y)| [y - half, y + half])
                .collect()
        });
        Self {
            predictions,
            prediction_intervals,
            predicted_at,
            extrapolated,
            prediction_rows_left_out: asked.left_out,
        }
    }

    pub fn write(&self, model: &Model, out: &mut impl Write) -> io::Result<()> {
        let (rows, intervals) = (
            count(self.predictions.len(), "row"),
            &self.prediction_intervals,
        );
        writeln!(
            out,
            "\nPredicted {rows}.{}",
            left_out(self.prediction_rows_left_out)
        )?;
        let more = intervals.as_ref().map_or("", |_| "\t95% from\tto");
        writeln!(
            out,
            "{}\t{}{more}",
            model.input_names.join("\t"),
            model.y_name
        )?;
        for (i, &y) in self.predictions.iter().enumerate() {
            for (k, &x) in self.predicted_at[i].iter().enumerate() {
                write!(out, "{}\t", model.written(k, x))?;
            }
            let ends = intervals.as_ref().map(|intervals| intervals[i]);
            let typical_error = model.sweep.train_mse[model.degree].sqrt();
            let margin = ends.map_or(typical_error, |[low, high]| (high - low) / 2.0);
            write!(out, "{}", within(y, margin))?;
            for &end in ends.iter().flatten() {
                write!(out, "\t{}", within(end, margin))?;
            }
            let remark = if self.extrapolated[i] {
                "\textrapolated"
            } else {
                ""
            };
            writeln!(out, "{remark}")?;
        }
        Ok(())
    }
}
