//! A lesson's known wrong answers, kept as small edits of its solution.

use anyhow::{Context, Result, bail, ensure};
use checker::{Ending, Fingerprint, Run, Status, compare, step_status};
use course::{Lesson, Part, Step};
use explain::{StepCode, variants};
use plumbing::files;
use record::{Case, Request};
use serde::Deserialize;
use source::{Edit, Outline};

use crate::studio::Studio;

const CONVENTION: &str = "Some books do it your way, but this course does not.";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalogue {
    #[serde(rename = "mistake")]
    pub mistakes: Vec<Mistake>,
    #[serde(default, rename = "equivalent")]
    pub equivalents: Vec<Equivalent>,
}

/// Entries with one `id` are ways to make the same mistake, and share the first one's message.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mistake {
    pub id: String,
    pub step: String,
    /// Left out for the mistakes that the checker names in any plot, and for those in the starter.
    pub message: Option<String>,
    /// Whether it is right by another convention.
    #[serde(default)]
    pub convention: bool,
    /// Whether the starter has the finished step with this mistake in it, for the learner to find.
    #[serde(default)]
    pub in_starter: bool,
    /// Pairs of a text that occurs once in the step, and what replaces it.
    pub edits: Vec<(String, String)>,
}

/// Mutants that pass because they change no result.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Equivalent {
    /// As `cargo xtask audit` prints them.
    pub mutants: Vec<String>,
    pub why: String,
}

impl Catalogue {
    pub fn load(lesson: &Lesson) -> Result<Self> {
        let path = lesson.path(Part::Wrong);
        toml::from_str(&files::read_text(&path)?)
            .with_context(|| format!("could not understand {}", path.display()))
    }

    /// The mistake that the starter has in this step, if the step is one to mend.
    pub fn in_starter(&self, step: &str) -> Result<Option<&Mistake>> {
        let mut all = self.mistakes.iter();
        let marked = |mistake: &&Mistake| mistake.in_starter && mistake.step == step;
        let found = all.find(marked);
        ensure!(
            all.find(marked).is_none(),
            "`{step}` has two mistakes with `in_starter`: give one of them all the edits"
        );
        ensure!(
            found.is_none_or(|mistake| mistake.message.is_none()),
            "the mistake in the starter's `{step}` takes no message, which would give it away"
        );
        Ok(found)
    }

    fn message(&self, id: &str) -> Option<String> {
        let first = self.mistakes.iter().find(|mistake| mistake.id == id)?;
        if first.in_starter {
            // Finding this mistake is the exercise, so nothing is said of it.
            return Some(String::new());
        }
        let message = first
            .message
            .as_ref()?
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        Some(if first.convention {
            format!("{message} {CONVENTION}")
        } else {
            message
        })
    }
}

impl Mistake {
    /// The mistake in the warm-up's starter does not compile, so it has no results to be known by.
    pub fn compiles(&self, lesson: &Lesson) -> bool {
        !(self.in_starter && lesson.is_warm_up())
    }

    /// The solution with this mistake made in it.
    pub fn applied_to(&self, solution: &str) -> Result<String> {
        let bytes = Outline::of(solution)
            .bytes_of(&self.step)
            .context("there is no such step")?;
        let mut function = solution[bytes.clone()].to_owned();
        for (old, new) in &self.edits {
            let count = function.matches(old).count();
            ensure!(
                count == 1,
                "{old:?} occurs {count} times in `{}`, not once",
                self.step
            );
            function = function.replace(old, new);
        }
        Ok([&solution[..bytes.start], &function, &solution[bytes.end..]].concat())
    }
}

