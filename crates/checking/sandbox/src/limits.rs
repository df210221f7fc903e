//! What a process may use, and the ways in which it can end.

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The limit is on CPU time, so that a busy machine fails no answer.
    pub cpu_seconds: u64,
    /// Ends a process that sleeps or waits. On Linux, time spent queueing for a core is not counted.
    pub wall_seconds: u64,
    pub memory_bytes: u64,
    /// The size of any one file that it writes.
    pub file_bytes: u64,
    /// How much of its output is kept. It may print more.
    pub output_bytes: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    Code(i32),
    OutOfCpu,
    /// It reached the limit on wall time.
    Stalled,
    OutOfMemory,
    StackOverflow,
    FileTooLarge,
    Killed(String),
    /// It exceeded a limit of the sandbox. The sentence says which.
    Violation(String),
}
