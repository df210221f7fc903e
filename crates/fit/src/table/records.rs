//! Cuts text into rows and cells.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

pub struct Records<'a> {
    reader: Reader,
    text: &'a [u8],
    /// How much of the text has been read.
    position: usize,
    cells: Vec<u8>,
    ends: Vec<usize>,
}

pub struct Record<'a> {
    cells: &'a str,
    ends: &'a [usize],
    /// Offsets in the text, with any line breaks before the row.
    pub start: usize,
    pub end: usize,
}

impl<'a> Records<'a> {
    /// The rows of `text` from the offset `position` on.
    pub fn new(text: &'a str, position: usize, delimiter: u8) -> Self {
        Self {
            reader: ReaderBuilder::new().delimiter(delimiter).build(),
            text: text.as_bytes(),
            position,
            cells: vec![0; 256],
            ends: vec![0; 16],
        }
    }

    #[inline]
    pub fn next(&mut self) -> Option<Record<'_>> {
        let (start, mut bytes, mut cells) = (self.position, 0, 0);
        loop {
            let (rest, room) = (&self.text[self.position..], &mut self.cells[bytes..]);
            let (result, read, more_bytes, more_cells) =
                self.reader.read_record(rest, room, &mut self.ends[cells..]);
            self.position += read;
            (bytes, cells) = (bytes + more_bytes, cells + more_cells);
            match result {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => self.cells.resize(2 * self.cells.len(), 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                ReadRecordResult::End => return None,
                ReadRecordResult::Record => {
                    return Some(Record {
                        cells: str::from_utf8(&self.cells[..bytes]).expect("only ASCII is removed"),
                        ends: &self.ends[..cells],
                        start,
                        end: self.position,
                    });
                }
            }
        }
    }
}

impl Record<'_> {
    pub fn width(&self) -> usize {
        self.ends.len()
    }

    /// Past the end of the row, every cell is empty.
    #[inline]
    pub fn cell(&self, place: usize) -> &str {
        let range = |&end| place.checked_sub(1).map_or(0, |before| self.ends[before])..end;
        self.ends
            .get(place)
            .map_or("", |end| &self.cells[range(end)])
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|place| self.cell(place))
    }
}
