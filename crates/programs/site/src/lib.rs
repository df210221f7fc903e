//! The course in a browser: `cargo xtask play` serves it, and `report` writes it to one file.

/// The name and text of each of these files, in a folder of `assets`.
macro_rules! assets {
    ($folder:literal: $($name:literal),*) => {
        &[$((
            $name,
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $folder, "/", $name)),
        )),*]
    };
}

mod answers;
mod experiment;
mod frame;
mod live;
mod panel;
pub mod playground;
mod question;
mod report;
mod routes;
mod server;
pub mod text;
mod views;

use std::{
    io::{self, ErrorKind},
    net::{Ipv4Addr, TcpListener},
};

use anyhow::{Context, Result, bail};
use checker::Checker;
use cli::lab::Play;
use course::{Course, Side};
use plumbing::Digest;

use crate::{live::Live, text::Place};

/// Serves until the process is ended.
pub fn play(course: &Course, options: &Play) -> Result<()> {
    let lesson = options.lesson.as_ref().map(|word| course.lesson(word));
    let lesson = lesson.transpose()?;
    let live = Live::new(
        course,
        Checker::new(course, Side::of(options.solutions))?.side,
    );
    let listener = listen(course, options.port)?;
    let origin = format!("http://{}", listener.local_addr()?);
    let path = lesson.map_or("/".into(), |it| frame::address(it, Place::Site));
    println!("The site is at {origin}{path}");
    if !options.no_open {
        tell_if_unopened(open_site(&format!("{origin}{path}")));
    }
    println!("Press Ctrl+C to stop it.");
    server::serve(&live, listener)
}

pub fn report(course: &Course, solutions: bool, open: bool) -> Result<()> {
    let path = report::write(&Checker::new(course, Side::of(solutions))?)?;
    println!("{}", path.display());
    if open {
        tell_if_unopened(open::that_detached(&path));
    }
    Ok(())
}

/// On Windows, a browser that we start joins the jobs of cargo and `watch`, and ends with them.
/// Explorer has the desktop start it instead. Explorer splits its argument at `=` and `,`, and our
/// addresses have neither.
fn open_site(address: &str) -> io::Result<()> {
    match cfg!(windows) {
        true => open::with_detached(address, "explorer.exe"),
        false => open::that_detached(address),
    }
}

fn tell_if_unopened(opening: io::Result<()>) {
    if opening.is_err() {
        eprintln!("Could not start a browser. Open it yourself.");
    }
}

/// Unless told, on a port that follows from the course's folder, so that a tab which was left open
/// finds the site again.
fn listen(course: &Course, port: Option<u16>) -> Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let Some(port) = port else {
        let mut digest = Digest::default();
        digest.add(course.root.as_os_str().as_encoded_bytes());
        // Below the ports that systems hand out by themselves.
        let usual = 20_000 + u16::from_str_radix(&digest.key()[..3], 16)?;
        let free = (usual..usual + 16).find_map(|port| bind(port).ok());
        return free
            .map_or_else(|| bind(0), Ok)
            .context("could not listen on any port");
    };
    match bind(port) {
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            bail!("port {port} is in use: choose another, or leave out --port to get a free one")
        }
        other => other.with_context(|| format!("could not listen on port {port}")),
    }
}
