//! Settles a column's unit, decimal mark and order of dates, whatever other columns are used.

use anyhow::{Result, bail};
use cli::lab::Decimal::{self, Comma, Point};

use super::{
    cell::{self, Cell, Style, Unit},
    rows::Rows,
};
use crate::dates::{self, Order};

/// How far down the other columns are searched for a decimal mark.
const ROWS_CONSULTED: usize = 1000;
const EITHER_ORDER: &str = "could have its day or its month first, and no date in the column shows \
                            which: write the dates like 2024-01-31";

/// How a column is written.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub unit: Unit,
    pub decimal: Option<Decimal>,
    pub order: Option<Order>,
}

/// The values of the column at `place`, with NaN for a gap.
pub fn settle(parts: &[&[Cell]], rows: &Rows, place: usize) -> Result<(Vec<f64>, Format)> {
    let cells = || parts.iter().copied().flatten().zip(0..);
    let describe = |index| rows.describe(&rows.nth(index), place);
    let first = cells().find(|(cell, _)| !cell.0.is_nan());
    let (unit, first) = first.map_or((Unit::PLAIN, 0), |(cell, index)| (cell.2, index));

    let mut decimal = cells().find_map(|(cell, _)| cell.1.shown());
    let doubtful = cells().find(|(cell, _)| matches!(cell.1, Style::Doubtful(_)));
    if let Some((&(value, Style::Doubtful(mark), _), index)) = doubtful {
        // 980 beside 1.250 looks like thousands, in any kind of file.
        let is_short = |cell: &Cell| (10.0..1000.0).contains(&cell.0.abs());
        let is_grouped = || cells().any(|(cell, _)| cell.1 == Style::Silent && is_short(cell));
        let inferred = || infer(rows, mark).filter(|&found| found != mark || !is_grouped());
        decimal = rows.hints.decimal.or(decimal).or_else(inferred);
        if decimal.is_none() {
            let (cell, large) = (describe(index), (value * 1000.0).round());
            bail!("{cell} could be {value} or {large}: give --decimal point or --decimal comma");
        }
    }
    let shown_order = |(cell, _): (&Cell, usize)| match cell.1 {
        Style::Ordered(order) => Some(order),
        _ => None,
    };
    let order = cells()
        .take_while(|_| unit == Unit::DATE)
        .find_map(shown_order);
    let order = order.or(rows.hints.order);

    let number = |value: f64, style| match style {
        Style::Doubtful(mark) if Some(mark) != decimal => (value * 1000.0).round(),
        _ => value,
    };
    // Only now is it known whether a cell such as -9.999 is the gap -9999.
    let gaps = rows.hints.gaps.iter().filter_map(|gap| cell::read(gap));
    let gaps: Vec<f64> = gaps.map(|(value, style, _)| number(value, style)).collect();
    let mut values = Vec::with_capacity(parts.iter().map(|part| part.len()).sum());
    for (&(value, style, its_unit), index) in cells() {
        values.push(match style {
            _ if its_unit != unit && !value.is_nan() => {
                bail!(
                    "{} is not in the unit of {}",
                    describe(index),
                    describe(first)
                )
            }
            Style::Shows(mark) if Some(mark) != decimal => {
                let mark = format!("{mark:?}").to_lowercase();
                bail!("{} has a decimal {mark}, unlike others", describe(index))
            }
            Style::Ordered(its_order) if Some(its_order) != order => {
                bail!(
                    "{} has its day and month in another order than others",
                    describe(index)
                )
            }
            Style::EitherOrder => match order {
                Some(Order::DayFirst) => value,
                Some(Order::MonthFirst) => dates::exchanged(value).unwrap_or(value),
                None => bail!("{} {EITHER_ORDER}", describe(index)),
            },
            _ if gaps.contains(&number(value, style)) => f64::NAN,
            _ => number(value, style),
        });
    }
    Ok((
        values,
        Format {
            unit,
            decimal,
            order,
        },
    ))
}

/// The decimal mark of a column in which every `mark` is doubtful, if the file leaves no doubt.
fn infer(rows: &Rows, mark: Decimal) -> Option<Decimal> {
    let (mut row, mut shown) = (rows.nth(0), Vec::new());
    for _ in 0..ROWS_CONSULTED {
        shown.extend(row.cells.iter().filter_map(|c| cell::read(c)?.1.shown()));
        row.advance();
    }
    // The character between cells says something of where the file was written.
    let is_alone = rows.header.names.len() == 1;
    match (rows.header.delimiter, mark) {
        _ if is_alone => shown.extend((mark == Point).then_some(Point)),
        (b',', Point) => shown.push(Point),
        (b' ', Point) | (b';', Comma) if shown.is_empty() => shown.push(mark),
        _ => {}
    }
    shown.dedup();
    shown.pop().filter(|_| shown.is_empty())
}
