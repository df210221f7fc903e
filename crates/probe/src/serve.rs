//! The entry point of a checked answer.

use std::{
    env, fs::File, io::Write, panic::catch_unwind, process, str::FromStr, sync::OnceLock, thread,
};

use anyhow::{Context, Result};
use figure::{Figure, Slider};
use record::{
    ANSWER_VARIABLE, CALLS_VARIABLE, Call, EVENTS_FILE, Event, MAIN, SEED_VARIABLE, STEP_VARIABLE,
    TRIALS_VARIABLE,
};

use crate::{Probe, Recorded, probe::Halted, stop, trials};

/// The same on every platform, so that a deep recursion passes or fails on all of them alike.
const STACK_BYTES: usize = 32 << 20;

static EVENTS: OnceLock<File> = OnceLock::new();

type ProbeFn = fn(&mut Probe) -> Result<()>;
/// An answer's path in backtraces, and the name and the probe of each step.
pub type Answer<'a> = (&'static str, &'a [(&'a str, ProbeFn)]);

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

/// Runs the probes that the environment names.
pub fn serve(answers: &[Answer]) -> ! {
    process::exit(i32::from(run(answers).is_err()))
}

fn run(answers: &[Answer]) -> Result<()> {
    let file = File::create(EVENTS_FILE)?;
    EVENTS.get_or_init(|| file);
    let (step, trials) = (env::var(STEP_VARIABLE)?, env::var(TRIALS_VARIABLE).ok());
    let are_trials = trials.is_some() || step.contains(' ');
    let answer = |i| answers[nth(ANSWER_VARIABLE, i).unwrap_or(0)];
    stop::watch_panics(answer(0).0, !are_trials);
    let probe_of = |(i, step): (usize, &str)| {
        let named = answer(i).1.iter().find(|(name, _)| *name == step);
        let (_, run_probe) = named.with_context(|| format!("there is no step `{step}`"))?;
        let orders = Orders {
            hidden_seed: nth(SEED_VARIABLE, i),
            most_calls: nth(CALLS_VARIABLE, i),
            are_trials,
        };
        Ok((*run_probe, orders))
    };
    let wanted: Vec<_> = (step.split(' ').enumerate().map(probe_of)).collect::<Result<_>>()?;
    figure::capture(if step == MAIN {
        record_figure
    } else {
        |_, _| Ok(())
    });
    if step == MAIN {
        Slider::listen(|slider| drop(emit(&Event::Slider(slider))));
    }
    let work = move || {
        if !are_trials {
            return run_once(wanted[0]);
        }
        trials.is_some().then(trials::keep_time);
        for trial in trials.as_deref().unwrap_or("0").split(' ') {
            trials::switch_on(trial)?;
            for &probe in &wanted {
                emit(&Event::Trial)?;
                run_once(probe)?;
            }
        }
        Ok(())
    };
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?;
    worker.join().ok().context("the probe panicked")?
}

fn nth<T: FromStr>(variable: &str, i: usize) -> Option<T> {
    env::var(variable).ok()?.split(' ').nth(i)?.parse().ok()
}

fn run_once((run_probe, orders): (ProbeFn, Orders)) -> Result<()> {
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
