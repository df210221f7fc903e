//! The instructor's decisions, in `marks/*.csv`. The grader only reads them.

use std::{collections::BTreeSet, fmt, path::Path};

use anyhow::Result;
use course::Course;
use plumbing::{files, text::printable};
use serde::{Serialize, Serializer};

use crate::{
    cases::Case,
    directory::Directory,
    points::Points,
    settings::Settings,
    table::{Table, heading},
    text::line,
};

pub const FOLDER: &str = "marks";
const COLUMNS: [&[&str]; 3] = [&["points"], &["adjust"], &["comment", "comments"]];
/// There for the marker's eye.
const BESIDES: [&str; 8] = [
    "student", "item", "name", "group", "max", "marker", "answer", "",
];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Step(String, String),
    Lesson(String),
    Question(String),
    Total,
}

#[derive(Clone, Debug, Serialize)]
pub struct Mark {
    pub item: Item,
    pub points: Option<Points>,
    pub adjust: Option<Points>,
    pub comment: String,
    pub file: String,
}

/// What the markers say of one student.
#[derive(Clone, Default)]
pub struct Decisions {
    pub marks: Vec<Mark>,
    /// Rows that cannot be followed. While there is one, the student has no total.
    pub faults: Vec<String>,
    /// Rows that are followed, but may be slips.
    pub doubts: Vec<String>,
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Step(lesson, step) => write!(f, "{lesson}/{step}"),
            Self::Lesson(id) | Self::Question(id) => f.write_str(id),
            Self::Total => f.write_str("total"),
        }
    }
}

impl Serialize for Item {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Item {
    /// With the most that it can earn.
    fn named(text: &str, course: &Course, settings: &Settings) -> Option<(Self, Points)> {
        let text = text.to_lowercase();
        let mut questions = settings.questions.iter();
        if let Some(question) = questions.find(|question| question.id.to_lowercase() == text) {
            return Some((Self::Question(question.id.clone()), question.points));
        }
        if text == "total" {
            return Some((Self::Total, settings.max()));
        }
        let (lesson, step) = text.split_once('/').unwrap_or((&text, ""));
        let task = settings.task(&course.lesson(lesson.trim().trim_end_matches(".0")).ok()?.id)?;
        let (id, steps) = (task.lesson.id.clone(), &task.lesson.steps);
        if step.is_empty() {
            return Some((Self::Lesson(id), task.max));
        }
        let i = steps.iter().position(|known| known.name == step.trim())?;
        Some((
            Self::Step(id, steps[i].name.clone()),
            task.max.share(i, steps.len()),
        ))
    }
}

impl Mark {
    /// Such as `set to 7` or `+1.5`. Empty for a comment alone.
    pub fn effect(&self) -> String {
        let set = self.points.map(|points| format!("set to {points}"));
        let added = self.adjust.map(|adjust| format!("{:+}", adjust.number()));
        set.into_iter()
            .chain(added)
            .collect::<Vec<_>>()
            .join(", then ")
    }

    /// As a student reads it.
    pub fn sentence(&self) -> String {
        let parts = [self.item.to_string(), self.effect(), self.comment.clone()];
        parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(": ")
    }
}

impl Decisions {
    pub fn on<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = &'a Mark> {
        self.marks.iter().filter(move |mark| mark.item == *item)
    }

    pub fn sets(&self, item: &Item) -> Option<Points> {
        self.on(item).find_map(|mark| mark.points)
    }

    /// The item's points, given those that it would have without the markers.
    pub fn apply(&self, item: &Item, earned: Option<Points>) -> Option<Points> {
        let added = self.on(item).filter_map(|mark| mark.adjust).sum();
        Some(self.sets(item).or(earned)? + added)
    }

    fn add(&mut self, mark: Mark, max: Points) {
        let (item, file) = (&mark.item, &mark.file);
        let same = |old: &&Mark| {
            (old.points, old.adjust, &old.comment) == (mark.points, mark.adjust, &mark.comment)
        };
        let earlier = self.on(item).find(same).map(|old| old.file.clone());
        if let Some(earlier) = earlier {
            let twice = format!(
                "{item}: the same adjustment is in {earlier} and again in {file}, and counts once"
            );
            self.doubts.extend(mark.adjust.map(|_| twice));
            return;
        }
        if let Some(points) = mark.points {
            let other = self
                .on(item)
                .find(|old| old.points.is_some_and(|old| old != points));
            let conflict = other.map(|old| {
                format!(
                    "{item}: a conflict, as {} has it {} and {file} has it {}",
                    old.file,
                    old.effect(),
                    mark.effect()
                )
            });
            self.faults.extend(conflict);
            if points > max {
                self.doubts
                    .push(format!("{item}: {file} gives {points} points, of {max}"));
            }
        }
        self.marks.push(mark);
    }
}

/// One marker's file.
pub struct Sheet {
    name: String,
    table: Table,
    student: usize,
    item: usize,
}

