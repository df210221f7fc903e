//! Commands for writing lessons.

use clap::{Args, Subcommand};

#[derive(Subcommand)]
pub enum Command {
    /// For authors: add a lesson that works end to end, to be edited from there
    New {
        /// Such as `tides`, which gets the next number, or `40_tides`
        name: String,
    },
    /// For authors: make starters, snapshots and pictures again from the solutions
    Renew {
        /// The lessons to renew [default: all]
        #[arg(value_name = "LESSON")]
        lessons: Vec<String>,
    },
    /// For authors: prove the checker fair (on hidden seeds) and strict (on mutants)
    Audit(Audit),
}

#[derive(Args)]
pub struct Audit {
    /// The lessons to audit [default: all]
    #[arg(value_name = "LESSON")]
    pub lessons: Vec<String>,
    /// How many hidden seeds both solutions must pass on
    #[arg(long, value_name = "N", default_value_t = 200)]
    pub seeds: u64,
    /// Try only this many mutants of each step, evenly spread [default: all]
    #[arg(long, value_name = "N")]
    pub mutants: Option<usize>,
    /// Also list the far-fetched mutants that give the solution's results on every input tried
    #[arg(long)]
    pub survivors: bool,
}
