//! Writes a run's results. The gradebook comes first, since it is quick. The feedback takes longer,
//! and appears together with the import file.

use std::{
    collections::{BTreeMap, BTreeSet},
    env, fs,
};

use anyhow::Result;
use checker::Status;
use plumbing::{files, parallel_map};

use super::{
    class_page::class_page,
    equal_work::likenesses,
    feedback::Feedback,
    folder::Folder,
    gradebook,
    parcel::{Packed, Parcel, zipped},
    questions::{blank_marks_name, stage_questions},
    terminal::{say, say_path},
};
use crate::{
    base::{hash::sha256, progress::Progress},
    class::{Case, Class},
    judge::Judge,
    lms::{Address, Form, Recipient},
    record::{Change, Settings},
    score::{Gradebook, StudentGrade},
};

const GRADES: &str = "grades.csv";
const DETAILS: &str = "grades.json";
const CLASS_PAGE: &str = "class.html";
const ZIP: &str = "feedback.zip";
/// The keys of the feedback that the last run left complete.
const PUBLISHED: &str = "published";

/// The files that a run will write and that a person may have edited where they lie.
pub fn fixed_names(settings: &Settings) -> Vec<String> {
    let blanks = settings.questions.iter().map(|it| blank_marks_name(&it.id));
    let names = [GRADES, DETAILS, CLASS_PAGE, ZIP].map(String::from);
    names.into_iter().chain(blanks).collect()
}

pub struct Publisher<'a> {
    pub folder: &'a Folder,
    pub class: &'a Class<'a>,
    pub book: &'a Gradebook,
    pub judge: &'a Judge<'a>,
}

