//! Reads the rows below the header, and says where one is wrong.

use std::ops::Range;

use anyhow::{Result, bail};
use cli::lab::Decimal;
use csv::StringRecord;
use delimited::{Records, bare, is_blank};

use super::{
    cell::{self, Cell, GAP, Style, is_gap, is_value},
    header::Header,
    totals::Label,
};
use crate::{dates::Order, wording::quoted};

/// The largest number: sums of squares of anything larger could overflow.
pub const MAX_SIZE: f64 = 1e100;
const NOT_A_NUMBER: &str =
    "is not a number, or a date like 2024-01-31. If it marks a gap, name it with --na";
const NOT_UTF_8: &str = "is not a number in UTF-8: save the file as \"CSV UTF-8\"";
const COMMENT_OR_ROW: &str = "could be a comment or a row. Put a space after the # of a comment, \
                              or put the first cell of a row in quotes";

/// What is known of a file beforehand.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// For a column whose numbers can be read either way.
    pub decimal: Option<Decimal>,
    /// For a column whose dates can be read either way.
    pub order: Option<Order>,
    /// What stands for a gap, besides the usual words.
    pub gaps: &'a [String],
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
        // So that -200 stands for -200.0 too. What 1.250 stands for is settled with its column.
        let gap_values: Vec<_> = gaps.iter().filter_map(|gap| cell::read(gap)).collect();
        let is_clear = |cell: &Cell| !matches!(cell.1, Style::Doubtful(_));
        let is_named = |text: &str, cell: &Cell| match is_clear(cell) {
            true => gap_values
                .iter()
                .any(|gap| is_clear(gap) && gap.0 == cell.0),
            false => gaps.iter().any(|gap| gap == bare(text)),
        };
        let mut row = Records::new(self.text, stretch.clone(), self.header.delimiter);
        while row.advance() {
            if let Some(fault) = self.misshapen(&row.cells, has_quotes) {
                bail!("row {} {fault}", self.line(&row));
            }
            for (column, &place) in columns.iter_mut().zip(&self.places) {
                let (text, cell) = (&row.cells[place], || self.describe(&row, place));
                column.push(match cell::read(text) {
                    Some(cell) if is_named(text, &cell) => GAP,
                    Some(cell) if cell.0.abs() <= MAX_SIZE => cell,
                    Some(_) => bail!("{} is over the limit of {MAX_SIZE:e}", cell()),
                    None if is_gap(text) || gaps.iter().any(|gap| gap == bare(text)) => GAP,
                    None if text.contains('\u{fffd}') => bail!("{} {NOT_UTF_8}", cell()),
                    None => bail!("{} {NOT_A_NUMBER}", cell()),
                });
            }
            labels.push(row.cells.iter().find_map(Label::of));
        }
        if let Some(line) = row.comments.iter().find(|it| self.could_be_a_row(it)) {
            bail!("the line {} {COMMENT_OR_ROW}", quoted(line));
        }
        Ok((columns, labels))
    }

    /// Whether the `#` may be part of a label, as in `#MeToo,1,2`.
    fn could_be_a_row(&self, comment: &str) -> bool {
        let mut row = Records::new(comment, 1..comment.len(), self.header.delimiter);
        comment[1..].starts_with(char::is_alphabetic)
            && row.next_row()
            && row.cells.len() == self.header.names.len()
            && self.places.iter().all(|&place| is_value(&row.cells[place]))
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
            let others = match self.header.is_made_up {
                true => "other rows have",
                false => "the header has",
            };
            return Some(format!("has {found} cells, but {others} {width}. {advice}"));
        } else if has_quotes && inner_lines.any(is_row) {
            return Some("opens a quote that takes in the rows below it: close it".into());
        }
        let absent = self.places.iter().find(|&&place| place >= found)?;
        Some(format!("ends before column {}", quoted(&names[*absent])))
    }
}
