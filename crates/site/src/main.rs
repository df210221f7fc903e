use std::process::ExitCode;

use anyhow::bail;
use cli::lab::Command;

fn main() -> ExitCode {
    cli::main(|command| {
        match command {
            cli::Command::Lab(Command::Play { port, no_open }) => site::run(port, !no_open)?,
            _ => bail!("run this through `cargo xtask`"),
        }
        Ok(ExitCode::SUCCESS)
    })
}
