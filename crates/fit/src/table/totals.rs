//! Tells a spreadsheet's row of totals from data.

use std::collections::VecDeque;

const LABELS: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];
/// Other summaries, such as a mean, may follow a total.
const LAST_ROWS: usize = 4;
/// Spreadsheets save numbers as rounded as they show them.
const ROUNDING: f64 = 0.005;

#[derive(Clone, Copy)]
pub struct Suspect {
    /// Where it starts in the text.
    pub at: usize,
    /// How many rows of the table are above it.
    pub index: usize,
}

#[derive(Default)]
pub struct Suspects {
    /// The first row that a label marks as a total or a mean. It may be a category of that name.
    labelled: Option<Suspect>,
    last: VecDeque<Suspect>,
}

impl Suspects {
    pub fn add(&mut self, row: Suspect, is_labelled: bool) {
        self.labelled = self.labelled.or(is_labelled.then_some(row));
        if self.last.len() == LAST_ROWS {
            self.last.pop_front();
        }
        self.last.push_back(row);
    }

    /// Takes in those of the next stretch, which has `above` rows of the table before it.
    pub fn append(&mut self, next: Self, above: usize) {
        let placed = |row: Suspect| Suspect {
            index: above + row.index,
            ..row
        };
        self.labelled = self.labelled.or(next.labelled.map(placed));
        for row in next.last {
            self.add(placed(row), false);
        }
    }

    /// The one that the numbers show to be a row of totals.
    pub fn totals(self, columns: &[Vec<f64>]) -> Option<Suspect> {
        let mut last = self.last.into_iter();
        self.labelled
            .filter(|row| any_cell(columns, row.index))
            .or_else(|| last.rfind(|row| every_cell(columns, row.index)))
    }
}

pub fn is_label(cell: &str) -> bool {
    let label = cell.trim().trim_end_matches(':');
    LABELS.iter().any(|word| label.eq_ignore_ascii_case(word))
}

/// Whether a cell of this row is the sum or the mean of those above. With a label, that is enough.
fn any_cell(columns: &[Vec<f64>], row: usize) -> bool {
    let is_summary = |column: &Vec<f64>| {
        let sum: f64 = column[..row].iter().sum();
        let near = |value: f64| (value - column[row]).abs() < ROUNDING * value.abs();
        near(sum) || near(sum / row as f64)
    };
    row >= 2 && columns.iter().any(is_summary)
}

/// Whether every cell of this row is the sum of those above, and not by chance.
fn every_cell(columns: &[Vec<f64>], row: usize) -> bool {
    let largest = |column: &[f64]| column[..row].iter().fold(0.0, |a: f64, b| a.max(b.abs()));
    let within = |share: f64| {
        columns.iter().all(|column| {
            let miss = column[..row].iter().sum::<f64>() - column[row];
            miss.abs() <= share * column[row].abs() + 1e-12 * largest(column)
        })
    };
    // In a series that doubles, each row is nearly the sum of those above, but only twice the last.
    let stands_out = |column: &Vec<f64>| column[row].abs() > 2.1 * largest(column);
    let is_origin = columns.iter().all(|column| column[row] == 0.0);
    row >= 4
        && columns.len() >= 2
        && !is_origin
        && within(ROUNDING)
        && (within(0.0) || columns.iter().any(stands_out))
}
