//! Reads the rows below the header, and says where one is wrong.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use cli::lab::Decimal;

use super::{
    MAX_SIZE, Table,
    header::Header,
    number::{bare, is_missing, is_number, read},
    records::{Record, Records},
    totals::{Suspect, Suspects, is_label},
};
use crate::wording::{in_full, quoted};

pub struct Rows<'a> {
    pub text: &'a str,
    pub header: &'a Header,
    /// The columns that are used.
    pub places: &'a [usize],
}

impl Rows<'_> {
    /// The row that starts at this offset, numbered as an editor numbers lines.
    pub fn row(&self, at: usize) -> usize {
        let start = self.text.len() - self.text[at..].trim_start_matches(['\r', '\n']).len();
        let above = &self.text[..start];
        1 + above.matches(['\r', '\n']).count() - above.matches("\r\n").count()
    }

    fn describe(&self, record: &Record, place: usize) -> String {
        let (name, cell) = (&self.header.names[place], bare(record.cell(place)));
        format!(
            "row {}, column {}: {}",
            self.row(record.start),
            quoted(name),
            quoted(cell)
        )
    }

    /// The decimal mark, from the first number that can be read with only one.
    pub fn decimal(&self) -> Result<Decimal> {
        let (start, delimiter) = (self.header.end, self.header.delimiter);
        if delimiter == b',' && !self.text[start..].contains('"') {
            return Ok(Decimal::Point);
        }
        // Failing that, 1,250 among semicolons and 1.250 anywhere else are taken as they look.
        let (usual, unusual_mark) = match delimiter {
            b';' if self.header.names.len() > 1 => (Decimal::Comma, '.'),
            _ => (Decimal::Point, ','),
        };
        let mut doubt = None;
        let mut records = Records::new(self.text, start, delimiter);
        while let Some(record) = records.next() {
            for &place in self.places {
                let cell = record.cell(place);
                match (read(cell, Decimal::Point), read(cell, Decimal::Comma)) {
                    (Some(_), None) => return Ok(Decimal::Point),
                    (None, Some(_)) => return Ok(Decimal::Comma),
                    (Some(a), Some(b)) if doubt.is_none() && cell.contains(unusual_mark) => {
                        doubt = Some((self.describe(&record, place), in_full(a), in_full(b)));
                    }
                    _ => {}
                }
            }
        }
        if let Some((cell, with_point, with_comma)) = doubt {
            bail!(
                "{cell} could be {with_point} or {with_comma}. Save the file without thousands \
                 separators, or give `fit` the option --decimal point or --decimal comma"
            );
        }
        Ok(usual)
    }

    /// The numbers in a stretch of whole rows.
    pub fn read(&self, stretch: Range<usize>, decimal: Decimal) -> Result<(Table, Suspects)> {
        let mut table = Table {
            columns: vec![Vec::new(); self.places.len()],
            left_out: 0,
        };
        let (mut numbers, mut suspects) = (Vec::new(), Suspects::default());
        let has_quotes = self.text[stretch.clone()].contains('"');
        // Three backticks end a table that was copied out of Markdown.
        let is_blank = |cell: &str| matches!(bare(cell), "" | "```");
        let text = &self.text[..stretch.end];
        let mut records = Records::new(text, stretch.start, self.header.delimiter);
        while let Some(record) = records.next() {
            let (at, width) = (record.start, self.header.names.len());
            ensure!(
                record.width() <= width || record.cells().skip(width).all(is_blank),
                "row {} has {} cells, but the header has {width}. A cell with {:?} in it needs \
                 quotes round it",
                self.row(at),
                record.width(),
                char::from(self.header.delimiter),
            );
            if has_quotes {
                self.check_quotes(&record)?;
            }
            if record.cells().all(is_blank) {
                continue;
            }
            numbers.clear();
            for &place in self.places {
                let cell = record.cell(place);
                match read(cell, decimal) {
                    Some(number) if number.abs() <= MAX_SIZE => numbers.push(number),
                    None if place >= record.width() => {
                        let name = quoted(&self.header.names[place]);
                        bail!("row {} ends before column {name}", self.row(at))
                    }
                    None if is_missing(cell) => {}
                    _ => bail!("{} {}", self.describe(&record, place), fault(cell, decimal)),
                }
            }
            if numbers.len() < self.places.len() {
                table.left_out += 1;
                continue;
            }
            let is_labelled = width > numbers.len() && record.cells().any(is_label);
            let index = table.rows();
            suspects.add(Suspect { at, index }, is_labelled);
            for (column, &number) in table.columns.iter_mut().zip(&numbers) {
                column.push(number);
            }
        }
        Ok((table, suspects))
    }

    /// A quote that is never closed takes the rows below into its cell.
    fn check_quotes(&self, record: &Record) -> Result<()> {
        let is_row = |line: &str| {
            let cells: Vec<&str> = line.split(char::from(self.header.delimiter)).collect();
            let has_number = |&place: &usize| cells.get(place).is_some_and(|cell| is_number(cell));
            self.places.iter().all(has_number)
        };
        let swallows = |cell: &str| cell.split(['\r', '\n']).skip(1).any(is_row);
        ensure!(
            !record.cells().any(swallows),
            "row {} opens a quote that takes in the rows below it: close it",
            self.row(record.start)
        );
        Ok(())
    }
}

fn fault(cell: &str, decimal: Decimal) -> String {
    match (read(cell, decimal), is_number(cell), decimal) {
        (Some(_), ..) => format!("is over the limit of {MAX_SIZE:e}"),
        (None, false, _) if cell.contains('\u{fffd}') => {
            "is not a number in UTF-8: save the file as \"CSV UTF-8\"".into()
        }
        (None, false, _) => "is not a number".into(),
        (None, true, Decimal::Point) => "has a decimal comma, among decimal points".into(),
        (None, true, Decimal::Comma) => "has a decimal point, among decimal commas".into(),
    }
}
