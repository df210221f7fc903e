use std::process::ExitCode;

use anyhow::bail;
use cli::lab::Command;
use course::Course;

fn main() -> ExitCode {
    cli::main(|command| {
        let course = Course::find()?;
        match command {
            cli::Command::Lab(Command::Play(options)) => site::play(&course, &options)?,
            cli::Command::Lab(Command::Report { solutions, no_open }) => {
                site::report(&course, solutions, !no_open)?
            }
            _ => bail!("run this through `cargo xtask`"),
        }
        Ok(ExitCode::SUCCESS)
    })
}
