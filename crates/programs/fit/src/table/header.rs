//! Finds the row that names the columns, and with it the character between cells.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};

use super::{
    cell::{bare, is_gap, is_value},
    records::Records,
};
use crate::wording::quoted;

/// The first wins a tie, so that in a file of one column a comma is part of the number.
const DELIMITERS: [u8; 4] = *b";\t,|";
/// How far down the header may be.
const ROWS_SEARCHED: usize = 200;
/// For the first column, which pandas and R leave without a name.
pub const INDEX: &str = "index";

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
        let has_all = |row: &Self| wanted.iter().all(|name| has(row, name));
        let is_header = |row: &Self| row.values() < row.names.len() || row.is_names();
        let first = |delimiter| candidates(text, delimiter).find(|r| is_header(r) && has_all(r));
        if let Some(header) = widest(DELIMITERS.map(first)).or_else(|| first(b' ')) {
            return Ok(header);
        }
        let likely = Self::likely(text)?;
        let absent = wanted.iter().find(|name| !has(&likely, name));
        let absent = absent.unwrap_or(&wanted[0]);
        let names: Vec<_> = likely.names.iter().take(40).map(|n| quoted(n)).collect();
        let cut = format!("{absent},");
        let advice = if likely.names.iter().any(|name| name.contains('\u{fffd}')) {
            ". Save the file as UTF-8 to mend the names"
        } else if likely.names.iter().any(|name| name.starts_with(&cut)) {
            ". In `--x`, write a name without its commas"
        } else {
            ""
        };
        let (absent, names) = (quoted(absent), names.join(", "));
        bail!("there is no column {absent}. The columns are {names}{advice}")
    }

    /// The widest row of names that is above the data.
    pub fn likely(text: &str) -> Result<Self> {
        ensure!(!text.trim().is_empty(), "the file is empty");
        let above_data = |delimiter| {
            let rows: Vec<Self> = candidates(text, delimiter).collect();
            let is_data = |row: &Self| row.values() >= row.names.len().min(2);
            let end = rows.iter().position(is_data).map_or(rows.len(), |i| i + 1);
            let above = rows.into_iter().take(end).filter(Self::is_names);
            // Of equals, the last: a title with a comma in it comes first.
            above.max_by_key(|row| (row.width(), row.values() == 0))
        };
        let found = widest(DELIMITERS.map(above_data));
        let several = found.clone().filter(|header| header.names.len() > 1);
        let found = several.or_else(|| above_data(b' ')).or(found);
        found.context("found no header: add a first row that names the columns, as x,y")
    }

    /// The columns with this name. Letter case counts only where it tells two columns apart.
    pub fn matches(&self, name: &str) -> Vec<usize> {
        let key = |name: &str| {
            let name = name.to_lowercase().replace(',', " ");
            name.split_whitespace().collect::<Vec<_>>().join(" ")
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
        let names = self.names.iter().filter(|name| !is_gap(name));
        names.collect::<HashSet<_>>().len()
    }

    /// Years can be names, and so can the 0 that pandas puts over a Series.
    fn is_names(&self) -> bool {
        let is_year = |name: &str| matches!(name.parse(), Ok(1800..=2200));
        match &self.names[..] {
            // Cut at the wrong character, a row of numbers is one cell of text.
            [only] if only.split(' ').filter(|word| is_value(word)).count() > 1 => false,
            [only] => !only.split(DELIMITERS.map(char::from)).any(is_value),
            [first, second] if first == INDEX && second == "0" => true,
            names => names.iter().all(|name| !is_value(name) || is_year(name)),
        }
    }

    fn values(&self) -> usize {
        self.names.iter().filter(|name| is_value(name)).count()
    }

    /// Whether each row `below` starts with a name of its own that has no cell here, as R writes.
    fn lacks_row_names(&self, below: &[Self], text: &str) -> bool {
        let (between, mut seen) = (char::from(self.delimiter).to_string(), HashSet::new());
        let mut rows = below.iter().map(|row| &row.names);
        let width = self.names.len() + 1;
        let is_named = |row: &Vec<String>| row.len() == width && seen.insert(row[0].clone());
        // Else the spare cell may be the end of a number such as 2,5.
        let is_quoted = text[self.end..].trim_start().starts_with('"');
        let is_whole = |row: &[String]| !row.windows(2).any(|two| is_value(&two.join(&between)));
        rows.clone().all(is_named)
            && rows.any(|row| !row[width - 1].is_empty() && (is_quoted || is_whole(row)))
    }
}

fn widest(candidates: [Option<Header>; 4]) -> Option<Header> {
    let candidates = candidates.into_iter().flatten();
    // A cut at the wrong character can fall inside quotes, and leaves them in the names.
    let is_clean = |header: &Header| !header.names.concat().contains('"');
    candidates.rev().max_by_key(|it| (it.width(), is_clean(it)))
}

/// The first rows that are not empty, each as if it were the header.
fn candidates(text: &str, delimiter: u8) -> impl Iterator<Item = Header> {
    let mut records = Records::new(text, 0..text.floor_char_boundary(1 << 20), delimiter);
    let mut rows = Vec::new();
    while rows.len() < ROWS_SEARCHED && records.advance() {
        // NumPy writes its header as a comment.
        let is_mark = delimiter == b' ' && &records.cells[0] == "#";
        let names = records.cells.iter().skip(is_mark.into());
        let names = names.map(|cell| bare(cell).trim_start_matches("# ").into());
        rows.push(Header {
            delimiter,
            names: names.collect(),
            end: records.span.end,
        });
    }
    (0..rows.len()).filter_map(move |i| {
        let (mut row, below) = (rows[i].clone(), &rows[i + 1..rows.len().min(i + 20)]);
        if row.values() == 0 && row.lacks_row_names(below, text) {
            row.names.insert(0, String::new());
        }
        if row.names.first()?.is_empty() && row.matches(INDEX).is_empty() {
            row.names[0] = INDEX.into();
        }
        // Any title has spaces in it, so between those the next row has to bear the header out.
        let fits = |next: &Header| next.names.len() == row.names.len() && next.values() > 0;
        (delimiter != b' ' || row.values() > 1 || below.first().is_some_and(fits)).then_some(row)
    })
}
