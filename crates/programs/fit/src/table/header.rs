//! Finds the row that names the columns, and with it the character between cells.

use std::{cmp::Reverse, collections::HashSet, ops::Range};

use anyhow::{Context, Result, bail, ensure};
use delimited::{Records, bare, is_comment, sniff, width};

use super::cell::{is_gap, is_value};
use crate::wording::quoted;

/// The first wins a tie, so that in a file of one column a comma is part of the number.
const DELIMITERS: [u8; 4] = *b";\t,|";
/// How far down the header may be.
const ROWS_SEARCHED: usize = 200;
const MOST_ROWS_OF_UNITS: usize = 2;
const UNIT_STARTS: [&str; 2] = ["1/", "10^"];
const BYTES_SEARCHED: usize = 1 << 20;
/// For the first column, which pandas and R leave without a name.
pub const INDEX: &str = "index";

#[derive(Clone)]
pub struct Header {
    pub delimiter: u8,
    pub names: Vec<String>,
    start: usize,
    /// Where the rows below it start.
    pub end: usize,
    /// The file has no header, and the names are `column_1`, `column_2` and so on.
    pub is_made_up: bool,
}

impl Header {
    /// The first row that has all these names, or else the likely header if they are numbers.
    pub fn with(text: &str, wanted: &[&str]) -> Result<Self> {
        let has = |row: &Self, name| row.numbered(name).is_some() || !row.matches(name).is_empty();
        let has_all = |row: &Self| wanted.iter().all(|name| has(row, name));
        let is_named = |row: &Self| wanted.iter().all(|name| !row.matches(name).is_empty());
        let first = |delimiter| {
            let rows = candidates(text, delimiter);
            let is_header = |&i: &usize| is_named(&rows[i]) && !rows[i].is_data(wanted, &rows[..i]);
            (0..rows.len()).find(is_header).map(|i| rows[i].clone())
        };
        let found = widest(first)
            .or_else(|| first(b' '))
            .or_else(|| named(text).or_else(|| made_up(text)).filter(has_all))
            .or_else(|| commented(text, has_all));
        if let Some(header) = found {
            return Ok(header.without_units(text));
        }

        let likely = Self::likely(text)?;
        let absent = wanted.iter().find(|name| !has(&likely, name));
        let absent = absent.unwrap_or(&wanted[0]);
        ensure!(
            !likely.is_made_up,
            "there is no column {}. The file has no header, so choose its columns by number, from 1 to {}",
            quoted(absent),
            likely.names.len()
        );
        let names: Vec<_> = likely.names.iter().take(40).map(|n| quoted(n)).collect();
        let cut = format!("{absent},");
        let advice = if likely.names.iter().any(|name| name.contains('\u{fffd}')) {
            ". Save the file as UTF-8 to fix the names"
        } else if likely.names.iter().any(|name| name.starts_with(&cut)) {
            ". In `--x`, write a name without its commas"
        } else {
            ""
        };
        let (absent, names) = (quoted(absent), names.join(", "));
        bail!("there is no column {absent}. The columns are {names}{advice}")
    }

    pub fn likely(text: &str) -> Result<Self> {
        ensure!(!text.trim().is_empty(), "the file is empty");
        let found = named(text).or_else(|| commented(text, Self::is_names));
        let found = found.or_else(|| made_up(text));
        Ok(found
            .context("found no header, and no row of numbers")?
            .without_units(text))
    }

    /// The place of a column that is wanted by name or by number, and what to call it.
    pub fn find(&self, wanted: &str) -> Result<(usize, String)> {
        match (&self.matches(wanted)[..], self.numbered(wanted)) {
            (&[place], _) => Ok((place, wanted.into())),
            ([], Some(place))
                if self.matches(&self.names[place]) == [place] && !self.names[place].is_empty() =>
            {
                Ok((place, self.names[place].clone()))
            }
            ([], Some(place)) => Ok((place, name_for(place))),
            (all, _) => bail!("{} columns are named {}", all.len(), quoted(wanted)),
        }
    }

    /// The place of the column with this number, counted from 1.
    fn numbered(&self, number: &str) -> Option<usize> {
        let place = number.parse::<usize>().ok()?.checked_sub(1)?;
        (place < self.names.len()).then_some(place)
    }

    /// The columns with this name. Letter case counts only where it tells two columns apart.
    fn matches(&self, name: &str) -> Vec<usize> {
        let key = |name: &str| {
            let name = name.to_lowercase().replace(',', " ");
            let name = name
                .strip_prefix('#')
                .filter(|rest| !rest.is_empty())
                .unwrap_or(&name);
            name.split_whitespace().collect::<Vec<_>>().join(" ")
        };
        let all = 0..self.names.len();
        let exact: Vec<usize> = all.clone().filter(|&i| self.names[i] == name).collect();
        match exact.is_empty() {
            true => all.filter(|&i| key(&self.names[i]) == key(name)).collect(),
            false => exact,
        }
    }

