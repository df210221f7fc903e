//! Looks for one small edit that makes a failing step pass, or else for two.

mod outcome;
mod pairs;
mod suspects;

use std::{
    collections::HashSet,
    mem,
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
    time::Duration,
};

use anyhow::Result;
use checker::{Harness, Status, StepVerdict, snapshot::FURTHER_SEEDS, step_status};
use course::{Side, Step};
use plumbing::parallel_map;
use record::{CallTimes, Case, Request, Trial};
use sandbox::Cancelled;
use source::Edit;

use crate::{
    findings::Suspect,
    step_code::StepCode,
    variants::{self, SHORTEST_LIMITS, TRIALS_IN_A_PROCESS, Variants},
};
pub(crate) use outcome::Outcome;

/// For each round: how many more edits each core tries, and how many of the most likely edits are
/// then tried in pairs. The first round finds most slips.
const ROUNDS: [(usize, usize); 6] = [
    (90, 0),
    (250, 60),
    (500, 60),
    (700, 0),
    (0, 130),
    (700, 220),
];
/// Trials run in batches of about this long, so that one which passes is confirmed in time.
const BATCH_TIME: Duration = Duration::from_millis(400);

pub(crate) struct Search<'a> {
    pub harness: &'a Harness,
    pub code: &'a StepCode<'a>,
    pub step: &'a Step,
    pub verdict: &'a StepVerdict,
    /// The solution's results on the public inputs, and on those of the further seeds.
    pub expected: &'a [Case],
    pub further: &'a [Vec<Case>],
    /// The most likely first.
    pub edits: Vec<Edit>,
}

/// What the search's threads share.
#[derive(Default)]
struct State {
    pace: OnceLock<Pace>,
    passing: Mutex<Vec<Trial>>,
    /// Single edits that exceeded the time limits, with the programs that hold them.
    too_slow: Mutex<Vec<(Trial, Variants)>>,
}

/// How the trials are run, given the speed of the unedited step.
#[derive(Clone, Copy)]
struct Pace {
    limits: CallTimes,
    batch_size: usize,
    /// False if the unedited step stops early or never, so that a right one may be much slower.
    is_measured: bool,
}

