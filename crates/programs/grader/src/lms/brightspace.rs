//! Brightspace. An upload is `<user>-<assignment> - <name> - Sep 20, 2024 1035 PM[ - <file>]`.

use anyhow::Result;

use super::{
    people::{Directory, Person},
    platform::{
        Address, Column, Entry, Form, Label, Layout, Platform, Quirk, Recipient, Wanted, word_after,
    },
};
use crate::base::{clock::Clock, table::Table, text::is_digits};

const LAST_COLUMN: &str = "End-of-Line Indicator";

pub struct Brightspace;

fn label(entry: &Entry) -> Option<Label> {
    let parts: Vec<&str> = entry.name.split(" - ").collect();
    let numbers = parts[0].split_once('-');
    let (id, assignment) = numbers.filter(|(a, b)| is_digits(a) && is_digits(b))?;
    let is_year = |digits: &str| digits.len() == 4 && digits.starts_with("20");
    let has_year = |i: &usize| parts[*i].split(|c: char| !c.is_ascii_digit()).any(is_year);
    let date = (2..parts.len()).find(has_year)?;
    let (name, file) = (parts[1..date].join(" - "), parts[date + 1..].join(" - "));
    let label = Label::new(id, &name, &file).at(time(parts[date]));
    Some(Label {
        assignment: assignment.into(),
        ..label
    })
}

/// `None` for a date in another language, which leaves the attempt undated.
fn time(text: &str) -> Option<Clock> {
    let [month, day, year, time, half] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let text = format!("{month:.3} {day} {year} {time:0>4} {half:.2}");
    Clock::read(&text, &["%b %d, %Y %I%M %p"])
}

impl Platform for Brightspace {
    fn about(&self) -> (&'static str, &'static [Quirk]) {
        ("Brightspace", &[Quirk::ExportsHaveOtherIds])
    }

    fn labels(&self, entries: &[Entry], _: &Directory) -> Vec<Option<Label>> {
        entries.iter().map(label).collect()
    }

    fn is_index(&self, name: &str) -> bool {
        name == "index.html"
    }

    fn id_is_enough(&self, _: &Label, holder: &Person, is_own_roster: bool) -> bool {
        !is_own_roster && holder.name.is_empty()
    }

    fn layout(&self, table: &Table, _: Option<&str>) -> Option<Layout> {
        table.column(&[LAST_COLUMN, "OrgDefinedId"])?;
        Layout::of(
            table,
            &["Username", "OrgDefinedId"],
            &["First Name", "Last Name"],
        )
    }

    fn id_in<'a>(&self, cell: &'a str) -> &'a str {
        cell.trim_start_matches('#')
    }

    fn column(&self, table: &mut Table, wanted: Wanted) -> Result<Column> {
        let is_suffix = |rest: &str| rest.starts_with(" points grade");
        let is_reserved = |text: &str| !text.contains(" points grade");
        let mut column = wanted.find_or_add(&mut table.clone(), is_suffix, is_reserved)?;
        if column.is_new {
            // A new column needs Brightspace's ending, and has to come before its last one.
            column.grade = table.column(&[LAST_COLUMN]).unwrap_or(column.grade);
            table.insert_column(column.grade, &format!("{} Points Grade", wanted.name()));
        }
        column.set_maximum(&word_after(&table.headings()[column.grade], "maxpoints:"));
        Ok(column)
    }

    /// The feedback goes in the folder of the latest attempt.
    fn address(&self, recipient: &Recipient) -> Option<Address> {
        let (name, label) = recipient.uploads.iter().max_by_key(|it| it.1.order)?;
        let folder = name
            .strip_suffix(&format!(" - {}", label.file))
            .unwrap_or(name);
        let is_shared = recipient.person.group.is_some();
        let (form, extension) = if is_shared {
            (Form::Code, "txt")
        } else {
            (Form::Page, "html")
        };
        Some(Address {
            path: format!("{folder}/feedback.{extension}"),
            form,
            is_shared,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_sort_as_times() {
        let times = [
            "Dec 31, 2023 1159 PM",
            "Feb 9, 2024 1205 AM",
            "Feb 9, 2024 935 AM",
            "Feb 9, 2024 1035 AM",
            "Feb 9, 2024 1201 PM",
            "Feb 9, 2024 100 PM",
            "Apr 1, 2024 100 AM",
        ];
        let times = times.map(|text| time(text).unwrap());
        assert!(times.is_sorted_by(|a, b| a < b));
    }
}
