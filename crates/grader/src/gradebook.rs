//! The gradebook as CSV: ours, Canvas's import file, and Moodle's worksheet.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result, ensure};
use checker::{Lesson, files};

use crate::{
    grades::{Gradebook, score},
    text::{cell, csv_row, csv_rows, line, some_of},
};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const WORKSHEET_BYTES: u64 = 64 << 20;

fn row(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
    let cells: Vec<String> = cells.into_iter().map(|text| cell(text.as_ref())).collect();
    csv_row(&cells, b',')
}

impl Gradebook {
    pub fn csv(&self, lessons: &[&Lesson]) -> Vec<u8> {
        let ids = lessons.iter().map(|lesson| lesson.id.as_str());
        let mut csv = row(["student", "name", "total", "max"]
            .into_iter()
            .chain(ids)
            .chain(["notes"]));
        for grade in &self.students {
            let start = [
                grade.student.clone(),
                grade.name.clone(),
                score(grade.total),
                grade.max.to_string(),
            ];
            let scores = grade.lessons.iter().map(|lesson| score(lesson.points));
            csv.extend(row(start
                .into_iter()
                .chain(scores)
                .chain([grade.remarks()])));
        }
        csv
    }

    pub fn canvas_csv(&self) -> Vec<u8> {
        let mut csv = row(["Student", "ID", "Section", &self.title]);
        csv.extend(row(["Points Possible", "", "", &self.max.to_string()]));
        for grade in &self.students {
            csv.extend(row([&grade.name, &grade.student, "", &score(grade.total)]));
        }
        csv
    }
}

/// Moodle's offline grading worksheet. Its cells stay bytes, so that they go back as they came.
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

    /// The worksheet with the grades in it. Whoever is on one side only is added to the notices.
    pub fn fill(mut self, book: &mut Gradebook) -> Vec<u8> {
        let mut students: BTreeMap<_, _> = book
            .students
            .iter()
            .map(|grade| (&*grade.student, (grade.total, false)))
            .collect();
        let maximum = column(&self.rows[self.header], "Maximum Grade");
        let (mut absent, mut other_maximum) = (Vec::new(), None);
        for row in &mut self.rows[self.header + 1..] {
            let Some(id) = participant(row, self.identifier) else {
                continue;
            };
            let Some((total, listed)) = students.get_mut(&*id) else {
                absent.push(id);
                continue;
            };
            *listed = true;
            row.resize(row.len().max(self.grade + 1), Vec::new());
            row[self.grade] = score(*total).into();
            let stated = maximum.and_then(|at| {
                str::from_utf8(row.get(at)?)
                    .ok()?
                    .replace(',', ".")
                    .parse::<f64>()
                    .ok()
            });
            other_maximum = other_maximum.or(stated.filter(|stated| *stated != book.max.number()));
        }
        let unlisted = students
            .iter()
            .filter(|(_, (_, listed))| !listed)
            .map(|(id, _)| id.to_string());
        for (ids, remark) in [
            (
                unlisted.collect(),
                "graded, but not on the Moodle worksheet",
            ),
            (
                absent,
                "on the Moodle worksheet but missing from the export, so left as they were",
            ),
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
