//! The values of a step on one input, line by line.

use std::time::Duration;

use anyhow::Result;
use checker::{Ending, Harness, Input, Run, Status, StepVerdict, build::Profile, run, snapshot};
use plumbing::text::{abridged, printable};
use record::{CallTimes, Note, Request, Value};
use source::TracePoint;

use crate::{
    findings::{Trace, TracedLine},
    step_code::StepCode,
    variants::build_additions,
};

/// A value of up to this many numbers is shown whole.
const WHOLE: usize = 20;
/// For a step that has timed out in the check, so that the learner does not wait for it again.
const SHORT_LIMITS: CallTimes = CallTimes {
    first: Duration::from_millis(200),
    later: Duration::from_secs(1),
};

/// Traces the first input on which the step fails, or else the first of all. `None` if the traced
/// code does not compile.
pub(crate) fn trace(
    harness: &Harness,
    code: &StepCode,
    step: &StepVerdict,
) -> Result<Option<Trace>> {
    let mut points = code.tree.trace_points();
    // The step's arguments are shown above it.
    points.retain(|point| !point.is_argument || !code.lines[0].contains(&point.line));
    // 0 is a placeholder, so that a step without trace points is still compiled.
    let numbers = (0..=points.len()).collect();
    let programs = build_additions(harness, code, Profile::Full, numbers, &|numbers| {
        let numbered = numbers
            .iter()
            .filter(|&&it| it > 0)
            .map(|&it| (it, &points[it - 1]));
        code.tree.with_notes(&numbered.collect::<Vec<_>>())
    })?;
    let case = step.failing_case();
    let request = Request {
        calls: Some(case + 1),
        time_limits: (step.status == Status::TimedOut).then_some(SHORT_LIMITS),
        ..Request::new(&step.name, None)
    };
    let runs = programs
        .iter()
        .map(|it| run(harness, &it.program, &request));
    let runs = runs.collect::<Result<Vec<_>>>()?;
    let (Some(first), Some(wanted)) = (
        runs.first(),
        snapshot::cases(code.lesson, &step.name)?
            .into_iter()
            .nth(case),
    ) else {
        return Ok(None);
    };

    let source: Vec<&str> = code.tree.source().lines().collect();
    let line = |number: usize| TracedLine {
        number,
        code: printable(&abridged(source[number - 1], 2)),
        values: Vec::new(),
    };
    let mut lines: Vec<TracedLine> = code.lines.iter().cloned().flatten().map(line).collect();
    let mut notes: Vec<&Note> = runs.iter().flat_map(|run| &run.notes).collect();
    notes.sort_by_key(|note| (note.turn, note.point));
    for note in notes {
        if let Some(point) = points.get(note.point.wrapping_sub(1))
            && let Some(line) = lines.iter_mut().find(|line| line.number == point.line)
        {
            line.values.push(described(point, note));
        }
    }
    Ok(Some(Trace {
        input: Input::new(case, &wanted.call),
        lines,
        ending: printable(&ending(first, case, &wanted.value)),
    }))
}

fn described(point: &TracePoint, note: &Note) -> String {
    let counters = point.counters.iter().zip(&note.counters);
    let counters: Vec<String> = counters
        .map(|(name, count)| format!("{name} = {count:.20}"))
        .collect();
    let turn = match (counters.is_empty(), note.turn) {
        (false, _) => format!("{}: ", counters.join(", ")),
        (true, 0) => String::new(),
        (true, turn) => format!("turn {}: ", turn + 1),
    };
    let value = note.value.preview_within(WHOLE);
    printable(&abridged(
        &format!("{turn}{} = {value}", point.expression),
        2,
    ))
}

fn ending(run: &Run, case: usize, wanted: &Value) -> String {
    match (run.cases.get(case), &run.ending) {
        (Some(returned), _) => {
            let [is, should_be] =
                [&returned.value, wanted].map(|it| abridged(&it.preview_within(WHOLE), 2));
            format!("It returns {is}\nexpected:  {should_be}")
        }
        (_, Ending::Stopped(stop)) => {
            let place = stop.line.map(|line| format!(" on line {line}"));
            format!(
                "It {}{}: {}",
                stop.what_happened(),
                place.unwrap_or_default(),
                abridged(&stop.message, 4)
            )
        }
        (_, Ending::TimedOut(how) | Ending::Crashed(how)) => format!("The trace ends here. {how}"),
        (_, Ending::Finished) => "It was not called on this input.".into(),
    }
}
