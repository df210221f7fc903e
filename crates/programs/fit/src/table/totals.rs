//! Tells a spreadsheet's row of totals from data, by its label and its numbers together.

use std::ops::Range;

const SUMS: &str = "total,totals,grand total,subtotal,all,overall,sum,summe,gesamt,totale,totaal";
const MEANS: &str = "mean,average,mittelwert,moyenne";
/// Spreadsheets save numbers as rounded as they show them.
const ROUNDING: f64 = 0.005;

#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Sum,
    Mean,
    /// Such as `Total sales`, which may also be the name of something.
    Phrase,
}

impl Label {
    pub fn of(cell: &str) -> Option<Self> {
        cell.bytes().last().filter(|last| !last.is_ascii_digit())?;
        let word = cell.trim().trim_end_matches(':');
        let is_in = |words: &str| words.split(',').any(|w| word.eq_ignore_ascii_case(w));
        let mean = is_in(MEANS).then_some(Self::Mean);
        let has_total = word.split(' ').any(|w| w.eq_ignore_ascii_case("total"));
        let phrase = has_total.then_some(Self::Phrase);
        is_in(SUMS).then_some(Self::Sum).or(mean).or(phrase)
    }
}

/// The index of a complete row that sums up the rows above it or those below it.
pub fn find(columns: &[Vec<f64>], labels: &[Option<Label>]) -> Option<usize> {
    let sums_up = |label: Label, row: usize, others: Range<usize>| {
        let fits = |column: &Vec<f64>| {
            let rows = others.clone().filter(|&i| labels[i].is_none());
            let values = rows.map(|i| column[i]).filter(|value| !value.is_nan());
            let (count, sum) = (values.clone().count(), values.sum::<f64>());
            let summary = if label == Label::Mean {
                sum / count as f64
            } else {
                sum
            };
            count >= 2 && (summary - column[row]).abs() < ROUNDING * summary.abs()
        };
        match label {
            Label::Sum => columns.iter().any(fits),
            Label::Phrase => columns.iter().all(fits),
            // "Average" is often a category, so a mean has to be outside the data, and fit every column.
            Label::Mean => {
                let is_outside = !labels[..row].contains(&None) || !labels[row..].contains(&None);
                is_outside && columns.iter().all(fits)
            }
        }
    };
    let kinds = [Label::Sum, Label::Mean, Label::Phrase];
    kinds.into_iter().find_map(|label| {
        let next = |from: usize| (from..labels.len()).find(|&i| labels[i] == Some(label));
        let row = next(0).filter(|&row| columns.iter().all(|c| !c[row].is_nan()))?;
        let group = row..next(row + 1).unwrap_or(row);
        let mut others = [0..row, row..labels.len(), group].into_iter();
        others
            .any(|others| sums_up(label, row, others))
            .then_some(row)
    })
}
