use std::process::ExitCode;

use anyhow::{Result, bail};
use cli::instructor::Command;
use course::Course;

fn main() -> ExitCode {
    cli::main(|command| match command {
        cli::Command::Instructor(command) => run(command),
        _ => bail!("run this through `cargo xtask`"),
    })
}

fn run(command: Command) -> Result<ExitCode> {
    let course = Course::find()?;
    match command {
        Command::Grade(options) => grader::grade(&course, &options)?,
        Command::Handout {
            out,
            lessons,
            assignment,
            hints_stop_at_line,
        } => grader::handout(
            &course,
            &lessons,
            assignment.as_deref(),
            !hints_stop_at_line,
            &out,
        )?,
        Command::Gradescope { out, assignment } => grader::bundle(&course, &assignment, &out)?,
        Command::Autograde { root } => grader::autograde(&course, &root)?,
    }
    Ok(ExitCode::SUCCESS)
}
