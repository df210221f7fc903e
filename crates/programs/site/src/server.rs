//! HTTP, for this computer's own browser and nobody else.

use std::{
    io::{self, Read},
    net::TcpListener,
    thread,
    time::Duration,
};

use anyhow::Result;
use sandbox::Cancelled;
use tiny_http::{Header, Method, Request, Response, Server};

use crate::{live::Live, routes, views};

const MAX_BODY_BYTES: usize = 4 << 20;
const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; \
                      frame-ancestors 'none'";

struct Reply {
    status: u16,
    content_type: &'static str,
    body: String,
}

impl Reply {
    fn ok(content_type: &'static str, body: impl Into<String>) -> Self {
        Self {
            status: 200,
            content_type,
            body: body.into(),
        }
    }

    fn refusal(status: u16, reason: &str) -> Self {
        Self {
            status,
            ..Self::ok("text/plain", reason)
        }
    }
}

pub fn serve(live: &Live, listener: TcpListener) -> Result<()> {
    let port = listener.local_addr()?.port();
    handle_requests(&listener, &|mut request| {
        let reply = answer(live, &mut request, port);
        // It fails only if the page has gone.
        let _ = send(request, reply);
    })
}

/// tiny_http accepts no more connections once it has failed to accept one, as when a browser resets
/// one on Windows. A new server then takes over, and the old one keeps those that are open.
fn handle_requests(listener: &TcpListener, handle: &(dyn Fn(Request) + Sync)) -> ! {
    thread::scope(|scope| {
        // A thread each, so that no number of slow checks can hold up a page.
        let until_failure = move |server: &Server| {
            for request in server.incoming_requests() {
                scope.spawn(move || handle(request));
            }
        };
        loop {
            let listener = listener.try_clone().ok();
            if let Some(server) = listener.and_then(|it| Server::from_listener(it, None).ok()) {
                until_failure(&server);
                scope.spawn(move || until_failure(&server));
            }
            thread::sleep(Duration::from_millis(100));
        }
    })
}

fn answer(live: &Live, request: &mut Request, port: u16) -> Reply {
    if !is_from_our_page(request, port) {
        return Reply::refusal(403, "the site answers only its own pages, on this computer");
    }
    let too_large = || Reply::refusal(413, "it is over the limit of 4 MiB");
    if request.body_length() > Some(MAX_BODY_BYTES) {
        return too_large();
    }
    let mut body = Vec::new();
    let mut reader = request.as_reader().take(MAX_BODY_BYTES as u64 + 1);
    match reader.read_to_end(&mut body) {
        Ok(size) if size > MAX_BODY_BYTES => return too_large(),
        Ok(_) => {}
        Err(error) => return Reply::refusal(400, &error.to_string()),
    }
    let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
    let json = |json: String| ("application/json", json);
    let found = match request.method() {
        Method::Get => routes::get(live, path),
        Method::Post => routes::post(live, path, query, &body).map(|found| found.map(json)),
        _ => Ok(None),
    };
    let (status, reason) = match found {
        Ok(Some((content_type, content))) => return Reply::ok(content_type, content),
        // By a later save, about which the page will ask.
        Err(error) if error.is::<Cancelled>() => return Reply::ok("application/json", "null"),
        Ok(None) => (404, "there is no such page".into()),
        Err(error) => (400, format!("{error:#}")),
    };
    match request.method() {
        Method::Get => Reply {
            status,
            ..Reply::ok("text/html", views::problem(&reason))
        },
        _ => Reply::refusal(status, &reason),
    }
}

/// Another site can point a name of its own at 127.0.0.1, or send requests from its pages.
fn is_from_our_page(request: &Request, port: u16) -> bool {
    let values = |name| -> Vec<&str> {
        let named = request.headers().iter().filter(|h| h.field.equiv(name));
        named.map(|header| header.value.as_str()).collect()
    };
    let [host] = values("Host")[..] else {
        return false;
    };
    let (name, its_port) = host.split_once(':').unwrap_or((host, "80"));
    // The proxy of a development container puts our host in the origin, but may keep its `https`.
    let is_ours = |origin: &&str| matches!(origin.split_once("://"), Some(("http" | "https", it)) if it == host);
    ["127.0.0.1", "localhost"].contains(&name)
        && its_port.parse() == Ok(port)
        && values("Origin").iter().all(is_ours)
}

fn send(request: Request, reply: Reply) -> io::Result<()> {
    let content_type = format!("{}; charset=utf-8", reply.content_type);
    let headers = [
        ("Content-Type", content_type.as_str()),
        ("Content-Security-Policy", POLICY),
        ("X-Content-Type-Options", "nosniff"),
        ("Cache-Control", "no-store"),
    ];
    let headers = headers
        .iter()
        .filter_map(|&(name, value)| Header::from_bytes(name, value).ok());
    let response = headers
        .fold(Response::from_data(reply.body), Response::with_header)
        .with_status_code(reply.status)
        .with_chunked_threshold(usize::MAX);
    if reply.status != 200 {
        return request.respond(response);
    }
    // In one write. Sent after its headers, a body waits 40 ms for them to be acknowledged.
    let mut bytes = Vec::new();
    response.raw_print(&mut bytes, request.http_version().clone(), &[], false, None)?;
    let mut writer = request.into_writer();
    writer.write_all(&bytes).and_then(|()| writer.flush())
}

#[cfg(test)]
mod tests {
    use std::{io::Write, net::TcpStream};

    use super::*;

    #[test]
    fn old_and_new_connections_are_served_after_one_could_not_be_accepted() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let ours = listener.try_clone().unwrap();
        thread::spawn(move || {
            handle_requests(&listener, &|it| drop(it.respond(Response::empty(204))))
        });
        let connect = || TcpStream::connect(ours.local_addr().unwrap()).unwrap();
        let ask = |mut stream: &TcpStream| {
            let mut reply = Vec::new();
            stream
                .set_read_timeout(Some(Duration::from_secs(20)))
                .unwrap();
            stream.write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
            while !reply.ends_with(b"\r\n\r\n") {
                let mut byte = [0];
                stream.read_exact(&mut byte).unwrap();
                reply.extend(byte);
            }
            assert!(reply.starts_with(b"HTTP/1.1 204"));
        };
        let old = connect();
        ask(&old);
        // Accepting now fails whenever no connection is waiting.
        ours.set_nonblocking(true).unwrap();
        drop(connect());
        thread::sleep(Duration::from_millis(250));
        ours.set_nonblocking(false).unwrap();
        ask(&connect());
        ask(&old);
    }
}
