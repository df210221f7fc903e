//! Splits text into rows and cells.

use std::{
    io::{Cursor, SeekFrom},
    ops::Range,
};

use csv::{Position, Reader, ReaderBuilder, StringRecord};

/// What spreadsheets put in a cell that has no value. A row that starts with one is no comment.
const ERRORS: &str = "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL!";
/// How far down a file is searched for a number outside its comments.
const BYTES_SEARCHED: usize = 1 << 20;

/// Steps through the rows in a stretch of the text.
pub struct Records<'a> {
    reader: Reader<Cursor<&'a [u8]>>,
    /// Up to the end of the stretch.
    text: &'a str,
    offset: usize,
    delimiter: u8,
    comment_mark: &'static str,
    /// Those that have been skipped so far.
    pub comments: Vec<&'a str>,
    pub cells: StringRecord,
    /// Where the row is in the text, with any line breaks before it.
    pub span: Range<usize>,
}

impl<'a> Records<'a> {
    /// If the delimiter is a space, it stands for any run of spaces and tabs.
    pub fn new(text: &'a str, span: Range<usize>, delimiter: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true);
        let bytes = Cursor::new(text[span.clone()].as_bytes());
        Self {
            reader: builder.delimiter(delimiter).from_reader(bytes),
            text: &text[..span.end],
            offset: span.start,
            delimiter,
            comment_mark: comment_mark(text),
            comments: Vec::new(),
            cells: StringRecord::new(),
            span: span.start..span.start,
        }
    }

    /// Moves to the next row, whatever it holds.
    pub fn next_row(&mut self) -> bool {
        let found = (self.reader.read_record(&mut self.cells)).expect("any text is CSV");
        self.span = self.span.end..self.offset + self.reader.position().byte() as usize;
        if self.delimiter == b' ' {
            let cells = self.cells.iter().flat_map(|cell| cell.split('\t'));
            self.cells = cells.filter(|cell| !cell.is_empty()).collect();
        }
        found
    }

    /// Moves to the next row that is neither blank nor a comment.
    pub fn advance(&mut self) -> bool {
        loop {
            // A tab is left, since it may end an empty first cell.
            let rest = self.text[self.span.end..].trim_start_matches(['\r', '\n', ' ']);
            if is_comment(rest) && rest.starts_with(self.comment_mark) {
                // It is not read as a row, because a quote in it need not be closed.
                let length = rest.find(['\r', '\n']).unwrap_or(rest.len());
                self.comments.push(&rest[..length]);
                self.skip_to(self.text.len() - rest.len() + length);
            } else if !self.next_row() {
                return false;
            } else if !self.cells.iter().all(is_blank) {
                return true;
            }
        }
    }

    fn skip_to(&mut self, place: usize) {
        let (byte, mut position) = ((place - self.offset) as u64, Position::new());
        position.set_byte(byte);
        (self.reader.seek_raw(SeekFrom::Start(byte), position)).expect("the text is in memory");
        self.span = place..place;
    }
}

/// If only lines that start with `#` have numbers, the rows have labels such as `#1` or `#ff0000`.
fn comment_mark(text: &str) -> &'static str {
    let lines = text[..text.floor_char_boundary(BYTES_SEARCHED)].split(['\r', '\n']);
    let plain = lines.filter(|line| !is_comment(line.trim_start()));
    let mut words = plain.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    match words.any(|word| word.starts_with(char::is_numeric)) {
        true => "#",
        false => "# ",
    }
}

#[inline]
pub fn is_comment(line: &str) -> bool {
    line.starts_with('#') && !ERRORS.split(' ').any(|error| line.starts_with(error))
}

/// Without the spaces round it, and without quotes that the CSV reader did not see.
pub fn bare(cell: &str) -> &str {
    let cell = cell.trim();
    let inside = |quote| cell.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or(inside('\'')).map_or(cell, str::trim)
}

/// Three backticks end a table that was copied out of Markdown.
#[inline]
pub fn is_blank(cell: &str) -> bool {
    !cell.ends_with(|c: char| c.is_ascii_digit()) && matches!(bare(cell), "" | "```")
}
