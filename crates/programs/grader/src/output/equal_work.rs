//! Finds code that equals another student's, or the solutions, apart from names, comments and layout.
//!
//! Two people often write one short function alike, so a match is listed only where it covers much
//! of a lesson, and enough code in all.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use course::{Lesson, Part, Side};

use crate::{
    base::code::{Fingerprint, items},
    record::Facts,
    score::Gradebook,
};

/// In tokens. The steps of the shortest lesson have about 250.
const ENOUGH: usize = 150;
/// The share of what was written for a lesson, in per cent. Hints lead close to the solutions.
const SHARE_WITH_ANOTHER: usize = 50;
const SHARE_WITH_SOLUTION: usize = 75;

type Code = BTreeSet<Fingerprint>;

/// Each step, and the functions that the steps call. The other functions only serve `main`, and may
/// have come with an earlier version of the starter.
fn code(lesson: &Lesson, source: &str) -> Code {
    let (mut others, mut found) = (items(source), Code::new());
    let mut names: Vec<&str> = lesson.steps.iter().map(|step| &*step.name).collect();
    while let Some(name) = names.pop() {
        for function in others.extract_if(.., |it| it.function_name() == Some(name)) {
            let triples = function.tokens.windows(3);
            let calls = triples.filter(|it| it[0].text != "." && it[2].text == "(");
            names.extend(calls.map(|it| it[1].text));
            found.extend((!function.is_placeholder()).then(|| function.fingerprint()));
        }
    }
    found
}

fn tokens<'a>(functions: impl IntoIterator<Item = &'a Fingerprint>) -> usize {
    functions.into_iter().map(|(_, length)| length).sum()
}

/// Each likeness, as the places of its students and a sentence that says how much is equal.
pub fn likenesses(book: &Gradebook, facts: &Facts) -> Result<Vec<(Vec<usize>, String)>> {
    // A student who is alone in a list is like the solutions.
    let mut alike: BTreeMap<Vec<usize>, (Vec<String>, usize)> = BTreeMap::new();
    for (place, lesson) in facts.settings.lessons().into_iter().enumerate() {
        let given = code(lesson, &lesson.read(Part::Starter)?);
        let solved = code(lesson, &lesson.read(Part::Answer(Side::Solutions))?);
        let hashes = book.students.iter().map(|it| &it.lessons[place].sha256);
        let texts = hashes.map(|hash| facts.record.text(hash.as_deref().unwrap_or_default()));
        let written: Vec<Code> = texts.map(|text| &code(lesson, text) - &given).collect();
        for (students, equal) in shared(&written, &solved, book) {
            let shares = students.iter().map(|&i| 100 * equal / tokens(&written[i]));
            let share = match (shares.clone().min().unwrap_or(0), shares.max().unwrap_or(0)) {
                (least, most) if least == most => format!("{most}%"),
                (least, most) => format!("{least}% to {most}%"),
            };
            let (shares, sum) = alike.entry(students).or_default();
            shares.push(format!("{share} of {}", lesson.id));
            *sum += equal;
        }
    }
    let (mut found, mut with_solutions) = (Vec::new(), BTreeMap::<_, Vec<usize>>::new());
    for (students, (shares, _)) in alike.into_iter().filter(|it| it.1.1 >= ENOUGH) {
        let shares = shares.join(", ");
        match students[..] {
            [one] => with_solutions.entry(shares).or_default().push(one),
            _ => found.push((students, format!("equal to each other: {shares}"))),
        }
    }
    for (shares, students) in with_solutions {
        found.push((students, format!("equal to the solutions: {shares}")));
    }
    Ok(found)
}

/// Those who share much of one lesson, with the solution or each other, and how many tokens.
fn shared(written: &[Code], solved: &Code, book: &Gradebook) -> HashMap<Vec<usize>, usize> {
    let (mut shared, mut holders) = (HashMap::new(), HashMap::<_, Vec<usize>>::new());
    let covers = |equal, i: usize, share| equal > 0 && 100 * equal >= share * tokens(&written[i]);
    for (i, own) in written.iter().enumerate() {
        let equal = tokens(own.intersection(solved));
        shared.extend(covers(equal, i, SHARE_WITH_SOLUTION).then(|| (vec![i], equal)));
        for function in own.difference(solved) {
            holders.entry(function).or_default().push(i);
        }
    }
    for students in holders.into_values() {
        let group = |i: &usize| book.students[*i].group.as_ref();
        let first = group(&students[0]);
        let is_one_group = first.is_some() && students.iter().all(|i| group(i) == first);
        let all_have = |it: &&Fingerprint| students.iter().all(|&i| written[i].contains(it));
        let equal = tokens(written[students[0]].iter().filter(all_have));
        let is_much =
            |&&i: &&_| !shared.contains_key(&[i][..]) && covers(equal, i, SHARE_WITH_ANOTHER);
        if !is_one_group && students.iter().filter(is_much).count() > 1 {
            shared.insert(students, equal);
        }
    }
    shared
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_steps_and_their_helpers_are_compared() {
        let course = course::Course::find().unwrap();
        let steps = "pub fn grid() { gap(1).map(2) } fn gap() { half(gap()) } fn half() { 1 }";
        let given = "fn main() { map(grid()) } fn map() { 2 }";
        let prints = |source: &str| super::code(course.lesson("1").unwrap(), source);
        assert_eq!(prints(steps).len(), 3);
        assert_eq!(prints(&format!("{given} {steps}")), prints(steps));
    }
}
