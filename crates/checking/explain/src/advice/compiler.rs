//! Advice on compile errors.
//!
//! The rules propose changes for the first error, and one call of the compiler tries them all. The
//! best one is kept, and the next error follows. A change that only turns the error into another,
//! as adding a `?` can, is kept only if further changes then remove that one too.

use std::ops::Range;

use anyhow::Result;
use checker::{
    Harness, Verdict,
    build::{Diagnostic, Profile, compile},
};
use course::Lesson;
use sandbox::Cancelled;
use source::{Change, Outline, Pieces, line_at};

use super::{
    Advice,
    rules::{COMPILER, Needs, Rule, changed, overlap},
};

const MOST_ERRORS: usize = 12;
/// How many changes one error may take, and how many unfinished ones are followed at a time.
const LONGEST_CHAIN: usize = 3;
const MOST_CHANGES_AT_ONCE: usize = 24;
/// rustc reports this error in its last stage. Without it, it may not have looked at the rest.
const LAST_STAGE: &str = "fn last_stage(moved: String) -> [String; 2] { [moved, moved] }";
/// A right change can bring these errors to light in its own text: another type, a move, or a missing
/// `mut`. Any other error there shows that the change is wrong.
const FOLLOW_A_MEND: [&str; 5] = ["E0308", "E0382", "E0384", "E0507", "E0596"];
const MENDED_ELSEWHERE: &str =
    "This error follows from another, and goes away when that is mended.";

#[derive(Clone)]
struct Error {
    /// rustc's code, message, labels and notes, for the rules to match.
    message: String,
    line: usize,
    /// The main one first.
    places: Vec<Range<usize>>,
    /// What rustc says of each of its suggestions, with the change.
    suggestions: Vec<(String, Change)>,
}

/// The answer after some changes.
#[derive(Clone, Default)]
struct Draft {
    source: String,
    errors: Vec<Error>,
    /// The rules of the changes that were made for one error.
    rules: Vec<&'static Rule>,
    /// The error that the next change is for. `None` once it is mended.
    open: Option<Error>,
}

pub(super) fn advise(
    harness: &Harness,
    lesson: &Lesson,
    source: &str,
    verdict: &Verdict,
) -> Result<Vec<Advice>> {
    let (outline, error_lines) = (
        Outline::of(source),
        verdict.errors.iter().flat_map(|it| it.line),
    );
    let broken = Vec::from_iter(
        error_lines
            .clone()
            .filter_map(|line| function_at(&outline, source, line)),
    );
    let (original, mut advice) = (outline.with_only(source, &broken), Vec::<Advice>::new());
    let mut draft = Draft {
        source: original.clone(),
        ..Draft::default()
    };
    match mend_all(harness, lesson, &mut draft, &mut advice) {
        Err(error) if !error.is::<Cancelled>() => return Err(error),
        _ => {}
    }
    let is_clean = |line: &usize| draft.errors.iter().all(|it| it.line != *line);
    // An error that remains can hide others, so then less is certain.
    let compiles = draft.errors.is_empty() && !advice.is_empty();
    let heading = if compiles {
        "This compiles:"
    } else {
        "With this change, the error is gone:"
    };
    for one in &mut advice {
        if one.changed_lines.iter().chain(&one.line).all(is_clean) {
            one.show_mend(heading, &draft.source);
        }
    }
    for line in error_lines.filter(|_| compiles) {
        if advice.iter().all(|it| it.line != Some(line)) {
            Advice::at(&mut advice, line).observe(MENDED_ELSEWHERE);
        }
    }
    for one in &mut advice {
        let function = one
            .line
            .and_then(|line| function_at(&outline, source, line));
        let reaches = |step: &String, function: &String| {
            let helpers = outline.reached_from(step, |name| !lesson.has_step(name));
            step == function || !lesson.has_step(function) && helpers.contains(function)
        };
        let steps = lesson.steps.iter().map(|it| it.name.clone());
        one.steps = steps
            .filter(|step| function.iter().any(|it| reaches(step, it)))
            .collect();
    }
    Ok(advice)
}

fn function_at(outline: &Outline, source: &str, line: usize) -> Option<String> {
    let lines = |bytes: &Range<usize>| line_at(source, bytes.start)..=line_at(source, bytes.end);
    let function = outline
        .functions
        .iter()
        .find(|it| lines(&it.whole).contains(&line))?;
    Some(function.name.clone())
}

fn mend_all(
    harness: &Harness,
    lesson: &Lesson,
    draft: &mut Draft,
    advice: &mut Vec<Advice>,
) -> Result<()> {
    // The tables are read while the compiler runs.
    std::thread::spawn(|| COMPILER.len());
    draft.errors = errors_of(harness, &[&draft.source])?.remove(0);
    let mut given_up: Vec<Error> = Vec::new();
    for _ in 0..MOST_ERRORS {
        let is_new = |error: &&Error| {
            given_up
                .iter()
                .all(|it| (it.line, &it.message) != (error.line, &error.message))
        };
        let Some(error) = draft.errors.iter().find(is_new).cloned() else {
            break;
        };
        let start = Draft {
            rules: Vec::new(),
            open: Some(error.clone()),
            ..draft.clone()
        };
        if let Some(mended) = mend(harness, lesson, start)? {
            let one = Advice::at(advice, error.line);
            mended.rules.iter().for_each(|rule| one.add(&rule.says));
            one.note_change(&draft.source, &mended.source);
            *draft = mended;
        } else {
            let mut rules = proposals(&Pieces::of(&draft.source), &error).into_iter();
            if let Some((rule, ..)) = rules.find(|(_, is_sure, _)| *is_sure) {
                Advice::at(advice, error.line).add(&rule.says);
            }
            given_up.push(error);
        }
    }
    Ok(())
}

