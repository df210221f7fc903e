//! Finds code that equals another student's, or the solutions, apart from names, comments and layout.
//!
//! Two people often write one short function alike, so a match is listed only where it covers much
//! of a lesson, and enough code in all.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use course::{Lesson, Part, Side};

use crate::{
    base::code::{Fingerprint, items},
    record::Record,
    score::Gradebook,
};

/// In tokens. The steps of the shortest lesson have about 250.
const ENOUGH: usize = 150;
/// The share of what was written for a lesson, in per cent. Hints lead close to the solutions.
const SHARE_WITH_ANOTHER: usize = 50;
const SHARE_WITH_SOLUTION: usize = 75;

/// Whether the likeness is with the solutions, and the places of the students in the class.
type Who = (bool, Vec<usize>);

/// Of each step, and of the functions that the steps call. The other functions only serve `main`,
/// and may have come with an earlier version of the starter.
fn fingerprints(lesson: &Lesson, source: &str) -> Vec<Fingerprint> {
    let mut others = items(source);
    let mut names: Vec<&str> = lesson.steps.iter().map(|step| &*step.name).collect();
    let mut found = Vec::new();
    while let Some(name) = names.pop() {
        for function in others.extract_if(.., |it| it.function_name() == Some(name)) {
            let calls = function
                .tokens
                .windows(3)
                .filter(|it| it[0].text != "." && it[2].text == "(");
            names.extend(calls.map(|it| it[1].text));
            found.extend((!function.is_placeholder()).then(|| function.fingerprint()));
        }
    }
    found
}

/// Each likeness, as its students and a sentence that says how much is equal.
pub fn likenesses(
    book: &Gradebook,
    lessons: &[&Lesson],
    record: &Record,
) -> Result<Vec<(Vec<usize>, String)>> {
    let mut alike: BTreeMap<Who, (Vec<String>, usize)> = BTreeMap::new();
    for (place, lesson) in lessons.iter().enumerate() {
        let given = fingerprints(lesson, &lesson.read(Part::Starter)?);
        let solved = fingerprints(lesson, &lesson.read(Part::Answer(Side::Solutions))?);
        let mut holders: HashMap<Fingerprint, Vec<usize>> = HashMap::new();
        let mut written = vec![0; book.students.len()];
        for (i, grade) in book.students.iter().enumerate() {
            let own = fingerprints(
                lesson,
                grade.lessons[place]
                    .sha256
                    .as_ref()
                    .map_or("", |it| record.text(it)),
            );
            for print in own.into_iter().filter(|it| !given.contains(it)) {
                written[i] += print.1;
                let holders = holders.entry(print).or_default();
                holders.extend((holders.last() != Some(&i)).then_some(i));
            }
        }
        for (who, tokens) in shared(holders, &solved, &written, book) {
            let shares = who.1.iter().map(|&i| 100 * tokens / written[i]);
            let (least, most) = (shares.clone().min().unwrap_or(0), shares.max().unwrap_or(0));
            let share = if least == most {
                format!("{most}%")
            } else {
                format!("{least}% to {most}%")
            };
            let (shares, sum) = alike.entry(who).or_default();
            shares.push(format!("{share} of {}", lesson.id));
            *sum += tokens;
        }
    }
    let (mut with_others, mut with_solutions) = (Vec::new(), BTreeMap::<String, Vec<usize>>::new());
    for ((is_of_solutions, students), (shares, _)) in
        alike.into_iter().filter(|it| it.1.1 >= ENOUGH)
    {
        let shares = shares.join(", ");
        match is_of_solutions {
            true => with_solutions
                .entry(format!("equal to the solutions: {shares}"))
                .or_default()
                .extend(students),
            false => with_others.push((students, format!("equal to each other: {shares}"))),
        }
    }
    with_others.extend(
        with_solutions
            .into_iter()
            .map(|(text, students)| (students, text)),
    );
    Ok(with_others)
}

/// Those who share much of one lesson, with the solution or each other, and how many tokens.
fn shared(
    holders: HashMap<Fingerprint, Vec<usize>>,
    solved: &[Fingerprint],
    written: &[usize],
    book: &Gradebook,
) -> HashMap<Who, usize> {
    let (mut shared, mut as_solved) = (HashMap::new(), vec![0; written.len()]);
    for (print, students) in &holders {
        let group = |i: &usize| book.students[*i].group.as_ref();
        let is_one_group = students
            .iter()
            .all(|i| group(i).is_some() && group(i) == group(&students[0]));
        if solved.contains(print) {
            students.iter().for_each(|&i| as_solved[i] += print.1);
        } else if students.len() > 1 && !is_one_group {
            shared.insert((false, students.clone()), 0);
        }
    }
    let has_solution =
        |i: usize| as_solved[i] > 0 && 100 * as_solved[i] >= SHARE_WITH_SOLUTION * written[i];
    let mut prints_of = vec![Vec::new(); written.len()];
    for (print, students) in &holders {
        students.iter().for_each(|&i| prints_of[i].push(print));
    }
    shared.retain(|(_, students), tokens| {
        let all_have = |print: &&&Fingerprint| {
            students
                .iter()
                .all(|i| holders[**print].binary_search(i).is_ok())
        };
        *tokens = prints_of[students[0]]
            .iter()
            .filter(all_have)
            .map(|print| print.1)
            .sum();
        let is_much =
            |i: &&usize| !has_solution(**i) && 100 * *tokens >= SHARE_WITH_ANOTHER * written[**i];
        students.iter().filter(is_much).count() > 1
    });
    shared.extend(
        (0..written.len())
            .filter(|&i| has_solution(i))
            .map(|i| ((true, vec![i]), as_solved[i])),
    );
    shared
}

#[test]
fn only_the_steps_and_their_helpers_are_compared() {
    let course = course::Course::find().unwrap();
    let steps = "pub fn grid() { gap(1).map(2) } fn gap() { half(gap()) } fn half() { 1 }";
    let given = "fn main() { map(grid()) } fn map() { 2 }";
    let prints = |source: &str| fingerprints(&course.lessons[0], source);
    assert_eq!(prints(steps).len(), 3);
    assert_eq!(prints(&format!("{given} {steps}")), prints(steps));
}
