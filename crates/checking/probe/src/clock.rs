//! Measures the CPU time that a call uses, so that a busy machine fails no edit.

use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub(crate) struct Stopwatch {
    wall: Instant,
    cpu: Duration,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self {
            wall: Instant::now(),
            cpu: system::cpu_time(),
        }
    }

    /// Windows counts CPU time in large steps. The wall time is more exact for a short call, unless
    /// the call had to wait. Both are upper bounds for one thread, so this takes the smaller.
    pub fn used(&self) -> Duration {
        let counted = system::cpu_time().saturating_sub(self.cpu);
        self.wall.elapsed().min(counted + system::STEP)
    }
}

#[cfg(unix)]
mod system {
    use std::{ffi::c_long, time::Duration};

    pub const STEP: Duration = Duration::from_micros(1);

    unsafe extern "C" {
        safe fn clock() -> c_long;
    }

    pub fn cpu_time() -> Duration {
        STEP * clock() as u32
    }
}

/// On Windows, `clock` gives the wall time.
#[cfg(windows)]
mod system {
    use std::time::Duration;

    use windows_sys::Win32::{
        Foundation::FILETIME,
        System::Threading::{GetCurrentProcess, GetProcessTimes},
    };

    pub const STEP: Duration = Duration::from_micros(15_625);

    pub fn cpu_time() -> Duration {
        let mut times = [FILETIME::default(); 4];
        let [started, ended, kernel, user] = &mut times;
        // SAFETY: the four values outlive the call, and this handle is always valid.
        unsafe { GetProcessTimes(GetCurrentProcess(), started, ended, kernel, user) };
        let ticks =
            |it: &FILETIME| u64::from(it.dwHighDateTime) << 32 | u64::from(it.dwLowDateTime);
        Duration::from_nanos(100 * (ticks(kernel) + ticks(user)))
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn work_is_counted_and_waiting_is_not() {
        let (stopwatch, start) = (Stopwatch::start(), Instant::now());
        thread::sleep(Duration::from_millis(300));
        assert!(stopwatch.used() < Duration::from_millis(40));
        while stopwatch.used() < Duration::from_millis(100) {
            assert!(start.elapsed() < Duration::from_secs(30));
        }
    }
}
