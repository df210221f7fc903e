//! Commands for working through the course.

use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Work through the course: checks your lesson each time you save it
    Watch {
        /// The lesson to open at [default: the first that is still to do]
        lesson: Option<String>,
        /// Look for changes on a timer, for file systems without events (Windows drives under WSL)
        #[arg(long)]
        poll: bool,
    },
    /// Check lessons once, and say what is wrong
    Check {
        /// The lessons to check [default: all]
        #[arg(value_name = "LESSON")]
        lessons: Vec<String>,
        /// Check the reference answers in place of yours
        #[arg(long)]
        solutions: bool,
        /// Print the verdicts as JSON, and nothing else
        #[arg(long)]
        json: bool,
        /// Also print compile errors in full, as rustc gives them
        #[arg(long)]
        rustc: bool,
    },
    /// Run a lesson's experiment, as `cargo run --bin` does
    Run {
        /// The lesson [default: the first that is still to do]
        lesson: Option<String>,
        /// Set one of the sliders of its `main`; give this once for each
        #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
        set: Vec<(String, f64)>,
    },
    /// Show every lesson, with its status
    List,
    /// Give a hint for the step that fails now, and one more each time
    Hint {
        /// The lesson [default: the first that is still to do]
        lesson: Option<String>,
    },
    /// Show the values inside a step, line by line, on the first input that it fails on
    Trace {
        /// The lesson [default: the first that is still to do]
        lesson: Option<String>,
        /// The step [default: the one that fails now, or else the first]
        step: Option<String>,
    },
    /// Show the reference answer to a lesson that you have passed
    Solution {
        /// The lesson
        lesson: String,
        /// Show it although your answer does not pass yet
        #[arg(long)]
        force: bool,
    },
    /// Back up your answer to a lesson, and restore its starter
    Reset {
        /// The lesson
        lesson: String,
    },
}

fn setting(text: &str) -> Result<(String, f64), &'static str> {
    let (name, value) = text.split_once('=').unwrap_or((text, ""));
    let value = value.trim().parse();
    let value = value.map_err(|_| "expected a slider's name and a number, such as rate=0.01")?;
    Ok((name.trim().into(), value))
}
