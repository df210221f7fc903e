//! What a run has to know of the gradebooks before it. No grade is computed from an earlier one.

use std::collections::BTreeMap;

use checker::Status;
use serde::{Deserialize, Serialize};

use crate::base::{hash::sha256, points::Points};

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// By student. `None` for one who has left the gradebook.
    pub standings: BTreeMap<String, Option<Standing>>,
    /// Each student's latest change of grade.
    pub changes: BTreeMap<String, Change>,
    /// For each mark, a hash of the work that it was given to.
    pub marked_work: BTreeMap<String, String>,
    /// For each mark, what its item was out of when it was given.
    pub mark_bases: BTreeMap<String, MarkBasis>,
}

/// The part of a student's entry in `grades.json` that is compared between runs. Every version of
/// that file can be read as this.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub total: Option<Points>,
    pub max: Points,
    pub lessons: Vec<PartStanding>,
    #[serde(default)]
    pub questions: Vec<PartStanding>,
    #[serde(default)]
    pub marks: Vec<MarkStanding>,
    #[serde(default)]
    pub is_from_platform: bool,
}

/// A lesson or a question.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PartStanding {
    pub id: String,
    pub points: Option<Points>,
    pub max: Points,
    pub sha256: Option<String>,
    #[serde(default)]
    pub penalty: Points,
    #[serde(default)]
    pub steps: Vec<StepStanding>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StepStanding {
    pub name: String,
    pub status: Status,
    pub max: Points,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MarkStanding {
    pub item: String,
    pub points: Option<Points>,
    pub adjust: Option<Points>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub from: Option<Points>,
    pub to: Option<Points>,
    pub why: String,
    /// Whether the total is as large a share of the maximum as it was, or a larger one.
    #[serde(default)]
    pub keeps_its_share: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct MarkBasis {
    pub out_of: Points,
    /// False if the maximum changed in the run that first saw the mark, so that either may be meant.
    pub is_certain: bool,
}

impl Memory {
    pub fn update(&mut self, later: &Self) {
        self.standings.extend(later.standings.clone());
        self.changes.extend(later.changes.clone());
        self.marked_work.extend(later.marked_work.clone());
        self.mark_bases.extend(later.mark_bases.clone());
    }

    pub fn standing(&self, student: &str) -> Option<&Standing> {
        self.standings.get(student)?.as_ref()
    }

    /// The [work](Standing::work_under) that the mark with this key was given to. A new mark was
    /// made from the last run's pages, if they showed any of the student's work.
    pub fn work_marked(&self, key: &str, student: &str, part: &str) -> Option<String> {
        let had_it = |it: &&Standing| it.has_work() && (part == "total" || it.part(part).is_some());
        let shown = || Some(self.standing(student).filter(had_it)?.work_under(part));
        self.marked_work.get(key).cloned().or_else(shown)
    }

    /// What a lesson, a `lesson/step`, a question or `total` was out of in the last gradebook.
    pub fn last_max(&self, item: &str) -> Option<Points> {
        let (part, step) = item.split_once('/').unwrap_or((item, ""));
        self.standings
            .values()
            .flatten()
            .find_map(|standing| match standing.part(part) {
                None => (item == "total").then_some(standing.max),
                Some(part) if step.is_empty() => Some(part.max),
                Some(part) => Some(part.steps.iter().find(|it| it.name == step)?.max),
            })
    }
}

impl Standing {
    pub fn has_work(&self) -> bool {
        self.parts().any(|part| part.sha256.is_some())
    }

    /// A hash of the work in one lesson or question, or in all for `total`.
    pub fn work_under(&self, part: &str) -> String {
        let parts = self.parts().filter(|it| it.id == part || part == "total");
        let by_id: BTreeMap<_, _> = parts.map(|it| (&it.id, it.sha256.as_deref())).collect();
        sha256(by_id.into_values().flatten().collect::<String>())
    }

    /// The numbers of the marks on a lesson, a question or `total`.
    pub fn marked_points(&self, part: &str) -> impl Iterator<Item = Points> {
        let is_on_it = move |mark: &&MarkStanding| mark.item.split('/').next() == Some(part);
        let marks = self.marks.iter().filter(is_on_it);
        marks.flat_map(|mark| mark.points.into_iter().chain(mark.adjust))
    }

    pub fn parts(&self) -> impl Iterator<Item = &PartStanding> {
        self.lessons.iter().chain(&self.questions)
    }

    pub fn part(&self, id: &str) -> Option<&PartStanding> {
        self.parts().find(|part| part.id == id)
    }
}

impl Change {
    pub fn sentence(&self) -> String {
        let shown = |points: Option<Points>| points.map_or("no score".into(), |it| it.to_string());
        format!("{} → {} ({})", shown(self.from), shown(self.to), self.why)
    }

    pub fn is_fall(&self) -> bool {
        self.to.is_some() && self.to < self.from && !self.keeps_its_share
    }
}
