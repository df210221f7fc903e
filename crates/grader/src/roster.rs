//! Who is in the class: a platform's gradebook export, Moodle's worksheet, or a plain list.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use anyhow::{Result, ensure};

use crate::{
    intake::{Clock, Platform, Stamp},
    spelling::letters,
    table::{Table, heading},
    text::line,
};

/// Moodle's word for it, in its commonest languages.
const GROUP: [&str; 8] = [
    "group", "gruppe", "groupe", "grupo", "gruppo", "groep", "grupp", "grupa",
];
/// After the day of the week, as English language packs write them, or as a spreadsheet may.
const MOODLE_TIMES: [&str; 7] = [
    "%d %B %Y, %I:%M %p",
    "%B %d, %Y, %I:%M %p",
    "%d %B %Y, %H:%M",
    "%B %d, %Y, %H:%M",
    "%d %b %Y, %I:%M %p",
    "%Y-%m-%d %H:%M",
    "%Y-%m-%d %H:%M:%S",
];

pub struct Roster {
    /// `Folder` for a plain list.
    pub platform: Platform,
    pub table: Table,
    /// Moodle's column for grades. The others' is looked for when it is filled in.
    pub moodle_grade: Option<usize>,
    pub people: Vec<Person>,
    /// Those whom only earlier rosters list, such as another section's. They have no row here.
    pub former: Vec<Person>,
}

pub struct Person {
    pub row: usize,
    pub id: String,
    /// Empty if the roster gives none.
    pub name: String,
    /// Such as a login or an e-mail address.
    pub other_ids: Vec<String>,
    pub group: Option<String>,
}

/// Where a roster has what.
struct Columns {
    platform: Platform,
    id: usize,
    name: Vec<usize>,
    grade: Option<usize>,
}

impl Columns {
    fn of(table: &Table, grade_column: Option<&str>) -> Option<Self> {
        let with = |platform, id: &[&str], name: &[&str]| {
            Some(Self {
                platform,
                id: table.column(id)?,
                name: name
                    .iter()
                    .filter_map(|name| table.column(&[name]))
                    .collect(),
                grade: None,
            })
        };
        let has = |names: &[&str]| table.column(names).is_some();
        let parts = ["First Name", "Last Name"];
        if has(&["End-of-Line Indicator", "OrgDefinedId"]) {
            with(Platform::Brightspace, &["Username", "OrgDefinedId"], &parts)
        } else if has(&["Student"]) && has(&["ID"]) && has(&["Section"]) {
            with(Platform::Canvas, &["ID"], &["Student"])
        } else if has(&["Student"]) {
            with(Platform::Folder, &["Student"], &["Name"])
        } else if has(&["Username"]) && !has(&["Identifier", "Email address"]) {
            with(Platform::Blackboard, &["Username"], &parts)
        } else {
            Self::of_moodle(table, grade_column.unwrap_or("Grade"))
        }
    }

    /// In any language, the identifier comes first, and then the name unless marking is blind.
    fn of_moodle(table: &Table, grade_column: &str) -> Option<Self> {
        let grade = table.column(&[grade_column])?;
        let first = table
            .headings()
            .iter()
            .position(|cell| !cell.trim().is_empty());
        let id = table
            .column(&["Identifier"])
            .or(first)
            .filter(|id| *id != grade)?;
        let is_english = table.column(&["Identifier"]).is_some();
        let second = (!is_english && id + 1 != grade).then_some(id + 1);
        Some(Self {
            platform: Platform::Moodle,
            id,
            name: table
                .column(&["Full name"])
                .or(second)
                .into_iter()
                .collect(),
            grade: Some(grade),
        })
    }

