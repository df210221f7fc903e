//! Runs a probe again and again, each time with other edits of the step switched on.

use std::{
    ffi::c_long,
    process,
    sync::atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed},
    thread,
    time::Duration,
};

use anyhow::Result;

/// What `clock` counts in a millisecond.
const MILLISECOND: i64 = if cfg!(windows) { 1 } else { 1000 };
/// An edit may well loop for ever. A probe's first input is small, and later ones need not be.
const FIRST_CALL: i64 = 40 * MILLISECOND;
const LATER_CALL: i64 = 400 * MILLISECOND;

static SWITCHED_ON: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];
static DEADLINE: AtomicI64 = AtomicI64::new(i64::MAX);

unsafe extern "C" {
    /// CPU time, so that a busy machine fails no edit.
    safe fn clock() -> c_long;
}

#[allow(clippy::useless_conversion, reason = "`c_long` is shorter on Windows")]
fn now() -> i64 {
    clock().into()
}

/// The one of the sorted `numbers` that is switched on, or 0.
pub fn edit(numbers: &[usize]) -> usize {
    let (lowest, highest) = (numbers[0], numbers[numbers.len() - 1]);
    // Written out, since this is hot and is not optimised.
    let mut i = 0;
    while i < SWITCHED_ON.len() {
        let on = SWITCHED_ON[i].load(Relaxed);
        if lowest <= on && on <= highest && numbers.binary_search(&on).is_ok() {
            return on;
        }
        i += 1;
    }
    0
}

pub(crate) fn switch_on(trial: &str) -> Result<()> {
    let mut numbers = trial.split('+');
    for switch in &SWITCHED_ON {
        switch.store(numbers.next().map_or(Ok(0), str::parse)?, Relaxed);
    }
    Ok(())
}

/// Runs `call`, the probe's first if `calls_made` is 0, with [`keep_time`] watching.
pub(crate) fn in_time<T>(calls_made: usize, call: impl FnOnce() -> T) -> T {
    let allowed = if calls_made == 0 {
        FIRST_CALL
    } else {
        LATER_CALL
    };
    DEADLINE.store(now() + allowed, Relaxed);
    let result = call();
    DEADLINE.store(i64::MAX, Relaxed);
    result
}

/// Ends the process if a call overruns. The checker goes on from the next trial.
pub(crate) fn keep_time() {
    thread::spawn(|| {
        while now() < DEADLINE.load(Relaxed) {
            thread::sleep(Duration::from_millis(10));
        }
        process::exit(1)
    });
}
