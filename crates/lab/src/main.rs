use std::process::ExitCode;

use anyhow::bail;
use cli::lab::Command;

fn main() -> ExitCode {
    cli::main(|command| {
        match command {
            cli::Command::Lab(Command::Play { port, no_open }) => lab::play::run(port, !no_open)?,
            cli::Command::Lab(Command::Fit(options)) => lab::fit::run(&options)?,
            _ => bail!("run this through `cargo xtask`"),
        }
        Ok(ExitCode::SUCCESS)
    })
}
