//! Runs one step of a compiled answer, in a process of its own, and reads its record.

use std::{
    collections::BTreeSet,
    env,
    fs::File,
    io::{Read, Seek, Write},
    mem,
    path::Path,
    process::Command,
};

use anyhow::Result;
use course::Step;
use figure::Slider;
use plumbing::text::{abridged, printable};
use record::{
    ANSWER_VARIABLE, Call, Case, EVENTS_FILE, Event, MAIN, Note, SEED_VARIABLE, STEP_VARIABLE, Stop,
};

use crate::{
    Limits, Phase, Program, Workbench, platform,
    process::{Ended, Exit},
};

const OUTPUT_LINES: usize = 24;

#[derive(Clone, Debug)]
pub enum Ending {
    Finished,
    /// By a panic or an error.
    Stopped(Stop),
    /// With a sentence that says how.
    TimedOut(String),
    Crashed(String),
}

#[derive(Clone, Debug)]
pub struct Run {
    /// The calls that returned.
    pub cases: Vec<Case>,
    /// The call that did not.
    unfinished: Option<Call>,
    pub ending: Ending,
    pub core_calls: BTreeSet<String>,
    /// What it printed: short, and safe to show.
    pub output: String,
    pub read_stdin: bool,
    /// Whether it was killed or held up, which need not happen again.
    pub(crate) by_accident: bool,
    /// The values on its way, if it was traced.
    pub(crate) notes: Vec<Note>,
    /// Those that `main` asked for, each once.
    pub sliders: Vec<Slider>,
}

impl Workbench {
    /// Runs a step, or [`MAIN`], on the public inputs or on those of `hidden_seed`.
    pub fn run(&self, program: &Program, step: &str, hidden_seed: Option<u64>) -> Result<Run> {
        let seed = hidden_seed.map(|seed| (SEED_VARIABLE, seed.to_string()));
        self.run_with(program, step, seed.as_slice())
    }

    pub(crate) fn run_with(
        &self,
        program: &Program,
        step: &str,
        variables: &[(&str, String)],
    ) -> Result<Run> {
        match self.run_once(program, step, variables)? {
            // A machine that is short of memory kills at random.
            (_, Exit::Killed(_)) => Ok(self.run_once(program, step, variables)?.0.remove(0)),
            (mut runs, _) => Ok(runs.remove(0)),
        }
    }

    /// The first run is the process's own. One follows for each trial that began.
    pub(crate) fn run_once(
        &self,
        program: &Program,
        step: &str,
        variables: &[(&str, String)],
    ) -> Result<(Vec<Run>, Exit)> {
        let scratch = self.new_run_scratch()?;
        // We share this file's position with the child, which shows whether it read from it.
        let mut stdin = tempfile::tempfile_in(scratch.path())?;
        stdin.write_all(b"\n")?;
        stdin.rewind()?;

        let mut command = Command::new(&program.executable);
        let kept = platform::KEPT_VARIABLES.iter();
        command
            .env_clear()
            .envs(kept.filter_map(|name| Some((name, env::var_os(name)?))))
            .envs(program.place.map(|i| (ANSWER_VARIABLE, i.to_string())))
            .env(STEP_VARIABLE, step)
            .envs(variables.iter().cloned())
            // As `.cargo/config.toml` has them.
            .env("RAYON_NUM_THREADS", "1")
            .env("GLIBC_TUNABLES", "glibc.malloc.tcache_count=256")
            // A step's errors then know the line that they came from. `main` would print it all.
            .envs((self.thorough && step != MAIN).then_some(("RUST_LIB_BACKTRACE", "1")))
            .stdin(stdin.try_clone()?);
        self.kit.equip(&mut command)?;
        let limits = match step {
            // No verdict depends on `main`, so nobody should wait long for it.
            MAIN => Limits {
                cpu_seconds: 2,
                wall_seconds: 3,
                ..self.step_limits
            },
            _ => self.step_limits,
        };
        let ended = self.execute(command, Phase::Run, scratch.path(), &limits)?;

        let blank = Run {
            cases: Vec::new(),
            unfinished: None,
            ending: early_ending(&ended, &limits),
            core_calls: BTreeSet::new(),
            output: abridged(&printable(&ended.output), OUTPUT_LINES),
            read_stdin: stdin.stream_position()? > 0,
            by_accident: matches!(ended.exit, Exit::Killed(_) | Exit::Stalled),
            notes: Vec::new(),
            sliders: Vec::new(),
        };
        let events = read_events(&scratch.path().join(EVENTS_FILE), limits.file_bytes);
        let events = self.private.hide(events);
        let (mut runs, mut run) = (Vec::new(), blank.clone());
        for event in events.lines().map_while(|line| Event::from_line(line).ok()) {
            match event {
                Event::Trial => runs.push(mem::replace(&mut run, blank.clone())),
                // A later trial may have ended the process.
                Event::Finished if !runs.is_empty() => run.ending = Ending::Finished,
                _ => run.apply(event, &ended),
            }
        }
        runs.push(run);
        Ok((runs, ended.exit))
    }
}

impl Run {
    /// The function that it called, of those that would do the step's job for it.
    pub fn handed_over<'a>(&self, step: &'a Step) -> Option<&'a String> {
        let mut forbidden = step.forbids.iter();
        forbidden.find(|function| self.core_calls.contains(*function))
    }

    /// For a run of `main`: what it printed, and why it ended early if it did.
    pub fn output_of_main(&self) -> String {
        let ending = match &self.ending {
            Ending::Finished => String::new(),
            Ending::Stopped(stop) => format!("`main` panicked: {}", abridged(&stop.message, 4)),
            Ending::TimedOut(how) | Ending::Crashed(how) => format!("`main` did not return. {how}"),
        };
        printable(format!("{}\n{ending}", self.output).trim_matches('\n'))
    }

    fn apply(&mut self, event: Event, ended: &Ended) {
        match event {
            Event::Calling(call) => self.unfinished = Some(call),
            Event::Returned { value, core_calls } => {
                let call = self.unfinished.take().unwrap_or_default();
                self.cases.push(Case { call, value });
                self.core_calls.extend(core_calls);
            }
            Event::Slider(slider) => {
                if self.sliders.iter().all(|known| known.name != slider.name) {
                    self.sliders.push(slider);
                }
            }
            Event::Stopped(stop) => self.ending = Ending::Stopped(stop),
            Event::ProbeFailed(cause) => {
                self.ending = Ending::Crashed(format!("The checker's call failed: {cause}"));
            }
            Event::Finished if ended.exit == Exit::Code(0) => self.ending = Ending::Finished,
            Event::Noted(note) => self.notes.push(note),
            Event::Finished | Event::Trial => {}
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
            "It ran out of memory: the limit is {} MB. Look for a collection that keeps growing, \
             or a size that is far too large.",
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
        Exit::Breach(limit) => Ending::Crashed(limit.clone()),
        Exit::Killed(how) => Ending::Crashed(format!("It was ended by the system ({how}).")),
    }
}
