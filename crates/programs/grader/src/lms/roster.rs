//! Who is in the class: a platform's gradebook export, Moodle's worksheet, or a plain list.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::{
    people::Person,
    platform::{Cell, Column, Layout, Lms, RowStatus, Wanted},
};
use crate::base::{
    table::{Table, heading},
    text::line,
};

/// The heading of the groups, in the commonest languages.
const GROUP: [&str; 8] = [
    "group", "gruppe", "groupe", "grupo", "gruppo", "groep", "grupp", "grupa",
];
const OTHER_IDS: [&str; 8] = [
    "OrgDefinedId",
    "Student ID",
    "SIS User ID",
    "SIS Login ID",
    "ID number",
    "Username",
    "Email",
    "Email address",
];

pub struct Roster {
    pub platform: Lms,
    /// With a column for the grades, which was added if it had none.
    pub table: Table,
    /// An error matters only in the latest roster.
    pub column: Result<Column, String>,
    pub people: Vec<Person>,
    /// By the person's id.
    pub rows: HashMap<String, Row>,
}

pub struct Row {
    pub number: usize,
    /// `None` if the roster has no column for the grades.
    pub grade: Option<Cell>,
    pub status: RowStatus,
}

impl Roster {
    pub fn new(platform: Lms, given: &Table, layout: &Layout, wanted: Wanted) -> Result<Self> {
        let mut table = given.clone();
        let column = platform.column(&mut table, wanted);
        let mut roster = Self {
            platform,
            table,
            column: column.map_err(|error| error.to_string()),
            people: Vec::new(),
            rows: HashMap::new(),
        };
        let other_ids = OTHER_IDS.map(|name| given.column(&[name]));
        let (group, git_user) = (given.column(&GROUP), given.column(&["github_username"]));
        let id_heading = line(&given.headings()[layout.id]);
        let mut group_spellings = HashMap::new();
        for number in given.body() {
            let is_filled = |cell: &&str| !["", "-"].contains(cell);
            let filled = |column| Some(given.cell(number, column)).filter(is_filled);
            let cell = given.cell(number, layout.id);
            let id = platform.id_in(cell);
            if id.is_empty() || heading(cell) == heading(&id_heading) {
                continue;
            }
            let is_new = roster.rows.insert(id.into(), roster.row(number)).is_none();
            ensure!(is_new, "it lists `{}` twice", line(id));
            let name = layout.name.iter().filter_map(|&it| filled(Some(it)));
            let other_ids = other_ids.into_iter().filter_map(filled).chain([cell]);
            let other_ids = other_ids.map(|id| id.trim_start_matches('#').into());
            // `Team A` and `team a` are one group.
            let first_spelling = |name| *group_spellings.entry(heading(name)).or_insert(name);
            roster.people.push(Person {
                id: id.into(),
                name: name.collect::<Vec<_>>().join(layout.name_separator),
                former_names: Vec::new(),
                other_ids: other_ids.collect(),
                git_user: filled(git_user).map(Into::into),
                group: filled(group).map(first_spelling).map(Into::into),
            });
        }
        let has_people = !roster.people.is_empty();
        ensure!(has_people, "it lists nobody in its column `{id_heading}`");
        Ok(roster)
    }

    fn row(&self, number: usize) -> Row {
        let column = self.grade_column().map(|column| column.grade);
        let text = self.table.cell(number, column);
        Row {
            number,
            grade: column.map(|_| self.platform.cell(text)),
            status: self.platform.row_status(&self.table, number, text),
        }
    }

    pub fn grade_column(&self) -> Option<&Column> {
        self.column.as_ref().ok().filter(|it| !it.is_ignored)
    }
}
