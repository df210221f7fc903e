//! Limits the time of one call, since an edit can make a loop endless.

use std::{ffi::c_long, process, sync::Mutex, thread, time::Duration};

use record::Event;

use crate::events::emit;

/// What `clock` counts in.
const TICK: Duration = Duration::from_micros(if cfg!(windows) { 1000 } else { 1 });

static DEADLINE: Mutex<Duration> = Mutex::new(Duration::MAX);

unsafe extern "C" {
    /// The process's CPU time, so that a busy machine fails no edit.
    safe fn clock() -> c_long;
}

fn now() -> Duration {
    TICK * clock() as u32
}

fn set_deadline(time: Duration) {
    if let Ok(mut deadline) = DEADLINE.lock() {
        *deadline = time;
    }
}

/// The result of `call`, and the time that it took.
pub(crate) fn timed<T>(limit: Option<Duration>, call: impl FnOnce() -> T) -> (T, Duration) {
    let start = now();
    set_deadline(limit.map_or(Duration::MAX, |limit| start + limit));
    let result = call();
    set_deadline(Duration::MAX);
    (result, now().saturating_sub(start))
}

/// From now on, a call that exceeds its limit ends the process.
pub(crate) fn enforce_limits() {
    thread::spawn(|| {
        while let Ok(deadline) = DEADLINE.lock() {
            // The lock is held, so the next run cannot begin and get this event.
            if now() > *deadline {
                let _ = emit(&Event::OutOfTime);
                process::exit(1);
            }
            drop(deadline);
            thread::sleep(Duration::from_millis(10));
        }
    });
}
