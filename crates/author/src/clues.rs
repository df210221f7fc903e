//! What an investigation needs to know of the solutions.

use anyhow::{Context, Result};
use checker::{Clues, Numbers, Pair, Program, Specimen};
use course::{Lesson, Part, Side};
use plumbing::{cores, parallel_map};
use record::{Call, Case};

use crate::{Studio, generate::reference_run};

/// For each step, given the solution's `program` and how many `calls` each step's probe makes.
pub(crate) fn clues(
    studio: &Studio,
    lesson: &Lesson,
    program: &Program,
    calls: &[usize],
    pairs: &[Pair],
) -> Result<Vec<Clues>> {
    let answers = [Part::Answer(Side::Solutions), Part::Second];
    let traced = parallel_map(&answers, cores(), |&part| {
        let specimen = Specimen::whole(lesson, &lesson.read(part)?);
        let specimen = specimen.context("a solution does not parse")?;
        let mut watches = specimen.tree.watches();
        watches.extend(specimen.tree.unnamed_watches());
        studio.bench.tracer(&specimen, watches)
    });
    let tracers = traced.into_iter().collect::<Result<Vec<_>>>()?;
    let of_step = |(step, &calls): (&course::Step, &usize)| {
        let further = |seed| {
            let cases = reference_run(studio, program, &step.name, Some(seed))?
                .cases
                .into_iter();
            Ok(cases
                .map(|case| Case {
                    call: Call::default(),
                    ..case
                })
                .collect())
        };
        let reached = |case| {
            let mut numbers = Numbers::default();
            for tracer in &tracers {
                let values = studio.bench.numbers_reached(tracer, &step.name, case)?;
                values.iter().for_each(|value| numbers.add(value));
            }
            Ok(numbers)
        };
        Ok(Clues {
            further: Clues::FURTHER_SEEDS
                .into_iter()
                .map(further)
                .collect::<Result<_>>()?,
            reached: (0..calls).map(reached).collect::<Result<_>>()?,
            pairs: pairs
                .iter()
                .filter(|pair| pair.first.step == step.name)
                .cloned()
                .collect(),
        })
    };
    lesson.steps.iter().zip(calls).map(of_step).collect()
}
