//! Proves the checker fair, on hidden seeds, and strict, on mutants.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use checker::{Status, compare, step_status};
use cli::author::Audit;
use course::{Lesson, Part, Side, Suspects};
use plumbing::{cores, parallel_map};

use crate::{mutants, studio::Studio};

/// Prints a line for each lesson and each fault. Returns whether there was no fault.
pub fn run(studio: &Studio, options: &Audit) -> Result<bool> {
    let (mut total, mut all_faults) = (mutants::Tally::default(), 0);
    for lesson in studio.course.select(&options.lessons)? {
        let mut faults = unfairness(studio, lesson, options.seeds).context(lesson.id.clone())?;
        let unfair = faults.len();
        faults.truncate(5);
        let found = mutants::try_all(studio, lesson, options.mutants)?;
        println!(
            "{}: steps take {:.2} s; {} seeds, {unfair} false verdicts; {}",
            lesson.id,
            running_time(studio, lesson)?.as_secs_f64(),
            options.seeds,
            found.tally
        );
        faults.extend(found.faults);
        let unexplained = found.unexplained.iter().filter(|_| options.survivors);
        faults
            .iter()
            .chain(unexplained)
            .for_each(|line| println!("    {line}"));
        total += found.tally;
        all_faults += faults.len();
    }
    println!("In all: {total}");
    Ok(all_faults == 0)
}

/// The solution's steps on the public inputs, one after another.
fn running_time(studio: &Studio, lesson: &Lesson) -> Result<Duration> {
    let program = studio.compile(lesson, &lesson.read(Part::Answer(Side::Solutions))?)?;
    let start = Instant::now();
    for step in &lesson.steps {
        studio.reference_run(&program, &step.name, None)?;
    }
    Ok(start.elapsed())
}

/// On each seed the second solution must pass, and a copy of the public results must not.
fn unfairness(studio: &Studio, lesson: &Lesson, seeds: u64) -> Result<Vec<String>> {
    if seeds == 0 {
        return Ok(Vec::new());
    }
    let first = studio.compile(lesson, &lesson.read(Part::Answer(Side::Solutions))?)?;
    let second = studio.compile(lesson, &lesson.read(Part::Second)?)?;
    let seeds: Vec<u64> = (1..=seeds).collect();
    let mut faults = Vec::new();
    for step in &lesson.steps {
        let public = studio.reference_run(&first, &step.name, None)?;
        let found = parallel_map(&seeds, cores(), |&seed| -> Result<_> {
            let place = format!("`{}`, seed {seed}", step.name);
            let expected = studio
                .reference_run(&first, &step.name, Some(seed))
                .context(place.clone())?
                .cases;
            let run = studio.run(&second, &step.name, Some(seed))?;
            if step_status(step, &expected, &run) != Status::Passed {
                let mismatch = compare::first_mismatch(&expected, &run.cases, step.tolerance);
                let why = mismatch.map_or(format!("{:?}", run.ending), |found| {
                    found.differences[0].sentence()
                });
                return Ok(Some(format!("{place}: the second solution fails: {why}")));
            }
            let memorised =
                compare::first_mismatch(&expected, &public.cases, step.tolerance).is_none();
            // Where any method will do, a probe records only how good the result is.
            Ok((memorised && lesson.suspects != Suspects::Never)
                .then(|| format!("{place}: the public results pass")))
        });
        faults.extend(
            found
                .into_iter()
                .collect::<Result<Vec<_>>>()?
                .into_iter()
                .flatten(),
        );
    }
    Ok(faults)
}
