//! What the learner chose in the lessons' questions. No verdict reads it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use course::{Course, Lesson};
use plumbing::files;
use serde::{Deserialize, Serialize};

use crate::question::Question;

/// For one lesson.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Answers {
    /// Whether the target was opened without a prediction.
    pub skipped: bool,
    pub questions: BTreeMap<String, Answer>,
}

#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub tried: BTreeSet<usize>,
    /// Whether the first choice was wrong, the last time that it was asked.
    pub missed: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Click {
    question: String,
    choice: usize,
    /// Whether this is the first choice at asking it again.
    #[serde(default)]
    retry: bool,
}

impl Answers {
    pub fn of(course: &Course, lesson: &Lesson) -> Result<Self> {
        Ok(all(course)?.remove(&lesson.id).unwrap_or_default())
    }

    pub fn change(
        course: &Course,
        lesson: &Lesson,
        edit: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let _lock = files::lock(&course.state_folder().join("questions.lock"))?;
        let mut all = all(course)?;
        edit(all.entry(lesson.id.clone()).or_default())?;
        files::write(
            &course.questions_file(),
            serde_json::to_string_pretty(&all)?,
        )
    }

    pub fn note<'a>(
        &mut self,
        mut questions: impl Iterator<Item = &'a Question>,
        click: Click,
    ) -> Result<()> {
        let question = questions.find(|it| it.id() == click.question);
        let question = question.context("this question has changed: load the page again")?;
        ensure!(
            click.choice < question.choices.len(),
            "there is no such choice"
        );
        let missed = !question.choices[click.choice].is_right();
        let tried = BTreeSet::new();
        let answer = self
            .questions
            .entry(click.question)
            .or_insert(Answer { tried, missed });
        answer.tried.insert(click.choice);
        if click.retry {
            answer.missed = missed;
        }
        Ok(())
    }

    pub fn any_missed(&self) -> bool {
        self.questions.values().any(|answer| answer.missed)
    }

    pub fn missed(&self, question: &Question) -> bool {
        self.questions
            .get(&question.id())
            .is_some_and(|answer| answer.missed)
    }
}

fn all(course: &Course) -> Result<BTreeMap<String, Answers>> {
    let path = course.questions_file();
    if !path.exists() {
        return Ok(BTreeMap::new());
    }
    serde_json::from_str(&files::read_text(&path)?).with_context(|| {
        format!(
            "{} is damaged: fix it, or delete it to start the questions again",
            path.display()
        )
    })
}
