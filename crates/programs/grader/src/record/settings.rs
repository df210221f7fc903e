//! An assignment's settings: its `assignment.toml`, with the command line's changes.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result, bail, ensure};
use cli::instructor::Grade;
use course::{Course, Lesson};
use plumbing::files;
use serde::Deserialize;
use toml::Value;
use toml_edit::{DocumentMut, table, value};

use super::{deadline::Deadline, questions::Question, tasks::Task};
use crate::{
    base::{names::ascii_words, points::Points, text::line},
    lms::Wanted,
};

const TEMPLATE: &str = include_str!("../../assets/assignment.toml");

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Stored {
    title: Option<String>,
    roster: Option<String>,
    grade_column: Option<String>,
    due: Option<Value>,
    export_zone: Option<String>,
    penalty_per_day: f64,
    zero_for_missing: bool,
    lessons: BTreeMap<String, f64>,
    steps: BTreeMap<String, f64>,
    extensions: BTreeMap<String, Value>,
    groups: BTreeMap<String, Vec<Value>>,
    aliases: BTreeMap<String, Value>,
    question: Vec<Question>,
}

pub struct Settings<'a> {
    pub course: &'a Course,
    pub title: String,
    pub tasks: Vec<Task<'a>>,
    pub questions: Vec<Question>,
    /// A roster that is read on each run, as a path from the assignment's folder.
    pub roster: Option<String>,
    pub grade_column: Option<String>,
    pub deadline: Option<Deadline>,
    /// In per cent.
    pub penalty_per_day: f64,
    pub zero_for_missing: bool,
    pub extensions: BTreeMap<String, Deadline>,
    pub groups: BTreeMap<String, Vec<String>>,
    /// From an upload's id or name to the student.
    pub aliases: BTreeMap<String, String>,
    /// As it was read, with the instructor's comments.
    text: String,
}

/// An id or a time, whether or not it is in quotation marks.
fn plain(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Datetime(time) => Ok(time.to_string()),
        _ => bail!("put it in quotation marks, and also any name that has a dot in it"),
    }
}

fn each<T, U>(
    section: &str,
    entries: &BTreeMap<String, T>,
    read: impl Fn(&T) -> Result<U>,
) -> Result<BTreeMap<String, U>> {
    let read = |(key, entry): (&String, &T)| {
        let entry = read(entry).with_context(|| format!("`{}` under [{section}]", line(key)))?;
        Ok((key.clone(), entry))
    };
    entries.iter().map(read).collect()
}

/// In TOML, a line that is added at the end belongs to the last section.
fn refuse_misplaced(file: &toml::Table) -> Result<()> {
    let keys = [
        "title",
        "roster",
        "grade_column",
        "due",
        "export_zone",
        "penalty_per_day",
        "zero_for_missing",
    ];
    for (name, value) in file {
        let section = value.as_array().and_then(|all| all.last()).unwrap_or(value);
        if let Some(key) = keys.iter().find(|key| section.get(key).is_some()) {
            bail!(
                "`{key}` is under [{}]: move it above the first heading in square brackets",
                line(name)
            );
        }
    }
    Ok(())
}

impl<'a> Settings<'a> {
    pub const FILE: &'static str = "assignment.toml";

    /// The settings in this file, or a new assignment's if it is not there.
    pub fn read(course: &'a Course, path: &Path) -> Result<Self> {
        let text = match path.exists() {
            true => files::read_text(path)?
                .trim_start_matches('\u{feff}')
                .into(),
            false => TEMPLATE.into(),
        };
        Self::parse(course, text).with_context(|| format!("could not use {}", path.display()))
    }

    /// Those of an assignment that is there, given by its folder or by the file itself.
    pub fn of_folder(course: &'a Course, path: &Path) -> Result<Self> {
        let path = if path.is_dir() {
            path.join(Self::FILE)
        } else {
            path.into()
        };
        ensure!(
            path.exists(),
            "{} is not there: `cargo xtask grade --out DIR --lessons 1-4` writes one",
            path.display()
        );
        Self::read(course, &path)
    }

