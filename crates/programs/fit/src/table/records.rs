//! Splits text into rows and cells.

use std::ops::Range;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::cell::bare;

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
pub fn is_blank(cell: &str) -> bool {
    !cell.ends_with(|c: char| c.is_ascii_digit()) && matches!(bare(cell), "" | "```")
}