    /// Whether the `wanted` names are in this row only by chance.
    fn is_data(&self, wanted: &[&str], above: &[Self]) -> bool {
        let is_number = |name: &&str| self.numbered(name).is_some();
        let is_in_place = |name: &&str| self.matches(name).first().copied() == self.numbered(name);
        let is_first = above.iter().all(|row| row.names.len() != self.names.len());
        (self.values() == self.names.len() && !self.is_names())
            || (wanted.iter().any(is_number) && !is_first)
            || wanted.iter().all(is_in_place)
    }

    /// Moves the end past any rows of units, such as `s,m`, if numbers follow them.
    fn without_units(mut self, text: &str) -> Self {
        let below = rows(
            text,
            self.end..text.len(),
            self.delimiter,
            MOST_ROWS_OF_UNITS + 1,
        );
        // `5 kg` and `<0.1` are mistakes in the data, but `1/s` and `10^3 m` are units.
        let is_amount = |cell: &String| {
            let number = cell.trim_start_matches(|c| "<>≤≥=~≈+-−. ".contains(c));
            number.starts_with(char::is_numeric) && !UNIT_STARTS.iter().any(|s| cell.starts_with(s))
        };
        let is_units = |row: &&Self| {
            row.values() == 0
                && !row.names.iter().any(is_amount)
                && !row.names.iter().all(|cell| is_gap(cell))
        };
        let count = below.iter().take_while(is_units).count();
        if count > 0 && below.get(count).is_some_and(|row| row.values() > 0) {
            self.end = below[count - 1].end;
        }
        self
    }

    /// Years can be names, and so can the 0 that pandas puts over a Series.
    fn is_names(&self) -> bool {
        match &self.names[..] {
            // Cut at the wrong character, a row of numbers is one cell of text.
            [only] if only.split(' ').filter(|word| is_value(word)).count() > 1 => false,
            [only] => !only.split(DELIMITERS.map(char::from)).any(is_value),
            [first, second] if first == INDEX && second == "0" => true,
            names => names.iter().all(|name| !is_value(name) || is_year(name)),
        }
    }

    fn values(&self) -> usize {
        self.names.iter().filter(|name| is_value(name)).count()
    }

    /// In a row of data, also counts the 5 of a label such as `Room 5`. Otherwise it would seem
    /// better to cut that row at its spaces.
    fn numbers(&self) -> usize {
        let is_label = |cell: &&String| cell.contains(char::is_alphabetic) && !is_value(cell);
        let words = self
            .names
            .iter()
            .filter(is_label)
            .flat_map(|it| it.split(' '));
        match self.values() {
            few @ 0..2 => few,
            values => values + words.filter(|word| is_value(word)).count(),
        }
    }

    /// Whether each row `below` starts with a name of its own that has no cell here, as R writes.
    fn lacks_row_names(&self, below: &[Self], text: &str) -> bool {
        let (between, mut seen) = (char::from(self.delimiter).to_string(), HashSet::new());
        let mut rows = below.iter().map(|row| &row.names);
        let width = self.names.len() + 1;
        let is_named = |row: &Vec<String>| row.len() == width && seen.insert(row[0].clone());
        // Else the spare cell may be the end of a number such as 2,5.
        let is_quoted = text[self.end..].trim_start().starts_with('"');
        let is_whole = |row: &[String]| !row.windows(2).any(|two| is_value(&two.join(&between)));
        rows.clone().all(is_named)
            && rows.any(|row| !row[width - 1].is_empty() && (is_quoted || is_whole(row)))
    }
}

fn is_year(cell: &str) -> bool {
    matches!(cell.parse(), Ok(1800..=2200))
}

fn name_for(place: usize) -> String {
    format!("column_{}", place + 1)
}

fn widest(header: impl Fn(u8) -> Option<Header>) -> Option<Header> {
    sniff(&DELIMITERS, header, |it| &it.names)
}

/// The widest row of names that is above the data.
fn named(text: &str) -> Option<Header> {
    let above_data = |delimiter| {
        let rows = candidates(text, delimiter);
        let is_data = |row: &Header| row.values() >= row.names.len().min(2);
        let end = rows.iter().position(is_data).map_or(rows.len(), |i| i + 1);
        let is_names = |&i: &usize| {
            // A year above another year is data, and so is a row of gaps.
            let mut pairs = rows
                .get(i + 1)
                .into_iter()
                .flat_map(|next| rows[i].names.iter().zip(&next.names));
            let is_data = pairs.any(|(a, b)| is_year(a) && is_year(b))
                || rows[i]
                    .names
                    .join(",")
                    .split(DELIMITERS.map(char::from))
                    .all(is_gap);
            rows[i].is_names() && !is_data && !(i > 0 && is_units_of(&rows[i], &rows[i - 1], text))
        };
        // Of equals, the last: a title with a comma in it comes first.
        let above = (0..end).filter(is_names).map(|i| &rows[i]);
        above
            .max_by_key(|row| (width(&row.names), row.values() == 0))
            .cloned()
    };
    let found = widest(above_data);
    let several = found.clone().filter(|header| header.names.len() > 1);
    // Above several columns of numbers, a single name is a title.
    let single = || found.filter(|_| made_up(text).is_none_or(|it| it.names.len() == 1));
    several.or_else(|| above_data(b' ')).or_else(single)
}

