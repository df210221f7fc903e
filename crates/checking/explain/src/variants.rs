//! Many versions of one step in one program: builds those that compile, and runs any of them.

use std::{collections::BTreeSet, time::Duration};

use anyhow::Result;
use checker::{
    Ending, Harness, Run,
    build::{Profile, Program, link},
    run, run_many,
};
use course::Side;
use record::{CallTimes, Request, Trial};
use source::{Edit, Rewritten};

use crate::step_code::StepCode;

/// Keeps a process's record and its request within their size limits.
pub(crate) const TRIALS_IN_A_PROCESS: usize = 400;
/// rustc reports errors of type in the first round, and errors of borrowing in the second.
const USUAL_ROUNDS: usize = 2;
/// What a call of an edited step may take, even if the unedited step is very quick.
pub const SHORTEST_LIMITS: CallTimes = CallTimes {
    first: Duration::from_millis(40),
    later: Duration::from_millis(400),
};
/// How many times as long as the unedited step it may take.
const SLOWDOWN: u32 = 4;

/// A program in which each of the edits with these `numbers` can be switched on.
#[derive(Clone)]
pub struct Variants {
    pub(crate) program: Program,
    pub numbers: Vec<usize>,
}

/// Builds those of the edits with these `numbers` that compile. An edit's number is its index plus
/// 1. There are several programs if some edits do not compile together.
pub fn build(
    harness: &Harness,
    code: &StepCode,
    edits: &[Edit],
    numbers: Vec<usize>,
) -> Result<Vec<Variants>> {
    build_additions(harness, code, Profile::Fast, numbers, &|numbers| {
        let numbered: Vec<_> = numbers.iter().map(|&it| (it, &edits[it - 1])).collect();
        code.tree.with_switches(&numbered)
    })
}

/// Compiles what `rewrite` makes of `numbers`, again and again without those that cause errors.
pub(crate) fn build_additions(
    harness: &Harness,
    code: &StepCode,
    profile: Profile,
    mut numbers: Vec<usize>,
    rewrite: &dyn Fn(&[usize]) -> Rewritten,
) -> Result<Vec<Variants>> {
    let (file, mut rounds) = (code.lesson.file(Side::Exercises), 0);
    while !numbers.is_empty() {
        harness.cancel().check()?;
        let rewritten = rewrite(&numbers);
        let linked = link(
            harness,
            code.lesson,
            (&file, &rewritten.text),
            &code.steps,
            profile,
        )?;
        if let Some(program) = linked.compiled.program {
            return Ok(vec![Variants { program, numbers }]);
        }
        let mut faulty = BTreeSet::<usize>::new();
        for error in &linked.compiled.errors {
            let places: Vec<_> = linked.places(error).into_iter().flatten().collect();
            let causes = rewritten.causes(&places);
            // rustc may report only one error about a variable in each round, which would be slow.
            if let (&[number], true) = (&causes[..], rounds >= USUAL_ROUNDS) {
                faulty.extend(rewritten.using_same_variable(number, places[0].clone()));
            }
            faulty.extend(causes);
        }
        if faulty.is_empty() && numbers.len() > 1 {
            let second_half = numbers.split_off(numbers.len() / 2);
            let mut programs = build_additions(harness, code, profile, numbers, rewrite)?;
            programs.extend(build_additions(
                harness,
                code,
                profile,
                second_half,
                rewrite,
            )?);
            return Ok(programs);
        }
        numbers.retain(|number| !faulty.is_empty() && !faulty.contains(number));
        rounds += 1;
    }
    Ok(Vec::new())
}

impl Variants {
    /// A run for each of the `trials`. All else is as in `request`, which has one task.
    pub fn run(&self, harness: &Harness, request: &Request, trials: &[Trial]) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        while runs.len() < trials.len() {
            let waiting = trials[runs.len()..].iter().take(TRIALS_IN_A_PROCESS);
            let request = Request {
                trials: waiting.copied().collect(),
                ..request.clone()
            };
            let mut made = run_many(harness, &self.program, &request)?;
            // If the last trial ended the process, it is run again in a new one: the earlier trials
            // may have used up the limits.
            let ended_the_process = |run: &mut Run| {
                matches!(run.ending, Ending::TimedOut(_) | Ending::Crashed(_))
                    && !run.exceeded_call_time
            };
            if made.len() > 1 {
                made.pop_if(ended_the_process);
            }
            runs.extend(made);
        }
        Ok(runs)
    }

    /// Runs the step without edits, under the limits of a check.
    pub fn run_unedited(&self, harness: &Harness, step: &str) -> Result<Run> {
        run(harness, &self.program, &Request::new(step, None))
    }
}

/// The limits for edits of a step whose `unedited` run is known. A slow step gets longer.
pub fn time_limits(unedited: &Run) -> CallTimes {
    let scaled = |time: Option<&Duration>| SLOWDOWN * time.copied().unwrap_or_default();
    CallTimes {
        first: scaled(unedited.times.first()).max(SHORTEST_LIMITS.first),
        later: scaled(unedited.times.iter().max()).max(SHORTEST_LIMITS.later),
    }
}
