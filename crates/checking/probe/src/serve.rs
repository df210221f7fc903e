//! The entry point of a checked answer.

use std::{env, panic::catch_unwind, process, thread};

use anyhow::{Context, Result};
use figure::{Figure, Slider};
use record::{Call, Event, REQUEST_VARIABLE, Request};

use crate::{
    events::{self, emit},
    probe::{Halted, Probe},
    recorded::Recorded,
    stop, switches, timer,
};

/// The same on every platform, so that a deep recursion passes or fails on all of them alike.
const STACK_BYTES: usize = 32 << 20;

type ProbeFn = fn(&mut Probe) -> Result<()>;
/// An answer's path in backtraces, and the name and the probe of each step.
pub type Answer = (&'static str, &'static [(&'static str, ProbeFn)]);

/// Carries out the request that is in the environment.
pub fn serve(answers: &'static [Answer]) -> ! {
    process::exit(i32::from(start(answers).is_err()))
}

fn start(answers: &'static [Answer]) -> Result<()> {
    events::open()?;
    let request = Request::from_json(&env::var(REQUEST_VARIABLE)?)?;
    stop::record_panics(answers[request.tasks[0].answer].0, request.runs() == 1);
    if request.is_for_main() {
        figure::capture(record_figure);
        Slider::listen(|slider| drop(emit(&Event::Slider(slider))));
    } else {
        figure::capture(|_, _| Ok(()));
    }
    #[cfg(target_os = "macos")]
    end_with_the_checker();
    if request.time_limits.is_some() {
        timer::enforce_limits();
    }
    let worker = thread::Builder::new().stack_size(STACK_BYTES);
    let worker = worker.spawn(move || run_all(answers, &request))?;
    worker.join().ok().context("the probe panicked")?
}

/// On macOS, the checker itself enforces the limits on memory and waiting, and the system does not
/// end this process when the checker is killed. It makes process 1 the parent instead.
#[cfg(target_os = "macos")]
fn end_with_the_checker() {
    thread::spawn(|| {
        while std::os::unix::process::parent_id() != 1 {
            thread::sleep(std::time::Duration::from_millis(20));
        }
        process::exit(1)
    });
}

fn run_all(answers: &[Answer], request: &Request) -> Result<()> {
    for &trial in &request.trials {
        switches::set(trial);
        for task in &request.tasks {
            let named = answers[task.answer].1.iter().find(|it| it.0 == task.step);
            let (_, run_probe) = named.context("there is no such step")?;
            emit(&Event::Began)?;
            match catch_unwind(|| run_probe(&mut Probe::new(request, task.seed))) {
                Ok(Ok(())) => emit(&Event::Finished)?,
                Ok(Err(error)) if error.is::<Halted>() => {}
                Ok(Err(error)) => {
                    emit(&Event::ProbeFailed(stop::from_error(&error, false).message))?
                }
                Err(_) => emit(&Event::Stopped(stop::from_last_panic()))?,
            }
        }
    }
    Ok(())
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
