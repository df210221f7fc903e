//! Puts grades and comments into a roster, and leaves what a person put there.

use anyhow::{Result, ensure};
use pages::escape;

use super::canvas::canvas_heading;
use crate::{
    grades::{Concern, Flag, StudentGrade},
    history::Exported,
    intake::Platform,
    marks::{Item, Mark},
    points::Points,
    roster::Roster,
    settings::Settings,
    table::{Table, heading},
    text::{cell, line},
};

/// In place of a marker's file, for a grade that was given on the platform.
const PLATFORM: &str = "the roster";
/// What Blackboard shows for an attempt that awaits its grade.
const HANDED_IN: [&str; 2] = ["needs grading", "needs marking"];
const STARTED: &str = "in progress";

pub struct Filling<'a> {
    pub roster: &'a Roster,
    pub table: Table,
    grade: usize,
    comment: Option<usize>,
    /// What the platform has the assignment out of, as it writes it.
    stated_max: String,
}

impl<'a> Filling<'a> {
    /// `None` if the platform would ignore numbers.
    pub fn of(
        roster: &'a Roster,
        settings: &Settings,
        notices: &mut Vec<String>,
    ) -> Result<Option<Self>> {
        let mut table = roster.table.clone();
        let grade = match roster.moodle_grade {
            Some(column) => column,
            None => grade_column(&mut table, roster.platform, settings, notices)?,
        };
        let title = &table.headings()[grade];
        let after = |mark: &str| {
            title
                .split_once(mark)
                .and_then(|(_, rest)| rest.trim().split([' ', ']', '>']).next())
        };
        let stated_max = match roster.platform {
            // In any language, the maximum or the scale follows the grade.
            Platform::Moodle => table.cell(
                roster.people[0].row,
                table
                    .column(&["Maximum grade", "Scale"])
                    .unwrap_or(grade + 1),
            ),
            Platform::Canvas => points_possible(&table).map_or("", |row| table.cell(row, grade)),
            _ => after("Total Pts:")
                .or(after("MaxPoints:"))
                .unwrap_or_default(),
        };
        let (stated_max, max) = (stated_max.to_string(), settings.max());
        if roster.platform == Platform::Moodle
            && (table.column(&["Scale"]).is_some() || stated_max.contains('\n'))
        {
            notices.push("this Moodle assignment is graded on a scale, where Moodle drops numbers, so there is no moodle.csv: set its grade type to Point, and download the worksheet again".into());
            return Ok(None);
        }
        if let Some(stated) = Points::in_cell(&stated_max).filter(|stated| *stated != max) {
            notices.push(format!("the roster's column is out of {stated}, and these grades are out of {max}: set `--points` to match"));
        }
        if roster.platform == Platform::Blackboard {
            // They belong to the column of grades that they follow.
            for (i, name) in [
                "Grading Notes",
                "Notes Format",
                "Feedback to Learner",
                "Feedback Format",
            ]
            .into_iter()
            .enumerate()
            {
                if table.column(&[name]).is_none() {
                    table.insert_column((grade + 1 + i).min(table.headings().len()), name);
                }
            }
        }
        let comment = table.column(&["Feedback comments", "Feedback to Learner"]);
        Ok(Some(Self {
            roster,
            table,
            grade,
            comment,
            stated_max,
        }))
    }

    /// Returns whether the row's grade is now the grader's.
    pub fn fill(
        &mut self,
        row: usize,
        grade: &mut StudentGrade,
        exported: &mut Exported,
        is_due: bool,
    ) -> bool {
        let text = self.table.cell(row, self.grade).to_string();
        let (is_handed_in, shown) = without_status(&text);
        let there = Points::in_cell(&shown);
        let is_handed_in = is_handed_in || self.roster.is_submitted(row);
        let is_awaited = is_handed_in && !grade.has_grounds();
        let ours = exported
            .totals
            .iter()
            .rposition(|total| Some(*total) == there);
        // The platform has moved past the earlier ones, so one of those again would be a person's.
        exported.totals.drain(..ours.unwrap_or(0));
        // One of ours that has lost its grounds has to be taken back.
        let is_due = is_due && !is_awaited || ours.is_some();
        let is_foreign = ours.is_none() && !["", "-"].contains(&&*shown);
        let stays = is_foreign && !is_total_set(grade);
        exported.by_hand = there.filter(|_| is_foreign);
        let mut flag = |text: String| grade.flags.push(Flag::new(Concern::Import, text));
        if is_awaited {
            flag("the roster says that they handed in, but no export has their work: give a newer one".into());
        }
        if stays && (there.is_none() || there != grade.total) {
            let own = grade.total.map_or("none".into(), |total| total.to_string());
            flag(format!(
                "the roster has `{text}`, which the grader did not put there, so that stays in place of its {own}; clear it, or set `total` in marks/"
            ));
            keep_by_hand(grade, exported);
        } else if let Some(total) = grade.total.filter(|total| is_due && Some(*total) != there) {
            if is_foreign {
                flag(format!(
                    "the roster has `{text}`, which the mark on `total` replaces"
                ));
            }
            if self
                .table
                .cell(row, self.table.column(&["Grade can be changed"]))
                == "No"
            {
                flag("Moodle has locked this grade, and will ignore the new one".into());
            }
            if self.roster.platform == Platform::Moodle && total > grade.max {
                flag(format!("Moodle ignores {total}, which is over the maximum"));
            }
            let mark = if self.stated_max.contains(',') {
                ","
            } else {
                "."
            };
            self.table
                .set(row, self.grade, &total.to_string().replace('.', mark));
        }
        self.add_comment(row, grade, exported);
        is_due && !stays
    }

