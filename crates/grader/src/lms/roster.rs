//! Who is in the class: a platform's gradebook export, Moodle's worksheet, or a plain list.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::{
    people::Person,
    platform::{Layout, Lms},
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
    pub table: Table,
    pub people: Vec<Person>,
    /// Each person's row of the table, by their id.
    pub rows: HashMap<String, usize>,
}

impl Roster {
    pub fn new(platform: Lms, table: Table, layout: &Layout) -> Result<Self> {
        let other_ids = OTHER_IDS.map(|name| table.column(&[name]));
        let (group, git_user) = (table.column(&GROUP), table.column(&["github_username"]));
        let id_heading = &table.headings()[layout.id];
        let (mut people, mut rows) = (Vec::new(), HashMap::new());
        let mut group_spellings = HashMap::new();
        for row in table.body() {
            let filled =
                |column| Some(table.cell(row, column)).filter(|it| !["", "-"].contains(it));
            let cell = table.cell(row, layout.id);
            let id = platform.id_in(cell);
            if id.is_empty() || heading(cell) == heading(id_heading) {
                continue;
            }
            ensure!(
                rows.insert(id.to_string(), row).is_none(),
                "it lists `{}` twice",
                line(id)
            );
            let name: Vec<&str> = layout
                .name
                .iter()
                .filter_map(|&it| filled(Some(it)))
                .collect();
            let other_ids = other_ids.into_iter().filter_map(filled).chain([cell]);
            // `Team A` and `team a` are one group.
            let first_spelling = |name| *group_spellings.entry(heading(name)).or_insert(name);
            people.push(Person {
                id: id.into(),
                name: name.join(layout.name_separator),
                former_names: Vec::new(),
                other_ids: other_ids
                    .map(|id| id.trim_start_matches('#').into())
                    .collect(),
                git_user: filled(git_user).map(Into::into),
                group: filled(group).map(first_spelling).map(Into::into),
            });
        }
        ensure!(
            !people.is_empty(),
            "it lists nobody in its column `{}`",
            line(id_heading)
        );
        Ok(Self {
            platform,
            table,
            people,
            rows,
        })
    }
}
