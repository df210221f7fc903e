//! Advice on an error that stops a step, which is most often candle's.
//!
//! The rules propose edits, and each is run. An edit is shown only if the step then returns a result
//! of the right size, perhaps after edits for the errors that follow.

use anyhow::Result;
use checker::{Cause, Ending, Harness, StepVerdict, snapshot};
use record::{Request, Stop};
use source::{Edit, Pieces, Slip, line_at};

use super::{
    Advice,
    rules::{CANDLE, Needs, Rule, Site, changed},
};
use crate::{
    search::Outcome,
    step_code::StepCode,
    variants::{self, SHORTEST_LIMITS},
};

const MOST_ERRORS: usize = 4;

/// A rule for an error, at one place in the code.
struct Proposal {
    rule: &'static Rule,
    line: Option<usize>,
    seen: String,
    edits: Vec<Edit>,
}

pub(super) fn advise(
    harness: &Harness,
    code: &StepCode,
    step: &StepVerdict,
    stop: &Stop,
) -> Result<Vec<Advice>> {
    let (lesson, case) = (code.lesson, step.failing_case());
    let tolerance = lesson
        .steps
        .iter()
        .find(|it| it.name == step.name)
        .map(|it| it.tolerance);
    let expected = snapshot::cases(lesson, &step.name)?;
    let request = Request {
        calls: Some(case + 1),
        time_limits: Some(SHORTEST_LIMITS),
        ..Request::new(&step.name, None)
    };
    let (mut source, mut next_stop, mut advice) =
        (code.tree.source().to_owned(), stop.clone(), Vec::new());
    for _ in 0..MOST_ERRORS {
        let Some(code) = StepCode::new(lesson, &step.name, &source, harness.cancel()) else {
            break;
        };
        let proposals = proposals(&code, &next_stop);
        let (owners, edits): (Vec<_>, Vec<_>) = proposals
            .iter()
            .flat_map(|it| it.edits.iter().map(move |edit| (it, edit.clone())))
            .unzip();
        let mut tried = Vec::new();
        for variants in variants::build(harness, &code, &edits, (1..=edits.len()).collect())? {
            let trials = Vec::from_iter(variants.numbers.iter().map(|&number| [number, 0]));
            for (trial, run) in trials.iter().zip(variants.run(harness, &request, &trials)?) {
                let outcome = Outcome::of(
                    *trial,
                    &run,
                    &expected[..=case],
                    tolerance.unwrap_or_default(),
                );
                let is_guess = owners[trial[0] - 1].rule.needs == Needs::Mend;
                let is_useful = match &run.ending {
                    Ending::Stopped(new) => new.message != next_stop.message && !is_guess,
                    _ => {
                        outcome.progress > case as f64 + 0.9 || outcome.has_right_size && !is_guess
                    }
                };
                tried.extend(is_useful.then_some((outcome, run.ending)));
            }
        }
        let best = tried
            .into_iter()
            .min_by(|a, b| b.0.progress.total_cmp(&a.0.progress));
        let Some((outcome, ending)) = best else {
            break;
        };
        let (proposal, (bytes, new)) = (
            owners[outcome.trial[0] - 1],
            &edits[outcome.trial[0] - 1].changes[0],
        );
        let mended = changed(code.tree.source(), bytes, new);
        let one = Advice::at(&mut advice, line_at(code.tree.source(), bytes.start));
        one.observe(&proposal.seen);
        one.add(&proposal.rule.says);
        one.note_change(&source, &mended);
        source = mended;
        let Ending::Stopped(stop) = ending else {
            advice
                .iter_mut()
                .for_each(|it| it.show_mend("This runs:", &source));
            return Ok(advice);
        };
        // The switches have moved the lines.
        next_stop = Stop { line: None, ..stop };
    }
    Ok(Vec::from_iter(without_a_mend(code, stop)))
}