impl Search<'_> {
    /// The suspects, and whether the search was cancelled before it had found any.
    pub fn suspects(&self) -> Result<(Vec<Suspect>, bool)> {
        let state = State::default();
        let was_cancelled = match self.search(&state) {
            Err(error) if !error.is::<Cancelled>() => return Err(error),
            outcome => outcome.is_err() && !state.has_found_one(),
        };
        let (passing, file) = (
            mem::take(&mut *locked(&state.passing)),
            self.code.lesson.file(Side::Exercises),
        );
        Ok((
            suspects::best(passing, &self.edits, self.code.tree.source(), &file),
            was_cancelled,
        ))
    }

    fn search(&self, state: &State) -> Result<()> {
        let (jobs, mut numbers) = (self.harness.jobs(), 1..=self.edits.len());
        let (mut outcomes, mut tried) = (Vec::new(), HashSet::new());
        for (size, paired) in ROUNDS {
            let round: Vec<usize> = numbers.by_ref().take(size * jobs).collect();
            for share in parallel_map(&interleaved(&round, jobs), jobs, |it| {
                self.try_singles(state, it)
            }) {
                outcomes.extend(share?);
            }
            if !state.has_found_one() && paired > 0 {
                let mut pairs = pairs::promising(&self.edits, &mut outcomes, paired);
                pairs.retain(|&[a, b]| tried.insert([a.min(b), a.max(b)]));
                self.try_pairs(state, &pairs)?;
            }
            if state.has_found_one() {
                return Ok(());
            }
        }
        self.retry_slow_edits(state)
    }

    fn try_singles(&self, state: &State, numbers: &[usize]) -> Result<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        for variants in variants::build(self.harness, self.code, &self.edits, numbers.into())? {
            let numbers = [0].iter().chain(&variants.numbers);
            let trials: Vec<Trial> = numbers.map(|&number| [number, 0]).collect();
            outcomes.extend(self.try_in_batches(state, &variants, &trials)?);
        }
        Ok(outcomes)
    }

    fn try_pairs(&self, state: &State, pairs: &[Trial]) -> Result<()> {
        let (jobs, mut numbers) = (self.harness.jobs(), pairs.concat());
        numbers.sort();
        numbers.dedup();
        for variants in variants::build(self.harness, self.code, &self.edits, numbers)? {
            let is_built = |pair: &&Trial| {
                pair.iter()
                    .all(|it| variants.numbers.binary_search(it).is_ok())
            };
            let pairs: Vec<Trial> = pairs.iter().filter(is_built).copied().collect();
            let try_share = |share: &Vec<Trial>| self.try_in_batches(state, &variants, share);
            for share in parallel_map(&interleaved(&pairs, jobs), jobs, try_share) {
                share?;
            }
        }
        Ok(())
    }

    /// The last resort: the edits that were stopped get as long as a step gets in a check.
    fn retry_slow_edits(&self, state: &State) -> Result<()> {
        let mut slow = mem::take(&mut *locked(&state.too_slow));
        slow.sort_by_key(|(trial, _)| *trial);
        for (trial, variants) in slow.iter().take_while(|_| !state.has_found_one()) {
            self.try_batch(state, variants, &[*trial], None)?;
        }
        Ok(())
    }

    fn try_in_batches(
        &self,
        state: &State,
        variants: &Variants,
        trials: &[Trial],
    ) -> Result<Vec<Outcome>> {
        let pace = match state.pace.get() {
            Some(pace) => pace,
            None => {
                let pace = self.measure_pace(variants)?;
                state.pace.get_or_init(|| pace)
            }
        };
        let mut outcomes = Vec::new();
        for batch in trials.chunks(pace.batch_size) {
            outcomes.extend(self.try_batch(state, variants, batch, Some(pace.limits))?);
            if state.has_found_one() {
                break;
            }
        }
        let is_slow = |it: &&Outcome| {
            it.was_too_slow && !pace.is_measured && it.trial[0] > 0 && it.trial[1] == 0
        };
        let slow = outcomes.iter().filter(is_slow);
        locked(&state.too_slow).extend(slow.map(|it| (it.trial, variants.clone())));
        Ok(outcomes)
    }

    fn measure_pace(&self, variants: &Variants) -> Result<Pace> {
        // The verdict has already waited for a step that never ends.
        let is_endless = self.verdict.status == Status::TimedOut;
        let unedited = (!is_endless).then(|| variants.run_unedited(self.harness, &self.step.name));
        let unedited = unedited.transpose()?;
        let first_call = unedited
            .as_ref()
            .map_or(Some(&SHORTEST_LIMITS.first), |run| run.times.first());
        let calls_in_a_batch = BATCH_TIME.div_duration_f64(first_call.copied().unwrap_or_default());
        Ok(Pace {
            limits: unedited
                .as_ref()
                .map_or(SHORTEST_LIMITS, variants::time_limits),
            batch_size: (calls_in_a_batch as usize).clamp(1, TRIALS_IN_A_PROCESS),
            is_measured: unedited.is_some_and(|run| run.finished()),
        })
    }

    /// Runs each trial until an input shows that it is wrong, and returns the outcomes of the wrong
    /// ones. The stages are: the first input, the inputs up to the one on which the unedited step
    /// fails, all public inputs, and then the further seeds, so that no edit passes by luck.
    fn try_batch(
        &self,
        state: &State,
        variants: &Variants,
        trials: &[Trial],
        time_limits: Option<CallTimes>,
    ) -> Result<Vec<Outcome>> {
        let mut counts = vec![1, self.verdict.failing_case() + 1, self.expected.len()];
        counts.dedup();
        let public = counts
            .iter()
            .map(|&count| (None, &self.expected[..count.min(self.expected.len())]));
        let further = FURTHER_SEEDS
            .map(Some)
            .into_iter()
            .zip(self.further.iter().map(Vec::as_slice));
        let (mut remaining, mut outcomes) = (trials.to_vec(), Vec::new());
        for (seed, expected) in public.chain(further) {
            let request = Request {
                calls: Some(expected.len()),
                time_limits,
                ..Request::new(&self.step.name, seed)
            };
            let runs = variants.run(self.harness, &request, &remaining)?;
            for (trial, run) in mem::take(&mut remaining).into_iter().zip(runs) {
                self.harness.cancel().check()?;
                if step_status(self.step, expected, &run) == Status::Passed {
                    remaining.push(trial);
                } else if seed.is_none() {
                    outcomes.push(Outcome::of(trial, &run, expected, self.step.tolerance));
                }
            }
        }
        locked(&state.passing).extend(remaining);
        Ok(outcomes)
    }
}

impl State {
    fn has_found_one(&self) -> bool {
        !locked(&self.passing).is_empty()
    }
}

/// Splits `items` into `count` lists by taking turns, so that each list gets some of the first items.
fn interleaved<T: Copy>(items: &[T], count: usize) -> Vec<Vec<T>> {
    let list = |first| items.iter().copied().skip(first).step_by(count).collect();
    (0..count.min(items.len())).map(list).collect()
}

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
