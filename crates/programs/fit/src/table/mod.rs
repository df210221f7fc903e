//! Columns of numbers from a CSV file, as people save them. Nothing is misread in silence.

mod cell;
mod column;
mod header;
mod rows;
mod totals;

use std::{borrow::Cow, fs::File, io::Read, ops::Range, path::Path};

use anyhow::{Context, Result, bail, ensure};
use delimited::Records;
use plumbing::{cores, parallel_map};

pub use {
    cell::Unit,
    column::Format,
    header::INDEX,
    rows::{Hints, MAX_SIZE},
};

use crate::wording::quoted;
use {header::Header, rows::Rows};

const MAX_FILE_BYTES: u64 = 1 << 30;
const ROWS_SAMPLED: usize = 1000;

#[derive(Debug)]
pub struct Table {
    /// In the order that they were asked for. There is at least one row.
    pub columns: Vec<Vec<f64>>,
    /// As they were asked for, but a column that was chosen by number has its own name.
    pub names: Vec<String>,
    pub formats: Vec<Format>,
    /// How many rows had a gap in one of those columns.
    pub left_out: usize,
}

impl Table {
    pub fn open(path: &Path, parse: impl Fn(&str) -> Result<Self>) -> Result<Self> {
        let read = || {
            let (file, mut bytes) = (File::open(path)?, Vec::new());
            let size = file.metadata()?.len();
            ensure!(size <= MAX_FILE_BYTES, "it is over the limit of 1 GiB");
            bytes.reserve(size as usize);
            // A pipe has no size to go by.
            let size = file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64;
            ensure!(size <= MAX_FILE_BYTES, "it is over the limit of 1 GiB");
            parse(&decode(&bytes)?)
        };
        read().with_context(|| format!("could not read {}", path.display()))
    }

    /// The columns with these names or numbers.
    pub fn parse(text: &str, wanted: &[&str], hints: Hints) -> Result<Self> {
        let header = Header::with(text, wanted)?;
        let (mut places, mut names) = (Vec::new(), Vec::new());
        for name in wanted {
            let (place, name) = header.find(name)?;
            ensure!(
                !places.contains(&place),
                "column {} is used twice",
                quoted(&name)
            );
            places.push(place);
            names.push(name);
        }
        let rows = Rows {
            text,
            header,
            places,
            hints,
        };
        let parts = parallel_map(&stretches(text, rows.header.end), cores(), |s| rows.read(s));
        let (cells, labels): (Vec<_>, Vec<_>) = parts.into_iter().collect::<Result<_>>()?;
        let settled = parallel_map(&Vec::from_iter(0..names.len()), cores(), |&i| {
            let cells: Vec<&[_]> = cells.iter().map(|part| &part[i][..]).collect();
            column::settle(&cells, &rows, rows.places[i])
        });
        let (mut columns, formats): (Vec<_>, Vec<_>) =
            settled.into_iter().collect::<Result<_>>()?;

        let labels = labels.concat();
        ensure!(
            !labels.is_empty(),
            "there are no rows below the header, apart from any comments that start with #"
        );
        if let Some(row) = totals::find(&columns, &labels).map(|i| rows.line(&rows.nth(i))) {
            bail!("row {row} sums up other rows, and would be fitted with them: remove it");
        }
        let has_gap = |&i: &usize| columns.iter().any(|column| column[i].is_nan());
        let gaps: Vec<usize> = (0..labels.len()).filter(has_gap).collect();
        if let Some(i) = columns.iter().position(|c| c.iter().all(|v| v.is_nan())) {
            bail!(
                "no row is complete: column {} has only gaps",
                quoted(&names[i])
            );
        } else if gaps.len() == labels.len() {
            bail!("no row is complete: each has an empty or NA cell");
        }
        for column in columns.iter_mut().filter(|_| !gaps.is_empty()) {
            gaps.iter().for_each(|&i| column[i] = f64::NAN);
            column.retain(|value| !value.is_nan());
        }
        Ok(Self {
            columns,
            names,
            formats,
            left_out: gaps.len(),
        })
    }

    /// The columns that another file had under these `names` when it was asked for `wanted`. A file
    /// without a header may also have only these columns, in order.
    pub fn parse_like(text: &str, names: &[String], wanted: &[&str], hints: Hints) -> Result<Self> {
        let (names, likely) = (as_strs(names), Header::likely(text)?);
        let mut choices = vec![names.clone(), wanted.to_vec()];
        if likely.is_made_up && likely.names.len() == names.len() {
            choices.push(as_strs(&likely.names));
        }
        let found = choices.iter().find(|it| Header::with(text, it).is_ok());
        Self::parse(text, found.unwrap_or(&names), hints)
    }

    pub fn rows(&self) -> usize {
        self.columns[0].len()
    }
}

pub fn as_strs(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

/// UTF-8, or what a byte-order mark says.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let decoded = delimited::decode(bytes);
    Ok(decoded
        .context("it is not a text file: save it as CSV, in UTF-8")?
        .0)
}

/// The names in what looks like the header, and whether each column starts with mostly numbers.
pub fn columns(text: &str) -> Result<Vec<(String, bool)>> {
    let header = Header::likely(text)?;
    let mut rows = Records::new(text, header.end..text.len(), header.delimiter);
    let mut votes = vec![0; header.names.len()];
    for _ in 0..ROWS_SAMPLED {
        if !rows.advance() {
            break;
        }
        let cells = votes.iter_mut().zip(&rows.cells);
        for (vote, cell) in cells.filter(|(_, cell)| !cell::is_gap(cell)) {
            *vote += if cell::is_value(cell) { 1 } else { -1 };
        }
    }
    let columns = header.names.into_iter().zip(votes.iter().map(|&it| it > 0));
    Ok(columns.filter(|(name, _)| !name.is_empty()).collect())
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
