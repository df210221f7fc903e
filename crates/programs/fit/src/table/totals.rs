//! Tells a spreadsheet's row of totals from data, by its label and its numbers together.

const SUMS: &str = "total,totals,grand total,sum,summe,gesamt,totale,totaal";
const MEANS: &str = "mean,average,mittelwert,moyenne";
/// Spreadsheets save numbers as rounded as they show them.
const ROUNDING: f64 = 0.005;

#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Sum,
    Mean,
}

impl Label {
    pub fn of(cell: &str) -> Option<Self> {
        cell.bytes().last().filter(|last| !last.is_ascii_digit())?;
        let word = cell.trim().trim_end_matches(':');
        let is_in = |words: &str| words.split(',').any(|w| word.eq_ignore_ascii_case(w));
        let mean = is_in(MEANS).then_some(Self::Mean);
        is_in(SUMS).then_some(Self::Sum).or(mean)
    }
}

/// The index of a complete row that sums up those above it.
pub fn find(columns: &[Vec<f64>], labels: &[Option<Label>]) -> Option<usize> {
    let fits = |column: &[f64], row: usize, label| {
        let above = column[..row].iter().filter(|value| !value.is_nan());
        let count = if label == Label::Mean {
            above.clone().count()
        } else {
            1
        };
        let summary = above.sum::<f64>() / count as f64;
        (summary - column[row]).abs() < ROUNDING * summary.abs()
    };
    let is_likely = |&row: &usize| row >= 2 && columns.iter().all(|c| !c[row].is_nan());
    let sum = labels.iter().position(|&label| label == Some(Label::Sum));
    let sum = sum.filter(|&row| columns.iter().any(|c| fits(c, row, Label::Sum)));
    // "Average" is often a category, so a mean has to be below the data, and fit every column.
    let mean = labels.iter().position(|&label| label == Some(Label::Mean));
    let mean = mean.filter(|&row| !labels[row..].contains(&None));
    let mean = mean.filter(|&row| columns.iter().all(|c| fits(c, row, Label::Mean)));
    sum.into_iter().chain(mean).find(is_likely)
}