impl Publisher<'_> {
    /// Writes the gradebook, and prepares the pages for marking.
    pub fn write_for_instructor(&self) -> Result<()> {
        let (folder, book, facts) = (self.folder, self.book, self.class.facts);
        folder.write(GRADES, gradebook::csv(book, facts.settings)?)?;
        folder.write(DETAILS, serde_json::to_string_pretty(book)? + "\n")?;
        say_path("Gradebook", &folder.shown(GRADES));
        stage_questions(folder, book, self.class)?;
        // These copies are for people to read. The record has the texts too.
        let uploads = facts.exports.iter().flat_map(|it| &it.1.uploads);
        for hash in uploads.flat_map(|it| &it.files).flat_map(|it| &it.sha256) {
            let path = folder.path.join("attempts/files").join(hash);
            if !path.exists() {
                files::write(&path, facts.record.text(hash))?;
            }
        }
        Ok(())
    }

    /// This comes after the feedback, which finds the advice that the students are grouped by.
    fn stage_class_page(&self, changes: &BTreeMap<String, Change>) -> Result<()> {
        let (book, facts) = (self.book, self.class.facts);
        let likenesses = likenesses(book, facts)?;
        if !likenesses.is_empty() {
            say("note: some code equals another student's or the solutions: see the class page");
        }
        let mut advice = Vec::new();
        for student in &book.students {
            for (lesson, grade) in facts.settings.lessons().into_iter().zip(&student.lessons) {
                let has_fault = grade
                    .steps
                    .iter()
                    .any(|it| it.judged.status != Status::Passed);
                if let Some(hash) = grade.sha256.as_ref().filter(|_| has_fault) {
                    let given = self.judge.advice(lesson, facts.record.text(hash));
                    advice.extend(given.into_iter().map(|it| (student, &*grade.id, it)));
                }
            }
        }
        let html = class_page(book, self.class, changes, &likenesses, &advice)?;
        self.folder.stage(CLASS_PAGE, html)
    }

    /// Prepares the feedback, calls `before_publishing`, and then moves all files into place.
    /// `changes` are this run's.
    pub fn publish(
        self,
        imports: &[(String, Vec<u8>)],
        changes: &BTreeMap<String, Change>,
        jobs: usize,
        before_publishing: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let (folder, key_list) = (self.folder, self.folder.state(PUBLISHED));
        let published = fs::read_to_string(&key_list).unwrap_or_default();
        let (published, edition) = (BTreeSet::from_iter(published.lines()), self.edition()?);
        let students: Vec<_> = self.class.cases.iter().zip(&self.book.students).collect();
        let progress = Progress::new("Feedback", students.len());
        let parcel = Parcel::open(&folder.path.join(ZIP));
        let outcomes = parallel_map(&students, jobs, |&(case, grade)| {
            let address = self.address(case);
            let is_late = (grade.delays(), case.student.is_under_late_policy());
            let shown = (
                &edition,
                grade,
                is_late,
                address.as_ref().map(|it| &it.path),
            );
            let key = sha256(serde_json::to_string(&shown)?);
            let path = address.as_ref().map(|it| it.path.clone());
            let is_kept = published.contains(&*key) && path.iter().all(|it| parcel.has(it));
            let (is_complete, packed) = match is_kept && self.keep(case, grade)? {
                true => (true, None),
                false => self.stage_feedback(case, grade, address)?,
            };
            progress.advance();
            Ok((is_complete.then_some(key), path.map(|path| (path, packed))))
        });
        let (keys, files): (Vec<_>, Vec<_>) = outcomes.into_iter().collect::<Result<_>>()?;
        self.stage_class_page(changes)?;
        let files: Vec<Packed> = files.into_iter().flatten().collect();
        let zip = (!files.is_empty()).then(|| parcel.repack(files));
        let zip = zip.transpose()?.map(|zip| (ZIP.to_string(), zip));
        let mut last = Vec::new();
        for (name, content) in zip.iter().chain(imports) {
            folder.stage(name, content)?;
            last.push(name.clone());
        }
        before_publishing()?;
        // After a kill, nobody knows which run a page is from.
        files::write(&key_list, "")?;
        folder.publish(&last)?;
        say_path("Class page", &folder.shown(CLASS_PAGE));
        say_path("For students", &folder.shown("feedback"));
        for name in last {
            let what = if name == ZIP {
                "To upload"
            } else {
                "To import"
            };
            say_path(what, &folder.shown(&name));
        }
        files::write(
            &key_list,
            Vec::from_iter(keys.into_iter().flatten()).join("\n"),
        )
    }

    /// A key of all that a student's feedback depends on, except for their own grade.
    fn edition(&self) -> Result<String> {
        let (program, settings) = (env::current_exe()?.metadata()?, self.class.facts.settings);
        let versions = (program.len(), program.modified().ok(), self.judge.edition());
        let texts = (&settings.title, &settings.questions, &self.class.holds);
        Ok(sha256(serde_json::to_string(&(versions, texts))?))
    }

    fn address(&self, Case { student, .. }: &Case) -> Option<Address> {
        let platform = student.platform().filter(|_| self.class.holds.is_empty())?;
        let own = student.uploads.iter().filter(|it| it.platform == platform);
        let latest = own.clone().max_by_key(|it| (it.label.order, it.export))?;
        let current = own.filter(|it| it.export == latest.export && it.label.id == latest.label.id);
        let has_own_roster = self.class.facts.roster_platform() == Some(platform);
        platform.address(&Recipient {
            person: &student.person,
            is_on_own_roster: has_own_roster && !student.rows.is_empty(),
            uploads: current.map(|it| (&*it.upload.name, &it.label)).collect(),
        })
    }

    /// Leaves the last run's files for a student, and returns whether they are all there.
    fn keep(&self, case: &Case, grade: &StudentGrade) -> Result<bool> {
        let mut is_there = self.folder.keep(&grade.feedback)?;
        for lesson in grade.lessons.iter().filter(|lesson| lesson.file.is_some()) {
            is_there &= self.folder.keep(&source_name(case, &lesson.id))?;
        }
        Ok(is_there)
    }

    /// Returns whether every search for a suspect line could be made, and their file for the zip.
    fn stage_feedback(
        &self,
        case: &Case,
        grade: &StudentGrade,
        to: Option<Address>,
    ) -> Result<(bool, Option<Vec<u8>>)> {
        let (settings, record) = (self.class.facts.settings, self.class.facts.record);
        let (mut judged, mut is_complete) = (Vec::new(), true);
        for (lesson, grade) in settings.lessons().into_iter().zip(&grade.lessons) {
            let source = grade.sha256.as_ref().map(|hash| record.text(hash));
            if let Some(source) = source {
                self.folder.stage(&source_name(case, &lesson.id), source)?;
            }
            let judgement = |source| {
                let searched = self.judge.judgement(lesson, source, true);
                is_complete &= searched.is_ok();
                searched.or_else(|_| self.judge.judgement(lesson, source, false))
            };
            let source = source.filter(|_| !grade.steps.is_empty());
            judged.push(source.zip(source.map(judgement).transpose()?));
        }
        let feedback = Feedback {
            settings,
            case,
            grade,
            judged,
        };
        let page = feedback.page(!self.class.holds.is_empty())?;
        self.folder.stage(&grade.feedback, &page)?;
        let pack = |address: Address| {
            let code = || feedback.commented_code(address.is_shared);
            let content = match address.form {
                Form::Page => page.into(),
                Form::Code => code().into(),
                Form::Zip if address.is_shared => zipped("feedback.rs", code().as_bytes())?,
                Form::Zip => zipped("feedback.html", page.as_bytes())?,
            };
            zipped(&address.path, &content)
        };
        Ok((is_complete, to.map(pack).transpose()?))
    }
}

fn source_name(case: &Case, lesson: &str) -> String {
    format!("sources/{}/{lesson}.rs", case.file_name)
}