impl Sheet {
    /// The files in the assignment's `marks/`.
    pub fn read_all(assignment: &Path, notices: &mut Vec<String>) -> Result<Vec<Self>> {
        let (folder, mut sheets) = (assignment.join(FOLDER), Vec::new());
        for path in files::below(&folder)?.iter().filter(|path| path.exists()) {
            let file = path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase();
            let name = path
                .strip_prefix(assignment)?
                .to_string_lossy()
                .replace('\\', "/");
            // Editors keep locks and backups beside an open file.
            if file.starts_with(['.', '~']) || file.ends_with('~') {
                continue;
            }
            if !file.ends_with(".csv") && !file.ends_with(".tsv") {
                notices.push(format!("`{name}` was not read: save it as \"CSV UTF-8\""));
                continue;
            }
            let recognise = |table: &Table| {
                COLUMNS.iter().find_map(|names| table.column(names))?;
                table.column(&["student"]).zip(table.column(&["item"]))
            };
            let lacking = "needs the headings `student` and `item`, and one of `points`, `adjust` and `comment`";
            let (table, (student, item)) = Table::read(path, recognise, lacking)?;
            let known: BTreeSet<&str> = COLUMNS.concat().into_iter().chain(BESIDES).collect();
            let mut seen = BTreeSet::new();
            for text in table.headings().iter().map(|text| heading(text)) {
                anyhow::ensure!(
                    text.is_empty() || seen.insert(text.clone()),
                    "{} has two columns `{}`",
                    path.display(),
                    line(&text)
                );
                if !known.contains(&*text) {
                    notices.push(format!("{name}: the column `{text}` is not read"));
                }
            }
            sheets.push(Self {
                name,
                table,
                student,
                item,
            });
        }
        Ok(sheets)
    }

    /// Adds each row to the decisions on its student.
    pub fn deal(
        &self,
        course: &Course,
        settings: &Settings,
        directory: &Directory,
        cases: &mut [Case],
        notices: &mut Vec<String>,
    ) {
        let columns = COLUMNS.map(|names| self.table.column(names));
        for row in self.table.body() {
            let cells = columns.map(|column| self.table.cell(row, column));
            let who = self.table.cell(row, self.student);
            if cells.iter().all(|cell| cell.is_empty()) || heading(who) == "student" {
                continue;
            }
            let students = directory.find(who).unwrap_or_else(|why| {
                notices.push(format!(
                    "{}: `{who}` {why}, so that row is not used",
                    self.name
                ));
                Vec::new()
            });
            let mark = self.mark(row, cells, course, settings);
            for student in students {
                match mark.clone() {
                    Ok((mark, max)) => cases[student].decisions.add(mark, max),
                    Err(fault) => cases[student]
                        .decisions
                        .faults
                        .push(format!("{}: {fault}", self.name)),
                }
            }
        }
    }

    fn mark(
        &self,
        row: usize,
        [points, adjust, comment]: [&str; 3],
        course: &Course,
        settings: &Settings,
    ) -> Result<(Mark, Points), String> {
        let named = self.table.cell(row, self.item);
        let (item, max) = Item::named(named, course, settings).ok_or_else(|| {
            format!("`{named}` is not a lesson, a `lesson/step` or a question of this assignment, nor `total`")
        })?;
        let (cells, width) = (self.table.row(row), self.table.headings().len());
        let beyond = cells.get(width..).unwrap_or_default();
        // A bare `7,5` spills into the next column, and pushes even an empty last cell out.
        let is_digits = |cell: &str| cell.parse::<u32>().is_ok();
        let may_be_split = (is_digits(points) || adjust.parse::<i32>().is_ok())
            && is_digits(comment)
            || is_digits(points) && is_digits(adjust);
        if beyond
            .iter()
            .any(|cell| may_be_split || !cell.trim().is_empty())
        {
            return Err(format!(
                "the row for {item} has more cells than there are headings: put a cell with a comma in quotation marks"
            ));
        }
        let number = |cell: &str| match cell.is_empty() {
            true => Ok(None),
            false => Points::in_cell(cell).map(Some).ok_or(format!(
                "`{cell}` for {item} is not a number of points, such as 7.5"
            )),
        };
        let (points, adjust) = (number(points)?, number(adjust)?);
        // Such as a deduction in the wrong column, a percentage or a lost decimal point.
        let is_slip =
            |points: &Points| *points < Points::ZERO || max > Points::ZERO && *points > max + max;
        if let Some(points) = points.filter(is_slip) {
            return Err(format!(
                "{item} is out of {max}, and cannot be set to {points}: `adjust` adds points or takes them away"
            ));
        }
        let (comment, file) = (printable(comment), self.name.clone());
        Ok((
            Mark {
                item,
                points,
                adjust,
                comment,
                file,
            },
            max,
        ))
    }
}
