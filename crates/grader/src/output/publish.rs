//! Writes a run's results. The gradebook comes first, since it is quick. The feedback takes longer,
//! and appears together with the import file.

use std::{collections::BTreeSet, env, fs};

use anyhow::Result;
use plumbing::{Digest, files, parallel_map};

use super::{
    class_page::ClassPage,
    equal_work::likenesses,
    feedback::Feedback,
    folder::Folder,
    gradebook,
    import::Imports,
    parcel::{Parcel, zipped},
    questions::{blank_marks_name, page_and_blank_marks},
    terminal::{say, say_path},
};
use crate::{
    base::progress::Progress,
    class::{Case, Class},
    judge::Judge,
    lms::{Address, Form, Recipient},
    record::{Facts, Memory, Settings},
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
    let blanks = settings.questions.iter().map(blank_marks_name);
    [GRADES, DETAILS, CLASS_PAGE, ZIP]
        .map(String::from)
        .into_iter()
        .chain(blanks)
        .collect()
}

pub struct Publisher<'a> {
    pub folder: &'a Folder,
    pub settings: &'a Settings<'a>,
    pub facts: &'a Facts<'a>,
    pub class: &'a Class<'a>,
    pub book: &'a Gradebook,
    pub judge: &'a Judge<'a>,
}

/// What waits to be published.
pub struct Staged {
    keys: String,
    /// The files that go to the platform.
    uploads: Vec<(&'static str, String)>,
    has_equal_work: bool,
}

impl Publisher<'_> {
    pub fn write_gradebook(&self) -> Result<()> {
        self.folder
            .write(GRADES, gradebook::csv(self.book, self.settings)?)?;
        self.folder
            .write(DETAILS, serde_json::to_string_pretty(self.book)? + "\n")?;
        say_path("Gradebook", &self.folder.shown(GRADES));
        Ok(())
    }

    /// Prepares everything else. `memory` includes this run's changes.
    pub fn stage(&self, imports: &Imports, memory: &Memory, jobs: usize) -> Result<Staged> {
        let Self {
            folder,
            settings,
            class,
            book,
            ..
        } = *self;
        for (place, question) in settings.questions.iter().enumerate() {
            let (page, blank) = page_and_blank_marks(book, class, place, question)?;
            folder.stage(&format!("questions/{}.html", question.id), page)?;
            folder.stage(&blank_marks_name(question), blank)?;
        }
        let likenesses = likenesses(book, &settings.lessons(), self.facts.record)?;
        let page = ClassPage {
            book,
            settings,
            holds: &class.holds,
            changes: &memory.changes,
            likenesses: &likenesses,
        };
        folder.stage(CLASS_PAGE, page.html()?)?;

        let published = fs::read_to_string(folder.state(PUBLISHED)).unwrap_or_default();
        let published: BTreeSet<&str> = published.lines().collect();
        let (edition, parcel) = (self.edition()?, Parcel::new(&folder.path.join(ZIP)));
        let students: Vec<_> = class.cases.iter().zip(&book.students).collect();
        let progress = Progress::new("Feedback", students.len());
        let keys = parallel_map(&students, jobs, |(case, grade)| {
            let address = self.address(case).filter(|_| class.holds.is_empty());
            let mut digest = Digest::default();
            digest.add(&edition);
            digest.add(serde_json::to_string(grade)?);
            digest.add(format!(
                "{:?} {}",
                grade.delays(),
                case.student.is_subject_to_late_policy()
            ));
            digest.add(address.as_ref().map_or("", |it| &it.path));
            let key = digest.key();
            let is_complete = published.contains(&*key)
                && self.keep(case, grade, address.as_ref(), &parcel)?
                || self.stage_feedback(case, grade, address, &parcel)?;
            progress.advance();
            Ok(if is_complete {
                key + "\n"
            } else {
                String::new()
            })
        });
        let (keys, mut uploads) = (keys.into_iter().collect::<Result<String>>()?, Vec::new());
        if let Some(zip) = parcel.finish()? {
            folder.stage(ZIP, zip)?;
            uploads.push(("To upload", ZIP.into()));
        }
        for (name, content) in &imports.files {
            folder.stage(name, content)?;
            uploads.push(("To import", name.clone()));
        }
        Ok(Staged {
            keys,
            uploads,
            has_equal_work: !likenesses.is_empty(),
        })
    }