/// The draft with the fewest errors, of those that mend the open error with the fewest changes.
fn mend(harness: &Harness, lesson: &Lesson, start: Draft) -> Result<Option<Draft>> {
    let mut unfinished = vec![start];
    for _ in 0..LONGEST_CHAIN {
        let mut drafts = Vec::new();
        for draft in &unfinished {
            drafts.extend(try_changes(harness, lesson, draft)?);
        }
        drafts.sort_by_key(|it| (it.open.is_some(), it.errors.len()));
        drafts.truncate(LONGEST_CHAIN);
        if drafts.first().is_none_or(|best| best.open.is_none()) {
            return Ok(drafts.into_iter().next());
        }
        unfinished = drafts;
    }
    Ok(None)
}

/// A draft for each proposed change that makes a difference to the open error.
fn try_changes(harness: &Harness, lesson: &Lesson, draft: &Draft) -> Result<Vec<Draft>> {
    let (Some(error), pieces) = (&draft.open, Pieces::of(&draft.source)) else {
        return Ok(Vec::new());
    };
    let forbidden = Vec::from_iter(lesson.steps.iter().flat_map(|it| &it.forbids));
    let mut tried: Vec<(&Rule, Change, String)> = Vec::new();
    for (rule, _, changes) in proposals(&pieces, error) {
        for (bytes, new) in changes {
            let source = changed(&draft.source, &bytes, &new);
            let is_allowed = !forbidden
                .iter()
                .any(|it| new.contains(&format!("polyreg::{it}")));
            // Taking away what an earlier change added is no progress.
            let undoes = !draft.rules.is_empty() && draft.source[bytes.clone()].contains(&new);
            if is_allowed
                && !undoes
                && tried.len() < MOST_CHANGES_AT_ONCE
                && tried.iter().all(|it| it.2 != source)
            {
                tried.push((rule, (bytes, new), source));
            }
        }
    }
    let sources = Vec::from_iter(tried.iter().map(|it| it.2.as_str()));
    let (results, mut drafts) = (errors_of(harness, &sources)?, Vec::new());
    for ((rule, (bytes, new), source), errors) in tried.into_iter().zip(results) {
        let main = &error.places[0];
        let before = bytes.start.min(main.start)..bytes.end.max(main.end);
        let after = before.start..before.end + new.len() - bytes.len();
        let mut others = Vec::from_iter(
            draft
                .errors
                .iter()
                .filter(|it| overlap(&it.places[0], &before)),
        );
        others.retain(|it| (&it.places, &it.message) != (&error.places, &error.message));
        let mut inside = errors.iter().filter(|it| overlap(&it.places[0], &after));
        let open = inside.find(|new| {
            let known = others.iter().position(|old| old.message == new.message);
            known.map(|index| others.remove(index)).is_none()
        });
        let is_in_our_text = |it: &Error| {
            let (place, is_later_stage) = (
                &it.places[0],
                FOLLOW_A_MEND
                    .iter()
                    .any(|code| it.message.starts_with(code)),
            );
            let is_inside = bytes.start <= place.start && place.end <= bytes.start + new.len();
            is_inside
                && !is_later_stage
                && !draft.source[bytes.clone()].contains(&source[place.clone()])
        };
        if open.is_none_or(|it| it.message != error.message) && !errors.iter().any(is_in_our_text) {
            let (rules, open) = ([&draft.rules[..], &[rule]].concat(), open.cloned());
            drafts.push(Draft {
                source,
                errors,
                rules,
                open,
            });
        }
    }
    Ok(drafts)
}

