//! Written questions: the file that asks them, and the answers in it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use course::{Course, Lesson};
use plumbing::text::printable;
use serde::{Deserialize, Serialize};

use super::tasks::Task;
use crate::base::{points::Points, text::line};

const INSTRUCTIONS: &str = "Write each answer below its question, and keep the headings. Hand in this file with your code.";

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// Its heading in the students' file, and its `item` in the markers'.
    pub id: String,
    pub text: String,
    pub points: Points,
}

impl Question {
    pub fn check_all(questions: &[Self], course: &Course, tasks: &[Task]) -> Result<()> {
        let mut seen = BTreeSet::from(["total".to_string()]);
        for Self { id, points, .. } in questions {
            ensure!(
                *points >= Points::ZERO,
                "the question `{}` has negative points",
                line(id)
            );
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
            ensure!(
                id.starts_with(|c: char| c.is_ascii_alphabetic())
                    && id.len() <= 40
                    && id.chars().all(is_plain),
                "the question's id `{}` has to be one short word, such as `q1`",
                line(id)
            );
            // Only this assignment's lessons count, since the course may gain a lesson of any name.
            let is_assigned = |lesson: &Lesson| tasks.iter().any(|it| it.lesson.id == lesson.id);
            ensure!(
                seen.insert(id.to_lowercase()) && !course.lesson(id).is_ok_and(is_assigned),
                "the question's id `{id}` already names something else"
            );
        }
        Ok(())
    }

    fn quoted(&self) -> impl Iterator<Item = String> {
        self.text
            .trim()
            .lines()
            .map(|text| format!("> {text}").trim_end().into())
    }

    /// What else is on the line, if it is this question's heading: `## why (5 points)`, or only `why:`.
    fn beside_heading<'a>(&self, line: &'a str) -> Option<&'a str> {
        let is_in_word = |c: char| c.is_alphanumeric() || "_-".contains(c);
        let rest = line.trim_start_matches(['#', '*', ' ']);
        let (word, after) = rest.split_at(rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()));
        let is_mark = |c: char| ":.?)*# ".contains(c);
        let worth = after.split_once(" points)").filter(|(start, _)| {
            let number = start.trim_start_matches(is_mark).strip_prefix('(');
            number.is_some_and(|number| number.parse::<Points>().is_ok())
        });
        let beside = worth
            .map_or(after, |(_, rest)| rest)
            .trim_start_matches(is_mark);
        let is_heading =
            line.starts_with('#') || worth.is_some() || beside.is_empty() && !after.contains('?');
        (word.eq_ignore_ascii_case(&self.id) && is_heading).then_some(beside)
    }
}

/// The file that students fill in.
pub fn blank_answers(title: &str, questions: &[Question]) -> String {
    let mut text = format!("# {}: written answers\n\n{INSTRUCTIONS}\n", line(title));
    for question in questions {
        let quoted: Vec<String> = question.quoted().collect();
        text += &format!(
            "\n## {} ({} points)\n\n{}\n\n\n",
            question.id,
            question.points,
            quoted.join("\n")
        );
    }
    text
}

/// Each question's answer, by its id. Where a heading is gone, the marker gets the whole file.
pub fn answers_in(text: &str, questions: &[Question]) -> BTreeMap<String, String> {
    let given: BTreeSet<String> = questions.iter().flat_map(Question::quoted).collect();
    let is_given = |line: &str| {
        given.contains(line.trim_end())
            || line == INSTRUCTIONS
            || line.ends_with(": written answers")
    };
    let lines: Vec<&str> = text.lines().filter(|line| !is_given(line)).collect();
    let (mut sections, mut current) = (BTreeMap::<&str, Vec<&str>>::new(), "");
    for line in &lines {
        match questions
            .iter()
            .find_map(|question| Some((question, question.beside_heading(line)?)))
        {
            Some((question, beside)) if !sections.contains_key(&*question.id) => {
                current = &question.id;
                sections.insert(current, vec![beside]);
            }
            _ => sections.entry(current).or_default().push(line),
        }
    }
    let join = |lines: &[&str]| printable(lines.join("\n").trim());
    let above_all = sections
        .get("")
        .map(|lines| join(lines))
        .unwrap_or_default();
    let answer = |question: &Question| match sections.get(&*question.id).map(|lines| join(lines)) {
        Some(own) if own.is_empty() => above_all.clone(),
        Some(own) => own,
        None if sections.values().all(|lines| join(lines).is_empty()) => String::new(),
        None => join(&lines),
    };
    questions
        .iter()
        .map(|question| (question.id.clone(), answer(question)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        answers_in(text, &questions()).into_values().collect()
    }

    fn questions() -> [Question; 2] {
        ["q1", "why"].map(|id| Question {
            id: id.into(),
            text: format!("Say,\n\nin {id}?"),
            points: Points::FOR_A_LESSON,
        })
    }

    #[test]
    fn answers_are_found_however_the_file_was_edited() {
        let blank = blank_answers("Set 1", &questions());
        assert_eq!(read(&blank), ["", ""]);
        assert_eq!(
            read(&(blank.replace("in q1?", "in q1?\nWhy not.\n> a quote") + "Two.")),
            ["Why not.\n> a quote", "Two."]
        );
        assert_eq!(read("Q1:\nOne.\n### Why?\nTwo."), ["One.", "Two."]);
        assert_eq!(
            read("## q1 (10 points) One.\n## why: Two."),
            ["One.", "Two."]
        );
        assert_eq!(read("One. Two."), ["One. Two.", "One. Two."]);
        assert_eq!(read("# q1\nOne.\nTwo."), ["One.\nTwo.", "# q1\nOne.\nTwo."]);
    }
}
