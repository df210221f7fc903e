//! Moodle's offline grading worksheet.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use plumbing::files;

use crate::{
    grades::{Gradebook, score},
    points::Points,
    text::{csv_row, csv_rows, line, some_of},
};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const WORKSHEET_BYTES: u64 = 64 << 20;

/// Its cells stay bytes, so that they go back as they came.
pub struct Worksheet {
    starts_with_mark: bool,
    delimiter: u8,
    rows: Vec<Vec<Vec<u8>>>,
    header: usize,
    identifier: usize,
    grade: usize,
}

fn column(row: &[Vec<u8>], name: &str) -> Option<usize> {
    let name = name.trim().to_lowercase();
    row.iter()
        .position(|cell| String::from_utf8_lossy(cell).trim().to_lowercase() == name)
}

impl Worksheet {
    pub fn read(path: &Path, grade_column: &str) -> Result<Self> {
        let shown = path.display();
        let is_small = path
            .metadata()
            .map_or(true, |data| data.len() <= WORKSHEET_BYTES);
        ensure!(
            is_small,
            "{shown} is over the limit of {} MB for a worksheet",
            WORKSHEET_BYTES >> 20
        );
        let bytes = files::read(path)?;
        ensure!(
            !bytes.contains(&0),
            "{shown} is not a CSV file in UTF-8: give the worksheet as Moodle wrote it, or save it as \"CSV UTF-8\""
        );
        let content = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes);
        let with_delimiter = |delimiter| {
            let rows = csv_rows(content, delimiter);
            let (header, grade) =
                (0..rows.len()).find_map(|i| Some((i, column(&rows[i], grade_column)?)))?;
            // In any language, the identifier comes first.
            let first = rows[header].iter().position(|cell| !cell.is_empty());
            let identifier = column(&rows[header], "Identifier")
                .or(first)
                .filter(|at| *at != grade)?;
            Some(Self {
                starts_with_mark: content.len() < bytes.len(),
                delimiter,
                rows,
                header,
                identifier,
                grade,
            })
        };
        let sheet = b",;\t".iter().copied().find_map(with_delimiter).with_context(|| {
            let first = line(String::from_utf8_lossy(content).lines().next().unwrap_or_default());
            format!("{shown} has no column `{grade_column}`: name the one for grades with `--grade-column`. Its first line is: {first:.300}")
        })?;
        let mut body = sheet.rows.iter().skip(sheet.header + 1);
        ensure!(
            body.any(|row| participant(row, sheet.identifier).is_some()),
            "{shown} has no identifiers such as `Participant 123` in its first column: is it Moodle's grading worksheet?"
        );
        Ok(sheet)
    }

    /// The participants whose status, in English, has a part such as `2 days late`.
    pub fn late(&self) -> impl Iterator<Item = String> {
        let status = column(&self.rows[self.header], "Status");
        self.rows[self.header + 1..].iter().filter_map(move |row| {
            let status = String::from_utf8_lossy(row.get(status?)?);
            let is_late = status.split_whitespace().any(|word| word == "late");
            participant(row, self.identifier).filter(|_| is_late)
        })
    }

    /// The worksheet with the grades in it. What was left out or replaced goes into the notices.
    pub fn fill(mut self, book: &mut Gradebook) -> Vec<u8> {
        let students: BTreeMap<_, _> = (book.students.iter())
            .map(|grade| (&*grade.student, grade))
            .collect();
        let mut unlisted: BTreeSet<&str> = students.keys().copied().collect();
        // In any language, the maximum follows the grade.
        let maximum = column(&self.rows[self.header], "Maximum Grade").unwrap_or(self.grade + 1);
        let (mut absent, mut kept, mut replaced) = (Vec::new(), Vec::new(), Vec::new());
        let mut other_maximum = None;
        for row in &mut self.rows[self.header + 1..] {
            let Some(id) = participant(row, self.identifier) else {
                continue;
            };
            let Some(grade) = students.get(&*id) else {
                absent.push(id);
                continue;
            };
            unlisted.remove(&*id);
            let stated = number(row, maximum);
            other_maximum = other_maximum.or(stated.filter(|stated| *stated != book.max.number()));
            row.resize(row.len().max(self.grade + 1), Vec::new());
            let was_marked =
                grade.total.is_some() && grade.lessons.iter().any(|lesson| lesson.file.is_some());
            match number(row, self.grade) {
                Some(old) if grade.total.map(Points::number) == Some(old) => {}
                Some(_) if !was_marked => kept.push(id),
                old => {
                    replaced.extend(old.map(|old| format!("{id} (was {old})")));
                    row[self.grade] = score(grade.total).into();
                }
            }
        }
        for (ids, remark) in [
            (
                unlisted.into_iter().map(Into::into).collect(),
                "graded, but not on the Moodle worksheet",
            ),
            (
                absent,
                "on the Moodle worksheet but missing from the export, so left as they were",
            ),
            (
                kept,
                "nothing could be marked, so the grade on the Moodle worksheet stays",
            ),
            (replaced, "a grade on the Moodle worksheet was replaced"),
        ] {
            book.notices
                .extend((!ids.is_empty()).then(|| format!("{remark}: {}", some_of(&ids))));
        }
        book.notices.extend(other_maximum.map(|stated| {
            format!("the Moodle worksheet is out of {stated}, and these grades are out of {}: set `--points` to match", book.max)
        }));
        let start = if self.starts_with_mark {
            BYTE_ORDER_MARK
        } else {
            &[]
        };
        let rows = self
            .rows
            .iter()
            .flat_map(|row| csv_row(row, self.delimiter));
        start.iter().copied().chain(rows).collect()
    }
}

/// The number in `Participant 123`.
fn participant(row: &[Vec<u8>], identifier: usize) -> Option<String> {
    let cell = String::from_utf8_lossy(row.get(identifier)?);
    let number = cell.trim().rsplit(|c: char| !c.is_ascii_digit()).next()?;
    (!number.is_empty()).then(|| number.into())
}

/// With a decimal point or a decimal comma.
fn number(row: &[Vec<u8>], column: usize) -> Option<f64> {
    let cell = str::from_utf8(row.get(column)?).ok()?;
    cell.trim().replace(',', ".").parse().ok()
}
