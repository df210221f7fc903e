//! `cargo xtask fit`: a polynomial for columns of a CSV file.

pub mod degree;
mod model;
mod plots;
mod predictions;
mod report;

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use cli::lab::Fit;

use model::Model;
use report::Report;

use crate::{
    noise::Uncertainty,
    table::{Hints, INDEX, Table, as_strs},
};

pub fn run(options: &Fit) -> Result<()> {
    let wanted = options.x.iter().chain([&options.y]).map(|name| name.trim());
    let wanted: Vec<&str> = wanted
        .map(|name| if name.is_empty() { INDEX } else { name })
        .collect();
    let hints = Hints {
        decimal: options.decimal,
        gaps: &options.na,
        ..Hints::default()
    };
    let table = Table::open(&options.file, |text| Table::parse(text, &wanted, hints))?;
    let asked = options.predict.as_ref();
    let inputs = &wanted[..options.x.len()];
    let asked = asked.map(|path| predictions::open(path, inputs, hints, &table));
    let asked = asked.transpose()?;

    let names = table.names.clone();
    let names = as_strs(&names);
    let model = Model::fit(&names, table, options)?;
    let sure = Uncertainty::new(&model.sweep, model.degree, &model.inputs, &model.y);
    let mut report = Report::new(&model, sure.as_ref(), asked.as_ref(), options);
    match plots::save(&model, sure.as_ref(), options) {
        Ok(paths) => report.plots = paths,
        Err(error) => report.warnings.push(format!(
            "the plots were not saved: {error:#}. Name another folder with --plots."
        )),
    }

    let mut out = BufWriter::new(io::stdout().lock());
    if options.json {
        serde_json::to_writer(&mut out, &report).map_err(io::Error::from)?;
        writeln!(out)?;
    } else {
        report.write(&mut out)?;
    }
    out.flush()?;
    for warning in &report.warnings {
        eprintln!("warning: {warning}");
    }
    Ok(())
}
