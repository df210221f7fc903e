//! Limits the time of one call, since an edit can make a loop endless.

use std::{process, sync::Mutex, thread, time::Duration};

use record::Event;

use crate::{clock::Stopwatch, events::emit};

/// The call that is running, with its limit, if it has one.
static LIMITED: Mutex<Option<(Stopwatch, Duration)>> = Mutex::new(None);

fn set_limited(call: Option<(Stopwatch, Duration)>) {
    if let Ok(mut limited) = LIMITED.lock() {
        *limited = call;
    }
}

/// The result of `call`, and the time that it took.
pub(crate) fn timed<T>(limit: Option<Duration>, call: impl FnOnce() -> T) -> (T, Duration) {
    let stopwatch = Stopwatch::start();
    set_limited(limit.map(|limit| (stopwatch, limit)));
    let result = call();
    set_limited(None);
    (result, stopwatch.used())
}

/// From now on, a call that exceeds its limit ends the process.
pub(crate) fn enforce_limits() {
    thread::spawn(|| {
        while let Ok(limited) = LIMITED.lock() {
            // The lock is held, so the next run cannot begin and get this event.
            if limited.is_some_and(|(stopwatch, limit)| stopwatch.used() > limit) {
                let _ = emit(&Event::OutOfTime);
                process::exit(1);
            }
            drop(limited);
            thread::sleep(Duration::from_millis(10));
        }
    });
}
