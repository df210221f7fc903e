//! What the rows of the markers' files mean for each student.

use std::{collections::BTreeMap, fmt};

use anyhow::{Context, Result, bail, ensure};
use plumbing::text::printable;
use serde::{Serialize, Serializer};

use crate::{
    base::{hash::sha256, points::Points},
    record::{Facts, MarkBasis, MarkRow, Settings},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    Step(String, String),
    /// A lesson or a question.
    Part(String),
    Total,
}

/// Its numbers are out of the item's present maximum.
#[derive(Clone, Debug, Serialize)]
pub struct Mark {
    pub item: Item,
    pub points: Option<Points>,
    pub adjust: Option<Points>,
    pub comment: String,
    pub file: String,
    /// What the marker gave it out of, if that was not the present maximum.
    pub scaled_from: Option<Points>,
    #[serde(skip)]
    pub max: Points,
    /// A hash of the work that it was given to, unless that is the work of this run.
    #[serde(skip)]
    pub work: Option<String>,
}

/// What the markers say of one student.
#[derive(Default)]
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
            _ => f.write_str(self.part()),
        }
    }
}

impl Serialize for Item {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Item {
    /// The id of its lesson or question, or `total`.
    pub fn part(&self) -> &str {
        match self {
            Self::Step(id, _) | Self::Part(id) => id,
            Self::Total => "total",
        }
    }

    /// With the most that it can earn.
    fn named(text: &str, settings: &Settings) -> Option<(Self, Points)> {
        let (text, mut questions) = (text.to_lowercase(), settings.questions.iter());
        if let Some(question) = questions.find(|it| it.id.to_lowercase() == text) {
            return Some((Self::Part(question.id.clone()), question.points));
        }
        if text == "total" {
            return Some((Self::Total, settings.max()));
        }
        let (lesson, step) = text.split_once('/').unwrap_or((&text, ""));
        let lesson = settings.course.lesson(lesson.trim().trim_end_matches(".0"));
        let task = settings.task(&lesson.ok()?.id)?;
        let (id, steps) = (task.lesson.id.clone(), &task.lesson.steps);
        if step.is_empty() {
            return Some((Self::Part(id), task.max));
        }
        let i = steps.iter().position(|known| known.name == step.trim())?;
        Some((Self::Step(id, steps[i].name.clone()), task.shares()[i]))
    }
}

impl Mark {
    /// Reads a row, or says why it cannot be followed. If the row is new, what its item is out of
    /// is added to `new_bases`.
    pub fn read(
        row: &MarkRow,
        facts: &Facts,
        new_bases: &mut BTreeMap<String, MarkBasis>,
    ) -> Result<Self> {
        let is_unknown =
            "is not a lesson, a `lesson/step` or a question of this assignment, nor `total`";
        let named = Item::named(&row.item, facts.settings);
        let (item, max) = named.with_context(|| format!("`{}` {is_unknown}", row.item))?;
        let is_shifted =
            "has more cells than there are headings: put a cell with a comma in quotation marks";
        ensure!(!row.is_shifted, "the row for {item} {is_shifted}");
        let number = |cell: &str| match Points::in_cell(cell) {
            None if !cell.is_empty() => bail!("`{cell}` for {item} is not a number, such as 7.5"),
            number => Ok(number),
        };
        let (points, adjust) = (number(&row.points)?, number(&row.adjust)?);
        let out_of = match number(&row.max)? {
            _ if points.or(adjust).is_none() => max,
            Some(stated) => stated,
            None => {
                let numbers = serde_json::to_string(&(points, adjust))?;
                let key = sha256(format!("{} {item} {numbers}", row.student.to_lowercase()));
                let known = facts.memory.mark_bases.get(&key).copied();
                let MarkBasis { out_of, is_certain } = known.unwrap_or_else(|| {
                    // A new row was written while looking at the last run's pages.
                    let out_of = facts.memory.last_max(&item.to_string()).unwrap_or(max);
                    let is_certain = out_of == max;
                    *new_bases
                        .entry(key)
                        .or_insert(MarkBasis { out_of, is_certain })
                });
                // A total does not change in proportion when a lesson is added or dropped.
                let can_scale = is_certain && item != Item::Total && out_of > Points::ZERO;
                if out_of != max && !can_scale {
                    bail!(
                        "{item} was out of {out_of} and is now out of {max}: say which one this row means in a column `max`"
                    );
                }
                out_of
            }
        };
        ensure!(out_of >= Points::ZERO, "{item} cannot be out of {out_of}");
        // Such as a deduction in the wrong column, a percentage or a lost decimal point.
        let is_too_high = |points| out_of > Points::ZERO && points > out_of + out_of;
        if let Some(points) = points.filter(|&it| it < Points::ZERO || is_too_high(it)) {
            bail!(
                "{item} is out of {out_of}, and cannot be set to {points}: `adjust` adds points or takes them away"
            );
        }
        Ok(Self {
            item,
            points: points.map(|it| it.scaled(out_of, max)),
            adjust: adjust.map(|it| it.scaled(out_of, max)),
            comment: printable(&row.comment),
            file: row.file.clone(),
            scaled_from: (out_of != max).then_some(out_of),
            max,
            work: None,
        })
    }

