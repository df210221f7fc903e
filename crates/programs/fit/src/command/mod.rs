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

use crate::table::{Hints, INDEX, Table};

pub fn run(options: &Fit) -> Result<()> {
    let names = options.x.iter().chain([&options.y]).map(|name| name.trim());
    let names: Vec<&str> = names
        .map(|name| if name.is_empty() { INDEX } else { name })
        .collect();
    let hints = Hints {
        decimal: options.decimal,
        gaps: &options.na,
    };
    let table = Table::open(&options.file, &names, hints)?;
    let inputs = &names[..options.x.len()];
    let asked = options.predict.as_ref();
    let asked = asked.map(|path| predictions::open(path, inputs, hints, &table.formats));
    let asked = asked.transpose()?;

    let model = Model::fit(&names, table, options)?;
    let mut report = Report::new(&model, asked.as_ref(), options);
    match plots::save(&model, options) {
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
