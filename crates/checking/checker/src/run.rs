//! The one place that runs a compiled answer, and reads what it recorded.

use std::{
    collections::BTreeSet,
    fs::File,
    io::{Read, Seek, Write},
    path::Path,
    time::Duration,
};

use anyhow::Result;
use course::Step;
use figure::Slider;
use plumbing::text::{abridged, printable};
use record::{BrokenLaw, Call, Case, EVENTS_FILE, Event, Note, REQUEST_VARIABLE, Request, Stop};
use sandbox::{Ended, Exit, Limits};

use crate::{
    build::Program,
    harness::{Harness, Process},
};

const OUTPUT_LINES: usize = 24;

#[derive(Clone, Debug)]
pub enum Ending {
    Finished,
    /// By a panic or an error.
    Stopped(Stop),
    /// These two have a sentence that says how.
    TimedOut(String),
    Crashed(String),
}

/// What one probe, or `main`, recorded.
#[derive(Clone, Debug)]
pub struct Run {
    /// The calls that returned.
    pub cases: Vec<Case>,
    /// The call that has not returned yet.
    pending: Option<Call>,
    pub ending: Ending,
    /// The `polyreg` functions that the step called.
    core_calls: BTreeSet<String>,
    /// What the process printed: short, and safe to show.
    pub output: String,
    pub read_stdin: bool,
    /// Whether the system killed the process or kept it waiting. Another run may end differently.
    pub was_interrupted: bool,
    /// Whether a call took longer than the request allowed.
    pub exceeded_call_time: bool,
    pub score: Option<String>,
    /// The CPU time of each call, if this was the only run of its process.
    pub times: Vec<Duration>,
    /// The step's values, if it was traced.
    pub notes: Vec<Note>,
    pub broken_law: Option<BrokenLaw>,
    /// The sliders that `main` asked for, each once.
    pub sliders: Vec<Slider>,
}

/// Carries out a request for a single run.
pub fn run(harness: &Harness, program: &Program, request: &Request) -> Result<Run> {
    let first = run_many(harness, program, request)?.remove(0);
    // A machine that is short of memory kills processes at random.
    if first.was_interrupted && matches!(first.ending, Ending::Crashed(_)) {
        return Ok(run_many(harness, program, request)?.remove(0));
    }
    Ok(first)
}

/// Carries out `request` in one process. It returns at least one run, and lacks the later ones if
/// the process ends early.
pub fn run_many(harness: &Harness, program: &Program, request: &Request) -> Result<Vec<Run>> {
    let process = match request.is_for_main() {
        true => Process::Main,
        false => Process::Step,
    };
    let (folder, limits) = (harness.new_folder(process)?, process.limits());
    // We share this file's position with the child, which shows whether it read from it.
    let mut stdin = tempfile::tempfile_in(folder.path())?;
    stdin.write_all(b"\n")?;
    stdin.rewind()?;
    // A backtrace gives a step's error its line. `main` would print all of it.
    let wants_backtrace = program.is_full && process == Process::Step;

    let mut command = harness.kit().command(&program.executable)?;
    command
        .env(REQUEST_VARIABLE, request.to_json()?)
        .envs(request.sliders.clone())
        .envs(wants_backtrace.then_some(("RUST_LIB_BACKTRACE", "1")))
        // These two are as in `.cargo/config.toml`.
        .env("RAYON_NUM_THREADS", "1")
        .env("GLIBC_TUNABLES", "glibc.malloc.tcache_count=256")
        .stdin(stdin.try_clone()?);
    let ended = harness.execute(process, command, folder.path())?;

    let empty = Run {
        cases: Vec::new(),
        pending: None,
        ending: early_ending(&ended, &limits),
        core_calls: BTreeSet::new(),
        output: abridged(&printable(&ended.output), OUTPUT_LINES),
        read_stdin: stdin.stream_position()? > 0,
        was_interrupted: false,
        exceeded_call_time: false,
        score: None,
        times: Vec::new(),
        notes: Vec::new(),
        broken_law: None,
        sliders: Vec::new(),
    };
    let events = read_events(&folder.path().join(EVENTS_FILE), limits.file_bytes);
    let events = harness.hide_paths(events);
    let mut runs = Vec::new();
    for event in events.lines().map_while(|line| Event::from_line(line).ok()) {
        harness.cancel().check()?;
        match event {
            Event::Began if runs.len() < request.runs() => runs.push(empty.clone()),
            // A single run counts as finished only if its process also ends well.
            Event::Finished if request.runs() == 1 && ended.exit != Exit::Code(0) => {}
            _ => {
                if let Some(run) = runs.last_mut() {
                    run.apply(event);
                }
            }
        }
    }
    let mut last = runs.pop().unwrap_or(empty);
    last.was_interrupted = matches!(ended.exit, Exit::Killed(_) | Exit::Stalled);
    runs.push(last);
    Ok(runs)
}

