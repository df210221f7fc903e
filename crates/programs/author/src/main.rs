use std::process::ExitCode;

use anyhow::{Result, bail};
use author::{Studio, audit, generate, scaffold};
use cli::author::Command;
use course::Course;

fn main() -> ExitCode {
    cli::main(|command| match command {
        cli::Command::Author(command) => run(command),
        _ => bail!("run this through `cargo xtask`"),
    })
}

fn run(command: Command) -> Result<ExitCode> {
    let course = Course::find()?;
    match command {
        Command::New { name } => scaffold::new_lesson(course, &name)?,
        Command::Renew { lessons } => generate::renew(course, &lessons)?,
        Command::Audit(options) => {
            let clean = audit::run(&Studio::new(course)?, &options)?;
            return Ok(cli::exit_code(clean));
        }
    }
    Ok(ExitCode::SUCCESS)
}
