//! Finds the row that names the columns, and with it the character between cells.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};

use super::{
    number::{bare, is_missing, is_number},
    records::Records,
};
use crate::wording::quoted;

/// The first wins a tie, so that in a file of one column a comma is part of the number.
const DELIMITERS: [u8; 4] = *b";\t,|";
/// How far down the header may be.
const ROWS_SEARCHED: usize = 200;

#[derive(Clone)]
pub struct Header {
    pub delimiter: u8,
    pub names: Vec<String>,
    /// Where the rows below it start.
    pub end: usize,
}

impl Header {
    /// The first row that has all these names.
    pub fn with(text: &str, wanted: &[&str]) -> Result<Self> {
        let has = |row: &Self, name| !row.matches(name).is_empty();
        let first = |delimiter| {
            let mut rows = top_rows(text, delimiter).into_iter();
            rows.find(|row| row.is_text() && wanted.iter().all(|name| has(row, name)))
        };
        if let Some(header) = widest(DELIMITERS.map(first)) {
            return Ok(header);
        }
        let likely = Self::likely(text)?;
        let absent = wanted.iter().find(|name| !has(&likely, name));
        let names: Vec<_> = likely.names.iter().take(40).map(|n| quoted(n)).collect();
        let absent = absent.unwrap_or(&wanted[0]);
        bail!(
            "there is no column {}. The columns are {}{}",
            quoted(absent),
            names.join(", "),
            likely.advice(absent)
        )
    }

    fn advice(&self, wanted: &str) -> &'static str {
        let is_cut = |name: &String| {
            name.split_once(',')
                .is_some_and(|(start, _)| start == wanted)
        };
        if self.names.iter().any(|name| name.contains('\u{fffd}')) {
            ". Save the file as UTF-8 to mend the names"
        } else if self.names.iter().any(is_cut) {
            ". In `--x`, write a name without its commas"
        } else {
            ""
        }
    }

    /// The widest row without numbers that is above the data.
    pub fn likely(text: &str) -> Result<Self> {
        ensure!(!text.trim().is_empty(), "the file is empty");
        let above_data = |delimiter| {
            let rows = top_rows(text, delimiter).into_iter();
            let above = rows.take_while(|row| row.numbers() < 2 && row.is_text());
            // Of equals, the last: a title with a comma in it comes first.
            above.filter(Self::is_names).max_by_key(Self::width)
        };
        widest(DELIMITERS.map(above_data))
            .context("found no header: add a first row that names the columns, as x,y")
    }

    /// Which column has this name.
    pub fn place(&self, name: &str) -> Result<usize> {
        match self.matches(name)[..] {
            [place] => Ok(place),
            ref several => bail!(
                "{} columns are named {}{}",
                several.len(),
                quoted(name),
                self.advice(name)
            ),
        }
    }

    /// Letter case counts only where it tells two columns apart.
    fn matches(&self, name: &str) -> Vec<usize> {
        let key = |name: &str| {
            let words = name.split(|c: char| c.is_whitespace() || c == ',');
            let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
            words.join(" ").to_lowercase()
        };
        let all = 0..self.names.len();
        let exact: Vec<usize> = all.clone().filter(|&i| self.names[i] == name).collect();
        match exact.is_empty() {
            true => all.filter(|&i| key(&self.names[i]) == key(name)).collect(),
            false => exact,
        }
    }

    /// How many different things the row holds.
    fn width(&self) -> usize {
        let names = self.names.iter().filter(|name| !is_missing(name));
        names.collect::<HashSet<_>>().len()
    }

    /// Cut at the wrong character, a row of numbers is one cell of text.
    fn is_names(&self) -> bool {
        match &self.names[..] {
            [only] => !only.split(DELIMITERS.map(char::from)).any(is_number),
            _ => self.numbers() == 0,
        }
    }

    fn numbers(&self) -> usize {
        self.names.iter().filter(|name| is_number(name)).count()
    }

    fn is_text(&self) -> bool {
        self.names
            .iter()
            .any(|name| !name.is_empty() && !is_number(name))
    }
}

fn widest(candidates: [Option<Header>; 4]) -> Option<Header> {
    let candidates = candidates.into_iter().flatten();
    candidates.rev().max_by_key(Header::width)
}

/// The first rows that are not empty, each as if it were the header.
fn top_rows(text: &str, delimiter: u8) -> Vec<Header> {
    let mut records = Records::new(&text[..text.floor_char_boundary(1 << 20)], 0, delimiter);
    let rows = std::iter::from_fn(|| {
        let record = records.next()?;
        let mut names: Vec<String> = record.cells().map(|cell| bare(cell).into()).collect();
        // NumPy writes its header as a comment.
        if let Some(name) = names[0].strip_prefix("# ") {
            names[0] = name.into();
        }
        Some(Header {
            delimiter,
            names,
            end: record.end,
        })
    });
    rows.filter(|row| row.names.iter().any(|name| !name.is_empty()))
        .take(ROWS_SEARCHED)
        .collect()
}