impl Run {
    pub fn finished(&self) -> bool {
        matches!(self.ending, Ending::Finished)
    }

    /// A function that it called, of those that would do the step's job for it.
    pub fn forbidden_call<'a>(&self, step: &'a Step) -> Option<&'a String> {
        let mut forbidden = step.forbids.iter();
        forbidden.find(|function| self.core_calls.contains(*function))
    }

    /// Whether it reached a `todo!()` or an `unimplemented!()`.
    pub fn reached_todo(&self) -> bool {
        let starts = ["not yet implemented", "not implemented"];
        matches!(&self.ending, Ending::Stopped(stop)
            if stop.panicked && starts.iter().any(|start| stop.message.starts_with(start)))
    }

    /// For a run of `main`: why it did not reach its end.
    pub fn why_main_stopped(&self) -> Option<String> {
        let reason = match &self.ending {
            Ending::Finished => return None,
            _ if self.reached_todo() => {
                "It can draw all its plots once the steps are written.".into()
            }
            Ending::Stopped(stop) => format!("It panicked: {}", abridged(&stop.message, 4)),
            Ending::TimedOut(how) | Ending::Crashed(how) => how.clone(),
        };
        Some(printable(&format!(
            "`main` did not reach its end. {reason}"
        )))
    }

    fn apply(&mut self, event: Event) {
        match event {
            Event::Began => {}
            Event::Calling(call) => self.pending = Some(call),
            Event::Returned { value, core_calls } => {
                let call = self.pending.take().unwrap_or_default();
                self.cases.push(Case { call, value });
                self.core_calls.extend(core_calls);
            }
            Event::Took(time) => self.times.push(time),
            Event::Scored(text) => self.score = Some(printable(&abridged(&text, 4))),
            Event::Noted(note) => self.notes.push(note),
            Event::Broke(law) => self.broken_law = Some(law),
            Event::Slider(slider) => {
                if self.sliders.iter().all(|known| known.name != slider.name) {
                    self.sliders.push(slider);
                }
            }
            Event::Stopped(stop) => self.ending = Ending::Stopped(stop),
            Event::OutOfTime => {
                self.exceeded_call_time = true;
                self.ending = Ending::TimedOut("It was stopped because it took too long.".into());
            }
            Event::NotCompiled(name) => {
                self.ending =
                    Ending::Crashed(format!("It calls `{name}`, which does not compile."));
            }
            Event::ProbeFailed(cause) => {
                self.ending = Ending::Crashed(format!("The checker's call failed: {cause}"));
            }
            Event::Finished => self.ending = Ending::Finished,
        }
    }
}

/// The answer could have put a link or a pipe in the file's place.
fn read_events(path: &Path, most: u64) -> String {
    let mut bytes = Vec::new();
    if path.symlink_metadata().is_ok_and(|data| data.is_file()) {
        let _ = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).into()
}

/// How the run ended, if its record does not say.
fn early_ending(ended: &Ended, limits: &Limits) -> Ending {
    let printed = match ended.bytes_printed >> 20 {
        0 => String::new(),
        megabytes => format!(", having printed {megabytes} MB"),
    };
    match &ended.exit {
        Exit::OutOfCpu => Ending::TimedOut(format!(
            "It was stopped after {} seconds of CPU time{printed}. Look for an endless loop.",
            limits.cpu_seconds
        )),
        Exit::Stalled => Ending::TimedOut(format!(
            "It was stopped after {} seconds{printed}. Look for an endless loop, or something \
             that sleeps or waits.",
            limits.wall_seconds
        )),
        Exit::OutOfMemory => Ending::Crashed(format!(
            "It ran out of memory: the limit is {} MB. Look for an endless loop, a collection \
             that keeps growing, or a size that is far too large.",
            limits.memory_bytes >> 20
        )),
        Exit::StackOverflow => Ending::Crashed(
            "It had a stack overflow (or `unsafe` code touched memory that it does not own). \
             Look for a function that keeps calling itself."
                .into(),
        ),
        Exit::FileTooLarge => Ending::Crashed(format!(
            "Its result, or a file that it wrote, is over the limit of {} MB.",
            limits.file_bytes >> 20
        )),
        Exit::Code(code) => Ending::Crashed(format!(
            "It ended the program with exit code {code} before it returned a result."
        )),
        Exit::Violation(limit) => Ending::Crashed(limit.clone()),
        Exit::Killed(how) => Ending::Crashed(format!("It was ended by the system ({how}).")),
    }
}
