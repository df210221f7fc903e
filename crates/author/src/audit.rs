//! Proves the checker fair, on hidden seeds, and strict, on mutants.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use checker::{Status, compare, snapshot, step_status};
use course::{Lesson, Part, Side};
use plumbing::{cores, parallel_map};

use crate::{
    Studio,
    generate::reference_run,
    mutate::{Mutant, mutants},
    wrong::Catalogue,
};

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    /// It does not compile.
    Unviable,
    Caught,
    /// It passes, and is listed as changing no result.
    Equivalent,
    Missed,
}

/// Prints a line for each lesson and each fault. Returns whether there was no fault.
pub fn run(
    studio: &Studio,
    words: &[String],
    seeds: u64,
    most_mutants: Option<usize>,
) -> Result<bool> {
    let (mut all_fates, mut all_faults) = (Vec::new(), 0);
    for lesson in studio.course.select(words)? {
        let mut faults = unfairness(studio, lesson, seeds).context(lesson.id.clone())?;
        let unfair = faults.len();
        faults.truncate(5);
        let fates = fates(studio, lesson, most_mutants, &mut faults)?;
        println!(
            "{}: steps take {:.2} s; {seeds} seeds, {unfair} false verdicts; {}",
            lesson.id,
            running_time(studio, lesson)?.as_secs_f64(),
            tally(&fates)
        );
        faults.iter().for_each(|fault| println!("    {fault}"));
        all_fates.extend(fates);
        all_faults += faults.len();
    }
    println!("In all: {}", tally(&all_fates));
    Ok(all_faults == 0)
}

/// The solution's steps on the public inputs, one after another.
fn running_time(studio: &Studio, lesson: &Lesson) -> Result<Duration> {
    let program = studio.compile(lesson, &lesson.read(Part::Answer(Side::Solutions))?)?;
    let start = Instant::now();
    for step in &lesson.steps {
        reference_run(studio, &program, &step.name, None)?;
    }
    Ok(start.elapsed())
}

fn tally(fates: &[Fate]) -> String {
    let count = |fate| fates.iter().filter(|other| **other == fate).count();
    format!(
        "{} mutants: {} caught, {} equivalent, {} missed, {} do not compile",
        fates.len(),
        count(Fate::Caught),
        count(Fate::Equivalent),
        count(Fate::Missed),
        count(Fate::Unviable)
    )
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
        let public = reference_run(studio, &first, &step.name, None)?;
        let found = parallel_map(&seeds, cores(), |&seed| -> Result<_> {
            let place = format!("`{}`, seed {seed}", step.name);
            let expected = reference_run(studio, &first, &step.name, Some(seed))
                .context(place.clone())?
                .cases;
            let run = studio.bench.run(&second, &step.name, Some(seed))?;
            if step_status(step, &expected, &run) != Status::Passed {
                let mismatch = compare::first_mismatch(&expected, &run.cases, step.tolerance);
                let why = mismatch.map_or(format!("{:?}", run.ending), |found| {
                    found.differences[0].sentence()
                });
                return Ok(Some(format!("{place}: the second solution fails: {why}")));
            }
            let memorised =
                compare::first_mismatch(&expected, &public.cases, step.tolerance).is_none();
            Ok(memorised.then(|| format!("{place}: the public results pass")))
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

fn fates(
    studio: &Studio,
    lesson: &Lesson,
    most: Option<usize>,
    faults: &mut Vec<String>,
) -> Result<Vec<Fate>> {
    let solution = lesson.read(Part::Answer(Side::Solutions))?;
    let mut all = Vec::new();
    for step in &lesson.steps {
        all.extend(mutants(&solution, &step.name)?);
    }
    let equivalents = Catalogue::load(lesson)?.equivalents;
    let excused: Vec<&String> = equivalents
        .iter()
        .flat_map(|entry| &entry.mutants)
        .collect();
    let unknown = excused
        .iter()
        .filter(|name| all.iter().all(|mutant| mutant.name != ***name));
    faults.extend(unknown.map(|name| format!("listed as equivalent, but no mutant: {name}")));

    let count = most.unwrap_or(all.len()).min(all.len());
    let chosen: Vec<&Mutant> = (0..count)
        .map(|i| &all[(2 * i + 1) * all.len() / (2 * count)])
        .collect();
    let fates = parallel_map(&chosen, cores(), |mutant| {
        fate(studio, lesson, mutant, &excused)
    });
    let fates = fates.into_iter().collect::<Result<Vec<_>>>()?;
    let missed = chosen
        .iter()
        .zip(&fates)
        .filter(|(_, fate)| **fate == Fate::Missed);
    faults.extend(missed.map(|(mutant, _)| format!("missed {}", mutant.name)));
    Ok(fates)
}

fn fate(studio: &Studio, lesson: &Lesson, mutant: &Mutant, excused: &[&String]) -> Result<Fate> {
    let Ok(program) = studio
        .bench
        .compile(lesson, Side::Solutions, mutant.source.as_bytes())?
        .whole()
    else {
        return Ok(Fate::Unviable);
    };
    let step = lesson
        .steps
        .iter()
        .find(|step| step.name == mutant.step)
        .context("no such step")?;
    let run = studio.bench.run(&program, &step.name, None)?;
    Ok(
        match step_status(step, &snapshot::cases(lesson, &step.name)?, &run) {
            Status::Passed if excused.contains(&&mutant.name) => Fate::Equivalent,
            Status::Passed => Fate::Missed,
            _ => Fate::Caught,
        },
    )
}
