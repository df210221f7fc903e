//! Everything that is made from a lesson's solution.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use checker::{Picture, build::Program, snapshot};
use course::{Course, Lesson, Part, Side, Step, Tolerance};
use plumbing::files;
use record::{Call, Case, MAIN};
use source::Outline;

pub use crate::indexes::indexes;
use crate::{drift::same_but_for_drift, starter::starter, studio::Studio, wrong};

const SNAPSHOT_HEADER: &str = "---\nsource: crates/programs/author/tests/lessons.rs\n---\n";
/// For plots and wrong answers, whose numbers need not be well conditioned.
const LOOSE: Tolerance = Tolerance {
    relative: 1e-6,
    absolute: 1e-8,
};

pub struct Generated {
    pub path: PathBuf,
    pub content: String,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    /// An insta snapshot, whose numbers may drift this far (or with `None`, any way) and be fresh.
    Snapshot(Option<Tolerance>),
}

impl Generated {
    pub(crate) fn text(path: PathBuf, content: String) -> Self {
        Self {
            path,
            content,
            kind: Kind::Text,
        }
    }

    fn snapshot(lesson: &Lesson, name: &str, entries: &[String], drift: Option<Tolerance>) -> Self {
        Self {
            path: lesson.path(Part::Snapshot(name)),
            content: format!("[\n{}\n]", entries.join(",\n")),
            kind: Kind::Snapshot(drift),
        }
    }

    pub fn is_fresh(&self) -> bool {
        fs::read_to_string(&self.path).is_ok_and(|old| match self.kind {
            Kind::Text => old == self.content,
            Kind::Snapshot(drift) => old
                .split_once("\n---\n")
                .is_some_and(|(_, body)| same_but_for_drift(body, &self.content, drift)),
        })
    }

    fn write(&self, root: &Path) -> Result<()> {
        if self.is_fresh() {
            return Ok(());
        }
        println!("Wrote {}", self.path.strip_prefix(root)?.display());
        match self.kind {
            Kind::Text => files::write(&self.path, &self.content),
            Kind::Snapshot(_) => {
                files::write(&self.path, format!("{SNAPSHOT_HEADER}{}\n", self.content))
            }
        }
    }
}

pub fn starter_file(lesson: &Lesson) -> Result<Generated> {
    Ok(Generated::text(
        lesson.path(Part::Starter),
        starter(lesson, &lesson.read(Part::Answer(Side::Solutions))?)?,
    ))
}

/// What the solution records for each step and for `main`, and the wrong answers' fingerprints.
pub fn snapshots(studio: &Studio, lesson: &Lesson) -> Result<Vec<Generated>> {
    let solution = lesson.read(Part::Answer(Side::Solutions))?;
    let program = studio.compile(lesson, &solution)?;
    let (mut generated, mut references) = (Vec::new(), Vec::new());
    for step in &lesson.steps {
        let run = studio.reference_run(&program, &step.name, None)?;
        if let Some(function) = run.forbidden_call(step) {
            bail!("`{}` calls `{function}`, which it forbids", step.name);
        }
        generated.push(Generated::snapshot(
            lesson,
            &step.name,
            &json(&run.cases)?,
            Some(step.tolerance),
        ));
        references.push(run);
    }
    let main = studio.reference_run(&program, MAIN, None)?;
    let drift = (!lesson.plots_show_rounding).then_some(LOOSE);
    generated.push(Generated::snapshot(
        lesson,
        MAIN,
        &json(&main.cases)?,
        drift,
    ));
    for step in &lesson.steps {
        generated.push(further_results(studio, lesson, &program, step)?);
    }
    let fingerprints = wrong::fingerprints(studio, lesson, &solution, &references)?;
    let entries: Result<Vec<_>, _> = fingerprints.iter().map(serde_json::to_string).collect();
    generated.push(Generated::snapshot(
        lesson,
        snapshot::MISTAKES,
        &entries?,
        Some(LOOSE),
    ));
    Ok(generated)
}

