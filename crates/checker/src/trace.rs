//! The values of a step on one input, line by line.

use anyhow::Result;
use plumbing::text::{abridged, printable};
use record::{CALLS_VARIABLE, Case, Note, Value};
use serde::{Deserialize, Serialize};
use source::Watch;

use crate::{Clues, Ending, Input, Limits, Numbers, Run, Specimen, Workbench};

/// A value of up to this many numbers is shown whole.
const WHOLE: usize = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trace {
    pub input: Input,
    /// The step, and then the helpers that it calls.
    pub lines: Vec<TracedLine>,
    /// What it returned, or how it stopped.
    pub ending: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TracedLine {
    pub number: usize,
    pub code: String,
    pub values: Vec<TracedValue>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TracedValue {
    /// Such as `sum = 4.5`, after the loop variables that tell which turn it was.
    pub text: String,
    /// Whether a right answer has these numbers too, somewhere on its way.
    pub is_reached: bool,
}

impl Trace {
    pub const MARK: char = '✓';
    pub const LEGEND: &str = "✓ marks values that a right answer also reaches.";
}

/// A program that notes its values.
pub struct Tracer {
    programs: Vec<crate::Variants>,
    watches: Vec<Watch>,
}

impl Workbench {
    pub fn tracer(&self, specimen: &Specimen, watches: Vec<Watch>) -> Result<Tracer> {
        // With line tables, so that an error knows its line.
        let bench = Self {
            thorough: true,
            ..self.brief()
        };
        // Number 0 is no watch, and keeps a step with no variables from going unbuilt.
        let programs = bench.link_most(specimen, (0..=watches.len()).collect(), &|numbers| {
            let watched = numbers
                .iter()
                .filter(|&&it| it > 0)
                .map(|&it| (it, &watches[it - 1]));
            specimen.tree.with_notes(&watched.collect::<Vec<_>>())
        })?;
        Ok(Tracer { programs, watches })
    }

    /// The run up to the input `case`, with the notes of that call. `None` if it did not build.
    fn traced_run(&self, tracer: &Tracer, step: &str, case: usize) -> Result<Option<Run>> {
        // The verdict has waited for an endless loop already.
        let step_limits = Limits {
            cpu_seconds: 1,
            wall_seconds: 2,
            ..self.step_limits
        };
        let bench = Self {
            step_limits,
            thorough: true,
            ..self.clone()
        };
        let calls = [(CALLS_VARIABLE, (case + 1).to_string())];
        let run = |it: &crate::Variants| bench.run_with(&it.program, step, &calls);
        let runs = tracer
            .programs
            .iter()
            .map(run)
            .collect::<Result<Vec<_>>>()?;
        Ok(runs.into_iter().reduce(|mut all, more| {
            all.notes.extend(more.notes);
            all
        }))
    }

    /// The numbers by which the values of a right answer on the input `case` are known again.
    pub fn numbers_reached(
        &self,
        tracer: &Tracer,
        step: &str,
        case: usize,
    ) -> Result<Vec<Vec<f64>>> {
        let Some(run) = self.traced_run(tracer, step, case)? else {
            return Ok(Vec::new());
        };
        let values = run.notes.iter().map(|note| &note.value);
        Ok(values
            .chain(run.cases.last().map(|it| &it.value))
            .map(telling_numbers)
            .collect())
    }

    pub(crate) fn trace_of(
        &self,
        specimen: &Specimen,
        expected: &[Case],
        clues: &Clues,
        case: usize,
    ) -> Result<Option<Trace>> {
        let mut watches = specimen.tree.watches();
        // The step's arguments are shown above it.
        watches.retain(|watch| !watch.is_argument || !specimen.lines[0].contains(&watch.line));
        let tracer = self.tracer(specimen, watches)?;
        let (Some(run), Some(wanted)) = (
            self.traced_run(&tracer, specimen.steps[0], case)?,
            expected.get(case),
        ) else {
            return Ok(None);
        };
        let mut reached = clues.reached.get(case).cloned().unwrap_or_default();
        for given in wanted
            .call
            .inputs
            .iter()
            .map(|input| &input.1)
            .chain([&wanted.value])
        {
            reached
                .0
                .extend([given.numbers(), telling_numbers(given)].concat());
        }
        let values_on = |line| {
            let mut notes: Vec<&Note> = run.notes.iter().collect();
            notes.retain(|note| {
                tracer
                    .watches
                    .get(note.watch.wrapping_sub(1))
                    .is_some_and(|it| it.line == line)
            });
            notes.sort_by_key(|note| (note.turn, note.watch));
            notes
                .into_iter()
                .map(|note| traced(&tracer.watches[note.watch - 1], note, &reached))
                .collect()
        };
        let source: Vec<&str> = specimen.tree.source().lines().collect();
        let line = |number: usize| TracedLine {
            number,
            code: printable(&abridged(source[number - 1], 2)),
            values: values_on(number),
        };
        Ok(Some(Trace {
            input: Input::new(case, &wanted.call),
            lines: specimen.lines.iter().cloned().flatten().map(line).collect(),
            ending: printable(&ending(&run, case, &wanted.value)),
        }))
    }
}

/// All of a small value, and both ends of a large one.
fn telling_numbers(value: &Value) -> Vec<f64> {
    let mut numbers = value.numbers();
    if numbers.len() > 2 * WHOLE {
        numbers.drain(6..numbers.len() - 2);
    }
    numbers
}

fn traced(watch: &Watch, note: &Note, reached: &Numbers) -> TracedValue {
    let counters = watch.counters.iter().zip(&note.counters);
    let mut turn: Vec<String> = counters
        .map(|(name, count)| format!("{name} = {count:.20}"))
        .collect();
    if turn.is_empty() && note.turn > 0 {
        turn.push(format!("turn {}", note.turn + 1));
    }
    let turn = if turn.is_empty() {
        String::new()
    } else {
        turn.join(", ") + ": "
    };
    TracedValue {
        text: printable(&abridged(
            &format!(
                "{turn}{} = {}",
                watch.expression,
                note.value.preview_within(WHOLE)
            ),
            2,
        )),
        is_reached: reached.holds(&telling_numbers(&note.value)),
    }
}

fn ending(run: &Run, case: usize, wanted: &Value) -> String {
    match (run.cases.get(case), &run.ending) {
        (Some(returned), _) => {
            let [is, should_be] =
                [&returned.value, wanted].map(|it| abridged(&it.preview_within(WHOLE), 2));
            format!("It returns {is}\nexpected:  {should_be}")
        }
        (_, Ending::Stopped(stop)) => {
            let verb = if stop.panicked {
                "panics"
            } else {
                "returns an error"
            };
            let place = stop
                .line
                .map(|line| format!(" on line {line}"))
                .unwrap_or_default();
            format!("It {verb}{place}: {}", abridged(&stop.message, 4))
        }
        _ => "It does not return.".into(),
    }
}