/// The first rule that is sure. It names the operands only if they cannot be any others.
fn without_a_mend(code: &StepCode, stop: &Stop) -> Option<Advice> {
    let mut sure = proposals(code, stop);
    sure.retain(|it| it.rule.needs != Needs::Mend);
    let first = sure.first()?;
    let mut advice = Advice {
        line: stop.line,
        ..Advice::default()
    };
    let mut of_its_rule = sure
        .iter()
        .filter(|it| it.rule.says == first.rule.says && !it.seen.is_empty());
    if of_its_rule.all(|it| it.seen == first.seen) {
        advice.line = advice.line.or(first.line);
        advice.observe(&first.seen);
    }
    advice.add(&first.rule.says);
    Some(advice)
}

/// The edits that the rules propose for a step that has stopped, for the search.
pub(crate) fn edits(code: &StepCode, step: &StepVerdict) -> Vec<Edit> {
    match step.cause() {
        Some(Cause::Stopped(stop)) => proposals(code, stop)
            .into_iter()
            .flat_map(|it| it.edits)
            .collect(),
        _ => Vec::new(),
    }
}

fn proposals(code: &StepCode, stop: &Stop) -> Vec<Proposal> {
    let (source, message) = (code.tree.source(), described(&stop.message));
    let (pieces, mut proposals) = (Pieces::of(source), Vec::new());
    for (rule, gaps) in CANDLE
        .iter()
        .filter_map(|it| Some((it, it.fits(&message)?)))
    {
        for Site {
            found,
            replacements,
            ..
        } in rule.sites(&pieces)
        {
            let lines = line_at(source, found.bytes.start)..=line_at(source, found.bytes.end);
            let is_own = code.lines.iter().any(|it| it.contains(lines.start()));
            let is_anywhere = rule.seen.is_empty() && rule.needs != Needs::Code;
            if is_own && (is_anywhere || stop.line.is_none_or(|it| lines.contains(&it))) {
                let mut seen = rule.seen.replace("$line", &lines.start().to_string());
                for (digit, gap) in (1..).zip(&gaps) {
                    seen = seen.replace(&format!("${digit}"), gap);
                }
                for (letter, piece) in &found.variables {
                    let words = source[piece.clone()]
                        .trim_start_matches('&')
                        .split_whitespace();
                    seen = seen.replace(&format!("${letter}"), &Vec::from_iter(words).join(" "));
                }
                let edit = |new| Edit::new((found.bytes.clone(), new), Slip::Tensors);
                let edits = replacements.into_iter().map(edit).collect();
                proposals.push(Proposal {
                    rule,
                    line: Some(*lines.start()),
                    seen,
                    edits,
                });
            }
        }
        if rule.needs == Needs::Message {
            proposals.push(Proposal {
                rule,
                line: None,
                seen: String::new(),
                edits: Vec::new(),
            });
        }
    }
    proposals
}

/// The message with its shapes as the lessons write them, and with how the first two are related.
fn described(message: &str) -> String {
    let sizes = |text: &str| {
        text.split(", ")
            .flat_map(str::parse)
            .collect::<Vec<usize>>()
    };
    let shapes = Vec::from_iter(message.split(['[', ']']).skip(1).step_by(2).map(sizes));
    let repeats_to = |small: &[usize], large: &[usize]| {
        let mut pairs = small.iter().rev().zip(large.iter().rev());
        small.len() <= large.len() && pairs.all(|(&a, &b)| a == 1 || a == b)
    };
    let relation = match &shapes[..] {
        [a, b, ..] if message.contains("matmul") && a.len().min(b.len()) < 2 => "the ranks differ",
        [a, b, ..] if repeats_to(a, b) || repeats_to(b, a) => "one can be repeated",
        [a, b, ..] if a.len() != b.len() => "the ranks differ",
        [a, b, ..] if a.iter().eq(b.iter().rev()) => "one is transposed",
        [a, b, ..] if a.last() == b.first() => "they have a matrix product",
        _ => "",
    };
    format!(
        "{}; {relation}",
        message.replace('[', "(").replace(']', ")")
    )
}