    /// What the record knows it by, for the student with this id.
    pub fn key(&self, student: &str) -> String {
        sha256(format!("{student} {}", self.sentence()))
    }

    /// False for a comment alone.
    pub fn has_effect(&self) -> bool {
        self.points.or(self.adjust).is_some()
    }

    /// Such as `set to 7` or `+1.5`.
    fn effect(&self) -> String {
        let set = self.points.map(|points| format!("set to {points}"));
        let added = self.adjust.map(|adjust| format!("{:+}", adjust.number()));
        Vec::from_iter(set.into_iter().chain(added)).join(", then ")
    }

    /// As a student reads it.
    pub fn sentence(&self) -> String {
        let mut parts = vec![self.item.to_string(), self.effect(), self.comment.clone()];
        parts.retain(|part| !part.is_empty());
        parts.join(": ")
    }
}

impl Decisions {
    fn on<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = &'a Mark> {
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

    /// The marks that were given while their item had no readable work, such as for a scan.
    pub fn before_work(&self) -> Self {
        let (mut marks, no_work) = (self.marks.clone(), Some(sha256("")));
        marks.retain(|mark| mark.work == no_work);
        Self {
            marks,
            ..Self::default()
        }
    }

    pub fn add(&mut self, mark: Mark) {
        let (item, file, max, effect) = (&mark.item, &mark.file, mark.max, mark.effect());
        for old in self.marks.iter().filter(|old| old.item == *item) {
            let (earlier, then) = (&old.file, old.effect());
            if old.sentence() == mark.sentence() {
                let twice = format!(
                    "{item}: the same adjustment is in {earlier} and again in {file}, and counts once"
                );
                return self.doubts.extend(mark.adjust.map(|_| twice));
            }
            if old.points.zip(mark.points).is_some_and(|(a, b)| a != b) {
                let conflict = format!(
                    "{item}: a conflict, as {earlier} has it {then} and {file} has it {effect}"
                );
                self.faults.push(conflict);
            }
        }
        if let Some(points) = mark.points.filter(|points| *points > max) {
            let doubt = format!("{item}: {file} gives {points} points, of {max}");
            self.doubts.push(doubt);
        }
        if let Some(adjust) = mark.adjust.filter(|it| it.number().abs() > max.number()) {
            let doubt =
                format!("{item}: {file} adjusts it by {adjust} points, but it is worth {max}");
            self.doubts.push(doubt);
        }
        if let Some(then) = mark.scaled_from {
            let doubt = format!(
                "{item}: the mark in {file} was given out of {then}, and is scaled to {max}: {effect}"
            );
            self.doubts.push(doubt);
        }
        self.marks.push(mark);
    }
}
