//! Looks for one small edit that makes a failing step pass, or failing that for two.

mod outcome;
mod suspects;

use std::{
    collections::HashSet,
    sync::{Mutex, PoisonError},
};

use anyhow::Result;
use course::Step;
use plumbing::parallel_map;
use record::Case;
use source::Edit;

use crate::{
    Cancelled, Clues, Specimen, Status, Suspect, Workbench, step_status,
    variants::{Trial, Variants},
};
use outcome::Outcome;

/// For each round, how many more edits each core tries, and how many of the likeliest are then
/// tried with one another. Most slips are mended in the first, which is the usual wait.
const ROUNDS: [(usize, usize); 6] = [
    (90, 0),
    (250, 60),
    (500, 60),
    (700, 0),
    (0, 130),
    (700, 220),
];
/// How many of the edits that get more of the result right are followed up with every other.
const MOST_LEADS: usize = 4;
/// So that a pair which passes is confirmed before the time is up.
const PAIRS_AT_A_TIME: usize = 1600;

pub(crate) struct Search<'a> {
    pub bench: &'a Workbench,
    pub specimen: &'a Specimen<'a>,
    pub step: &'a Step,
    pub expected: &'a [Case],
    pub clues: &'a Clues,
    /// The first input on which the step fails.
    pub case: usize,
    /// The likeliest first.
    pub edits: Vec<Edit>,
}