    /// A key of all that a student's feedback depends on, except for their own grade.
    fn edition(&self) -> Result<String> {
        let program = env::current_exe()?.metadata()?;
        let questions = serde_json::to_string(&self.settings.questions)?;
        let (title, is_draft) = (&self.settings.title, !self.class.holds.is_empty());
        Ok(format!(
            "{} {:?} {title} {is_draft} {questions} {}",
            program.len(),
            program.modified().ok(),
            self.judge.edition()
        ))
    }

    fn address(&self, Case { student, .. }: &Case) -> Option<Address> {
        let platform = student.platform()?;
        let own = student.uploads.iter().filter(|it| it.platform == platform);
        let latest = own.clone().max_by_key(|it| (it.label.order, it.export))?;
        let current = own.filter(|it| it.export == latest.export && it.label.id == latest.label.id);
        platform.address(&Recipient {
            person: &student.person,
            is_on_own_roster: student
                .roster
                .is_some_and(|it| self.facts.rosters[it].platform == platform),
            uploads: current.map(|it| (&*it.upload.name, &it.label)).collect(),
        })
    }

    /// Leaves the last run's files for a student, and returns whether they are all there.
    fn keep(
        &self,
        case: &Case,
        grade: &StudentGrade,
        address: Option<&Address>,
        parcel: &Parcel,
    ) -> Result<bool> {
        let mut is_there = self.folder.keep(&grade.feedback)?;
        for lesson in grade.lessons.iter().filter(|lesson| lesson.file.is_some()) {
            is_there &= self.folder.keep(&source_name(case, &lesson.id))?;
        }
        Ok(is_there && address.is_none_or(|address| parcel.keep(&address.path).is_some()))
    }

    /// Returns whether every search for a suspect line could be made.
    fn stage_feedback(
        &self,
        case: &Case,
        grade: &StudentGrade,
        address: Option<Address>,
        parcel: &Parcel,
    ) -> Result<bool> {
        let (mut judged, mut is_complete) = (Vec::new(), true);
        for (lesson, grade) in self.settings.lessons().into_iter().zip(&grade.lessons) {
            let source = grade
                .sha256
                .as_ref()
                .map(|hash| self.facts.record.text(hash));
            if let Some(source) = source {
                self.folder.stage(&source_name(case, &lesson.id), source)?;
            }
            let with_judgement = |source| {
                let searched = self.judge.judgement(lesson, source, true);
                is_complete &= searched.is_ok();
                searched
                    .or_else(|_| self.judge.judgement(lesson, source, false))
                    .map(|it| (source, it))
            };
            judged.push(
                source
                    .filter(|_| !grade.steps.is_empty())
                    .map(with_judgement)
                    .transpose()?,
            );
        }
        let feedback = Feedback {
            settings: self.settings,
            case,
            grade,
            judged,
        };
        let page = feedback.page(!self.class.holds.is_empty())?;
        self.folder.stage(&grade.feedback, &page)?;
        if let Some(Address {
            path,
            form,
            is_shared,
        }) = address
        {
            let content = match form {
                Form::Page => page.into(),
                Form::Code => feedback.commented_code(is_shared).into(),
                Form::Zip if is_shared => {
                    zipped("feedback.rs", feedback.commented_code(true).as_bytes())?
                }
                Form::Zip => zipped("feedback.html", page.as_bytes())?,
            };
            parcel.add(&path, &content)?;
        }
        Ok(is_complete)
    }
}

impl Staged {
    pub fn publish(self, folder: &Folder) -> Result<()> {
        // After a kill, nobody knows which run a page is from.
        files::write(&folder.state(PUBLISHED), "")?;
        let last: Vec<String> = self.uploads.iter().map(|it| it.1.clone()).collect();
        folder.publish(&last)?;
        files::write(&folder.state(PUBLISHED), self.keys)?;
        if self.has_equal_work {
            say("note: some code equals another student's or the solutions: see the class page");
        }
        say_path("Class page", &folder.shown(CLASS_PAGE));
        say_path("For students", &folder.shown("feedback"));
        self.uploads
            .iter()
            .for_each(|(what, name)| say_path(what, &folder.shown(name)));
        Ok(())
    }
}

fn source_name(case: &Case, lesson: &str) -> String {
    format!("sources/{}/{lesson}.rs", case.file_name)
}
