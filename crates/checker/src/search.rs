//! Looks for one small edit that makes a failing step pass, or failing that for two.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use course::Step;
use plumbing::parallel_map;
use record::{Case, Value};
use source::{Edit, line_at};

use crate::{
    Cancelled, Clues, Ending, Place, Run, Specimen, Status, Suspect, Workbench,
    compare::{self, first_mismatch},
    step_status,
    variants::{Trial, Variants},
};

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

/// What came of a trial.
#[derive(Clone, Copy)]
struct Outcome {
    trial: Trial,
    /// The inputs that it gets right before one that it does not, and its share of that one.
    progress: f64,
    /// Tells results apart.
    signature: u64,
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
        let (mut numbers, mut outcomes, mut tried) = (1..=self.edits.len(), Vec::new(), Vec::new());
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
                pairs.retain(|pair| tried.binary_search(pair).is_err());
                tried.extend(&pairs);
                tried.sort();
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
        let mut seen = Vec::new();
        leads.retain(|it| !seen.contains(&it.signature) && (seen.push(it.signature), true).1);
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
                let outcome = self.outcome(trial, &run);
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
        standing.retain(|&trial| trial != [0, 0]);
        found
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(standing);
        Ok(outcomes)
    }

    fn outcome(&self, trial: Trial, run: &Run) -> Outcome {
        let mut pairs = self.expected.iter().zip(&run.cases);
        let wrong =
            pairs.position(|(a, b)| !compare::agree(&a.value, &b.value, self.step.tolerance));
        let share = wrong.map_or(0.0, |i| {
            self.share_right(&self.expected[i].value, &run.cases[i].value)
        });
        let mut signature = std::hash::DefaultHasher::new();
        let seen = match (wrong, &run.ending) {
            (Some(i), _) => format!("{:?}", run.cases[i].value),
            (_, Ending::Stopped(stop)) => stop.message.clone(),
            _ => String::new(),
        };
        std::hash::Hash::hash(&seen, &mut signature);
        Outcome {
            trial,
            progress: wrong.unwrap_or(run.cases.len()) as f64 + share,
            signature: std::hash::Hasher::finish(&signature),
        }
    }

    /// Between 0 and 1: something for any result, more for the right size and each right number.
    fn share_right(&self, expected: &Value, actual: &Value) -> f64 {
        let (wanted, got) = (expected.numbers(), actual.numbers());
        let agrees = |pair: &(&f64, &f64)| self.step.tolerance.agrees(*pair.0, *pair.1);
        let right = wanted.iter().zip(&got).filter(agrees).count() as f64;
        let case = |value: &Value| {
            [Case {
                call: Default::default(),
                value: value.clone(),
            }]
        };
        let mismatch = first_mismatch(&case(expected), &case(actual), self.step.tolerance);
        let is_regular = mismatch.iter().flat_map(|it| &it.differences).any(|it| {
            it.pattern
                .as_ref()
                .is_some_and(|words| words.contains("constant") || words.contains("right"))
        });
        0.1 + 0.2 * f64::from(wanted.len() == got.len())
            + 0.6
                * (right / wanted.len().max(got.len()).max(1) as f64)
                    .max(0.7 * f64::from(is_regular))
    }

    fn cost(&self, trial: Trial) -> i32 {
        trial
            .iter()
            .filter(|&&it| it > 0)
            .map(|&it| self.edits[it - 1].cost)
            .sum()
    }

    /// The likeliest edit and the likeliest on another line, or else the likeliest pair.
    fn best(&self, mut found: Vec<Trial>, file: &str) -> Vec<Suspect> {
        let source = self.specimen.tree.source();
        found.sort_by_key(|&trial| (trial[1] > 0, self.cost(trial), trial));
        let suspect = |number: usize, is_one_of_two| {
            let edit = &self.edits[number - 1];
            let part = source[edit.place.clone()].trim().lines().next()?;
            let start = edit.place.end - source[edit.place.clone()].trim_start().len();
            Some(Suspect {
                place: Place::new(file, source, line_at(source, start))?,
                question: edit.slip.question().into(),
                is_one_of_two,
                part: plumbing::text::printable(part),
                edit: edit
                    .diff(source)
                    .iter()
                    .map(|line| plumbing::text::printable(line))
                    .collect(),
            })
        };
        let mut suspects: Vec<Suspect> = match found.first() {
            Some(&[a, b]) if b > 0 => [a, b]
                .into_iter()
                .filter_map(|it| suspect(it, true))
                .collect(),
            _ => {
                let singles = found.iter().filter(|trial| trial[1] == 0);
                let mut singles = singles.filter_map(|trial| suspect(trial[0], false));
                let first = singles.next();
                let other =
                    singles.find(|it| first.as_ref().is_some_and(|first| first.place != it.place));
                first.into_iter().chain(other).collect()
            }
        };
        if suspects.first().is_some_and(|it| it.is_one_of_two) {
            suspects.sort_by_key(|it| it.place.line);
        }
        suspects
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
