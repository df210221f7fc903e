//! Commands for writing lessons.

use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// For authors: add a lesson that works end to end, to be edited from there
    New {
        /// Such as `splines`, which gets the next number, or `24_splines`
        name: String,
    },
    /// For authors: make starters, snapshots and pictures again from the solutions
    Renew {
        /// The lessons to renew [default: all]
        #[arg(value_name = "LESSON")]
        lessons: Vec<String>,
    },
    /// For authors: prove the checker fair (on hidden seeds) and strict (on mutants)
    Audit {
        /// The lessons to audit [default: all]
        #[arg(value_name = "LESSON")]
        lessons: Vec<String>,
        /// How many hidden seeds both solutions must pass on
        #[arg(long, value_name = "N", default_value_t = 200)]
        seeds: u64,
        /// Try only this many mutants of each lesson, evenly spread [default: all]
        #[arg(long, value_name = "N")]
        mutants: Option<usize>,
    },
}