/// A step's results on more seeds, against which the search checks an edit. The inputs are left out.
fn further_results(
    studio: &Studio,
    lesson: &Lesson,
    program: &Program,
    step: &Step,
) -> Result<Generated> {
    let mut entries = Vec::new();
    for seed in snapshot::FURTHER_SEEDS {
        let mut cases = studio.reference_run(program, &step.name, Some(seed))?.cases;
        cases
            .iter_mut()
            .for_each(|case| case.call = Call::default());
        entries.push(serde_json::to_string(&cases)?);
    }
    let name = snapshot::further_name(&step.name);
    Ok(Generated::snapshot(
        lesson,
        &name,
        &entries,
        Some(step.tolerance),
    ))
}

fn json(cases: &[Case]) -> Result<Vec<String>> {
    let entry = |case: &Case| {
        let (call, value) = (
            serde_json::to_string(&case.call)?,
            serde_json::to_string(&case.value)?,
        );
        Ok(format!("{{\"call\":{call},\n \"value\":{value}}}"))
    };
    cases.iter().map(entry).collect()
}

/// The target pictures, drawn from the snapshot of `main`.
pub fn pictures(lesson: &Lesson) -> Result<Vec<Generated>> {
    let draw = |picture: Picture| {
        let name = picture.name;
        let prefix = format!("{:02}_", lesson.number());
        ensure!(
            name.starts_with(&prefix),
            "the name of the plot `{name}` must begin {prefix}"
        );
        let figure = picture
            .target
            .filter(|figure| !figure.series.is_empty())
            .with_context(|| format!("the plot `{name}` is too large"))?;
        let path = lesson.path(Part::Picture(&name));
        Ok(Generated::text(path, figure.to_svg()?))
    };
    let targets = Picture::of_main(&snapshot::cases(lesson, MAIN)?, &[]);
    targets.into_iter().map(draw).collect()
}

/// Pictures and snapshots of this lesson's that nothing makes any more.
pub fn orphans(lesson: &Lesson, made: &[Generated]) -> Result<Vec<PathBuf>> {
    let mut found = files::entries(&lesson.path(Part::Folder))?;
    found.retain(|path| {
        path.extension()
            .is_some_and(|end| end == "svg" || end == "snap")
            && made.iter().all(|generated| generated.path != *path)
    });
    Ok(found)
}

pub fn renew(course: Course, words: &[String]) -> Result<()> {
    indexes(&course)?
        .iter()
        .try_for_each(|index| index.write(&course.root))?;
    let studio = Studio::new(course)?;
    for lesson in studio.course.select(words)? {
        renew_lesson(&studio, lesson).with_context(|| format!("could not renew {}", lesson.id))?;
    }
    Ok(())
}

fn renew_lesson(studio: &Studio, lesson: &Lesson) -> Result<()> {
    let course = &studio.course;
    let write_all = |all: &[Generated]| all.iter().try_for_each(|file| file.write(&course.root));
    let probes = Part::Probes.of(&lesson.id);
    let outline = Outline::of(&lesson.read(Part::Probes)?);
    for step in &lesson.steps {
        let name = &step.name;
        ensure!(
            outline.bytes_of(name).is_some(),
            "step `{name}` has no probe: add `pub fn {name}` to {probes}"
        );
    }
    let starter = starter_file(lesson)?;
    let exercise = Generated::text(
        lesson.path(Part::Answer(Side::Exercises)),
        starter.content.clone(),
    );
    match fs::read(&exercise.path) {
        Ok(answer)
            if fs::read(&starter.path).ok().as_ref() != Some(&answer) && !exercise.is_fresh() =>
        {
            println!(
                "Kept {}, which has been edited",
                lesson.file(Side::Exercises)
            );
        }
        _ => exercise.write(&course.root)?,
    }
    starter.write(&course.root)?;
    let mut made = snapshots(studio, lesson)?;
    write_all(&made)?;
    let pictures = pictures(lesson)?;
    write_all(&pictures)?;
    made.extend(pictures);
    for orphan in orphans(lesson, &made)? {
        fs::remove_file(&orphan)?;
        println!("Removed {}", orphan.strip_prefix(&course.root)?.display());
    }
    Ok(())
}
