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
    lms::{BY_HAND, Cell, Column, Lms, Quirk},
    record::{Event, Sent},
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
    pub fn of(book: &Gradebook, class: &Class) -> Result<Self> {
        let (mut imports, facts) = (Self::default(), class.facts);
        if !class.holds.is_empty() {
            return Ok(imports);
        }
        if let Some(roster) = facts.roster()
            && let Some(column) = roster.grade_column()
        {
            let row = |case: &Case| Some(case.student.row_in(facts.latest_rosters[0])?.number);
            let students = class.cases.iter().zip(&book.students);
            let rows = students.filter_map(|(case, grade)| Some((case, grade, row(case)?)));
            imports.fill(
                roster.platform,
                roster.table.clone(),
                column,
                rows.collect(),
            )?;
            let events = facts.events.iter().rev();
            let since = events.take_while(|event| !matches!(event, Event::Roster(_)));
            let versions = since.filter(|it| matches!(it, Event::Sent(_))).count();
            if versions + usize::from(!imports.sent.is_empty()) > 1 && roster.platform != BY_HAND {
                let warning = roster.platform.stale_roster_warning();
                let advice = "download a fresh one, and give it with `--roster`";
                imports.notices.push(format!("{warning}: {advice}"));
            }
        }
        let has_own_roster = facts.roster_platform().is_some_and(|it| it != BY_HAND);
        if let Some(platform) = facts.platforms().next().filter(|_| !has_own_roster) {
            imports.make_from_export(platform, book, class)?;
        }
        let students = class.cases.iter().zip(&book.students);
        let gradable = students.filter(|(case, _)| case.on_platform.cell != Cell::Closed);
        let left_out = gradable.filter(|(_, grade)| !grade.has_grounds()).count();
        if left_out > 0 && !imports.files.is_empty() && !facts.settings.zero_for_missing {
            let students = counted(left_out, "student");
            let notice = format!(
                "the import file gives no grade to the {students} who handed in nothing: `zero_for_missing = true` in assignment.toml gives them 0"
            );
            imports.notices.push(notice);
        }
        Ok(imports)
    }

    /// For a platform that needs only its ids, which the export has.
    fn make_from_export(&mut self, platform: Lms, book: &Gradebook, class: &Class) -> Result<()> {
        // If every upload has the id of a student whom it counts for, the class is listed by the
        // platform's ids, and so are those who have no upload of their own.
        let students = || class.cases.iter().zip(&book.students);
        let groups = BTreeMap::from_iter(book.students.iter().map(|it| (&it.student, &it.group)));
        let has_platform_ids = students().all(|(case, grade)| {
            let mut own = case
                .student
                .uploads
                .iter()
                .filter(|it| it.platform == platform);
            own.all(|it| {
                !it.label.has_unusable_id && groups.get(&it.label.id) == Some(&&grade.group)
            })
        });
        let (mut people, mut rows, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
        for (case, grade) in
            students().filter(|it| it.1.has_grounds() || it.1.entry != Entry::Nothing)
        {
            let is_listed = has_platform_ids && grade.student.parse::<u64>().is_ok();
            let id = case
                .student
                .platform_id
                .as_ref()
                .or(is_listed.then_some(&grade.student));
            rows.extend(id.map(|_| (case, grade, people.len())));
            people.extend(id.map(|id| (&**id, &*grade.name)));
            unknown.extend(id.is_none().then_some(&grade.who));
        }
        let Some(mut table) = platform.blank_roster(&people) else {
            return Ok(());
        };
        if !unknown.is_empty() {
            let (name, unknown) = (platform.name(), some_of(&unknown));
            let notice = format!(
                "the import file needs each student's id on {name}, which is not known for {unknown}"
            );
            self.notices.push(notice);
        }
        let mut wanted = class.facts.settings.wanted_column();
        wanted.heading = None;
        let first_row = table.body().end - people.len();
        rows.iter_mut().for_each(|row| row.2 += first_row);
        let column = platform.column(&mut table, wanted)?;
        self.notices.extend(column.notice.clone());
        match rows.is_empty() {
            true => Ok(()),
            false => self.fill(platform, table, &column, rows),
        }
    }

    fn fill(&mut self, lms: Lms, mut table: Table, column: &Column, rows: Vec<Row>) -> Result<()> {
        let decimal_mark = if column.has_decimal_comma { "," } else { "." };
        for (case, grade, row) in rows {
            let (mut sent, earlier) = (Sent::default(), &case.on_platform.sent);
            if let Entry::Send(points) | Entry::Keep(points) = grade.entry {
                sent.grade = Some(points).filter(|_| grade.entry == Entry::Send(points));
                if lms.cell(table.cell(row, column.grade)) != Cell::Number(points) {
                    let text = points.to_string().replace('.', decimal_mark);
                    table.set(row, column.grade, &text);
                }
            }
            if let Some(comments) = column.comment {
                sent.comment = comment(lms, grade);
                // It goes after whatever a person wrote there, in place of our own earlier ones.
                let mut ours: Vec<&str> = earlier.iter().map(|it| &*it.comment).collect();
                ours.sort_by_key(|it| Reverse(it.len()));
                let old = table.cell(row, comments).to_string();
                let theirs = ours
                    .iter()
                    .fold(old.clone(), |text, it| text.replace(it, ""));
                let new = format!("{} {}", theirs.trim(), sent.comment);
                if new.trim() != old {
                    table.set(row, comments, new.trim());
                    lms.finish_comment(&mut table, row);
                }
            }
            if earlier.last().copied().unwrap_or(&Sent::default()) != &sent {
                self.sent.insert(grade.student.clone(), sent);
            }
        }
        self.files.push((lms.import_file(), table.bytes()?));
        Ok(())
    }
}

fn comment(platform: Lms, grade: &StudentGrade) -> String {
    let mut parts: Vec<String> = grade.marks.iter().map(Mark::sentence).collect();
    parts.extend(grade.delays().into_iter().filter(|it| it.contains("cost")));
    if platform.has(Quirk::FeedbackInComments) && grade.handed_in {
        parts.extend(grade.lessons.iter().filter_map(in_brief));
    }
    cell(&escape(&line(&parts.join("; "))))
}
