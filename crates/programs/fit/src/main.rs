mod memory;

use std::process::ExitCode;

use anyhow::bail;
use cli::lab::Command;

fn main() -> ExitCode {
    cli::main(|command| {
        match command {
            cli::Command::Lab(Command::Fit(options)) => fit::command::run(&options)?,
            _ => bail!("run this through `cargo xtask`"),
        }
        Ok(ExitCode::SUCCESS)
    })
}
