//! What the rows of the markers' files mean for each student.

use std::{collections::BTreeMap, fmt};

use course::Course;
use plumbing::text::printable;
use serde::{Serialize, Serializer};

use crate::{
    base::{hash::sha256, points::Points},
    record::{MarkBasis, MarkRow, Memory, Settings},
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
    fn named(text: &str, course: &Course, settings: &Settings) -> Option<(Self, Points)> {
        let text = text.to_lowercase();
        if let Some(question) = settings
            .questions
            .iter()
            .find(|it| it.id.to_lowercase() == text)
        {
            return Some((Self::Part(question.id.clone()), question.points));
        }
        if text == "total" {
            return Some((Self::Total, settings.max()));
        }
        let (lesson, step) = text.split_once('/').unwrap_or((&text, ""));
        let task = settings.task(&course.lesson(lesson.trim().trim_end_matches(".0")).ok()?.id)?;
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
        (course, settings): (&Course, &Settings),
        memory: &Memory,
        new_bases: &mut BTreeMap<String, MarkBasis>,
    ) -> Result<Self, String> {
        let (item, max) = Item::named(&row.item, course, settings).ok_or_else(|| {
            format!("`{}` is not a lesson, a `lesson/step` or a question of this assignment, nor `total`", row.item)
        })?;
        if row.is_shifted {
            return Err(format!(
                "the row for {item} has more cells than there are headings: put a cell with a comma in quotation marks"
            ));
        }
        let number = |cell: &str| match Points::in_cell(cell) {
            None if !cell.is_empty() => Err(format!(
                "`{cell}` for {item} is not a number of points, such as 7.5"
            )),
            number => Ok(number),
        };
        let (points, adjust) = (number(&row.points)?, number(&row.adjust)?);
        let out_of = match number(&row.max)? {
            _ if points.or(adjust).is_none() => max,
            Some(stated) => stated,
            None => {
                // A new row was written while looking at the last run's pages.
                let key = sha256(format!(
                    "{} {item} {points:?} {adjust:?}",
                    row.student.to_lowercase()
                ));
                let basis = memory.mark_bases.get(&key).copied().unwrap_or_else(|| {
                    let out_of = memory.last_max(&item.to_string()).unwrap_or(max);
                    *new_bases.entry(key).or_insert(MarkBasis {
                        out_of,
                        is_certain: out_of == max,
                    })
                });
                // A total does not change in proportion when a lesson is added or dropped.
                if basis.out_of != max
                    && (!basis.is_certain || item == Item::Total || basis.out_of == Points::ZERO)
                {
                    let then = basis.out_of;
                    return Err(format!(
                        "{item} was out of {then} and is now out of {max}: say which one this row means in a column `max`"
                    ));
                }
                basis.out_of
            }
        };
        // Such as a deduction in the wrong column, a percentage or a lost decimal point.
        let is_slip =
            |it: &Points| *it < Points::ZERO || out_of > Points::ZERO && *it > out_of + out_of;
        if let Some(points) = points
            .filter(is_slip)
            .or((out_of < Points::ZERO).then_some(out_of))
        {
            return Err(format!(
                "{item} is out of {out_of}, and cannot be set to {points}: `adjust` adds points or takes them away"
            ));
        }
        Ok(Self {
            item,
            points: points.map(|it| it.scaled(out_of, max)),
            adjust: adjust.map(|it| it.scaled(out_of, max)),
            comment: printable(&row.comment),
            file: row.file.clone(),
            scaled_from: (out_of != max).then_some(out_of),
            max,
        })
    }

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
            .filter(|it| !it.is_empty())
            .collect::<Vec<_>>()
            .join(": ")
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

    pub fn add(&mut self, mark: Mark) {
        let Mark {
            item, file, max, ..
        } = &mark;
        let same = self.on(item).find(|old| old.sentence() == mark.sentence());
        if let Some(earlier) = same.map(|old| old.file.clone()) {
            let twice = format!(
                "{item}: the same adjustment is in {earlier} and again in {file}, and counts once"
            );
            self.doubts.extend(mark.adjust.map(|_| twice));
            return;
        }
        let differs = |old: &&Mark| old.points.zip(mark.points).is_some_and(|(a, b)| a != b);
        let conflict = self.on(item).find(differs).map(|old| {
            format!(
                "{item}: a conflict, as {} has it {} and {file} has it {}",
                old.file,
                old.effect(),
                mark.effect()
            )
        });
        self.faults.extend(conflict);
        let over = mark.points.filter(|points| points > max);
        self.doubts
            .extend(over.map(|points| format!("{item}: {file} gives {points} points, of {max}")));
        self.doubts.extend(mark.scaled_from.map(|then| {
            format!(
                "{item}: the mark in {file} was given out of {then}, and is scaled to {max}: {}",
                mark.effect()
            )
        }));
        self.marks.push(mark);
    }
}
