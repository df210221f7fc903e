//! `cargo xtask play`: a page that draws, and a server that does all its sums.

/// The name and text of each of these files, in a folder of `assets`.
macro_rules! assets {
    ($folder:literal: $($name:literal),*) => {
        &[$((
            $name,
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $folder, "/", $name)),
        )),*]
    };
}

pub mod playground;
mod server;

use std::{
    io::ErrorKind,
    net::{Ipv4Addr, TcpListener},
};

use anyhow::{Context, Result, bail};

/// Serves until the process is ended.
pub fn run(port: Option<u16>, open_browser: bool) -> Result<()> {
    let port = port.unwrap_or(0);
    let listener = match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            bail!("port {port} is in use: choose another, or leave out --port to get a free one")
        }
        other => other.with_context(|| format!("could not listen on port {port}"))?,
    };
    let url = format!("http://{}/", listener.local_addr()?);
    println!("The lab is at {url}\nPress Ctrl+C to stop it.");
    if open_browser && let Err(error) = open::that_detached(&url) {
        eprintln!("Could not start a browser ({error}). Open that address yourself.");
    }
    server::serve(listener)
}
