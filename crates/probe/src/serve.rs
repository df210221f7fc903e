//! The entry point of a checked answer.

use std::{env, fs::File, io::Write, panic::catch_unwind, process, sync::OnceLock, thread};

use anyhow::{Context, Result};
use figure::{Figure, Slider};
use record::{
    CALLS_VARIABLE, Call, EVENTS_FILE, Event, MAIN, SEED_VARIABLE, STEP_VARIABLE, TRIALS_VARIABLE,
};

use crate::{Probe, Recorded, probe::Halted, stop, trials};

/// The same on every platform, so that a deep recursion passes or fails on all of them alike.
const STACK_BYTES: usize = 32 << 20;

static EVENTS: OnceLock<File> = OnceLock::new();

type ProbeFn = fn(&mut Probe) -> Result<()>;

pub(crate) fn emit(event: &Event) -> Result<()> {
    let mut file = EVENTS.get().context("the record is not open")?;
    Ok(file.write_all(event.to_line()?.as_bytes())?)
}

/// What the environment asks of a probe.
#[derive(Clone, Copy)]
pub(crate) struct Orders {
    pub hidden_seed: Option<u64>,
    pub most_calls: Option<usize>,
    pub are_trials: bool,
}

/// Runs the probe that the environment names. `answer_file` is the answer's path in backtraces.
pub fn serve(answer_file: &'static str, probes: &[(&str, ProbeFn)]) -> ! {
    process::exit(i32::from(run(answer_file, probes).is_err()))
}

fn run(answer_file: &'static str, probes: &[(&str, ProbeFn)]) -> Result<()> {
    let file = File::create(EVENTS_FILE)?;
    EVENTS.get_or_init(|| file);
    let (step, trials) = (env::var(STEP_VARIABLE)?, env::var(TRIALS_VARIABLE).ok());
    let orders = Orders {
        hidden_seed: env::var(SEED_VARIABLE).ok().and_then(|it| it.parse().ok()),
        most_calls: env::var(CALLS_VARIABLE).ok().and_then(|it| it.parse().ok()),
        are_trials: trials.is_some() || step.contains(' '),
    };
    stop::watch_panics(answer_file, !orders.are_trials);
    let probe_of = |step: &str| {
        let named = probes.iter().find(|(name, _)| *name == step);
        Ok(named
            .with_context(|| format!("there is no step `{step}`"))?
            .1)
    };
    let wanted: Vec<ProbeFn> = step.split(' ').map(probe_of).collect::<Result<_>>()?;
    figure::capture(if step == MAIN {
        record_figure
    } else {
        |_, _| Ok(())
    });
    if step == MAIN {
        Slider::listen(|slider| drop(emit(&Event::Slider(slider))));
    }
    let work = move || {
        if !orders.are_trials {
            return run_once(wanted[0], orders);
        }
        trials.is_some().then(trials::keep_time);
        for trial in trials.as_deref().unwrap_or("0").split(' ') {
            trials::switch_on(trial)?;
            for &run_probe in &wanted {
                emit(&Event::Trial)?;
                run_once(run_probe, orders)?;
            }
        }
        Ok(())
    };
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?;
    worker.join().ok().context("the probe panicked")?
}

fn run_once(run_probe: ProbeFn, orders: Orders) -> Result<()> {
    emit(&match catch_unwind(|| run_probe(&mut Probe::new(orders))) {
        Ok(Ok(())) => Event::Finished,
        Ok(Err(error)) if error.is::<Halted>() => return Ok(()),
        Ok(Err(error)) => Event::ProbeFailed(stop::from_error(&error).message),
        Err(_) => Event::Stopped(stop::from_last_panic()),
    })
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
