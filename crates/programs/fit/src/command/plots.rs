//! The fit with its 95% bands, its residuals, and the error by degree.

use std::{env, path::PathBuf};

use anyhow::Result;
use cli::lab::Fit;
use course::layout;
use figure::{Figure, Role, Series};
use plumbing::files;

use super::model::Model;
use crate::{
    dates::Ticks,
    noise::Uncertainty,
    solvers::{extent, grid, row},
    table::Unit,
};

/// More would only blot the plot, and slow its viewer.
const MOST_POINTS: usize = 1500;

/// Returns the files' paths.
pub fn save(model: &Model, sure: Option<&Uncertainty>, options: &Fit) -> Result<Vec<String>> {
    let folder = options.plots.clone().map_or_else(default_folder, Ok)?;
    let stem = options.file.file_stem().unwrap_or_default().display();
    let [fit, residuals] = fit_and_residuals(model, sure);
    let figures = [
        ("fit", fit),
        ("residuals", residuals),
        ("error_by_degree", error_by_degree(model)),
    ];
    let save = |(name, figure): &(&str, Figure)| {
        let path = folder.join(format!("{stem}_{name}.svg"));
        files::write(&path, figure.to_svg()?)?;
        Ok(path.display().to_string())
    };
    figures.iter().map(save).collect()
}

fn default_folder() -> Result<PathBuf> {
    let here = env::current_dir()?;
    Ok(layout::root_above(&here).unwrap_or(&here).join("plots"))
}

/// Against the input if there is one, and against the fitted value if there are several.
fn fit_and_residuals(model: &Model, sure: Option<&Uncertainty>) -> [Figure; 2] {
    let rows = model.sample(MOST_POINTS);
    let pick = |column: &[f64]| rows.iter().map(|&i| column[i]).collect::<Vec<_>>();
    let y = pick(&model.y);
    let fitted: Vec<f64> = rows
        .iter()
        .map(|&i| model.predict(&row(&model.inputs, i)))
        .collect();
    let residuals: Vec<f64> = y.iter().zip(&fitted).map(|(y, fit)| y - fit).collect();

    // The rows of inputs along which lines are drawn, and where each is across the plot.
    let (across, label, path, along): (_, _, Vec<Vec<f64>>, Vec<f64>) = match &model.inputs[..] {
        [input] => {
            let x = grid(model.ranges[0], 400);
            (
                pick(input),
                model.input_names[0].into(),
                x.iter().map(|&x| vec![x]).collect(),
                x,
            )
        }
        inputs => {
            let mut order = Vec::from_iter(0..rows.len());
            order.sort_by(|&i, &j| fitted[i].total_cmp(&fitted[j]));
            let path = order.iter().map(|&i| row(inputs, rows[i])).collect();
            let along = order.iter().map(|&i| fitted[i]).collect();
            (fitted, format!("fitted {}", model.y_name), path, along)
        }
    };
    let points = |y: &[f64]| {
        let series = Series::points(Role::Data, &across, y);
        match rows.len() < model.y.len() {
            true => series.label(format!("{} of the {} rows", rows.len(), model.y.len())),
            false => series,
        }
    };
    let mut fit = Figure::new(format!("The fit of degree {}", model.degree))
        .y_label(model.y_name)
        .with(points(&y));
    fit.series
        .extend(curve_and_bands(model, sure, &path, &along));
    let residuals = Figure::new("Residuals")
        .y_label(format!("{0} − fitted {0}", model.y_name))
        .with(points(&residuals))
        .with(Series::horizontal(Role::Note, 0.0));
    [fit, residuals].map(|figure| match &model.units[..] {
        [Unit::DATE, _] => with_dates(figure.x_label(&label), extent(&along)),
        _ => figure.x_label(&label),
    })
}

fn curve_and_bands(
    model: &Model,
    sure: Option<&Uncertainty>,
    path: &[Vec<f64>],
    along: &[f64],
) -> Vec<Series> {
    let curve: Vec<f64> = path.iter().map(|row| model.predict(row)).collect();
    let (has_one_input, mut series) = (model.inputs.len() == 1, Vec::new());
    if let Some(sure) = sure {
        let margins = path.iter().map(|row| sure.margins(row).into());
        let (of_curve, of_row): (Vec<f64>, Vec<f64>) = margins.unzip();
        let edges = |halves: &[f64], label: &str| {
            [(-1.0, label), (1.0, "")].map(|(side, label)| {
                let edge = curve.iter().zip(halves).map(|(y, half)| y + side * half);
                Series::line(Role::Note, along, &Vec::from_iter(edge)).label(label)
            })
        };
        if has_one_input {
            let band = edges(&of_curve, "95% band for the curve");
            series.extend(band.map(|edge| edge.colour(86, 180, 233)));
        }
        let band = edges(&of_row, "95% band for a new row");
        series.extend(band.map(|edge| edge.colour(213, 94, 0).dashed()));
    }
    let line = Series::line(Role::Fit(model.degree), along, &curve).colour(0, 114, 178);
    series.push(if has_one_input {
        line
    } else {
        line.label("perfect fit")
    });
    series
}

/// A figure writes names at 0, 1, 2, …, so x is made to count the ticks.
fn with_dates(mut figure: Figure, range: (f64, f64)) -> Figure {
    let Ticks { first, step, names } = Ticks::over(range);
    for x in figure.series.iter_mut().flat_map(|series| &mut series.x) {
        *x = (*x - first) / step;
    }
    figure.x_names(&names)
}

fn error_by_degree(model: &Model) -> Figure {
    let line = |role, errors: &[f64]| {
        let degrees: Vec<f64> = (0..errors.len()).map(|degree| degree as f64).collect();
        Series::line(role, &degrees, errors).with_dots()
    };
    let train = &model.sweep.train_mse;
    let held_out: Vec<f64> = model.sweep.held_out.iter().map(|error| error.mse).collect();
    let degrees: Vec<String> = (0..train.len()).map(|degree| degree.to_string()).collect();
    let figure = Figure::new("Error by degree")
        .x_label("degree")
        .x_names(&degrees)
        .y_label("mean squared error")
        .with(line(Role::TrainingError, train).colour(0, 114, 178))
        // Dashed, with hollow dots, so that the other shows through where they agree.
        .with(
            line(Role::TestData, &held_out)
                .dashed()
                .colour(213, 94, 0)
                .label("cross-validated error"),
        )
        .with(
            Series::vertical(Role::Note, model.degree as f64)
                .label(format!("degree {}", model.degree)),
        );
    if train[0] > 0.0 {
        figure.log_y()
    } else {
        figure
    }
}
