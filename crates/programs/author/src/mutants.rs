//! Tries every small edit of both solutions. These are the edits that the search for a learner's
//! slip makes, so one that passes wrongly would also mislead that search.

use std::{collections::BTreeSet, fmt, ops::AddAssign};

use anyhow::{Context, Result};
use checker::{Status, build::Program, snapshot, step_status};
use course::{Lesson, Part, Side, Step, Suspects};
use explain::{StepCode, variants};
use plumbing::{cores, parallel_map};
use record::{Case, Request};
use sandbox::Cancel;
use source::{Edit, line_at};

use crate::{studio::Studio, wrong::Catalogue};

/// A mutant that passes is run on the inputs of this many hidden seeds.
const SEEDS: u64 = 8;
/// An edit of the reference that costs no more than this, and passes, has to be explained.
const EVERYDAY: i32 = 1;
const EDITS_IN_A_PROGRAM: usize = 500;

#[derive(Clone, Copy)]
enum Class {
    Caught,
    /// It passes, and is listed as changing no result.
    Equivalent,
    /// It passes, on the hidden inputs too, and is too far-fetched to need a reason.
    Alike,
    /// It passes, and either fails on hidden inputs or lacks its reason.
    Missed,
    /// It was stopped for taking much longer than the solution, so its result is not known.
    TooSlow,
}

/// How many edits there were, and how many are in each class. The rest do not compile.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally(usize, [usize; 5]);

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        *self = Self(
            self.0 + other.0,
            std::array::from_fn(|i| self.1[i] + other.1[i]),
        );
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(all, classes @ [caught, equivalent, alike, missed, too_slow]) = *self;
        write!(
            f,
            "{all} mutants: {caught} caught, {equivalent} equivalent, {alike} alike on every input \
             tried, {missed} missed, {too_slow} stopped as too slow, {} do not compile",
            all - classes.iter().sum::<usize>()
        )
    }
}

#[derive(Default)]
pub(crate) struct Findings {
    pub tally: Tally,
    pub faults: Vec<String>,
    /// The mutants that are alike on every input tried.
    pub unexplained: Vec<String>,
}

/// With `most`, only so many of each step's edits, evenly spread.
pub(crate) fn try_all(studio: &Studio, lesson: &Lesson, most: Option<usize>) -> Result<Findings> {
    let mut findings = Findings::default();
    // Where any method will do, most mutants are sound methods too.
    if lesson.suspects == Suspects::Never || most == Some(0) {
        return Ok(findings);
    }
    let listed = Catalogue::load(lesson)?.equivalents.into_iter();
    let listed: BTreeSet<String> = listed.flat_map(|entry| entry.mutants).collect();
    let (reference, mut unused) = (Part::Answer(Side::Solutions), listed.clone());
    let program = studio.compile(lesson, &lesson.read(reference)?)?;
    for step in &lesson.steps {
        let standard = Standard::new(studio, lesson, step, &program)?;
        for part in [reference, Part::Second] {
            let code = StepCode::new(lesson, &step.name, &lesson.read(part)?, &Cancel::default());
            let code = code.context("a solution does not parse")?;
            let edits = code.tree.edits(&|| false);
            let count = most.unwrap_or(edits.len()).min(edits.len());
            let numbers: Vec<usize> = (0..count)
                .map(|i| 1 + (2 * i + 1) * edits.len() / (2 * count))
                .collect();
            let shares: Vec<&[usize]> = numbers
                .chunks(EDITS_IN_A_PROGRAM.min(count.div_ceil(cores()).max(50)))
                .collect();
            let outcomes = parallel_map(&shares, cores(), |share| {
                standard.outcomes(studio, &code, &edits, share)
            });
            findings.tally.0 += count;
            for (number, outcome) in outcomes.into_iter().collect::<Result<Vec<_>>>()?.concat() {
                let edit = &edits[number - 1];
                let owner = if part == reference { "" } else { "second " };
                let name = || {
                    format!(
                        "{owner}{}: {}",
                        step.name,
                        described(edit, code.tree.source())
                    )
                };
                let class = match outcome {
                    Outcome::Fails => Class::Caught,
                    Outcome::TooSlow => Class::TooSlow,
                    _ if listed.contains(&name()) => {
                        unused.remove(&name());
                        Class::Equivalent
                    }
                    Outcome::FailsOnSeed(seed) => {
                        findings
                            .faults
                            .push(format!("passes, but not on seed {seed}: {}", name()));
                        Class::Missed
                    }

                    Outcome::Passes if part == reference && edit.cost <= EVERYDAY => {
                        findings.faults.push(format!("missed {}", name()));
                        Class::Missed
                    }
                    Outcome::Passes => {
                        findings.unexplained.push(format!("alike {}", name()));
                        Class::Alike
                    }
                };
                findings.tally.1[class as usize] += 1;
            }
        }
    }
    let stale = unused.iter().filter(|_| most.is_none());
    findings.faults.extend(
        stale.map(|name| format!("listed as equivalent, but no mutant that passes: {name}")),
    );
    Ok(findings)
}

