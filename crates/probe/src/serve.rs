//! The entry point of a checked answer.

use std::{env, fs::File, io::Write, process, sync::OnceLock, thread};

use anyhow::{Context, Result};
use figure::{Figure, Slider};
use record::{Call, EVENTS_FILE, Event, MAIN, SEED_VARIABLE, STEP_VARIABLE, Stop};

use crate::{Probe, Recorded, stop};

/// The same on every platform, so that a deep recursion passes or fails on all of them alike.
const STACK_BYTES: usize = 32 << 20;

static EVENTS: OnceLock<File> = OnceLock::new();

type ProbeFn = fn(&mut Probe) -> Result<()>;

pub(crate) fn emit(event: &Event) -> Result<()> {
    let mut file = EVENTS.get().context("the record is not open")?;
    Ok(file.write_all(event.to_line()?.as_bytes())?)
}

pub(crate) fn stop(stop: Stop) -> Result<()> {
    emit(&Event::Stopped(stop))?;
    process::exit(1)
}

/// Runs the probe that the environment names. `answer_file` is the answer's path in backtraces.
pub fn serve(answer_file: &'static str, probes: &[(&str, ProbeFn)]) -> ! {
    stop::watch_panics(answer_file);
    let last = match run(probes) {
        Ok(()) => Event::Finished,
        Err(error) => Event::ProbeFailed(stop::from_error(&error).message),
    };
    process::exit(i32::from(emit(&last).is_err()))
}

fn run(probes: &[(&str, ProbeFn)]) -> Result<()> {
    let file = File::create(EVENTS_FILE)?;
    EVENTS.get_or_init(|| file);
    let step = env::var(STEP_VARIABLE)?;
    let seed = env::var(SEED_VARIABLE).ok();
    let mut probe = Probe::new(seed.map(|seed| seed.parse()).transpose()?);
    let named = probes.iter().find(|(name, _)| *name == step);
    let &(_, run_probe) = named.with_context(|| format!("there is no step `{step}`"))?;
    figure::capture(if step == MAIN {
        record_figure
    } else {
        |_, _| Ok(())
    });
    if step == MAIN {
        Slider::listen(|slider| drop(emit(&Event::Slider(slider))));
    }
    let worker = thread::Builder::new().stack_size(STACK_BYTES);
    let outcome = worker.spawn(move || run_probe(&mut probe))?.join();
    outcome.unwrap_or_else(|_| stop(stop::from_last_panic()))
}

fn record_figure(name: &str, figure: &Figure) -> Result<()> {
    emit(&Event::Calling(Call {
        label: name.into(),
        inputs: Vec::new(),
    }))?;
    emit(&Event::Returned {
        value: figure.record(),
        core_calls: Vec::new(),
    })
}
