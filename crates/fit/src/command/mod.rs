//! `cargo xtask fit`: a polynomial for columns of a CSV file.

mod degree;
mod model;
mod plots;
mod report;

use std::io::{self, BufWriter, Write};

use anyhow::{Result, ensure};
use cli::lab::Fit;

use model::Model;
use report::Report;

use crate::table::Table;

pub fn run(options: &Fit) -> Result<()> {
    let inputs: Vec<&str> = options.x.iter().map(|name| name.trim()).collect();
    let names = [&inputs[..], &[options.y.trim()]].concat();
    ensure!(!names.contains(&""), "a name in --x or --y is empty");
    let table = Table::open(&options.file, &names, options.decimal)?;
    let asked = options.predict.as_ref();
    let asked = asked.map(|path| Table::open(path, &inputs, options.decimal));
    let asked = asked.transpose()?;

    let model = Model::fit(&names, table, options)?;
    let mut report = Report::new(&model, asked.as_ref(), options);
    report.plots = plots::save(&model, options)?;

    let mut out = BufWriter::new(io::stdout().lock());
    if options.json {
        writeln!(out, "{}", serde_json::to_string(&report)?)?;
    } else {
        report.write(&mut out)?;
    }
    out.flush()?;
    for warning in &report.warnings {
        eprintln!("warning: {warning}");
    }
    Ok(())
}