    /// After whatever a person wrote there, and in place of our own earlier ones.
    fn add_comment(&mut self, row: usize, grade: &StudentGrade, exported: &mut Exported) {
        let Some(column) = self.comment else { return };
        let is_blackboard = self.roster.platform == Platform::Blackboard;
        let marks = grade.marks.iter().filter(|mark| mark.file != PLATFORM);
        let mut parts: Vec<String> = marks.map(Mark::sentence).collect();
        parts.extend(
            grade
                .delays()
                .into_iter()
                .filter(|text| text.contains("cost")),
        );
        // Blackboard takes no files back, so this is all that its students get in one upload.
        if is_blackboard && grade.handed_in {
            parts.extend(grade.feedback_in_brief());
        }
        let ours = cell(&escape(&line(&parts.join("; "))));
        let old = self.table.cell(row, column);
        exported
            .comments
            .sort_by_key(|comment| std::cmp::Reverse(comment.len()));
        let theirs = exported
            .comments
            .iter()
            .fold(old.to_string(), |text, comment| text.replace(comment, ""));
        let new = format!("{} {ours}", theirs.trim());
        if new.trim() != old {
            self.table.set(row, column, new.trim());
        }
        if let Some(format) = self
            .table
            .column(&["Feedback Format"])
            .filter(|_| !ours.is_empty())
            && self.table.cell(row, format).is_empty()
        {
            self.table.set(row, format, "SMART_TEXT");
        }
        if !ours.is_empty() && !exported.comments.contains(&ours) {
            exported.comments.push(ours);
        }
    }
}

/// Whether a cell says that an attempt awaits its grade, and the grade that it holds.
/// After a second attempt, Blackboard has the first one's in brackets: `Needs Grading(7.50)`.
fn without_status(cell: &str) -> (bool, String) {
    let text = heading(cell);
    let after = |status: &str| text.strip_prefix(status);
    let handed_in = HANDED_IN.into_iter().find_map(after);
    let rest = handed_in.or(after(STARTED));
    let grade = rest.map_or(&*text, |rest| rest.trim_matches([' ', '(', ')']));
    (handed_in.is_some(), grade.into())
}

fn is_total_set(grade: &StudentGrade) -> bool {
    let sets_total = |mark: &Mark| mark.item == Item::Total && mark.points.is_some();
    grade.marks.iter().any(sets_total)
}

/// Makes a grade that was entered on the platform the total. Returns whether there was one to keep.
pub fn keep_by_hand(grade: &mut StudentGrade, exported: &Exported) -> bool {
    let stays = exported.by_hand.is_some() && !is_total_set(grade);
    if stays {
        grade.total = exported.by_hand;
        grade.marks.push(Mark {
            item: Item::Total,
            points: exported.by_hand,
            adjust: None,
            comment: String::new(),
            file: PLATFORM.into(),
        });
    }
    stays
}

fn points_possible(table: &Table) -> Option<usize> {
    table
        .body()
        .find(|&row| heading(table.cell(row, 0)) == "points possible")
}

/// The column that has the assignment's name, or else a new one.
fn grade_column(
    table: &mut Table,
    platform: Platform,
    settings: &Settings,
    notices: &mut Vec<String>,
) -> Result<usize> {
    let wanted = settings.grade_column.as_ref().unwrap_or(&settings.title);
    // Each platform adds something to the name: `Set 1 (77)`, `Set 1 [Total Pts…`, `Set 1 Points Grade`.
    let is_named = |text: &String| {
        heading(text)
            .strip_prefix(&heading(wanted))
            .is_some_and(|rest| {
                let id = rest
                    .strip_prefix(" (")
                    .and_then(|rest| rest.strip_suffix(')'));
                rest.is_empty()
                    || id.is_some_and(|id| id.parse::<u64>().is_ok())
                    || rest.starts_with(" [total pts")
                    || rest.starts_with(" points grade")
            })
    };
    // Canvas's own totals are read-only, and have no id.
    let is_canvas_total = |text: &String| {
        platform == Platform::Canvas
            && !text.ends_with(')')
            && canvas_heading(text, &mut Vec::new()) != *text
    };
    let named: Vec<usize> = (0..table.headings().len())
        .filter(|&i| is_named(&table.headings()[i]) && !is_canvas_total(&table.headings()[i]))
        .collect();
    ensure!(
        named.len() < 2,
        "the roster has more than one column for `{}`: give the whole heading with `--grade-column`",
        line(wanted)
    );
    let column = match named.first() {
        Some(column) => *column,
        None => {
            let shown = line(&table.headings().join(", "));
            ensure!(
                settings.grade_column.is_none(),
                "the roster has no column `{}`: give `--grade-column` one of {shown:.600}",
                line(wanted)
            );
            let end = match platform {
                Platform::Canvas => table
                    .headings()
                    .iter()
                    .skip(1)
                    .position(is_canvas_total)
                    .map(|i| i + 1),
                _ => table.column(&["End-of-Line Indicator"]),
            };
            let column = end.unwrap_or(table.headings().len());
            let suffix = if platform == Platform::Brightspace {
                " Points Grade"
            } else {
                ""
            };
            table.insert_column(column, &format!("{wanted}{suffix}"));
            if let Some(row) = points_possible(table) {
                table.set(row, column, &settings.max().to_string());
            }
            if platform != Platform::Folder {
                notices.push(format!("the roster has no column for `{wanted}`, so the import file adds one: `--grade-column` names one that is there"));
            }
            column
        }
    };
    if platform == Platform::Canvas {
        let safe = canvas_heading(&table.headings()[column], notices);
        table.rename(column, &safe);
    }
    Ok(column)
}
