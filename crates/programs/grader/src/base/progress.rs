//! A progress bar on standard error. In a log, it is a line for each tenth of the class.

use std::{
    io::{IsTerminal, Write, stderr},
    sync::atomic::{AtomicUsize, Ordering},
    time::Instant,
};

const WIDTH: usize = 30;

pub struct Progress {
    what: &'static str,
    total: usize,
    done: AtomicUsize,
    started: Instant,
}

impl Progress {
    pub fn new(what: &'static str, total: usize) -> Self {
        let progress = Self {
            what,
            total,
            done: AtomicUsize::new(0),
            started: Instant::now(),
        };
        progress.show(0, &mut stderr());
        progress
    }

    pub fn advance(&self) {
        let mut out = stderr().lock();
        self.show(self.done.fetch_add(1, Ordering::Relaxed) + 1, &mut out);
    }

    fn show(&self, done: usize, out: &mut (impl Write + IsTerminal)) {
        let total = self.total;
        let bar = "#".repeat(WIDTH * done / total.max(1));
        let mut line = format!("{:9}[{bar:WIDTH$}] {done}/{total}", self.what);
        if (1..total).contains(&done) {
            let left = self
                .started
                .elapsed()
                .mul_f64((total - done) as f64 / done as f64)
                .as_secs();
            line += &format!(", about {}:{:02} left", left / 60, left % 60);
        }
        // Grading goes on if nobody is listening.
        let _ = match out.is_terminal() {
            true => write!(out, "\r{line:70}{}", if done == total { "\n" } else { "" }),
            false if done > 0 && 10 * done / total > 10 * (done - 1) / total => {
                writeln!(out, "{line}")
            }
            false => Ok(()),
        };
    }
}
