//! The real `play`, on a port of its own.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    process::{Child, Stdio},
};

use serde_json::json;

struct Lab {
    process: Child,
    address: String,
}

impl Lab {
    fn start() -> Self {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_polylings-site"));
        command.args(["play", "--no-open"]).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.as_mut().unwrap()).lines();
        let line = lines.next().unwrap().unwrap();
        let port = line
            .strip_prefix("The lab is at http://127.0.0.1:")
            .unwrap();
        let address = format!("127.0.0.1:{}", port.trim_end_matches('/'));
        Self { process, address }
    }

    /// The whole reply. `OURS` in the headers stands for the lab's address.
    fn ask(&self, request: &str, headers: &str, body: &str) -> String {
        let (headers, size) = (headers.replace("OURS", &self.address), body.len());
        let head = format!("{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n");
        let (mut stream, mut reply) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "{head}Content-Length: {size}\r\n\r\n{body}").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn only_its_own_page_gets_an_answer() {
    let lab = Lab::start();
    let by_name = format!("Host: {}", lab.address.replace("127.0.0.1", "localhost"));
    let foreign = format!(
        "Host: {}",
        lab.address.replace("127.0.0.1", "other.example")
    );
    for (headers, status) in [
        ("Host: OURS", 200),
        (&by_name, 200),
        ("Host: OURS\r\nOrigin: http://OURS", 200),
        (&foreign, 403),
        ("Host: OURS.example", 403),
        ("Host: 127.0.0.1:1", 403),
        ("Accept: */*", 403),
        ("Host: OURS\r\nOrigin: http://other.example", 403),
        ("Host: OURS\r\nOrigin: null", 403),
    ] {
        for (request, body) in [("GET /", ""), ("POST /csv", "x,y\n1,2")] {
            let reply = lab.ask(request, headers, body);
            assert!(
                reply.starts_with(&format!("HTTP/1.1 {status}")),
                "{headers}: {reply}"
            );
        }
    }
}

#[test]
fn requests_past_a_limit_are_refused_and_the_lab_goes_on() {
    let lab = Lab::start();
    let fit = |points: usize, degree: usize, epochs: usize| {
        let solver = json!({"kind": "descent", "rate": 0.1, "scaled": false, "epochs": epochs});
        let points = vec![[1, 2]; points];
        json!({"points": points, "degree": degree, "solver": solver, "view": [0, 1]}).to_string()
    };
    for (request, body, status, reason) in [
        ("POST /fit", fit(5001, 1, 1), 400, "the lab takes 5000"),
        ("POST /fit", fit(1, 26, 1), 400, "the highest degree is 25"),
        ("POST /fit", fit(1, 1, 100_001), 400, "100000 epochs"),
        ("POST /fit", "{".into(), 400, "EOF"),
        ("POST /csv", " ".repeat((4 << 20) + 1), 413, "4 MiB"),
        ("GET /../Cargo.toml", String::new(), 404, "no such page"),
        ("POST /fit", fit(1, 0, 0), 200, "\"sse\":4.0"),
    ] {
        let reply = lab.ask(request, "Host: OURS", &body);
        assert!(
            reply.starts_with(&format!("HTTP/1.1 {status}")) && reply.contains(reason),
            "{reply}"
        );
    }
}

#[test]
fn a_busy_port_gets_a_clear_message() {
    let ours = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = ours.local_addr().unwrap().port().to_string();
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_polylings-site"))
        .args(["play", "--no-open", "--port", &port])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("port {port} is in use")));
    assert_eq!(output.status.code(), Some(2));
}
