//! The files that go back to the platform: the roster filled in, or one made from the export alone.

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::Result;
use pages::escape;

use super::feedback::in_brief;
use crate::{
    base::{
        table::Table,
        text::{cell, counted, line, some_of},
    },
    class::{Case, Class, Mark},
    lms::{BY_HAND, Cell, Column, Lms, Wanted},
    record::{Event, Facts, Sent, Settings},
    score::{Entry, Gradebook, StudentGrade},
};

#[derive(Default)]
pub struct Imports {
    /// Each with its name.
    pub files: Vec<(String, Vec<u8>)>,
    /// What they have for each student, where that differs from what was last sent.
    pub sent: BTreeMap<String, Sent>,
    pub notices: Vec<String>,
}

/// A student, and their row of a table.
type Row<'a> = (&'a Case<'a>, &'a StudentGrade, usize);

impl Imports {
    pub fn of(book: &Gradebook, class: &Class, facts: &Facts, settings: &Settings) -> Result<Self> {
        let mut imports = Self::default();
        if !class.holds.is_empty() {
            return Ok(imports);
        }
        if let Some((roster, (table, column))) = facts.roster().zip(class.sheet.clone()) {
            let students = class
                .cases
                .iter()
                .zip(&book.students)
                .filter(|it| it.0.student.roster.is_some());
            let rows = students
                .filter_map(|(case, grade)| Some((case, grade, *roster.rows.get(&grade.student)?)));
            imports.fill(roster.platform, table, &column, rows.collect())?;
            let is_given = |it: &Event| matches!(it, Event::Roster { is_new: true, .. });
            let since = facts.events.iter().rev().take_while(|it| !is_given(it));
            let versions = since.filter(|it| matches!(it, Event::Sent(_))).count()
                + usize::from(!imports.sent.is_empty());
            let warning = roster
                .platform
                .stale_roster_warning()
                .filter(|_| versions > 1);
            imports.notices.extend(
                warning
                    .map(|it| format!("{it}: download a fresh one, and give it with `--roster`")),
            );
        }
        if let Some(platform) = facts.platforms().next()
            && facts.roster().is_none_or(|it| it.platform == BY_HAND)
        {
            imports.make_from_export(platform, book, class, settings)?;
        }
        let left_out = book
            .students
            .iter()
            .filter(|it| !it.has_grounds() && it.entry == Entry::Nothing)
            .count();
        if left_out > 0 && !imports.files.is_empty() && !settings.zero_for_missing {
            imports.notices.push(format!(
                "the import file gives no grade to the {} who handed in nothing: `zero_for_missing = true` in {} gives them 0",
                counted(left_out, "student"),
                Settings::FILE
            ));
        }
        Ok(imports)
    }

    /// For a platform that needs only its ids, which the export has.
    fn make_from_export(
        &mut self,
        platform: Lms,
        book: &Gradebook,
        class: &Class,
        settings: &Settings,
    ) -> Result<()> {
        // If every upload has the id of a student whom it counts for, the class is listed by the
        // platform's ids, and so are those who have no upload of their own.
        let ids: BTreeMap<_, _> = book
            .students
            .iter()
            .map(|it| (&it.student, &it.group))
            .collect();
        let has_platform_ids = class.cases.iter().all(|case| {
            let mut own = case
                .student
                .uploads
                .iter()
                .filter(|it| it.platform == platform);
            own.all(|it| {
                !it.label.is_anonymous && ids.get(&it.label.id) == Some(&&case.student.person.group)
            })
        });
        let (mut people, mut rows, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
        for (case, grade) in class
            .cases
            .iter()
            .zip(&book.students)
            .filter(|it| it.1.has_grounds() || it.1.entry != Entry::Nothing)
        {
            let is_listed = has_platform_ids && grade.student.parse::<u64>().is_ok();
            match case
                .student
                .platform_id
                .as_ref()
                .or(is_listed.then_some(&grade.student))
            {
                Some(id) => {
                    rows.push((case, grade, people.len()));
                    people.push((&**id, &*grade.name));
                }
                None => unknown.push(grade.who()),
            }
        }
        let Some(mut table) = platform.blank_roster(&people) else {
            return Ok(());
        };
        if !unknown.is_empty() {
            let (name, file) = (platform.name(), platform.import_file());
            self.notices.push(format!(
                "{file} needs each student's id on {name}, which is not known for {}",
                some_of(&unknown)
            ));
        }
        let wanted = Wanted {
            heading: None,
            ..settings.wanted_column()
        };
        let first_row = table.body().end - people.len();
        if !rows.is_empty()
            && let Some(column) = platform.column(&mut table, wanted, &mut self.notices)?
        {
            rows.iter_mut().for_each(|row| row.2 += first_row);
            self.fill(platform, table, &column, rows)?;
        }
        Ok(())
    }

    fn fill(
        &mut self,
        platform: Lms,
        mut table: Table,
        column: &Column,
        rows: Vec<Row>,
    ) -> Result<()> {
        for (case, grade, row) in rows {
            if let Entry::Send(points) | Entry::Keep(points) = grade.entry
                && platform.cell(table.cell(row, column.grade)) != Cell::Number(points)
            {
                let mark = if column.has_decimal_comma { "," } else { "." };
                table.set(row, column.grade, &points.to_string().replace('.', mark));
            }
            let mut sent = Sent::default();
            if let Entry::Send(points) = grade.entry {
                sent.grade = Some(points);
            }
            if let Some(comments) = column.comment {
                sent.comment = comment(platform, grade);
                // It goes after whatever a person wrote there, in place of our own earlier ones.
                let mut earlier: Vec<&str> = case
                    .on_platform
                    .sent
                    .iter()
                    .map(|it| &*it.comment)
                    .collect();
                earlier.sort_by_key(|it| Reverse(it.len()));
                let old = table.cell(row, comments);
                let theirs = earlier
                    .iter()
                    .fold(old.to_string(), |text, it| text.replace(it, ""));
                let new = format!("{} {}", theirs.trim(), sent.comment);
                if new.trim() != old {
                    table.set(row, comments, new.trim());
                }
                if !sent.comment.is_empty() {
                    platform.finish_comment(&mut table, row);
                }
            }
            if case
                .on_platform
                .sent
                .last()
                .copied()
                .unwrap_or(&Sent::default())
                != &sent
            {
                self.sent.insert(grade.student.clone(), sent);
            }
        }
        self.files.push((platform.import_file(), table.bytes()?));
        Ok(())
    }
}

fn comment(platform: Lms, grade: &StudentGrade) -> String {
    let mut parts: Vec<String> = grade.marks.iter().map(Mark::sentence).collect();
    parts.extend(
        grade
            .delays()
            .into_iter()
            .filter(|text| text.contains("cost")),
    );
    if platform.rules().has_feedback_in_comments && grade.handed_in {
        parts.extend(in_brief(grade));
    }
    cell(&escape(&line(&parts.join("; "))))
}
