//! The file that goes back to the platform: the roster filled in, or Canvas's from the export alone.

mod canvas;
mod filling;

use anyhow::Result;

use crate::{
    cases::Case,
    grades::Gradebook,
    history::History,
    intake::Platform,
    roster::Roster,
    secret::sha256,
    settings::{FILE, Settings},
    text::counted,
};
use canvas::for_canvas;
use filling::{Filling, keep_by_hand};

pub struct Import {
    pub name: &'static str,
    pub content: Vec<u8>,
}

pub fn file_name(platform: Platform) -> &'static str {
    match platform {
        Platform::Canvas => "canvas.csv",
        Platform::Moodle => "moodle.csv",
        Platform::Blackboard => "blackboard.csv",
        Platform::Brightspace => "brightspace.csv",
        Platform::Folder => "filled.csv",
    }
}

/// Also puts into the gradebook the grades that someone gave on the platform, which stay.
pub fn imports(
    book: &mut Gradebook,
    cases: &[Case],
    roster: Option<&Roster>,
    settings: &Settings,
    history: &mut History,
) -> Result<Vec<Import>> {
    let mut sheet = roster
        .map(|roster| Filling::of(roster, settings, &mut book.notices))
        .transpose()?
        .flatten();
    let mut left_out = 0;
    for (grade, case) in book.students.iter_mut().zip(cases) {
        let exported = history.exported.entry(grade.student.clone()).or_default();
        let is_due = grade.has_grounds() || settings.zero_for_missing;
        left_out += usize::from(!is_due);
        let is_exported = match (&mut sheet, case.student.row) {
            (Some(sheet), Some(row)) => sheet.fill(row, grade, exported, is_due),
            _ => !keep_by_hand(grade, exported) && is_due,
        };
        if is_exported && exported.totals.last() != grade.total.as_ref() {
            exported.totals.extend(grade.total);
        }
    }
    let mut imports = Vec::new();
    if let Some(sheet) = sheet {
        let content = sheet.table.bytes()?;
        let (source, hash) = (sha256(sheet.roster.table.bytes()?), sha256(&content));
        history.filled.take_if(|(known, _)| *known != source);
        let (_, first) = history.filled.get_or_insert((source, hash.clone()));
        book.notices.extend(
            staleness(sheet.roster.platform)
                .filter(|_| *first != hash)
                .map(Into::into),
        );
        imports.push(Import {
            name: file_name(sheet.roster.platform),
            content,
        });
    }
    if roster.is_none_or(|roster| roster.platform == Platform::Folder) {
        imports.extend(for_canvas(book, cases, settings)?);
    }
    if left_out > 0 && !imports.is_empty() {
        book.notices.push(format!(
            "the import file gives no grade to the {} who handed in nothing: `zero_for_missing = true` in {FILE} gives them 0",
            counted(left_out, "student")
        ));
    }
    Ok(imports)
}

fn staleness(platform: Platform) -> Option<&'static str> {
    match platform {
        Platform::Folder => None,
        Platform::Moodle => Some(
            "this worksheet was filled in before. If you uploaded that, Moodle ignores it now: download a fresh one, and give it with `--roster`",
        ),
        _ => Some(
            "this gradebook export was filled in before, and importing it would bring back its other columns as they were then: download a fresh one, and give it with `--roster`",
        ),
    }
}