/// Whether `row` looks like units below a header, more than like a header below a title.
fn is_units_of(row: &Header, above: &Header, text: &str) -> bool {
    let is_unit = |name: &String| match name.as_str() {
        "x" | "y" | "X" | "Y" => false,
        _ => {
            name == INDEX
                || name.len() <= 4
                || name.contains(['/', '^', '°'])
                || name.starts_with(['(', '['])
        }
    };
    let line_above = text[..above.end].trim_end().lines().last().unwrap_or("");
    above.values() + row.values() == 0
        && width(&above.names) == above.names.len()
        && above.names[0] != INDEX
        && above.names.len() == row.names.len()
        && !line_above.contains(", ")
        && row.names.iter().all(is_unit)
}

/// A comment above the data that has a name for each column, as NumPy writes its header.
fn commented(text: &str, is_header: impl Fn(&Header) -> bool) -> Option<Header> {
    let data = made_up(text)?;
    let lines = text[..data.end].rsplit(['\r', '\n']);
    let mut end = data.end;
    let comments = lines.filter_map(|line| {
        let comment = line.trim_start();
        let span = end - comment.trim_start_matches(['#', ' ']).len()..end;
        end = end.saturating_sub(line.len() + 1);
        is_comment(comment).then_some(span)
    });
    let rows = comments
        .take(ROWS_SEARCHED)
        .flat_map(|span| rows(text, span, data.delimiter, 1));
    rows.map(with_index)
        .find(|row| row.names.len() == data.names.len() && is_header(row))
}

/// A header for rows that have none, with the delimiter that finds the most numbers in them.
fn made_up(text: &str) -> Option<Header> {
    let delimiters = DELIMITERS.into_iter().chain([b' ']).rev();
    let tables = delimiters.map(|it| rows(text, 0..text.len(), it, ROWS_SEARCHED));
    let rows = tables.max_by_key(|rows| {
        let numbers: usize = rows.iter().map(Header::numbers).sum();
        let cells: usize = rows.iter().map(|row| row.names.len()).sum();
        (numbers, Reverse(cells))
    })?;
    let count = rows.iter().max_by_key(|row| row.values())?.names.len();
    // A row of numbers with the wrong width is a mistake to report, and not a title to skip.
    let is_data = |row: &&Header| match row.names.len() {
        width if width == count => row.values() > 0,
        width => row.values() >= width.min(2),
    };
    let first = rows.iter().find(is_data)?;
    Some(Header {
        names: (0..count).map(name_for).collect(),
        end: first.start,
        is_made_up: true,
        ..first.clone()
    })
}

/// The first rows in a stretch of the text that are not blank or comments.
fn rows(text: &str, span: Range<usize>, delimiter: u8, most: usize) -> Vec<Header> {
    let end = span
        .end
        .min(text.floor_char_boundary(span.start + BYTES_SEARCHED));
    let (mut records, mut rows) = (Records::new(text, span.start..end, delimiter), Vec::new());
    while rows.len() < most && records.advance() {
        rows.push(Header {
            delimiter,
            names: records.cells.iter().map(|cell| bare(cell).into()).collect(),
            start: records.span.start,
            end: records.span.end,
            is_made_up: false,
        });
    }
    rows
}

fn with_index(mut row: Header) -> Header {
    if row.names[0].is_empty() && row.matches(INDEX).is_empty() {
        row.names[0] = INDEX.into();
    }
    row
}

/// The first rows, each as if it were the header.
fn candidates(text: &str, delimiter: u8) -> Vec<Header> {
    let rows = rows(text, 0..text.len(), delimiter, ROWS_SEARCHED);
    let as_header = |i: usize| {
        let (mut row, below) = (rows[i].clone(), &rows[i + 1..rows.len().min(i + 20)]);
        if row.values() == 0 && row.lacks_row_names(below, text) {
            row.names.insert(0, String::new());
        }
        // Any title has spaces in it, so between those the next rows have to bear the header out.
        let is_as_wide = |next: &&Header| next.names.len() == row.names.len();
        let mut next = below
            .iter()
            .take(MOST_ROWS_OF_UNITS + 1)
            .take_while(is_as_wide);
        let fits = delimiter != b' ' || row.values() > 1 || next.any(|next| next.values() > 0);
        fits.then(|| with_index(row))
    };
    (0..rows.len()).filter_map(as_header).collect()
}
