//! Finds work that equals another's, or the solutions, apart from names, comments and layout.
//!
//! Two people often write one short function alike, so a match counts only where it covers most
//! of a lesson, and enough code in all.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::Path,
};

use anyhow::Result;
use course::{Lesson, Part, Side};
use plumbing::files;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use xxhash_rust::xxh3::xxh3_64;

use crate::{archive::Archive, cases::Case};

/// In tokens. The steps of the shortest lesson have about 250.
const ENOUGH: usize = 150;
/// The share of what was written for a lesson, in per cent. Hints lead close to the solutions.
const SHARE_WITH_ANOTHER: usize = 50;
const SHARE_WITH_SOLUTION: usize = 75;
const KEYWORDS: [&str; 21] = [
    "as", "break", "const", "continue", "else", "f32", "f64", "false", "fn", "for", "if", "in",
    "let", "loop", "match", "move", "mut", "return", "true", "usize", "while",
];

/// The hash of a function's body, and its length in tokens.
type Print = (u64, usize);

pub struct Likeness {
    /// Places in the class.
    pub students: Vec<usize>,
    pub is_of_solutions: bool,
    pub lessons: Vec<String>,
}

/// Without recursion, since a student chooses how deep the brackets go.
fn tokens(source: &str) -> Vec<String> {
    let stream: TokenStream = source.parse().unwrap_or_default();
    let (mut tokens, mut open) = (Vec::<String>::new(), vec![(stream.into_iter(), "")]);
    while let Some((inside, closing)) = open.last_mut() {
        match inside.next() {
            Some(TokenTree::Group(group)) => {
                let (opening, closing) = match group.delimiter() {
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::Bracket => ("[", "]"),
                    _ => ("(", ")"),
                };
                // An attribute, which is also what a doc comment becomes.
                if opening == "[" && tokens.pop_if(|last| last == "#").is_some() {
                    continue;
                }
                tokens.push(opening.into());
                open.push((group.stream().into_iter(), closing));
            }
            Some(token) => tokens.push(token.to_string()),
            None => {
                tokens.pop_if(|last| last == ",");
                tokens.push(closing.to_string());
                open.pop();
            }
        }
    }
    proc_macro2::extra::invalidate_current_thread_spans();
    tokens
}

/// Of each function but `main`.
fn prints(source: &str) -> Vec<Print> {
    let (tokens, mut prints, mut at) = (tokens(source), Vec::new(), 0);
    while let Some(start) = tokens[at..]
        .iter()
        .position(|token| token == "fn")
        .map(|i| at + i)
    {
        let mut depth = 0;
        let closes = |token: &String| {
            depth += i32::from(token == "{") - i32::from(token == "}");
            token == "}" && depth <= 0
        };
        at = tokens[start..]
            .iter()
            .position(closes)
            .map_or(tokens.len(), |i| start + i + 1);
        if tokens.get(start + 1).is_some_and(|name| name != "main") {
            prints.push(print(&tokens[start..at]));
        }
    }
    prints
}

/// A name of the writer's choice becomes its number, in order of first use.
fn print(function: &[String]) -> Print {
    let mut names = HashMap::new();
    let token = |i: usize| function.get(i).map_or("", String::as_str);
    let plain: Vec<String> = (0..function.len())
        .map(|i| {
            let before = [2, 1].map(|back| token(i.wrapping_sub(back)));
            let is_member = before == [":", ":"] || before[1] == "." && before[0] != ".";
            let is_path = [token(i + 1), token(i + 2)] == [":", ":"]
                || token(i + 1) == "!" && token(i + 2) != "=";
            let is_word = token(i).starts_with(|c: char| c.is_lowercase() || c == '_');
            if is_word && !is_member && !is_path && !KEYWORDS.contains(&token(i)) {
                let next = names.len();
                format!("${}", names.entry(token(i)).or_insert(next))
            } else if token(i).ends_with('"') {
                "\"".into()
            } else {
                token(i).into()
            }
        })
        .collect();
    let body = &plain[plain.iter().position(|token| token == "{").unwrap_or(0)..];
    (xxh3_64(body.join(" ").as_bytes()), body.len())
}

