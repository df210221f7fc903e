//! Commands for the browser, and for experiments of one's own.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum, value_parser};

pub const MAX_DEGREE: usize = 25;

#[derive(Subcommand)]
pub enum Command {
    /// Open the course in your browser: the lessons with their sliders, and the playground
    Play(Play),
    /// Write one file with the lessons, your verdicts and your plots beside the targets
    Report {
        /// Report on the reference answers in place of yours
        #[arg(long)]
        solutions: bool,
        /// Only print the page's path
        #[arg(long)]
        no_open: bool,
    },
    /// Fit a polynomial to columns of a CSV file
    Fit(Fit),
}

#[derive(Args)]
pub struct Play {
    /// The lesson to open at [default: the playground]
    pub lesson: Option<String>,
    /// The port on 127.0.0.1 [default: the same each time, if it is free]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Only print the page's address
    #[arg(long)]
    pub no_open: bool,
    /// Run the reference answers in place of yours
    #[arg(long)]
    pub solutions: bool,
}

#[derive(Args)]
pub struct Fit {
    /// A CSV file
    pub file: PathBuf,
    /// The input column's name or number, or several with commas between them
    #[arg(long, value_name = "COL", value_delimiter = ',', required = true)]
    pub x: Vec<String>,
    /// The name or number of the column to predict
    #[arg(long, value_name = "COL")]
    pub y: String,
    /// From 0 to 25 [default: as high as the data supports]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u8).range(..=MAX_DEGREE as i64))]
    pub degree: Option<u8>,
    /// Add L times the sum of the squared standardised weights to the loss
    #[arg(long, value_name = "L", allow_negative_numbers = true, value_parser = strength)]
    pub ridge: Option<f64>,
    /// Add L times the sum of their absolute values; with --ridge, this is the elastic net
    #[arg(long, value_name = "L", allow_negative_numbers = true, value_parser = strength)]
    pub lasso: Option<f64>,
    /// Predict for each row of this CSV file, which has the input columns
    #[arg(long, value_name = "FILE")]
    pub predict: Option<PathBuf>,
    /// The decimal mark, for a column whose numbers, such as 1,250, can be read either way
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<Decimal>,
    /// What else stands for a gap in a cell, such as -200; give it once for each
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub na: Vec<String>,
    /// Where to write the plots [default: the course's plots folder]
    #[arg(long, value_name = "FOLDER")]
    pub plots: Option<PathBuf>,
    /// Print the result as JSON, and nothing else
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Decimal {
    Point,
    Comma,
}

fn strength(text: &str) -> Result<f64, &'static str> {
    let allowed = |strength: &f64| strength.is_finite() && *strength >= 0.0;
    let strength = text.parse().ok().filter(allowed);
    strength.ok_or("expected a number that is zero or more, such as 0.01")
}
