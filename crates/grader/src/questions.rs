//! Written questions: the file that asks them, the answers in it, and the markers' page.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use course::Course;
use pages::escape;
use plumbing::text::printable;
use serde::Deserialize;

use crate::{
    grades::{Gradebook, QuestionGrade, StudentGrade, Written},
    html::{document, link, out_of},
    intake::Answer,
    points::Points,
    table::Table,
    text::{counted, line, some_of},
};

const INSTRUCTIONS: &str = "Write each answer below its question, and keep the headings. Hand in this file with your code.";

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// Its heading in the students' file, and its `item` in the markers'.
    pub id: String,
    pub text: String,
    pub points: Points,
}

impl Question {
    pub fn check_all(questions: &[Self], course: &Course) -> Result<()> {
        let mut seen = BTreeSet::from(["total".to_string()]);
        for Self { id, .. } in questions {
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
            ensure!(
                id.starts_with(|c: char| c.is_ascii_alphabetic())
                    && id.len() <= 40
                    && id.chars().all(is_plain),
                "the question's id `{}` has to be one short word, such as `q1`",
                line(id)
            );
            ensure!(
                seen.insert(id.to_lowercase()) && course.lesson(id).is_err(),
                "the question's id `{id}` already names something else"
            );
        }
        Ok(())
    }

    pub fn blank_marks_file(&self) -> String {
        format!("questions/{}.csv", self.id)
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

/// The answer in the first of `files` that has one, and that file, as old as the answer is.
/// `answers` has those of each file.
pub fn latest_answer(
    question: &Question,
    files: &[Answer],
    answers: &[BTreeMap<String, String>],
) -> Option<(String, Answer)> {
    let texts = answers
        .iter()
        .map(|answers| &answers[&question.id])
        .zip(files);
    let (text, file) = texts.clone().find(|(text, _)| !text.is_empty())?;
    let same = texts.filter(|(other, _)| *other == text);
    let stamps = same.flat_map(|(_, file)| file.stamps.clone()).collect();
    Some((
        text.clone(),
        Answer {
            stamps,
            ..file.clone()
        },
    ))
}

impl Gradebook {
    fn answers_to<'a>(
        &'a self,
        question: &'a Question,
    ) -> impl Iterator<Item = (&'a StudentGrade, &'a QuestionGrade)> {
        self.students.iter().filter_map(|student| {
            Some((
                student,
                student
                    .questions
                    .iter()
                    .find(|grade| grade.id == question.id)?,
            ))
        })
    }

    /// A row for each answer that waits for its mark.
    pub fn blank_marks(&self, question: &Question) -> Result<Vec<u8>> {
        let waiting = self
            .answers_to(question)
            .filter(|(_, grade)| grade.status == Written::Unmarked);
        let max = question.points.to_string();
        let rows = waiting
            .map(|(student, _)| [&*student.student, &student.name, &question.id, &max, "", ""]);
        let rows = [["student", "name", "item", "max", "points", "comment"]]
            .into_iter()
            .chain(rows);
        Table::of(rows.map(|row| row.map(Into::into).into())).bytes()
    }

    pub fn question_page(&self, question: &Question) -> String {
        let (mut sections, mut silent, mut waiting) = (String::new(), Vec::new(), 0);
        for (student, grade) in self.answers_to(question) {
            let who = link("../", student);
            if grade.status == Written::NoAnswer {
                silent.push(who);
                continue;
            }
            waiting += usize::from(grade.status == Written::Unmarked);
            let answer = match (grade.answer.is_empty(), student.documents.is_empty()) {
                (false, _) => format!("<p class=\"answer\">{}</p>", escape(&grade.answer)),
                (_, false) => format!(
                    "<p>No answer was read. Look in {}.</p>",
                    pages::prose(&line(&some_of(&student.documents)))
                ),
                _ => "<p>No answer.</p>".into(),
            };
            let points = grade
                .points
                .map_or("not marked yet".into(), |_| out_of(grade.points, grade.max));
            sections += &format!(
                "<section><h2>{who} <small class=\"faint\">{points}</small></h2>{answer}</section>\n"
            );
        }
        if !silent.is_empty() {
            sections += &format!(
                "<section><h2>No answer, and so 0</h2><p>{}</p></section>",
                silent.join(", ")
            );
        }
        let (id, title) = (&question.id, format!("{}: {}", self.title, question.id));
        let body = format!(
            "<h1>{}</h1><p class=\"answer\">{}</p><p>Out of {}, with {} to mark. Save <a href=\"{id}.csv\">{id}.csv</a> \
             in <code>marks/</code> under a name of your own, fill it in there, and grade again.</p>{sections}",
            escape(&title),
            escape(question.text.trim()),
            question.points,
            counted(waiting, "answer"),
        );
        document(&title, &body)
    }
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
