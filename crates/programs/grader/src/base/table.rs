//! CSV files, as spreadsheets and platforms save them.

use std::{ops::Range, path::Path};

use anyhow::{Context, Result, ensure};
use csv::{QuoteStyle, Terminator, WriterBuilder};
use delimited::Records;
use encoding_rs::{Encoding, UTF_8};
use plumbing::files;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::text::{cell, line};

const MOST_BYTES: u64 = 64 << 20;
/// How far down the headings are looked for, below any titles.
const MOST_TITLE_ROWS: usize = 50;

/// The byte-order mark that a file starts with.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ByteOrderMark {
    None,
    Utf8,
    Utf16,
}

/// The text of a table's file.
pub fn read_text(path: &Path) -> Result<(String, ByteOrderMark)> {
    let shown = path.display();
    let is_small = path
        .metadata()
        .map_or(true, |data| data.len() <= MOST_BYTES);
    ensure!(
        is_small,
        "{shown} is over the limit of {} MB for a table",
        MOST_BYTES >> 20
    );
    let bytes = files::read(path)?;
    let (text, _) = delimited::decode(&bytes)
        .filter(|(text, is_damaged)| !is_damaged && !text.contains('\0'))
        .with_context(|| format!("{shown} is not text in UTF-8: save it as \"CSV UTF-8\""))?;
    let mark = match Encoding::for_bom(&bytes) {
        None => ByteOrderMark::None,
        Some((encoding, _)) if encoding == UTF_8 => ByteOrderMark::Utf8,
        Some(_) => ByteOrderMark::Utf16,
    };
    Ok((text.into(), mark))
}

/// It remembers how it was saved, so that it can go back as it came.
#[derive(Clone)]
pub struct Table {
    mark: ByteOrderMark,
    delimiter: u8,
    quotes_all: bool,
    rows: Vec<Vec<String>>,
    header: usize,
}

/// A heading, apart from case, spacing and the Unicode form of its characters.
pub fn heading(text: &str) -> String {
    let plain = text.nfkc().collect::<String>().to_lowercase();
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Table {
    /// One of our own, of which no cell can be taken for a formula.
    pub fn of(rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let disarm = |row: Vec<String>| row.iter().map(|text| cell(text)).collect();
        Self {
            mark: ByteOrderMark::None,
            delimiter: b',',
            quotes_all: false,
            rows: rows.into_iter().map(disarm).collect(),
            header: 0,
        }
    }

    /// The table, with what `recognise` made of the first row that it took for the headings.
    /// `lacking` tells the reader what those should have been.
    pub fn parse<T>(
        text: &str,
        mark: ByteOrderMark,
        recognise: impl Fn(&Self) -> Option<T>,
        lacking: &str,
    ) -> Result<(Self, T)> {
        let read = |delimiter| {
            let (mut records, mut rows) =
                (Records::new(text, 0..text.len(), delimiter), Vec::new());
            while records.next_row() {
                rows.push(records.cells.iter().map(String::from).collect());
            }
            let mut table = Self {
                mark,
                delimiter,
                quotes_all: text.starts_with('"'),
                rows,
                header: 0,
            };
            let kind = (0..table.rows.len().min(MOST_TITLE_ROWS)).find_map(|header| {
                table.header = header;
                recognise(&table)
            })?;
            Some((table, kind))
        };
        let Some((table, kind)) = delimited::sniff(b",;\t", read, |(it, _)| it.headings()) else {
            let first = line(text.lines().next().unwrap_or_default());
            anyhow::bail!("it {lacking}. Its first line is: {first:.300}")
        };
        let last = table.rows.last().and_then(|row| row.last());
        let runs_on = last.is_some_and(|cell| cell.trim_end().contains('\n'));
        ensure!(
            !runs_on || text.trim_end().ends_with('"'),
            "it has a quotation mark that is never closed, before `{:.40}`",
            line(last.map_or("", |cell| cell))
        );
        Ok((table, kind))
    }

    pub fn headings(&self) -> &[String] {
        &self.rows[self.header]
    }

    /// The column of the first of these headings that is there.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        let find = |name: &&str| {
            let name = heading(name);
            self.headings()
                .iter()
                .position(|text| heading(text) == name)
        };
        names.iter().find_map(find)
    }

    /// The numbers of the rows below the headings.
    pub fn body(&self) -> Range<usize> {
        self.header + 1..self.rows.len()
    }

    pub fn row(&self, row: usize) -> &[String] {
        &self.rows[row]
    }

    /// Empty if there is no such column.
    pub fn cell(&self, row: usize, column: impl Into<Option<usize>>) -> &str {
        let cell = column.into().and_then(|column| self.rows[row].get(column));
        cell.map_or("", |text| text.trim())
    }

    /// The cell under the first of these headings that is there.
    pub fn under(&self, row: usize, names: &[&str]) -> &str {
        self.cell(row, self.column(names))
    }

    pub fn set(&mut self, row: usize, column: usize, text: &str) {
        let row = &mut self.rows[row];
        row.resize(row.len().max(column + 1), String::new());
        row[column] = text.into();
    }

    pub fn rename(&mut self, column: usize, heading: &str) {
        self.set(self.header, column, &cell(heading));
    }

    pub fn insert_column(&mut self, at: usize, heading: &str) {
        for row in &mut self.rows[self.header..] {
            row.resize(row.len().max(at), String::new());
            row.insert(at, String::new());
        }
        self.rename(at, heading);
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        let mut writer = WriterBuilder::new();
        writer
            .delimiter(self.delimiter)
            .terminator(Terminator::CRLF)
            .flexible(true);
        // This has `;` quoted: where a spreadsheet splits at it, a formula could start after one.
        writer.comment(Some(b';'));
        if self.quotes_all {
            writer.quote_style(QuoteStyle::Always);
        }
        let mut writer = writer.from_writer(Vec::new());
        self.rows
            .iter()
            .try_for_each(|row| writer.write_record(row))?;
        let text = String::from_utf8(writer.into_inner()?)?;
        let marked = || format!("\u{feff}{text}");
        Ok(match self.mark {
            ByteOrderMark::None => text.into(),
            ByteOrderMark::Utf8 => marked().into(),
            ByteOrderMark::Utf16 => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(fixture::seeded())]

        #[test]
        fn a_table_comes_back_as_it_was_saved(
            cells in prop::collection::vec("[a,;\t\"\n é]{0,5}", 2),
            delimiter in prop::sample::select(&b",;\t"[..]),
            mark in prop::sample::select(vec![ByteOrderMark::None, ByteOrderMark::Utf8, ByteOrderMark::Utf16]),
        ) {
            let rows = vec![vec!["A title".into()], vec!["student".into(), "item".into()], cells];
            let saved = Table { mark, delimiter, quotes_all: false, rows, header: 1 };
            let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
            files::write(&file, saved.bytes().unwrap()).unwrap();
            let (text, mark) = read_text(&file).unwrap();
            let (read, _) = Table::parse(&text, mark, |table| table.column(&["Item"]), "").unwrap();
            prop_assert_eq!(read.bytes().unwrap(), saved.bytes().unwrap());
            prop_assert_eq!((read.header, read.rows), (1, saved.rows));
        }
    }
}
