//! Columns of numbers from a CSV file, as people save them. Nothing is misread in silence.

mod header;
mod number;
mod records;
mod rows;
mod totals;

use std::{borrow::Cow, fs::File, io::Read, ops::Range, path::Path};

use anyhow::{Context, Result, bail, ensure};
use cli::lab::Decimal;
use plumbing::{cores, parallel_map};

use crate::wording::{count, quoted};
use header::Header;
use rows::Rows;
use totals::{Suspect, Suspects};

/// The largest number: sums of squares of anything larger could overflow.
pub const MAX_SIZE: f64 = 1e100;
const MAX_FILE_BYTES: u64 = 1 << 30;

#[derive(Debug, PartialEq)]
pub struct Table {
    /// In the order that they were asked for. There is at least one row.
    pub columns: Vec<Vec<f64>>,
    /// How many rows had an empty or NA cell in one of those columns.
    pub left_out: usize,
}

impl Table {
    pub fn open(path: &Path, names: &[&str], decimal: Option<Decimal>) -> Result<Self> {
        let read = || {
            let (file, mut bytes) = (File::open(path)?, Vec::new());
            let size = file.metadata()?.len();
            ensure!(size <= MAX_FILE_BYTES, "it is over the limit of 1 GiB");
            bytes.reserve(size as usize);
            // A pipe has no size to go by.
            let size = file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64;
            ensure!(size <= MAX_FILE_BYTES, "it is over the limit of 1 GiB");
            Self::parse(&decode(&bytes)?, names, decimal)
        };
        read().with_context(|| format!("could not read {}", path.display()))
    }

    /// The columns with these names. Without a `decimal` mark, the numbers have to show theirs.
    pub fn parse(text: &str, names: &[&str], decimal: Option<Decimal>) -> Result<Self> {
        let header = &Header::with(text, names)?;
        let places = names.iter().map(|name| header.place(name));
        let places = &places.collect::<Result<Vec<_>>>()?;
        for (i, place) in places.iter().enumerate() {
            let name = quoted(names[i]);
            ensure!(!places[..i].contains(place), "column {name} is used twice");
        }
        let rows = Rows {
            text,
            header,
            places,
        };
        let decimal = decimal.map_or_else(|| rows.decimal(), Ok)?;

        let mut table = Self {
            columns: vec![Vec::new(); names.len()],
            left_out: 0,
        };
        let mut suspects = Suspects::default();
        let read = |stretch: &Range<usize>| rows.read(stretch.clone(), decimal);
        for part in parallel_map(&stretches(text, header.end), cores(), read) {
            let (part, found) = part?;
            suspects.append(found, table.rows());
            table.left_out += part.left_out;
            for (column, more) in table.columns.iter_mut().zip(part.columns) {
                column.extend(more);
            }
        }
        if let Some(Suspect { at, .. }) = suspects.totals(&table.columns) {
            bail!(
                "row {} sums up the rows above it, and would be fitted as one of them: remove it",
                rows.row(at)
            );
        }
        ensure!(
            table.rows() + table.left_out > 0,
            "there are no rows below the header"
        );
        ensure!(
            table.rows() > 0,
            "no row is complete: an empty or NA cell leaves out {}",
            count(table.left_out, "row")
        );
        Ok(table)
    }

    pub fn rows(&self) -> usize {
        self.columns[0].len()
    }
}

/// UTF-8, or what a byte-order mark says.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    ensure!(
        !text.bytes().take(1024).any(|byte| byte == 0),
        "it is not a text file: save it as CSV, in UTF-8"
    );
    Ok(text)
}

/// The names in what looks like the header.
pub fn column_names(text: &str) -> Result<Vec<String>> {
    let mut names = Header::likely(text)?.names;
    names.retain(|name| !name.is_empty());
    Ok(names)
}

/// The text from `start` in pieces of whole rows, for threads to share.
fn stretches(text: &str, mut start: usize) -> Vec<Range<usize>> {
    // Inside quotes, a line break does not end the row.
    let size = if text[start..].contains('"') {
        text.len()
    } else {
        1 << 20
    };
    let mut stretches = Vec::new();
    while start < text.len() {
        let least = text.ceil_char_boundary(start + size);
        let end = text[least..].find('\n').map_or(text.len(), |i| least + i);
        stretches.push(start..end);
        start = end;
    }
    stretches
}
