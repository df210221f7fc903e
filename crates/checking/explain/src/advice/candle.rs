//! Advice on an error that stops a step, which is most often candle's.
//!
//! The rules propose edits, and each is run. An edit is shown only if the step then returns a result
//! of the right size, perhaps after edits for the errors that follow.

use anyhow::Result;
use checker::{
    Ending, Harness, Run,
    build::{Profile, link},
    run, snapshot,
};
use course::{Lesson, Side, Step};
use record::{Request, Stop};
use source::{Edit, Match, Outline, Pieces, Slip, line_at};

use super::{
    Advice,
    rules::{CANDLE, Needs, Rule, changed},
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
    seen: String,
    /// Sentences on where the operands come from.
    origins: String,
    edits: Vec<Edit>,
}

/// `step` stopped on the input with the index `case`.
pub(super) fn advise(
    harness: &Harness,
    lesson: &Lesson,
    source: &str,
    (step, case): (&Step, usize),
    stop: &Stop,
) -> Result<Vec<Advice>> {
    let (mut source, mut stop) = (source.to_owned(), stop.clone());
    let (mut with_mends, mut without_mends) = (Vec::new(), None);
    let mut must_pass = false;
    for _ in 0..MOST_ERRORS {
        let Some(code) = StepCode::new(lesson, &step.name, &source, harness.cancel()) else {
            break;
        };
        if stop.line.is_none() {
            stop.line = line_of_stop(harness, &code, step)?;
        }
        let proposals = proposals(&code, &stop);
        let sure = advice_without_mend(&proposals, &stop);
        without_mends.get_or_insert_with(|| sure.clone());
        let Some((proposal, edit, run, outcome)) =
            best_edit(harness, &code, (step, case), &stop, &proposals)?
        else {
            break;
        };
        let mended = changed(code.tree.source(), &edit.changes[0]);
        let one = Advice::at(
            &mut with_mends,
            line_at(code.tree.source(), edit.place.start),
        );
        match proposal.seen.is_empty() {
            true => one.seen.extend(sure.into_iter().flat_map(|it| it.seen)),
            false => one.observe(&proposal.seen),
        }
        one.add(&proposal.rule.says);
        one.note_change(code.tree.source(), &mended);
        source = mended;
        must_pass |= proposal.rule.needs == Needs::Mend;
        let Ending::Stopped(next) = run.ending else {
            if must_pass && !outcome.is_right_up_to(case) {
                break;
            }
            let heading = match with_mends.len() {
                1 => "This runs:",
                _ => "Together with the other changes, this runs:",
            };
            for one in &mut with_mends {
                one.show_mend(heading, &source);
            }
            return Ok(with_mends);
        };
        // The program with the edits has other line numbers than the answer.
        stop = Stop { line: None, ..next };
    }
    Ok(Vec::from_iter(without_mends.flatten()))
}

/// A program that was built for speed does not know the line of an error.
fn line_of_stop(harness: &Harness, code: &StepCode, step: &Step) -> Result<Option<usize>> {
    let answer = (&*code.lesson.file(Side::Exercises), code.tree.source());
    let program = link(harness, code.lesson, answer, &code.steps, Profile::Full)?
        .compiled
        .program;
    let ran = program.map(|it| run(harness, &it, &Request::new(&step.name, None)));
    Ok(match ran.transpose()?.map(|it| it.ending) {
        Some(Ending::Stopped(stop)) => stop.line,
        _ => None,
    })
}

/// The edit that comes nearest to passing, of those that get past the error.
fn best_edit<'a>(
    harness: &Harness,
    code: &StepCode,
    (step, case): (&Step, usize),
    stop: &Stop,
    proposals: &'a [Proposal],
) -> Result<Option<(&'a Proposal, Edit, Run, Outcome)>> {
    let with_owner =
        |owner: &'a Proposal| owner.edits.iter().map(move |edit| (owner, edit.clone()));
    let (owners, edits): (Vec<_>, Vec<_>) = proposals.iter().flat_map(with_owner).unzip();
    let (expected, mut useful) = (snapshot::cases(code.lesson, &step.name)?, Vec::new());
    let request = Request {
        calls: Some(case + 1),
        time_limits: Some(SHORTEST_LIMITS),
        ..Request::new(&step.name, None)
    };
    for variants in variants::build(harness, code, &edits, (1..=edits.len()).collect())? {
        let trials = Vec::from_iter(variants.numbers.iter().map(|&number| [number, 0]));
        for (&trial, run) in trials.iter().zip(variants.run(harness, &request, &trials)?) {
            let (index, outcome) = (
                trial[0] - 1,
                Outcome::of(trial, &run, &expected[..=case], step.tolerance),
            );
            let must_pass = owners[index].rule.needs == Needs::Mend;
            let is_useful = match &run.ending {
                Ending::Stopped(next) => next.message != stop.message,
                _ => outcome.is_right_up_to(case) || outcome.has_right_size && !must_pass,
            };
            if is_useful {
                useful.push((owners[index], edits[index].clone(), run, outcome));
            }
        }
    }
    useful.sort_by_key(|it| it.0.rule.needs == Needs::Mend);
    Ok(useful
        .into_iter()
        .min_by(|a, b| b.3.progress.total_cmp(&a.3.progress)))
}

