//! Traces a panic or an error back to a line of the answer.

use std::{
    backtrace::Backtrace,
    panic, process,
    sync::{Mutex, OnceLock},
};

use record::{Event, Stop};

use crate::events::emit;

static ANSWER_FILE: OnceLock<&str> = OnceLock::new();
static LAST_PANIC: Mutex<Option<Stop>> = Mutex::new(None);

pub(crate) fn record_panics(answer_file: &'static str, finds_lines: bool) {
    ANSWER_FILE.get_or_init(|| answer_file);
    panic::set_hook(Box::new(move |info| {
        // A backtrace is slow to read, so take one only for a panic inside a library.
        let line = match info.location() {
            Some(at) if at.file() == answer_file => Some(at.line() as usize),
            _ if finds_lines => innermost_line(&Backtrace::force_capture()),
            _ => None,
        };
        let message = without_backtrace(info.payload_as_str().unwrap_or("no message"));
        if let Ok(mut last) = LAST_PANIC.lock() {
            *last = Some(Stop {
                panicked: true,
                returned_ok: false,
                message,
                line,
            });
        }
    }));
}

/// The body of a function that replaces one which does not compile.
pub fn not_compiled(function: &str) -> ! {
    let _ = emit(&Event::NotCompiled(function.into()));
    process::exit(1)
}

pub(crate) fn from_last_panic() -> Stop {
    let last = LAST_PANIC.lock().ok().and_then(|mut last| last.take());
    last.unwrap_or(Stop {
        panicked: true,
        returned_ok: false,
        message: "no message".into(),
        line: None,
    })
}

pub(crate) fn from_error(error: &anyhow::Error, returned_ok: bool) -> Stop {
    Stop {
        panicked: false,
        returned_ok,
        message: without_backtrace(&format!("{error:#}")),
        line: innermost_line(error.backtrace()),
    }
}

fn innermost_line(backtrace: &Backtrace) -> Option<usize> {
    let file = format!("{}:", ANSWER_FILE.get()?);
    let frames = backtrace.to_string().replace('\\', "/");
    let after_file = frames.split_once(&file)?.1;
    after_file.split([':', '\n']).next()?.parse().ok()
}

/// candle and anyhow print their backtraces as part of the message.
fn without_backtrace(message: &str) -> String {
    let frames = message.find("\n   0: ").unwrap_or(message.len());
    let message = message[..frames].trim_end_matches("Stack backtrace:");
    message.trim_end().chars().take(1000).collect()
}