/// Each rule for the error, whether it is true even if none of its changes works, and those changes.
fn proposals(pieces: &Pieces, error: &Error) -> Vec<(&'static Rule, bool, Vec<Change>)> {
    let main = &error.places[0];
    let near = Vec::from_iter(error.places.iter().flat_map(|it| pieces.at(it)));
    let words = |code: &str| {
        Vec::from_iter(
            code.split(|c: char| !c.is_alphanumeric() && c != '_')
                .map(String::from),
        )
    };
    let used = words(&pieces.source[near[0].clone()]);
    let propose = |rule: &'static Rule| {
        let (mut is_sure, mut changes) = (rule.needs == Needs::Message, Vec::new());
        for site in rule.sites(pieces) {
            let (bytes, variables) = (&site.found.bytes, &site.found.variables);
            let is_relevant = match pieces.variable(&site.found, 'v') {
                Some(name) => words(name)
                    .iter()
                    .any(|it| !it.is_empty() && used.contains(it)),
                None if site.pattern == "$a" => near.contains(bytes),
                None => {
                    overlap(bytes, &near[0]) || error.places.iter().any(|it| overlap(bytes, it))
                }
            };
            let is_in_variable = variables
                .iter()
                .any(|(_, it)| it.start <= main.start && main.end <= it.end);
            // rustc often notices an error of syntax some way after its cause.
            let is_at_error = match pieces.parses || error.message.starts_with("E0") {
                true => overlap(bytes, main) && !is_in_variable,
                false => line_at(pieces.source, bytes.start) == error.line,
            };
            is_sure |= rule.needs == Needs::Code && is_at_error;
            if is_at_error && rule.needs == Needs::Code || is_relevant && rule.needs != Needs::Code
            {
                changes.extend(
                    site.replacements
                        .into_iter()
                        .map(|new| (bytes.clone(), new)),
                );
            }
        }
        let is_wanted =
            |it: &&(String, Change)| rule.rustc.iter().any(|words| it.0.contains(words));
        changes.extend(
            error
                .suggestions
                .iter()
                .filter(is_wanted)
                .map(|it| it.1.clone()),
        );
        (rule, is_sure, changes)
    };
    let mut all = Vec::from_iter(
        COMPILER
            .iter()
            .filter(|rule| rule.fits(&error.message).is_some())
            .map(propose),
    );
    // A rule that knows this code and offers no change for it says that no small change is right.
    let is_final = |(rule, is_sure, changes): &(&Rule, bool, Vec<_>)| {
        rule.needs == Needs::Code && *is_sure && changes.is_empty()
    };
    all.truncate(all.iter().position(is_final).map_or(all.len(), |it| it + 1));
    all
}

/// The errors of each source, with syntax errors first. Each is a module of one crate.
fn errors_of(harness: &Harness, sources: &[&str]) -> Result<Vec<Vec<Error>>> {
    if sources.is_empty() {
        return Ok(Vec::new());
    }
    let names = Vec::from_iter((0..sources.len()).map(|i| format!("m{i}.rs")));
    let modules = String::from_iter((0..sources.len()).map(|i| format!("mod m{i};")));
    let root = format!("{modules} {LAST_STAGE}");
    let mut files = vec![("all.rs", root.as_str())];
    files.extend(
        names
            .iter()
            .map(String::as_str)
            .zip(sources.iter().copied()),
    );
    let errors = compile(harness, "all", &files, Profile::TypeCheck)?.errors;
    let is_complete = errors.iter().any(|it| !it.places("all.rs").is_empty());
    if !is_complete && sources.len() > 1 {
        let one_by_one = sources
            .iter()
            .map(|it| Ok(errors_of(harness, &[it])?.remove(0)));
        return one_by_one.collect();
    }
    let of_file = |&(file, source): &(&str, &str)| {
        let mut own = Vec::from_iter(errors.iter().filter_map(|it| Error::new(it, file, source)));
        // Python's `**` parses as a product with a dereference, and so causes the other errors on its line.
        own.sort_by_key(|it| {
            (
                it.message.starts_with("E0"),
                it.line,
                !it.message.starts_with("E0614"),
            )
        });
        anyhow::ensure!(is_complete || !own.is_empty(), Cancelled);
        Ok(own)
    };
    files[1..].iter().map(of_file).collect()
}

impl Error {
    fn new(error: &Diagnostic, file: &str, source: &str) -> Option<Self> {
        let mut places = error.places(file);
        let line = line_at(source, places.first()?.start);
        let mut parts = Vec::from_iter(error.code.iter().map(|it| it.code.as_str()));
        let mut suggestions = Vec::new();
        for part in [error].into_iter().chain(&error.children) {
            let changes = part
                .spans
                .iter()
                .filter_map(|it| it.place(file).zip(it.suggested_replacement.clone()));
            match joined(source, changes.collect()) {
                // Short names are all similar to each other.
                Some((_, name)) if part.message.contains("similar name") && name.len() < 5 => {}
                Some(change) => suggestions.push((part.message.clone(), change)),
                None => places.extend(part.places(file)),
            }
            // The lists of other types that have a trait would fit rules by accident.
            let is_list = part.message.contains("other types implement")
                || part.message.contains("is implemented for");
            parts.extend((!is_list).then_some(&*part.message));
            parts.extend(part.spans.iter().flat_map(|it| it.label.as_deref()));
        }
        let message = parts.join("; ").replace("candle_core::", "");
        Some(Self {
            message,
            line,
            places,
            suggestions,
        })
    }
}

/// The parts of a suggestion as one change. Of parts that are alternatives, it takes the first.
fn joined(source: &str, mut parts: Vec<Change>) -> Option<Change> {
    parts.sort_by_key(|it| it.0.start);
    parts.dedup_by_key(|it| it.0.start);
    let (mut bytes, mut text) = parts.first()?.clone();
    for (later, new) in &parts[1..] {
        text += &[source.get(bytes.end..later.start)?, new].concat();
        bytes.end = later.end;
    }
    Some((bytes, text))
}