/// The run of the solution with each mistake in it. All are built as one program. `None` for those
/// that do not apply, do not compile or do not end by themselves.
fn runs(
    studio: &Studio,
    lesson: &Lesson,
    solution: &str,
    mistakes: &[Mistake],
) -> Result<Vec<Option<Run>>> {
    let (outline, code) = (Outline::of(solution), StepCode::whole(lesson, solution));
    let code = code.context("the solution does not parse")?;
    let edit = |(index, mistake): (usize, &Mistake)| {
        let (body, wrong) = (
            outline.function(&mistake.step)?.body.clone(),
            mistake.applied_to(solution).ok()?,
        );
        let new = wrong
            .strip_prefix(&solution[..body.start])?
            .strip_suffix(&solution[body.end..])?;
        Some((index, Edit::new((body, new.into()), source::Slip::Value)))
    };
    let (indices, edits): (Vec<usize>, Vec<Edit>) =
        mistakes.iter().enumerate().filter_map(edit).unzip();
    let mut runs = vec![None; mistakes.len()];
    for variants in variants::build(&studio.harness, &code, &edits, (1..=edits.len()).collect())? {
        for step in &lesson.steps {
            let own = variants
                .numbers
                .iter()
                .filter(|&&it| mistakes[indices[it - 1]].step == step.name);
            let trials: Vec<_> = own.map(|&it| [it, 0]).collect();
            let made = variants.run(&studio.harness, &Request::new(&step.name, None), &trials)?;
            for ([number, _], run) in trials.into_iter().zip(made) {
                let has_ended = matches!(run.ending, Ending::Finished | Ending::Stopped(_));
                runs[indices[number - 1]] = has_ended.then_some(run);
            }
        }
    }
    Ok(runs)
}

fn reference_of<'a>(
    lesson: &'a Lesson,
    references: &'a [Run],
    mistake: &Mistake,
) -> Result<(&'a Step, &'a Run)> {
    let mut steps = lesson.steps.iter().zip(references);
    steps
        .find(|(step, _)| step.name == mistake.step)
        .context("there is no such step")
}

/// The fingerprints of the known mistakes. It is an error if one passes, or would get another's name.
pub(crate) fn fingerprints(
    studio: &Studio,
    lesson: &Lesson,
    solution: &str,
    references: &[Run],
) -> Result<Vec<Fingerprint>> {
    let mut catalogue = Catalogue::load(lesson)?;
    catalogue.mistakes.retain(|it| it.compiles(lesson));
    let runs = runs(studio, lesson, solution, &catalogue.mistakes)?;
    let mut known: Vec<Fingerprint> = Vec::new();
    for (mistake, run) in catalogue.mistakes.iter().zip(runs) {
        let add = || {
            let (step, reference) = reference_of(lesson, references, mistake)?;
            // When it is built by itself, an error says why it does not compile.
            let alone = || {
                let program = studio.compile(lesson, &mistake.applied_to(solution)?)?;
                studio.run(&program, &step.name, None)
            };
            let run = run.map_or_else(alone, Ok)?;
            must_fail(step, &reference.cases, &run)?;
            let values = Fingerprint::values_of(&run);
            if let Some(other) = known.iter().find(|other| other.matches(step, &values)) {
                bail!(
                    "it cannot be told from `{}`: change the probe's inputs",
                    other.id
                );
            }
            let Some(message) = catalogue.message(&mistake.id) else {
                let found = compare::first_mismatch(&reference.cases, &run.cases, step.tolerance);
                let named =
                    found.and_then(|found| found.differences.into_iter().find_map(|it| it.mistake));
                ensure!(
                    named.as_ref() == Some(&mistake.id),
                    "it has no message, and is named {named:?}"
                );
                return Ok(());
            };
            let fingerprint = Fingerprint {
                id: mistake.id.clone(),
                step: mistake.step.clone(),
                message,
                values,
            };
            ensure!(
                fingerprint.matches(step, &fingerprint.values),
                "its results would not be known again"
            );
            ensure!(
                !fingerprint.matches(step, &Fingerprint::values_of(reference)),
                "it is too like the right answer: add a small input on which it shows plainly"
            );
            known.push(fingerprint);
            Ok(())
        };
        add().with_context(|| format!("the mistake `{}`", mistake.id))?;
    }
    Ok(known)
}

fn must_fail(step: &Step, expected: &[Case], run: &Run) -> Result<()> {
    match step_status(step, expected, run) {
        Status::Failed | Status::Crashed => Ok(()),
        status => bail!(
            "its status is `{}`: strengthen the probe's inputs",
            status.name()
        ),
    }
}
