//! The fit, its residuals, and the error by degree.

use std::{env, path::PathBuf};

use anyhow::Result;
use cli::lab::Fit;
use course::layout;
use figure::{Figure, Role, Series};
use plumbing::files;

use super::model::{Model, row};
use crate::solvers::{extent, grid};

/// More would only blot the plot, and slow its viewer.
const MOST_POINTS: usize = 1500;

/// Returns the files' paths.
pub fn save(model: &Model, options: &Fit) -> Result<Vec<String>> {
    let folder = options.plots.clone().map_or_else(default_folder, Ok)?;
    let stem = options.file.file_stem().unwrap_or_default().display();
    let [fit, residuals] = fit_and_residuals(model);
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
fn fit_and_residuals(model: &Model) -> [Figure; 2] {
    let rows = model.sample(MOST_POINTS);
    let pick = |column: &[f64]| rows.iter().map(|&i| column[i]).collect::<Vec<_>>();
    let y = pick(&model.y);
    let fitted: Vec<f64> = rows
        .iter()
        .map(|&i| model.predict(&row(&model.inputs, i)))
        .collect();
    let residuals: Vec<f64> = y.iter().zip(&fitted).map(|(y, fit)| y - fit).collect();

    let (across, label, curve) = if let [input] = &model.inputs[..] {
        let x = grid(extent(input), 400);
        let curve: Vec<f64> = x.iter().map(|&x| model.predict(&[x])).collect();
        let curve = Series::line(Role::Fit(model.degree), &x, &curve);
        (pick(input), model.input_names[0].to_string(), curve)
    } else {
        let ends = grid(extent(&fitted), 2);
        let line = Series::line(Role::Fit(model.degree), &ends, &ends).label("perfect fit");
        (fitted, format!("fitted {}", model.y_name), line)
    };
    let points = |y: &[f64]| {
        let series = Series::points(Role::Data, &across, y);
        match rows.len() < model.y.len() {
            true => series.label(format!("{} of the {} rows", rows.len(), model.y.len())),
            false => series,
        }
    };
    [
        Figure::new(format!("The fit of degree {}", model.degree))
            .x_label(&label)
            .y_label(model.y_name)
            .with(points(&y))
            .with(curve),
        Figure::new("Residuals")
            .x_label(&label)
            .y_label(format!("{0} − fitted {0}", model.y_name))
            .with(points(&residuals))
            .with(Series::horizontal(Role::Note, 0.0)),
    ]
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
        .with(line(Role::TrainingError, train))
        .with(line(Role::ValidationError, &held_out).label("cross-validated error"))
        .with(Series::vertical(
            Role::Fit(model.degree),
            model.degree as f64,
        ));
    if train[0] > 0.0 {
        figure.log_y()
    } else {
        figure
    }
}
