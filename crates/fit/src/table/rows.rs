//! Reads the rows below the header, and says where one is wrong.

use std::ops::Range;

use anyhow::{Result, bail};
use csv::{Reader, ReaderBuilder, StringRecord};

use super::{
    Hints, MAX_SIZE,
    cell::{self, Cell, GAP, bare, is_gap, is_value},
    header::Header,
    totals::Label,
};
use crate::wording::quoted;

const NOT_A_NUMBER: &str =
    "is not a number, or a date like 2024-01-31. If it marks a gap, name it with --na";
const NOT_UTF_8: &str = "is not a number in UTF-8: save the file as \"CSV UTF-8\"";

/// Steps through the rows that are not blank, in a stretch of the text.
pub struct Records<'a> {
    reader: Reader<&'a [u8]>,
    offset: usize,
    delimiter: u8,
    pub cells: StringRecord,
    /// Where the row is in the text, with any line breaks before it.
    pub span: Range<usize>,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, span: Range<usize>, delimiter: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true);
        let bytes = text[span.clone()].as_bytes();
        Self {
            reader: builder.delimiter(delimiter).from_reader(bytes),
            offset: span.start,
            delimiter,
            cells: StringRecord::new(),
            span: span.start..span.start,
        }
    }

    pub fn advance(&mut self) -> bool {
        while (self.reader.read_record(&mut self.cells)).expect("any text is CSV") {
            self.span = self.span.end..self.offset + self.reader.position().byte() as usize;
            if self.delimiter == b' ' {
                let cells = self.cells.iter().flat_map(|cell| cell.split('\t'));
                self.cells = cells.filter(|cell| !cell.is_empty()).collect();
            }
            if !self.cells.iter().all(is_blank) {
                return true;
            }
        }
        false
    }
}

/// Three backticks end a table that was copied out of Markdown.
fn is_blank(cell: &str) -> bool {
    !cell.ends_with(|c: char| c.is_ascii_digit()) && matches!(bare(cell), "" | "```")
}

/// The used columns, and each row's label.
type Part = (Vec<Vec<Cell>>, Vec<Option<Label>>);

pub struct Rows<'a> {
    pub text: &'a str,
    pub header: Header,
    /// The columns that are used.
    pub places: Vec<usize>,
    pub hints: Hints<'a>,
}

impl Rows<'_> {
    /// At the row with this index, counted from 0 below the header.
    pub fn nth(&self, index: usize) -> Records<'_> {
        let all = self.header.end..self.text.len();
        let mut records = Records::new(self.text, all, self.header.delimiter);
        (0..=index).for_each(|_| _ = records.advance());
        records
    }

    /// The row's number, as an editor numbers lines.
    pub fn line(&self, row: &Records) -> usize {
        let rest = self.text[row.span.start..].trim_start_matches(['\r', '\n']);
        let above = &self.text[..self.text.len() - rest.len()];
        1 + above.matches(['\r', '\n']).count() - above.matches("\r\n").count()
    }

    pub fn describe(&self, row: &Records, place: usize) -> String {
        let [name, cell] = [&self.header.names[place], bare(&row.cells[place])].map(quoted);
        format!("row {}, column {name}: {cell}", self.line(row))
    }

    /// `stretch` is of whole rows.
    pub fn read(&self, stretch: &Range<usize>) -> Result<Part> {
        let (mut columns, mut labels) = (vec![Vec::new(); self.places.len()], Vec::new());
        let (gaps, has_quotes) = (self.hints.gaps, self.text[stretch.clone()].contains('"'));
        // So that -200 stands for -200.0 too.
        let gap_values: Vec<_> = gaps.iter().filter_map(|g| Some(cell::read(g)?.0)).collect();
        let mut row = Records::new(self.text, stretch.clone(), self.header.delimiter);
        while row.advance() {
            if let Some(fault) = self.misshapen(&row.cells, has_quotes) {
                bail!("row {} {fault}", self.line(&row));
            }
            for (column, &place) in columns.iter_mut().zip(&self.places) {
                let (text, cell) = (&row.cells[place], || self.describe(&row, place));
                column.push(match cell::read(text) {
                    Some(cell) if gap_values.contains(&cell.0) => GAP,
                    Some(cell) if cell.0.abs() <= MAX_SIZE => cell,
                    Some(_) => bail!("{} is over the limit of {MAX_SIZE:e}", cell()),
                    None if is_gap(text) || gaps.iter().any(|gap| gap == bare(text)) => GAP,
                    None if text.contains('\u{fffd}') => bail!("{} {NOT_UTF_8}", cell()),
                    None => bail!("{} {NOT_A_NUMBER}", cell()),
                });
            }
            labels.push(row.cells.iter().find_map(Label::of));
        }
        Ok((columns, labels))
    }

    fn misshapen(&self, cells: &StringRecord, has_quotes: bool) -> Option<String> {
        let (names, between) = (&self.header.names, char::from(self.header.delimiter));
        let (found, width) = (cells.len(), names.len());
        let has_value = |line: &str, place| line.split(between).nth(place).is_some_and(is_value);
        let is_row = |line| self.places.iter().all(|&place| has_value(line, place));
        let mut inner_lines = cells.iter().flat_map(|c| c.split(['\r', '\n']).skip(1));
        // Between spaces, an empty cell would move the rest along.
        if found != width && (between == ' ' || !cells.iter().skip(width).all(is_blank)) {
            let advice = format!("A cell with {between:?} in it needs quotes, and a gap can be NA");
            return Some(format!(
                "has {found} cells, but the header has {width}. {advice}"
            ));
        } else if has_quotes && inner_lines.any(is_row) {
            return Some("opens a quote that takes in the rows below it: close it".into());
        }
        let absent = self.places.iter().find(|&&place| place >= found)?;
        Some(format!("ends before column {}", quoted(&names[*absent])))
    }
}
