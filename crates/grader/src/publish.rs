//! Writes what is for each student, and for each question. It is the slow part, and comes last.

use std::{
    collections::{BTreeSet, HashMap},
    env, fs,
    sync::{Mutex, PoisonError},
};

use anyhow::Result;
use checker::{Workbench, conditions};
use course::Lesson;
use plumbing::{Digest, files, parallel_map};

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
    settings::Settings,
};

/// The keys of the feedback that the last run left complete.
const PUBLISHED: &str = "published";

pub struct Publisher<'a> {
    facts: &'a Facts<'a>,
    marker: &'a Marker<'a>,
    results: &'a Results,
    edition: String,
    /// One for each different answer, so that two threads do not search the same one.
    turns: HashMap<(&'a str, &'a str), Mutex<()>>,
    parcel: Parcel,
}

/// A key of all that a student's feedback depends on, but for their own grade.
pub fn edition(bench: &Workbench, settings: &Settings) -> Result<String> {
    let (mut digest, own) = (Digest::default(), env::current_exe()?.metadata()?);
    digest.add(format!(
        "{} {:?} {}",
        own.len(),
        own.modified().ok(),
        settings.title
    ));
    for lesson in settings.lessons() {
        digest.add(conditions(bench, lesson, &[])?);
    }
    settings
        .questions
        .iter()
        .for_each(|question| digest.add(&question.text));
    Ok(digest.key())
}

impl<'a> Publisher<'a> {
    pub fn new(
        facts: &'a Facts,
        marker: &'a Marker,
        results: &'a Results,
        verdicts: &Verdicts<'a>,
        edition: String,
    ) -> Self {
        let judged = verdicts.iter().filter(|(_, grade)| grade.points.is_some());
        Self {
            facts,
            marker,
            results,
            edition,
            turns: judged
                .map(|(answer, _)| (*answer, Mutex::default()))
                .collect(),
            parcel: Parcel::new(&results.folder.join(returns::FILE)),
        }
    }

    /// Returns whether there is a zip of feedback.
    pub fn publish(self, book: &Gradebook, cases: &[Case], jobs: usize) -> Result<bool> {
        for question in &self.facts.settings.questions {
            let (page, blank) = (book.question_page(question), book.blank_marks(question)?);
            self.results
                .write(&format!("questions/{}.html", question.id), page)?;
            self.results.write(&question.blank_marks_file(), blank)?;
        }
        let list = self.results.state(PUBLISHED);
        let published = fs::read_to_string(&list).unwrap_or_default();
        let published: BTreeSet<&str> = published.lines().collect();
        // After a kill, nobody knows which run a page is from.
        files::write(&list, "")?;

        let students: Vec<_> = cases.iter().zip(&book.students).collect();
        let progress = Progress::new("Feedback", students.len());
        let keys = parallel_map(&students, jobs, |(case, grade)| {
            let address = Address::of(&case.student, self.facts.roster.as_ref());
            let key = self.key(grade, address.as_ref())?;
            let is_complete = published.contains(&*key)
                && self.keep(case, grade, address.as_ref())?
                || self.write(case, grade, address)?;
            progress.advance();
            Ok(if is_complete {
                key + "\n"
            } else {
                String::new()
            })
        });
        let keys = keys.into_iter().collect::<Result<String>>()?;
        let zip = self.parcel.finish()?;
        if let Some(zip) = &zip {
            self.results.write(returns::FILE, zip)?;
        }
        files::write(&list, keys)?;
        Ok(zip.is_some())
    }

    fn key(&self, grade: &StudentGrade, address: Option<&Address>) -> Result<String> {
        let mut digest = Digest::default();
        digest.add(&self.edition);
        digest.add(serde_json::to_string(grade)?);
        digest.add(grade.delays().concat());
        digest.add(address.map_or("", |address| &address.path));
        Ok(digest.key())
    }

    /// Leaves the last run's files for a student, and returns whether they are all there.
    fn keep(&self, case: &Case, grade: &StudentGrade, address: Option<&Address>) -> Result<bool> {
        let mut is_there = self.results.keep(&grade.feedback)?;
        for lesson in grade.lessons.iter().filter(|lesson| lesson.file.is_some()) {
            is_there &= self.results.keep(&source_file(case, &lesson.id))?;
        }
        Ok(is_there && address.is_none_or(|address| self.parcel.keep(&address.path).is_some()))
    }

    /// Returns whether every search for a suspect line could be made.
    fn write(&self, case: &Case, grade: &StudentGrade, address: Option<Address>) -> Result<bool> {
        let settings = &self.facts.settings;
        let (mut sections, mut is_complete) = (Vec::new(), true);
        for (lesson, grade) in settings.lessons().into_iter().zip(&grade.lessons) {
            let mut judged = None;
            if let Some(hash) = &grade.sha256 {
                let source = self.facts.archive.text(hash)?;
                self.results
                    .write(&source_file(case, &lesson.id), &source)?;
                // An answer that met a grader error has no turn.
                if let Some(turn) = self.turns.get(&(&*lesson.id, &**hash)) {
                    let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
                    let explained = self.marker.explain(lesson, &source);
                    is_complete &= explained.is_ok();
                    let marked = explained.or_else(|_| self.unexplained(lesson, &source))?;
                    judged = Some((source, marked));
                }
            }
            sections.push(Section {
                lesson,
                grade,
                judged,
            });
        }
        let page = grade.page(&settings.title, &sections, &settings.questions);
        self.results.write(&grade.feedback, &page)?;
        if let Some(Address {
            path,
            form,
            is_shared,
        }) = address
        {
            let code = || grade.commented_code(&settings.title, &sections, is_shared);
            let content = match form {
                Form::Page => page.into(),
                Form::Code => code().into(),
                Form::Zip if is_shared => zipped("feedback.rs", code().as_bytes())?,
                Form::Zip => zipped("feedback.html", page.as_bytes())?,
            };
            self.parcel.add(&path, &content)?;
        }
        Ok(is_complete)
    }

    fn unexplained(&self, lesson: &Lesson, source: &str) -> Result<Marked> {
        let mut marked = self.marker.mark(&[(lesson, source)]).remove(0)?;
        marked.verdict = marked.verdict.as_told(lesson);
        Ok(marked)
    }
}

fn source_file(case: &Case, lesson: &str) -> String {
    format!("sources/{}/{lesson}.rs", case.file_name)
}