/// `cache` keeps each file's prints between runs.
pub fn likenesses(
    cases: &[Case],
    lessons: &[&Lesson],
    archive: &Archive,
    cache: &Path,
) -> Result<Vec<Likeness>> {
    let kept = fs::read(cache)
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut known: BTreeMap<String, Vec<Print>> = kept.unwrap_or_default();
    // By who is alike, and whether that is with the solutions: the lessons and the tokens.
    let mut alike: BTreeMap<(bool, Vec<usize>), (Vec<String>, usize)> = BTreeMap::new();
    for lesson in lessons {
        let given = prints(&lesson.read(Part::Starter)?);
        let solved = prints(&lesson.read(Part::Answer(Side::Solutions))?);
        let mut holders: HashMap<Print, Vec<usize>> = HashMap::new();
        let mut written = vec![0; cases.len()];
        for (i, case) in cases.iter().enumerate() {
            let Some(answer) = case.work.lessons[&lesson.id].answer() else {
                continue;
            };
            if !known.contains_key(&answer.sha256) {
                known.insert(
                    answer.sha256.clone(),
                    prints(&archive.text(&answer.sha256)?),
                );
            }
            for print in known[&answer.sha256]
                .iter()
                .filter(|print| !given.contains(print))
            {
                written[i] += print.1;
                let holders = holders.entry(*print).or_default();
                holders.extend((holders.last() != Some(&i)).then_some(i));
            }
        }
        for (key, tokens) in shared(holders, &solved, &written, cases) {
            let (lessons, sum) = alike.entry(key).or_default();
            lessons.push(lesson.id.clone());
            *sum += tokens;
        }
    }
    files::write(cache, serde_json::to_string(&known)?)?;
    let mut found: Vec<Likeness> = Vec::new();
    alike.retain(|_, (_, tokens)| *tokens >= ENOUGH);
    for ((is_of_solutions, students), (lessons, _)) in alike {
        // All who have the same lessons' solutions share one entry.
        let is_same = |other: &&mut Likeness| other.is_of_solutions && other.lessons == lessons;
        match found.iter_mut().find(is_same) {
            Some(entry) if is_of_solutions => entry.students.extend(students),
            _ => found.push(Likeness {
                students,
                is_of_solutions,
                lessons,
            }),
        }
    }
    Ok(found)
}

/// Those who share most of one lesson, with the solution or each other, and how many tokens.
fn shared(
    holders: HashMap<Print, Vec<usize>>,
    solved: &[Print],
    written: &[usize],
    cases: &[Case],
) -> HashMap<(bool, Vec<usize>), usize> {
    let (mut shared, mut as_solved) = (HashMap::new(), vec![0; cases.len()]);
    for (print, students) in holders {
        let group = |i: &usize| cases[*i].student.group.as_ref();
        let is_one_group = students
            .iter()
            .all(|i| group(i).is_some() && group(i) == group(&students[0]));
        if solved.contains(&print) {
            students.iter().for_each(|&i| as_solved[i] += print.1);
        } else if students.len() > 1 && !is_one_group {
            *shared.entry((false, students)).or_default() += print.1;
        }
    }
    let has_solution =
        |i: usize| as_solved[i] > 0 && 100 * as_solved[i] >= SHARE_WITH_SOLUTION * written[i];
    shared.retain(|(_, students), tokens| {
        // What they all have from the solution, they also have in common.
        *tokens += students.iter().map(|&i| as_solved[i]).min().unwrap_or(0);
        let is_most =
            |i: &&usize| !has_solution(**i) && 100 * *tokens >= SHARE_WITH_ANOTHER * written[**i];
        students.iter().filter(is_most).count() > 1
    });
    shared.extend(
        (0..cases.len())
            .filter(|&i| has_solution(i))
            .map(|i| ((true, vec![i]), as_solved[i])),
    );
    shared
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_comments_and_layout_make_no_difference_and_all_else_does() {
        let of = |body: &str| {
            prints(&format!(
                "/// Doc\npub fn f(n: usize) -> f64 {{ {body} }} fn main() {{ 1 }}"
            ))
        };
        let original = of("let gap = g(n, \"a\"); (0..n).sum() - gap.abs()");
        assert_eq!(original.len(), 1);
        assert_eq!(
            original,
            of("let /* mine */ step =\n h(n, \"b\",); /// so\n (0..n).sum() - step.abs()")
        );
        assert_ne!(
            original,
            of("let gap = g(n, \"a\"); (0..gap).sum() - n.abs()")
        );
        assert_ne!(
            original,
            of("let gap = g(n, \"a\"); (0..n).sum() - gap.sqrt()")
        );
    }

    #[test]
    fn any_text_can_be_read() {
        let deep = format!(
            "fn f() {{ {}{} }}",
            "(".repeat(100_000),
            ")".repeat(100_000)
        );
        assert_eq!(prints(&deep)[0].1, 200_002);
        assert!(prints("fn f() { \"never closed").is_empty() && prints("fn").len() < 2);
    }
}
