//! Many versions of one step in one program: compiles those that can be, and runs any of them.

use std::{
    collections::BTreeSet,
    ops::{Range, RangeInclusive},
};

use anyhow::Result;
use course::{Lesson, Side};
use record::{CALLS_VARIABLE, MAIN, SEED_VARIABLE, TRIALS_VARIABLE};
use source::{Edit, Outline, Rewritten, Tree, line_at};

use crate::{Program, Run, Workbench};

/// Keeps a process's record, and the variable that lists its trials, within their limits.
const TRIALS_IN_A_PROCESS: usize = 400;

/// Errors of type come first, and those of borrowing second. After that there should be none.
const PATIENCE: usize = 2;

/// The numbers of one or two edits, or zeros.
pub type Trial = [usize; 2];

/// One step of an answer, with the helpers that it calls.
pub struct Specimen<'a> {
    pub lesson: &'a Lesson,
    /// The steps that can be run.
    pub(crate) steps: Vec<&'a str>,
    /// Its source has the answer's line numbers, and none of the functions that it does not need.
    pub tree: Tree,
    /// The step's, and then each helper's.
    pub(crate) lines: Vec<RangeInclusive<usize>>,
}

impl<'a> Specimen<'a> {
    /// `None` if the source does not parse.
    pub fn new(lesson: &'a Lesson, step: &'a str, source: &str) -> Option<Self> {
        let outline = Outline::of(source);
        let is_helper = |name: &str| !lesson.has_step(name);
        let helpers = outline
            .reached_from(step, is_helper)
            .into_iter()
            .filter(|it| is_helper(it));
        let own: Vec<String> = helpers.chain([step.into()]).collect();
        let text = emptied_but(source, &outline, &[&step.into()]);
        let lines = |bytes: Range<usize>| line_at(source, bytes.start)..=line_at(source, bytes.end);
        Some(Self {
            lesson,
            steps: vec![step],
            tree: Tree::of(&text, &own)?,
            lines: own
                .iter()
                .rev()
                .filter_map(|name| outline.bytes_of(name))
                .map(lines)
                .collect(),
        })
    }

    /// All of an answer's steps, with nothing left out.
    pub fn whole(lesson: &'a Lesson, source: &str) -> Option<Self> {
        let functions = Outline::of(source).functions.into_iter();
        let names: Vec<String> = functions
            .map(|it| it.name)
            .filter(|name| name != MAIN)
            .collect();
        Some(Self {
            lesson,
            steps: lesson.steps.iter().map(|step| step.name.as_str()).collect(),
            tree: Tree::of(source, &names)?,
            lines: Vec::new(),
        })
    }
}

/// `source` with its line numbers, and with only the bodies that these functions need.
pub(crate) fn only_needed(source: &str, functions: &[&String]) -> String {
    emptied_but(source, &Outline::of(source), functions)
}

fn emptied_but(source: &str, outline: &Outline, functions: &[&String]) -> String {
    let is_needed = |name: &String| {
        // A method can be called without being named, as an operator is.
        name.starts_with('.')
            || functions
                .iter()
                .any(|it| *it == name || outline.calls(it, name))
    };
    let mut text = source.to_owned();
    for function in outline
        .functions
        .iter()
        .rev()
        .filter(|it| !is_needed(&it.name))
    {
        let lines = "\n".repeat(source[function.body.clone()].matches('\n').count());
        // What `impl Trait` stands for is taken from the body.
        if !source[function.head.clone()].contains("-> impl") {
            text.replace_range(function.body.clone(), &format!("{{ loop {{}} {lines}}}"));
        }
    }
    text
}

/// A program in which each of the edits with these `numbers` can be switched on.
pub struct Variants {
    pub(crate) program: Program,
    pub numbers: Vec<usize>,
}

impl Workbench {
    /// The edits that compile, in one program or, if they get in each other's way, in several.
    /// An edit's number is its index plus 1.
    pub fn variants(
        &self,
        specimen: &Specimen,
        edits: &[Edit],
        numbers: Vec<usize>,
    ) -> Result<Vec<Variants>> {
        self.brief().link_most(specimen, numbers, &|numbers| {
            let numbered: Vec<_> = numbers.iter().map(|&it| (it, &edits[it - 1])).collect();
            specimen.tree.with_switches(&numbered)
        })
    }

    /// Compiles what `rewrite` makes of `numbers`, less those that rustc finds fault with.
    pub(crate) fn link_most(
        &self,
        specimen: &Specimen,
        mut numbers: Vec<usize>,
        rewrite: &dyn Fn(&[usize]) -> Rewritten,
    ) -> Result<Vec<Variants>> {
        let file = specimen.lesson.file(Side::Exercises);
        for attempts in 0.. {
            if numbers.is_empty() {
                break;
            }
            let rewritten = rewrite(&numbers);
            let attempt = self.link(specimen.lesson, &file, &rewritten.text, &specimen.steps)?;
            if let Some(program) = attempt.program {
                return Ok(vec![Variants { program, numbers }]);
            }
            let mut blamed = BTreeSet::<usize>::new();
            for error in &attempt.report.errors {
                let places = error.places(&file).into_iter();
                let places: Vec<_> = places
                    .filter_map(|at| attempt.wrapped.in_answer(at.start))
                    .collect();
                let at_fault = rewritten.blamed(&places);
                // Of the errors about one variable, rustc may report only one at a time.
                if let (&[number], true) = (&at_fault[..], attempts >= PATIENCE) {
                    let name = places[0]..places[0] + error.places(&file)[0].len();
                    blamed.extend(rewritten.beside_and_naming(number, name));
                }
                blamed.extend(at_fault);
            }
            if blamed.is_empty() && numbers.len() > 1 {
                let later = numbers.split_off(numbers.len() / 2);
                let mut programs = self.link_most(specimen, numbers, rewrite)?;
                programs.extend(self.link_most(specimen, later, rewrite)?);
                return Ok(programs);
            }
            numbers.retain(|number| !blamed.is_empty() && !blamed.contains(number));
        }
        Ok(Vec::new())
    }

    /// A run for each trial, on the first `calls` inputs or on all. One that takes long is ended.
    pub fn run_trials(
        &self,
        variants: &Variants,
        step: &str,
        trials: &[Trial],
        calls: Option<usize>,
        hidden_seed: Option<u64>,
    ) -> Result<Vec<Run>> {
        let (bench, mut runs) = (self.brief(), Vec::new());
        while runs.len() < trials.len() {
            let waiting = trials[runs.len()..].iter().take(TRIALS_IN_A_PROCESS);
            let list: Vec<String> = waiting.map(|[a, b]| format!("{a}+{b}")).collect();
            let mut variables = vec![(TRIALS_VARIABLE, list.join(" "))];
            variables.extend(calls.map(|calls| (CALLS_VARIABLE, calls.to_string())));
            variables.extend(hidden_seed.map(|seed| (SEED_VARIABLE, seed.to_string())));
            let (mut made, _) = bench.run_once(&variants.program, step, &variables)?;
            // If not even the first began, the process's own run stands for it.
            let own = usize::from(made.len() > 1);
            runs.extend(made.drain(own..).take(list.len()));
        }
        Ok(runs)
    }
}
