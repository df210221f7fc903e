//! Finds the row that names the columns, and with it the character between cells.

use anyhow::{Result, bail, ensure};

use super::{
    number::{bare, is_number},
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
        let garbled = likely.names.iter().any(|name| name.contains('\u{fffd}'));
        bail!(
            "there is no column {}. The columns are {}{}",
            quoted(absent.unwrap_or(&wanted[0])),
            names.join(", "),
            if garbled {
                ". Save the file as UTF-8 to mend the names"
            } else {
                ""
            }
        )
    }

    /// The widest row of text above the first row of numbers.
    pub fn likely(text: &str) -> Result<Self> {
        ensure!(!text.trim().is_empty(), "the file is empty");
        let above_numbers = |delimiter| {
            let rows = top_rows(text, delimiter);
            let start = rows.iter().enumerate().position(|(i, row)| {
                !row.is_text() || (i > 0 && row.numbers() > 0 && rows[i - 1].width() >= row.width())
            });
            let above = rows[..start.unwrap_or(1).min(rows.len())].iter();
            above.max_by_key(|row| row.width()).cloned()
        };
        // Cut at the wrong character, a row of numbers looks like one cell of text.
        let starts_with_numbers = |delimiter| {
            let rows = top_rows(text, delimiter);
            rows.first().is_some_and(|row| !row.is_text())
        };
        match widest(DELIMITERS.map(above_numbers)) {
            Some(header) if !DELIMITERS.into_iter().any(starts_with_numbers) => Ok(header),
            _ => bail!("the file has no header: add a first row that names the columns, as x,y"),
        }
    }

    /// Which column has this name.
    pub fn place(&self, name: &str) -> Result<usize> {
        match self.matches(name)[..] {
            [place] => Ok(place),
            ref several => bail!("{} columns are named {}", several.len(), quoted(name)),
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

    fn width(&self) -> usize {
        self.names.iter().filter(|name| !name.is_empty()).count()
    }

    fn numbers(&self) -> usize {
        self.names.iter().filter(|name| is_number(name)).count()
    }

    fn is_text(&self) -> bool {
        self.numbers() < self.width()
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
    rows.filter(|row| row.width() > 0)
        .take(ROWS_SEARCHED)
        .collect()
}
