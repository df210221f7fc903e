//! A grader's shortcut, since to start a process takes longer than most steps do: all of a student's
//! steps share one process on the public inputs, and another on the hidden ones.

use anyhow::Result;
use record::{ANSWER_VARIABLE, SEED_VARIABLE};

use crate::{Build, Ending, Expected, Status, Workbench, step_status};

impl Workbench {
    /// Saves [`judge`](Self::judge) most runs of the builds from one call of
    /// [`compile_all`](Self::compile_all). It changes no verdict.
    pub fn run_together(&self, answers: &mut [(&Expected, &mut Build)]) -> Result<()> {
        self.run_batch(answers, false)?;
        self.run_batch(answers, true)
    }

    fn run_batch(&self, answers: &mut [(&Expected, &mut Build)], hidden: bool) -> Result<()> {
        let (mut shared, mut wanted) = (None, Vec::new());
        let (mut names, mut places, mut seeds) = (Vec::new(), Vec::new(), Vec::new());
        for (i, (expected, build)) in answers.iter().enumerate() {
            let place = build.program.as_ref().and_then(|program| program.place);
            let (Some(place), Some(reference)) = (place, &expected.reference) else {
                continue;
            };
            shared.clone_from(&build.program);
            let (records, seed) = match hidden {
                true => (&reference.steps, Some(reference.seed)),
                false => (&expected.steps, None),
            };
            for (index, step) in expected.lesson.steps.iter().enumerate() {
                // One that did not end before may well hold up the others again.
                if !hidden || build.runs.contains_key(&(index, None)) {
                    wanted.push((i, (index, seed), step, &records[index]));
                    names.push(step.name.as_str());
                    places.push(place.to_string());
                    seeds.extend(seed.map(|seed| seed.to_string()));
                }
            }
        }
        let Some(program) = shared.filter(|_| wanted.len() > 1) else {
            return Ok(());
        };
        let variables = [
            (ANSWER_VARIABLE, places.join(" ")),
            (SEED_VARIABLE, seeds.join(" ")),
        ];
        let (runs, _) = self.run_once(&program, &names.join(" "), &variables)?;
        for ((i, key, step, cases), mut run) in wanted.into_iter().zip(runs.into_iter().skip(1)) {
            // A neighbour may have stopped it, or printed what would be shown as its own.
            let is_its_own =
                matches!(run.ending, Ending::Finished) && run.output.is_empty() && !run.read_stdin;
            if is_its_own || step_status(step, cases, &run) == Status::Passed {
                run.by_accident = false;
                answers[i].1.runs.insert(key, run);
            }
        }
        Ok(())
    }
}