    fn person(&self, table: &Table, row: usize) -> Option<Person> {
        let cell = table.cell(row, self.id);
        let id = match self.platform {
            Platform::Moodle => cell.rsplit(|c: char| !c.is_ascii_digit()).next()?,
            Platform::Brightspace => cell.trim_start_matches('#'),
            _ => cell,
        };
        let name: Vec<&str> = self
            .name
            .iter()
            .map(|&column| table.cell(row, column))
            .collect();
        let others = [
            "OrgDefinedId",
            "Student ID",
            "SIS User ID",
            "SIS Login ID",
            "ID number",
            "Username",
            "Email",
            "Email address",
        ];
        let others = others.map(|name| {
            table
                .cell(row, table.column(&[name]))
                .trim_start_matches('#')
        });
        let group = table.cell(row, table.column(&GROUP));
        let is_heading = heading(cell) == heading(&table.headings()[self.id]);
        (!id.is_empty() && !is_heading).then(|| Person {
            row,
            id: id.into(),
            name: name.join(" ").trim().into(),
            other_ids: others
                .into_iter()
                .chain([cell])
                .filter(|id| !id.is_empty())
                .map(Into::into)
                .collect(),
            group: (!["", "-"].contains(&group)).then(|| group.into()),
        })
    }
}

impl Roster {
    pub fn read(path: &Path, grade_column: Option<&str>) -> Result<Self> {
        let lacking = format!(
            "is not a gradebook export of Canvas, Blackboard or Brightspace, nor a list with a column `student`. \
             As Moodle's grading worksheet, it has no column `{}`: name the one for grades with `--grade-column`",
            line(grade_column.unwrap_or("Grade"))
        );
        let (table, columns) =
            Table::read(path, |table| Columns::of(table, grade_column), &lacking)?;
        let mut people: Vec<Person> = table
            .body()
            .filter_map(|row| columns.person(&table, row))
            .collect();
        // In a list that was typed, `Team A` and `team a` are one group.
        if columns.platform == Platform::Folder {
            let mut spellings = HashMap::new();
            for group in people.iter_mut().flat_map(|person| &mut person.group) {
                let first = spellings.entry(heading(group)).or_insert(group.clone());
                group.clone_from(first);
            }
        }
        let shown = path.display();
        ensure!(
            !people.is_empty(),
            "{shown} lists nobody in its column `{}`",
            line(&table.headings()[columns.id])
        );
        let mut ids = HashSet::new();
        for person in &people {
            ensure!(
                ids.insert(&person.id),
                "{shown} lists `{}` twice",
                line(&person.id)
            );
        }
        Ok(Self {
            platform: columns.platform,
            table,
            moodle_grade: columns.grade,
            people,
            former: Vec::new(),
        })
    }

    /// Adds those of an `earlier` roster who are not here, under any id or name.
    pub fn remember(&mut self, earlier: Self) {
        if earlier.platform != self.platform {
            return;
        }
        let known = || self.people.iter().chain(&self.former);
        let ids = known().flat_map(|person| person.other_ids.iter().chain([&person.id]));
        let ids: HashSet<_> = ids.collect();
        let names: HashSet<_> = known().map(|person| letters(&person.name)).collect();
        let groups: HashSet<_> = self.people.iter().map(|person| &person.group).collect();
        let mut others = earlier.people;
        others.retain(|person| {
            let is_named = !person.name.is_empty() && names.contains(&letters(&person.name));
            !is_named && !ids.contains(&person.id)
        });
        // Whoever has left a group has no share in its work.
        for person in others
            .iter_mut()
            .filter(|person| groups.contains(&person.group))
        {
            person.group = None;
        }
        self.former.extend(others);
    }

    /// The words of a row's status on an English Moodle worksheet.
    fn has_status(&self, row: usize, word: &str) -> bool {
        let status = self
            .table
            .cell(row, self.table.column(&["Status"]))
            .to_lowercase();
        self.platform == Platform::Moodle && status.split_whitespace().any(|known| known == word)
    }

    pub fn is_submitted(&self, row: usize) -> bool {
        self.has_status(row, "submitted")
    }

    pub fn is_draft(&self, row: usize) -> bool {
        self.has_status(row, "draft")
    }

    /// When the row's latest attempt came, by a Moodle worksheet.
    pub fn stamp(&self, row: usize) -> Stamp {
        let text = self
            .table
            .cell(row, self.table.column(&["Last modified (submission)"]));
        let after_weekday = text.split_once("day, ").map_or(text, |(_, rest)| rest);
        Stamp {
            time: Clock::read(after_weekday, &MOODLE_TIMES),
            late: self.has_status(row, "late"),
        }
    }
}
