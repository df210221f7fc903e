//! Whom the server answers, and what it refuses.

use std::{net::TcpListener, process::Command};

use serde_json::json;

use crate::running::{PROGRAM, Site};

#[test]
fn only_its_own_page_gets_an_answer() {
    let lab = Site::start(Command::new(PROGRAM), &["--port", "0"]);
    let by_name = format!("Host: {}", lab.address.replace("127.0.0.1", "localhost"));
    let foreign = format!(
        "Host: {}",
        lab.address.replace("127.0.0.1", "other.example")
    );
    for (headers, status) in [
        ("Host: OURS", 200),
        (&by_name, 200),
        ("Host: OURS\r\nOrigin: http://OURS", 200),
        ("Host: OURS\r\nOrigin: https://OURS", 200),
        ("Host: OURS\r\nOrigin: https://other.example", 403),
        (&foreign, 403),
        ("Host: OURS.example", 403),
        ("Host: 127.0.0.1:1", 403),
        ("Accept: */*", 403),
        ("Host: OURS\r\nOrigin: http://other.example", 403),
        ("Host: OURS\r\nOrigin: null", 403),
    ] {
        for (request, body) in [
            ("GET /", ""),
            ("POST /csv", "x,y\n1,2"),
            ("POST /versions", ""),
        ] {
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
    let lab = Site::start(Command::new(PROGRAM), &["--port", "0"]);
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
        ("GET /lessons/99", String::new(), 404, "href=\"/lessons\""),
        ("GET /lessons/1/run", String::new(), 404, "no such page"),
        (
            "POST /lessons/01_generate_data.rs/run",
            "{}".into(),
            404,
            "no such page",
        ),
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
    let output = Command::new(PROGRAM)
        .args(["play", "--no-open", "--port", &port])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("port {port} is in use")));
    assert_eq!(output.status.code(), Some(2));
}

#[test]
fn it_comes_back_at_the_same_address() {
    let course = fixture::TestCourse::new(1);
    let start = || Site::start(course.command(PROGRAM), &[]);
    let (first, second) = (start(), start());
    assert_ne!(first.address, second.address);
    assert!(first.get("/lessons").starts_with("HTTP/1.1 200"));
    let address = first.address.clone();
    drop(first);
    assert_eq!(start().address, address);
}