/// The changed line with the change marked, which stays the same when other lines move.
fn described(edit: &Edit, source: &str) -> String {
    let text = match &edit.changes[..] {
        [(bytes, new)] if !bytes.is_empty() => {
            let left = source[..bytes.start]
                .rsplit('\n')
                .next()
                .unwrap_or_default();
            let right = source[bytes.end..].split('\n').next().unwrap_or_default();
            format!("{left}«{} → {new}»{right}", &source[bytes.clone()])
        }
        [(bytes, new)] => {
            let before = source.lines().nth(line_at(source, bytes.start) - 1);
            format!("{} « → {new}»", before.unwrap_or_default())
        }
        _ => edit.diff(source).join(" "),
    };
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[derive(Clone, Copy)]
enum Outcome {
    Fails,
    TooSlow,
    FailsOnSeed(u64),
    Passes,
}

/// A step's expected records: the public one, and then one for each seed.
struct Standard<'a> {
    step: &'a Step,
    records: Vec<(Option<u64>, Vec<Case>)>,
}

impl<'a> Standard<'a> {
    fn new(studio: &Studio, lesson: &Lesson, step: &'a Step, solution: &Program) -> Result<Self> {
        let mut records = vec![(None, snapshot::cases(lesson, &step.name)?)];
        for seed in (1..=SEEDS).map(Some) {
            records.push((
                seed,
                studio.reference_run(solution, &step.name, seed)?.cases,
            ));
        }
        Ok(Self { step, records })
    }

    /// Of the edits with these `numbers` that compile.
    fn outcomes(
        &self,
        studio: &Studio,
        code: &StepCode,
        edits: &[Edit],
        numbers: &[usize],
    ) -> Result<Vec<(usize, Outcome)>> {
        let (harness, name, mut outcomes) = (&studio.harness, &self.step.name, Vec::new());
        for variants in variants::build(harness, code, edits, numbers.into())? {
            let time_limits = Some(variants::time_limits(
                &variants.run_unedited(harness, name)?,
            ));
            let mut remaining: Vec<_> = variants.numbers.iter().map(|&it| [it, 0]).collect();
            // Most mutants fail on the first input, so that is tried by itself first.
            let stages = self.records.iter().map(|(seed, cases)| (*seed, &cases[..]));
            for (seed, cases) in [(None, &self.records[0].1[..1])].into_iter().chain(stages) {
                let request = Request {
                    calls: Some(cases.len()),
                    time_limits,
                    ..Request::new(name, seed)
                };
                let runs = variants.run(harness, &request, &remaining)?;
                for (trial, run) in std::mem::take(&mut remaining).into_iter().zip(runs) {
                    match step_status(self.step, cases, &run) {
                        Status::Passed => remaining.push(trial),
                        Status::TimedOut => outcomes.push((trial[0], Outcome::TooSlow)),
                        _ => outcomes
                            .push((trial[0], seed.map_or(Outcome::Fails, Outcome::FailsOnSeed))),
                    }
                }
            }
            outcomes.extend(
                remaining
                    .into_iter()
                    .map(|[number, _]| (number, Outcome::Passes)),
            );
        }
        Ok(outcomes)
    }
}