    pub fn parse(course: &'a Course, text: String) -> Result<Self> {
        refuse_misplaced(&toml::from_str(&text)?)?;
        let stored: Stored = toml::from_str(&text)?;
        let mut tasks: Vec<Task> = Vec::new();
        let points = |number: &f64| number.to_string().parse::<Points>();
        for (named, max) in each("lessons", &stored.lessons, points)? {
            let lessons = course.select(&[named])?.into_iter();
            tasks.extend(lessons.map(|lesson| Task {
                max,
                ..Task::new(lesson)
            }));
        }
        tasks.sort_by_key(|task| task.lesson.number());
        if let Some(twice) = tasks
            .windows(2)
            .find(|pair| pair[0].lesson.id == pair[1].lesson.id)
        {
            bail!("{} is under [lessons] twice", twice[0].lesson.id);
        }
        for (named, points) in each("steps", &stored.steps, points)? {
            let set = Task::set(&mut tasks, course, &named, points);
            set.with_context(|| format!("`{}` under [steps]", line(&named)))?;
        }
        Task::settle(&mut tasks)?;
        let due = |due| Deadline::new(&plain(due)?, stored.export_zone.as_deref());
        let deadline = stored.due.as_ref().map(due).transpose().context("`due`")?;
        ensure!(
            stored.penalty_per_day == 0.0 || (1.0..=100.0).contains(&stored.penalty_per_day),
            "`penalty_per_day` is in per cent, from 1 to 100: write 10 for a tenth"
        );
        ensure!(
            deadline.is_some() || stored.penalty_per_day == 0.0,
            "`penalty_per_day` needs a `due` time"
        );
        Question::check_all(&stored.question, course, &tasks)?;
        Ok(Self {
            course,
            extensions: each("extensions", &stored.extensions, |until| {
                deadline
                    .as_ref()
                    .context("it needs a `due` time")?
                    .extended(&plain(until)?)
            })?,
            groups: each("groups", &stored.groups, |members| {
                members.iter().map(plain).collect()
            })?,
            aliases: each("aliases", &stored.aliases, plain)?,
            title: stored.title.unwrap_or("Polylings".into()),
            tasks,
            questions: stored.question,
            roster: stored.roster,
            grade_column: stored.grade_column,
            deadline,
            penalty_per_day: stored.penalty_per_day,
            zero_for_missing: stored.zero_for_missing,
            text,
        })
    }

    /// An option that is left out changes nothing.
    pub fn apply(&mut self, options: &Grade) -> Result<()> {
        let course = self.course;
        let lessons = match options.assignment.lessons.is_empty() && !self.tasks.is_empty() {
            true => self.lessons(),
            false => course.assigned(&options.assignment.lessons)?,
        };
        let so_far =
            |lesson: &'a Lesson| self.task(&lesson.id).cloned().unwrap_or(Task::new(lesson));
        self.tasks = lessons.into_iter().map(so_far).collect();
        Task::apply_options(&mut self.tasks, course, &options.assignment.points)?;
        Question::check_all(&self.questions, course, &self.tasks)?;
        self.title = options.title.clone().unwrap_or(self.title.clone());
        self.grade_column = options.grade_column.clone().or(self.grade_column.take());
        Ok(())
    }

    /// Writes what has changed, and leaves the rest of the file as it is.
    pub fn save(&self, path: &Path) -> Result<()> {
        let mut document: DocumentMut = self.text.parse()?;
        for (key, text) in [
            ("title", Some(&self.title)),
            ("grade_column", self.grade_column.as_ref()),
        ] {
            let stored = document.get(key).and_then(|item| item.as_str());
            if let Some(text) = text.filter(|text| stored != Some(text)) {
                document[key] = value(text);
            }
        }
        if self.roster.is_none() {
            document.remove("roster");
        }
        let stored = Settings::parse(self.course, self.text.clone())?.point_sections();
        for ((name, entries), (_, stored)) in self.point_sections().into_iter().zip(stored) {
            if entries != stored {
                let section = document.entry(name).or_insert(table()).as_table_like_mut();
                let section = section.with_context(|| format!("[{name}] has to be a table"))?;
                section.clear();
                for (key, points) in entries {
                    section.insert(&key, points.to_string().parse()?);
                }
            }
        }
        let text = document.to_string();
        match path.exists() && text == self.text.replace("\r\n", "\n") {
            true => Ok(()),
            false => files::write(path, text),
        }
    }

    fn point_sections(&self) -> [(&'static str, Vec<(String, Points)>); 2] {
        let (mut lessons, mut steps) = (Vec::new(), Vec::new());
        for task in &self.tasks {
            let id = &task.lesson.id;
            lessons.push((id.clone(), task.max));
            steps.extend(
                task.fixed
                    .iter()
                    .map(|it| (format!("{id}/{}", it.0), *it.1)),
            );
        }
        [("lessons", lessons), ("steps", steps)]
    }

    pub fn wanted_column(&self) -> Wanted<'_> {
        Wanted {
            title: &self.title,
            heading: self.grade_column.as_deref(),
            max: self.max(),
        }
    }

    pub fn lessons(&self) -> Vec<&'a Lesson> {
        self.tasks.iter().map(|task| task.lesson).collect()
    }

    pub fn task(&self, id: &str) -> Option<&Task<'a>> {
        self.tasks.iter().find(|task| task.lesson.id == id)
    }

    pub fn max(&self) -> Points {
        let questions = self.questions.iter().map(|question| question.points);
        questions.chain(self.tasks.iter().map(|it| it.max)).sum()
    }

    /// The file that students write their answers in, which no other assignment's replaces.
    pub fn answers_file(&self) -> Option<String> {
        let name = format!("answers-{:.60}.md", ascii_words(&self.title).join("-"));
        (!self.questions.is_empty()).then_some(name)
    }
}