impl Search<'_> {
    /// What was found by the time that the workbench is cancelled, if it is.
    pub fn suspects(&self, file: &str) -> Result<Vec<Suspect>> {
        let found = Mutex::new(Vec::new());
        match self.search(&found) {
            Err(error) if !error.is::<Cancelled>() => Err(error),
            _ => Ok(self.best(
                found.into_inner().unwrap_or_else(PoisonError::into_inner),
                file,
            )),
        }
    }

    fn search(&self, found: &Mutex<Vec<Trial>>) -> Result<()> {
        let is_done = || !is_empty(found);
        let (mut numbers, mut outcomes, mut tried) =
            (1..=self.edits.len(), Vec::new(), HashSet::new());
        let jobs = self.bench.jobs;
        for (size, paired) in ROUNDS {
            let batch: Vec<usize> = numbers.by_ref().take(size * jobs).collect();
            let try_share = |share: &Vec<usize>| -> Result<Vec<Outcome>> {
                let mut outcomes = Vec::new();
                for variants in self
                    .bench
                    .variants(self.specimen, &self.edits, share.clone())?
                {
                    let singles: Vec<Trial> = [0]
                        .iter()
                        .chain(&variants.numbers)
                        .map(|&it| [it, 0])
                        .collect();
                    outcomes.extend(self.try_all(&variants, &singles, found)?);
                }
                Ok(outcomes)
            };
            for share in parallel_map(&dealt(&batch, jobs), jobs, try_share) {
                outcomes.extend(share?);
            }
            if !is_done() && paired > 0 {
                let mut pairs = self.pairs(&mut outcomes, paired);
                pairs.retain(|&[a, b]| tried.insert([a.min(b), a.max(b)]));
                self.try_pairs(&pairs, found)?;
            }
            if is_done() {
                break;
            }
        }
        Ok(())
    }

    /// Each lead with every edit, and the likeliest edits with one another.
    fn pairs(&self, outcomes: &mut [Outcome], paired: usize) -> Vec<Trial> {
        outcomes.sort_by_key(|it| it.trial);
        let Some(&unedited) = outcomes.first().filter(|it| it.trial == [0, 0]) else {
            return Vec::new();
        };
        let singles = || outcomes.iter().filter(|it| it.trial != [0, 0]);
        let mut leads: Vec<&Outcome> = singles()
            .filter(|it| it.progress > unedited.progress)
            .collect();
        let promise = |it: &Outcome| it.progress - 0.1 * f64::from(self.cost(it.trial));
        leads.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
        let mut seen = HashSet::new();
        leads.retain(|it| seen.insert(it.signature));
        let likeliest: Vec<&Outcome> = singles()
            .filter(|it| it.signature != unedited.signature)
            .take(paired)
            .collect();

        let mut pairs = Vec::new();
        for lead in leads.iter().take(MOST_LEADS) {
            pairs.extend(singles().map(|other| [lead.trial[0], other.trial[0]]));
        }
        for (i, first) in likeliest.iter().enumerate() {
            pairs.extend(
                likeliest[..i]
                    .iter()
                    .map(|other| [other.trial[0], first.trial[0]]),
            );
        }
        pairs.retain(|&[a, b]| self.are_apart(a, b));
        pairs
    }

    fn are_apart(&self, a: usize, b: usize) -> bool {
        let changes = |number: usize| {
            self.edits[number - 1]
                .changes
                .iter()
                .map(|change| &change.0)
        };
        changes(a).all(|a| changes(b).all(|b| a.end <= b.start || b.end <= a.start)) && a != b
    }

    fn try_pairs(&self, pairs: &[Trial], found: &Mutex<Vec<Trial>>) -> Result<()> {
        let mut numbers = pairs.concat();
        numbers.sort();
        numbers.dedup();
        for variants in self.bench.variants(self.specimen, &self.edits, numbers)? {
            let has = |pair: &&Trial| {
                pair.iter()
                    .all(|it| variants.numbers.binary_search(it).is_ok())
            };
            let pairs: Vec<Trial> = pairs.iter().filter(has).copied().collect();
            let try_share = |share: &Vec<Trial>| self.try_all(&variants, share, found);
            for some in pairs
                .chunks(PAIRS_AT_A_TIME)
                .take_while(|_| is_empty(found))
            {
                let shares =
                    parallel_map(&dealt(some, self.bench.jobs), self.bench.jobs, try_share);
                shares.into_iter().try_for_each(|share| share.map(drop))?;
            }
        }
        Ok(())
    }

    /// Tries each on as few inputs as show it wrong. Those that pass on all go into `found`.
    fn try_all(
        &self,
        variants: &Variants,
        trials: &[Trial],
        found: &Mutex<Vec<Trial>>,
    ) -> Result<Vec<Outcome>> {
        let run = |trials: &[Trial], calls, seed| {
            self.bench
                .run_trials(variants, &self.step.name, trials, calls, seed)
        };
        let (mut standing, mut outcomes) = (trials.to_vec(), Vec::new());
        let mut stages = vec![Some(1), Some(self.case + 1), None];
        stages.dedup();
        for calls in stages {
            let runs = run(&standing, calls, None)?;
            for (trial, run) in std::mem::take(&mut standing).into_iter().zip(runs) {
                let outcome = Outcome::of(trial, &run, self.expected, self.step.tolerance);
                match calls {
                    Some(calls) if outcome.progress >= calls as f64 => standing.push(trial),
                    None if step_status(self.step, self.expected, &run) == Status::Passed => {
                        standing.push(trial)
                    }
                    _ => outcomes.push(outcome),
                }
            }
        }
        // None may fit by luck.
        for (seed, expected) in self.clues.further_inputs() {
            let mut runs = run(&standing, None, Some(seed))?.into_iter();
            standing.retain(|_| {
                runs.next()
                    .is_some_and(|run| step_status(self.step, expected, &run) == Status::Passed)
            });
        }

        found
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(standing);
        Ok(outcomes)
    }

    fn cost(&self, trial: Trial) -> i32 {
        trial
            .iter()
            .filter(|&&it| it > 0)
            .map(|&it| self.edits[it - 1].cost)
            .sum()
    }
}

/// Like cards, so that each hand has as many of the first ones.
fn dealt<T: Copy>(items: &[T], hands: usize) -> Vec<Vec<T>> {
    let hand = |first| items.iter().copied().skip(first).step_by(hands).collect();
    (0..hands.min(items.len())).map(hand).collect()
}

fn is_empty(found: &Mutex<Vec<Trial>>) -> bool {
    found.lock().is_ok_and(|found| found.is_empty())
}
