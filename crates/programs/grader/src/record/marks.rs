//! Reads the markers' files, `marks/*.csv`. The grader never writes there.

use std::{collections::BTreeSet, path::Path};

use anyhow::{Context, Result, ensure};
use plumbing::files;

use crate::base::{
    table::{self, ByteOrderMark, Table, heading},
    text::{ends_with, line},
};

const DECISIONS: [&[&str]; 3] = [&["points"], &["adjust"], &["comment", "comments"]];
const OTHER_COLUMNS: [&str; 8] = [
    "student", "item", "max", "name", "group", "marker", "answer", "",
];
const SPREADSHEETS: [&str; 4] = [".xlsx", ".xls", ".ods", ".numbers"];

/// One row, as it was typed.
#[derive(Clone, Default)]
pub struct MarkRow {
    pub file: String,
    pub student: String,
    pub item: String,
    pub points: String,
    pub adjust: String,
    pub max: String,
    pub comment: String,
    /// Whether a comma outside quotation marks has moved its cells.
    pub is_shifted: bool,
}

#[derive(Default)]
pub struct MarksFolder {
    pub rows: Vec<MarkRow>,
    /// For each file that cannot be read, why not. Any student's mark may be in it.
    pub unreadable: Vec<String>,
    pub notices: Vec<String>,
}

impl MarksFolder {
    pub const NAME: &str = "marks";

    pub fn read(assignment: &Path) -> Result<Self> {
        let mut folder = Self::default();
        for path in files::below(&assignment.join(Self::NAME))?
            .iter()
            .filter(|path| path.exists())
        {
            let name = path
                .strip_prefix(assignment)?
                .to_string_lossy()
                .replace('\\', "/");
            // Editors and file managers keep locks and backups beside a file.
            if name
                .split('/')
                .any(|part| part.starts_with(['.', '~']) || part.ends_with('~'))
            {
                continue;
            }
            if ends_with(&name, &[".csv", ".tsv"]) {
                let added =
                    table::read_text(path).and_then(|(text, mark)| folder.add(&name, &text, mark));
                let error = added
                    .with_context(|| format!("{name} cannot be read"))
                    .err();
                folder
                    .unreadable
                    .extend(error.map(|error| format!("{error:#}")));
            } else if ends_with(&name, &SPREADSHEETS) && !path.with_extension("csv").exists() {
                folder.unreadable.push(format!("{name} cannot be read: save it as \"CSV UTF-8\" under the same name, or move it away"));
            } else {
                folder
                    .notices
                    .push(format!("`{name}` was not read, since only CSV files are"));
            }
        }
        Ok(folder)
    }

    pub fn add(&mut self, file: &str, text: &str, mark: ByteOrderMark) -> Result<()> {
        let recognise = |table: &Table| {
            DECISIONS.iter().find_map(|names| table.column(names))?;
            table.column(&["student"]).zip(table.column(&["item"]))
        };
        let lacking =
            "needs the headings `student` and `item`, and one of `points`, `adjust` and `comment`";
        let (table, (student, item)) = Table::parse(text, mark, recognise, lacking)?;
        let mut seen = BTreeSet::new();
        for text in table.headings().iter().map(|text| heading(text)) {
            ensure!(
                text.is_empty() || seen.insert(text.clone()),
                "it has two columns `{}`",
                line(&text)
            );
            if !DECISIONS.concat().contains(&&*text) && !OTHER_COLUMNS.contains(&&*text) {
                self.notices
                    .push(format!("{file}: the column `{text}` is not read"));
            }
        }
        let (columns, max) = (
            DECISIONS.map(|names| table.column(names)),
            table.column(&["max"]),
        );
        for row in table.body() {
            let cells @ [points, adjust, comment] = columns.map(|column| table.cell(row, column));
            if cells.iter().all(|cell| cell.is_empty())
                || heading(table.cell(row, student)) == "student"
            {
                continue;
            }
            // A bare `7,5` spills into the next column, and pushes even an empty last cell out.
            let is_whole = |cell: &str| cell.parse::<u32>().is_ok();
            let may_be_split = (is_whole(points) || adjust.parse::<i32>().is_ok())
                && is_whole(comment)
                || is_whole(points) && is_whole(adjust);
            let mut beyond = table.row(row).iter().skip(table.headings().len());
            self.rows.push(MarkRow {
                file: file.into(),
                student: table.cell(row, student).into(),
                item: table.cell(row, item).into(),
                points: points.into(),
                adjust: adjust.into(),
                max: table.cell(row, max).into(),
                comment: comment.into(),
                is_shifted: beyond.any(|cell| may_be_split || !cell.trim().is_empty()),
            });
        }
        Ok(())
    }
}
