//! What a run has to know of the runs before it.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

use anyhow::{Context, Result};
use plumbing::files;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    cases::Case,
    grades::{Concern, Flag, Gradebook, by_item, score},
    marks::Mark,
    points::Points,
    secret::sha256,
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    /// For each mark, the work that it was given to.
    marked_work: BTreeMap<String, String>,
    /// For each student, what the grader has put in import files.
    pub exported: BTreeMap<String, Exported>,
    /// The roster that was last filled in, and the hash of the first import file made from it.
    pub filled: Option<(String, String)>,
    /// Each student's latest.
    pub changes: BTreeMap<String, Change>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Exported {
    /// From the oldest that may still be on the platform.
    pub totals: Vec<Points>,
    pub comments: Vec<String>,
    /// What a person had entered, on the last roster that listed the student.
    pub by_hand: Option<Points>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Change {
    pub from: Option<Points>,
    pub to: Option<Points>,
    pub why: String,
}

/// The last run's `grades.json`, of any version.
pub struct Previous(pub Value);

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A student's lessons and questions, by id.
fn parts(student: &Value) -> BTreeMap<&str, &Value> {
    let parts = list(&student["lessons"])
        .iter()
        .chain(list(&student["questions"]));
    parts
        .filter_map(|part| Some((part["id"].as_str()?, part)))
        .collect()
}

/// The hashes of the work that a mark is about.
fn work_under(mark: &Mark, student: &Value) -> String {
    let item = mark.item.to_string();
    let part = item.split('/').next().unwrap_or_default();
    let parts = parts(student)
        .into_iter()
        .filter(|(id, _)| *id == part || part == "total");
    sha256(
        parts
            .filter_map(|(_, part)| part["sha256"].as_str())
            .collect::<String>(),
    )
}

impl Previous {
    pub fn read(path: &Path) -> Result<Self> {
        let parsed = path.exists().then(|| files::read(path)).transpose()?;
        Ok(Self(
            parsed
                .and_then(|bytes| serde_json::from_slice(&bytes).ok())
                .unwrap_or_default(),
        ))
    }

    pub fn students(&self) -> &[Value] {
        list(&self.0["students"])
    }
}

impl History {
    pub fn read(path: &Path) -> Result<Self> {
        match path.exists() {
            true => serde_json::from_str(&files::read_text(path)?)
                .with_context(|| format!("{} is damaged", path.display())),
            false => Ok(Self::default()),
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        files::write(path, serde_json::to_string(self)?)
    }

    /// Flags the marks whose work has changed, and returns whose grade has: a line for each.
    pub fn compare(
        &mut self,
        book: &mut Gradebook,
        cases: &[Case],
        previous: &Previous,
    ) -> Result<Vec<String>> {
        let earlier = previous.students().iter();
        let earlier: HashMap<&str, &Value> = earlier
            .filter_map(|old| Some((old["student"].as_str()?, old)))
            .collect();
        let mut lines = Vec::new();
        for (grade, case) in book.students.iter_mut().zip(cases) {
            // A roster may have given them another id.
            let mut ids = [&grade.student].into_iter().chain(&case.student.other_ids);
            let old = ids.find_map(|id| earlier.get(&**id)).copied();
            let new = serde_json::to_value(&*grade)?;
            for mark in &case.decisions.marks {
                let key = sha256(format!("{} {}", grade.student, mark.sentence()));
                // A new mark was made from the last run's pages.
                let seen = old.filter(|old| old["handed_in"] != false).unwrap_or(&new);
                let seen = self
                    .marked_work
                    .entry(key)
                    .or_insert_with(|| work_under(mark, seen));
                if *seen != work_under(mark, &new) {
                    let (item, file) = (&mark.item, &mark.file);
                    let text = format!(
                        "{item}: the work has changed since its mark in {file}, which still counts; edit that row to confirm it"
                    );
                    grade.flags.push(Flag::new(Concern::ChangedWork, text));
                }
            }
            let from = old.and_then(|old| Points::deserialize(&old["total"]).ok());
            let change = match old {
                Some(old) if from != grade.total => Change {
                    from,
                    to: grade.total,
                    why: reasons(old, &new),
                },
                None if !earlier.is_empty() && grade.handed_in => Change {
                    from,
                    to: grade.total,
                    why: "new in the class".into(),
                },
                _ => continue,
            };
            lines.push(format!("{}: {}", grade.who(), change.sentence()));
            self.changes.insert(grade.student.clone(), change);
        }
        Ok(lines)
    }
}

impl Change {
    pub fn sentence(&self) -> String {
        let shown = |points: Option<Points>| points.map_or("no score".into(), |_| score(points));
        format!("{} → {} ({})", shown(self.from), shown(self.to), self.why)
    }

    pub fn is_fall(&self) -> bool {
        self.to.is_some() && self.to < self.from
    }
}

fn reasons(old: &Value, new: &Value) -> String {
    let marks = |student: &Value, part: &str| -> Vec<Value> {
        let is_on_part = |mark: &&Value| {
            mark["item"]
                .as_str()
                .is_some_and(|item| item.split('/').next() == Some(part))
        };
        let marks = list(&student["marks"]).iter().filter(is_on_part);
        marks
            .flat_map(|mark| [mark["points"].clone(), mark["adjust"].clone()])
            .filter(|value| !value.is_null())
            .collect()
    };
    let remarked = |part: &str| marks(old, part) != marks(new, part);
    let penalty = |part: &Value| part["penalty"].as_f64().unwrap_or_default();
    let (before, after) = (parts(old), parts(new));
    let changed = after.iter().filter_map(|(&id, &now)| {
        let Some(&then) = before.get(id) else {
            return Some((id, "added to the assignment".to_string()));
        };
        let causes = [
            (
                then["sha256"] != now["sha256"],
                if now["sha256"].is_null() {
                    "no file that counts"
                } else {
                    "new work"
                },
            ),
            (then["max"] != now["max"], "other points"),
            (remarked(id), "a marker's decision"),
            (penalty(then) != penalty(now), "the late penalty"),
        ];
        let causes: Vec<&str> = causes
            .iter()
            .filter(|cause| cause.0)
            .map(|cause| cause.1)
            .collect();
        let why = if causes.is_empty() {
            "judged again".into()
        } else {
            causes.join(" and ")
        };
        (then["points"] != now["points"]).then_some((id, why))
    });
    let dropped = before.keys().filter(|id| !after.contains_key(*id));
    let dropped = dropped.map(|id| (*id, "no longer in the assignment".into()));
    let total = remarked("total").then(|| ("total", "a marker's decision".into()));
    let reasons = by_item(changed.chain(dropped).chain(total));
    match reasons.is_empty() {
        true => "a fault in the marks files came or went".into(),
        false => reasons.join("; "),
    }
}
