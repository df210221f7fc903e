//! What a lesson's probes make their inputs with, and call their step through.

use std::{
    cell::Cell,
    fmt,
    ops::RangeInclusive,
    panic::{AssertUnwindSafe, catch_unwind},
};

use anyhow::{Result, bail, ensure};
use candle_core::Tensor;
use polyreg::Rng;
use rand::Rng as _;
use record::{BrokenLaw, Call, CallTimes, Event, Request, Value};

use crate::{events::emit, notes, recorded::Recorded, stop, timer};

/// Public inputs are written out in the probes, so that messages show easy numbers. For grading,
/// the same probes run with a hidden seed, and these methods return other values.
pub struct Probe {
    rng: Rng,
    is_hidden: bool,
    /// Whether this is the only run of its process. Only then are inputs and times recorded.
    is_alone: bool,
    most_calls: Option<usize>,
    time_limits: Option<CallTimes>,
    calls_made: Cell<usize>,
}

/// Runs the step, tells the callback whether it returned `Ok`, and converts the result to a `Value`.
type Step<'a> = dyn FnMut(&mut dyn FnMut(bool)) -> Result<Value> + 'a;

/// The error that ends a probe once the step has stopped, or has been called often enough.
#[derive(Debug)]
pub(crate) struct Halted;

impl fmt::Display for Halted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("halted")
    }
}

impl Probe {
    pub(crate) fn new(request: &Request, seed: Option<u64>) -> Self {
        Self {
            rng: polyreg::rng(seed.unwrap_or(0)),
            is_hidden: seed.is_some(),
            is_alone: request.runs() == 1,
            most_calls: request.calls,
            time_limits: request.time_limits,
            calls_made: Cell::new(0),
        }
    }

    /// `public`, or `hidden` in a hidden run. Long runs of epochs are for the public one only.
    pub fn either<T>(&self, public: T, hidden: T) -> T {
        if self.is_hidden { hidden } else { public }
    }

    /// A generator for random inputs.
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }

    /// `public`, or any other seed.
    pub fn seed(&mut self, public: u64) -> u64 {
        let hidden = self.rng.random();
        self.either(public, hidden)
    }

    /// `public`, or a number within 15% of it. Zero and signs are kept.
    pub fn number(&mut self, public: f64) -> f64 {
        let hidden = public * self.rng.random_range(0.85..1.15);
        self.either(public, hidden)
    }

    /// [`number`](Self::number) of each.
    pub fn numbers(&mut self, public: &[f64]) -> Vec<f64> {
        public.iter().map(|&value| self.number(value)).collect()
    }

    /// [`numbers`](Self::numbers) as an `(n, 1)` tensor.
    pub fn column(&mut self, public: &[f64]) -> Result<Tensor> {
        polyreg::column(&self.numbers(public))
    }

    /// `public`, or one of `hidden`.
    pub fn count(&mut self, public: usize, hidden: RangeInclusive<usize>) -> usize {
        let hidden = self.rng.random_range(hidden);
        self.either(public, hidden)
    }

    /// See [`call!`](crate::call).
    pub fn announce(&self, label: &str, inputs: &[(&str, &dyn Recorded)]) -> Result<()> {
        if !self.is_alone {
            return Ok(());
        }
        let describe = |(argument, value): &(&str, &dyn Recorded)| {
            let name = argument.trim_start_matches('&').trim_start_matches("mut ");
            (name.trim().to_owned(), value.record())
        };
        emit(&Event::Calling(Call {
            label: label.into(),
            inputs: inputs.iter().map(describe).collect(),
        }))
    }

    /// See [`call!`](crate::call). It is not generic, since that would lengthen the first build.
    pub fn call(&self, step: &mut Step) -> Result<()> {
        let calls_made = self.calls_made.replace(self.calls_made.get() + 1);
        let is_last = self.most_calls == Some(calls_made + 1);
        if is_last {
            notes::begin();
        }
        let before = polyreg::trace::counts();
        let mut returned_ok = false;
        let call = AssertUnwindSafe(|| {
            let mut core_calls = Vec::new();
            let value = step(&mut |is_ok| {
                returned_ok = is_ok;
                let after = polyreg::trace::counts().into_iter();
                let called = after.filter(|(name, count)| before.get(name) != Some(count));
                core_calls.extend(called.map(|(name, _)| name.to_owned()));
            });
            value.map(|value| (value, core_calls))
        });
        let limit = self.time_limits.map(|limits| match calls_made {
            0 => limits.first,
            _ => limits.later,
        });
        let (result, time) = timer::timed(limit, || catch_unwind(call));
        if self.is_alone {
            emit(&Event::Took(time))?;
        }
        let event = match result {
            Ok(Ok((value, core_calls))) => Event::Returned { value, core_calls },
            Ok(Err(error)) => Event::Stopped(stop::from_error(&error, returned_ok)),
            Err(_) => Event::Stopped(stop::from_last_panic()),
        };
        notes::end();
        emit(&event)?;
        ensure!(matches!(event, Event::Returned { .. }), Halted);
        if is_last {
            emit(&Event::Finished)?;
            bail!(Halted);
        }
        Ok(())
    }
}

/// Tells the learner how good a result is. It is shown before all else, whether or not the step passes.
pub fn score(sentences: String) -> Result<()> {
    emit(&Event::Scored(sentences))
}

/// Returns an error, which ends the step's laws.
pub fn report_broken_law(seen: &str, idea: &str) -> Result<()> {
    let (seen, idea) = (seen.into(), idea.into());
    emit(&Event::Broke(BrokenLaw { seen, idea }))?;
    bail!(Halted)
}

/// Gives the closure `view` the type of its argument, which a direct call would not.
pub fn viewed<T, V: Recorded>(result: T, view: impl FnOnce(T) -> Result<V>) -> Result<Value> {
    Ok(view(result)?.record())
}
