//! The real `play`, on a port of its own.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::Value;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_polylings-site");

pub struct Site {
    process: Child,
    pub address: String,
    /// It may print more, and must be able to.
    _output: BufReader<ChildStdout>,
}

impl Site {
    /// `command` is [`PROGRAM`], set to run in a course.
    pub fn start(mut command: Command, more: &[&str]) -> Self {
        command.args(["play", "1", "--no-open"]).args(more);
        let command = command.stdin(Stdio::null()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let (mut output, mut line) = (
            BufReader::new(process.stdout.take().unwrap()),
            String::new(),
        );
        output.read_line(&mut line).unwrap();
        let port = line
            .strip_prefix("The site is at http://127.0.0.1:")
            .unwrap();
        let port = port.strip_suffix("/lessons/01_generate_data\n").unwrap();
        Self {
            process,
            address: format!("127.0.0.1:{port}"),
            _output: output,
        }
    }

    /// The whole reply. `OURS` in the headers stands for the site's address.
    pub fn ask(&self, request: &str, headers: &str, body: &str) -> String {
        let (headers, size) = (headers.replace("OURS", &self.address), body.len());
        let head = format!("{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n");
        let (mut stream, mut reply) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "{head}Content-Length: {size}\r\n\r\n{body}").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    }

    pub fn get(&self, path: &str) -> String {
        self.ask(&format!("GET {path}"), "Host: OURS", "")
    }

    /// The JSON, or the reason for a refusal.
    pub fn post(&self, path: &str, body: Value) -> Result<Value, String> {
        let reply = self.ask(&format!("POST {path}"), "Host: OURS", &body.to_string());
        let (_, content) = reply.split_once("\r\n\r\n").unwrap();
        match reply.starts_with("HTTP/1.1 200") {
            true => Ok(serde_json::from_str(content).unwrap()),
            false => Err(content.into()),
        }
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text:.3000}");
    }
}
