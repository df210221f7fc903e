//! Writes what is for each student, and for each question. It is the slow part, and comes last.

use std::{
    collections::HashMap,
    sync::{Mutex, PoisonError},
};

use anyhow::Result;
use course::Lesson;
use plumbing::parallel_map;

use crate::{
    cases::Case,
    facts::Facts,
    feedback::Section,
    grades::{Gradebook, StudentGrade},
    marking::{Marked, Marker},
    progress::Progress,
    results::Results,
    returns::{self, Address, Form, Parcel, zipped},
    scoring::Verdicts,
};

pub struct Publisher<'a> {
    facts: &'a Facts<'a>,
    marker: &'a Marker<'a>,
    results: &'a Results,
    /// One for each different answer, so that two threads do not search the same one.
    turns: HashMap<(&'a str, &'a str), Mutex<()>>,
    parcel: Parcel,
}

impl<'a> Publisher<'a> {
    pub fn new(
        facts: &'a Facts,
        marker: &'a Marker,
        results: &'a Results,
        verdicts: &Verdicts<'a>,
    ) -> Self {
        let judged = verdicts
            .iter()
            .filter(|(_, judged)| judged.points.is_some());
        Self {
            facts,
            marker,
            results,
            turns: judged
                .map(|(answer, _)| (*answer, Mutex::default()))
                .collect(),
            parcel: Parcel::new(&results.folder.join(returns::FILE)),
        }
    }

    /// Returns whether there is a zip of feedback.
    pub fn publish(self, book: &Gradebook, cases: &[Case], jobs: usize) -> Result<bool> {
        for question in &self.facts.settings.questions {
            let id = &question.id;
            self.results.write(
                &format!("questions/{id}.html"),
                book.question_page(question),
            )?;
            self.results
                .write(&format!("questions/{id}.csv"), book.blank_marks(question)?)?;
        }
        let students: Vec<_> = cases.iter().zip(&book.students).collect();
        let progress = Progress::new("Feedback", students.len());
        let written = parallel_map(&students, jobs, |(case, grade)| {
            self.student(case, grade).inspect(|()| progress.advance())
        });
        written.into_iter().collect::<Result<()>>()?;
        let zip = self.parcel.finish()?;
        zip.as_ref()
            .map(|zip| self.results.write(returns::FILE, zip))
            .transpose()?;
        Ok(zip.is_some())
    }

    fn student(&self, case: &Case, grade: &StudentGrade) -> Result<()> {
        let settings = &self.facts.settings;
        let mut sections = Vec::new();
        for (lesson, grade) in settings.lessons().into_iter().zip(&grade.lessons) {
            let mut judged = None;
            if let Some(hash) = &grade.sha256 {
                let source = self.facts.archive.text(hash)?;
                self.results.write(
                    &format!("sources/{}/{}.rs", case.file_name, lesson.id),
                    &source,
                )?;
                judged = self
                    .explain(lesson, hash, &source)?
                    .map(|marked| (source, marked));
            }
            sections.push(Section {
                lesson,
                grade,
                judged,
            });
        }
        let page = grade.page(&settings.title, &sections, &settings.questions);
        self.results.write(&grade.feedback, &page)?;
        let Some(Address {
            path,
            form,
            is_shared,
        }) = Address::of(&case.student, self.facts.roster.as_ref())
        else {
            return Ok(());
        };
        let code = || grade.commented_code(&settings.title, &sections, is_shared);
        let content = match form {
            Form::Page => page.into(),
            Form::Code => code().into(),
            Form::Zip if is_shared => zipped("feedback.rs", code().as_bytes())?,
            Form::Zip => zipped("feedback.html", page.as_bytes())?,
        };
        self.parcel.add(&path, &content)
    }

    /// `None` after a grader error. If only the search fails, the page does without its lines.
    fn explain(&self, lesson: &Lesson, hash: &str, source: &str) -> Result<Option<Marked>> {
        let Some(turn) = self.turns.get(&(&*lesson.id, hash)) else {
            return Ok(None);
        };
        let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
        let plain = |_| {
            let mut marked = self.marker.mark(&[(lesson, source)]).remove(0)?;
            marked.verdict = marked.verdict.as_told(lesson);
            Ok(marked)
        };
        self.marker.explain(lesson, source).or_else(plain).map(Some)
    }
}