/// From the first rule that needs no mend. It names the operands only if they cannot be any others.
fn advice_without_mend(proposals: &[Proposal], stop: &Stop) -> Option<Advice> {
    let first = proposals.iter().find(|it| it.rule.needs != Needs::Mend)?;
    let mut advice = Advice {
        line: stop.line,
        ..Advice::default()
    };
    let is_other_place =
        |it: &Proposal| it.rule.says == first.rule.says && ![&*first.seen, ""].contains(&&*it.seen);
    if !proposals.iter().any(is_other_place) {
        advice.observe(&(first.seen.clone() + &first.origins));
    }
    advice.add(&first.rule.says);
    Some(advice)
}

/// The edits that the rules propose, for the search. It points to one place, so an edit that changes
/// several is left out.
pub(crate) fn edits(code: &StepCode, stop: &Stop) -> Vec<Edit> {
    let all = proposals(code, stop).into_iter().flat_map(|it| it.edits);
    all.filter(|it| it.place == it.changes[0].0 || it.diff(code.tree.source()).len() == 2)
        .collect()
}

fn proposals(code: &StepCode, stop: &Stop) -> Vec<Proposal> {
    let (source, message) = (
        code.tree.source(),
        described(&stop.message, code.tree.source()),
    );
    let (pieces, mut proposals) = (Pieces::of(source), Vec::new());
    for (rule, gaps) in CANDLE
        .iter()
        .filter_map(|it| Some((it, it.fits(&message)?)))
    {
        for site in rule.sites(&pieces) {
            let bytes = &site.found.bytes;
            let lines = line_at(source, bytes.start)..=line_at(source, bytes.end);
            let is_own = code.lines.iter().any(|it| it.contains(lines.start()));
            if !is_own || !rule.seen.is_empty() && stop.line.is_some_and(|it| !lines.contains(&it))
            {
                continue;
            }
            let mut seen = rule.seen.replace("$line", &lines.start().to_string());
            for (digit, gap) in (1..).zip(&gaps) {
                seen = seen.replace(&format!("${digit}"), gap);
            }
            let mut origins = String::new();
            for (letter, piece) in &site.found.variables {
                let words: Vec<&str> = source[piece.clone()].split_whitespace().collect();
                let operand = words.join(" ").replace(" .", ".");
                let operand = operand.trim_start_matches('&');
                if rule.seen.contains(&format!("${letter}")) {
                    seen = seen.replace(&format!("${letter}"), operand);
                    origins.extend(origin(&pieces, operand, bytes.start));
                }
            }
            let edit = |new| Edit::new((bytes.clone(), new), Slip::Tensors);
            proposals.push(Proposal {
                rule,
                seen,
                origins,
                edits: site.replacements.into_iter().map(edit).collect(),
            });
        }
        if rule.needs == Needs::Message {
            let edits = Vec::from_iter(replace_everywhere(code, &rule.everywhere));
            proposals.push(Proposal {
                rule,
                seen: String::new(),
                origins: String::new(),
                edits,
            });
        }
    }
    proposals
}

/// Where the variable `name` was last declared before this byte.
fn origin(pieces: &Pieces, name: &str, before: usize) -> Option<String> {
    let mut lets = pieces.find("let $v = $a;").into_iter();
    let declared = |it: &Match| it.variable('v').map(|it| &pieces.source[it]);
    let is_it = |it: &Match| declared(it).is_some_and(|it| it.trim_start_matches("mut ") == name);
    let found = lets.rfind(|it| it.bytes.end <= before && is_it(it))?;
    let line = line_at(pieces.source, found.bytes.start);
    Some(format!(" `{name}` comes from line {line}."))
}

/// It replaces the step's whole body, since a type has to change in all places at once.
fn replace_everywhere(code: &StepCode, pairs: &[[String; 2]]) -> Option<Edit> {
    let source = code.tree.source();
    let body = Outline::of(source).function(code.steps[0])?.body.clone();
    let old = &source[body.clone()];
    let found = pairs
        .iter()
        .filter_map(|[text, _]| Some((body.start + old.find(text)?, text.len())));
    let (start, length) = found.min()?;
    let new = pairs
        .iter()
        .fold(old.to_owned(), |code, [from, to]| code.replace(from, to));
    let mut edit = Edit::new((body, new), Slip::Tensors);
    edit.place = start..start + length;
    Some(edit)
}

/// The message with its shapes as the lessons write them. Then comes how the first two are related,
/// and whether the step uses autograd.
fn described(message: &str, source: &str) -> String {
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
    let autograd = if source.contains(".backward(") {
        "with autograd"
    } else {
        ""
    };
    let relation = match &shapes[..] {
        [a, b, ..] if message.contains("matmul") && a.len().min(b.len()) < 2 => "the ranks differ",
        [a, b, ..] if repeats_to(a, b) || repeats_to(b, a) => "one can be repeated",
        [a, b, ..] if a.len() != b.len() => "the ranks differ",
        [a, b, ..] if a.contains(&1) && a.iter().eq(b.iter().rev()) => "one is transposed",
        [a, b, ..] if a.last() == b.first() => "they have a matrix product",
        _ => "",
    };
    format!(
        "{}; {relation}; {autograd}",
        message.replace('[', "(").replace(']', ")")
    )
}
