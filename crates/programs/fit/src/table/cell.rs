//! What one cell holds: a number as people write it, a date, or a gap.

use cli::lab::Decimal::{self, Comma, Point};
use delimited::bare;

use crate::dates::{self, Order};
use Style::{Doubtful, EitherOrder, Ordered, Shows, Silent};

const GAPS: &str = "na n/a #n/a <na> nan nat null none ? .";
const UNITS: &str = " date % $ € £ ¥ ₹ ₩ ₽ ₺ US$ R$ A$ C$ USD EUR GBP CHF JPY CNY INR kr zł Kč";

/// The value has a doubtful mark read as a decimal one, and a doubtful date with its day first.
pub type Cell = (f64, Style, Unit);
pub const GAP: Cell = (f64::NAN, Silent, Unit::PLAIN);

/// What a cell shows of its column's decimal mark, or of the order in its dates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Silent,
    Shows(Decimal),
    /// Such as 1.250, where the mark may set thousands apart instead.
    Doubtful(Decimal),
    /// Such as 13/01/2024.
    Ordered(Order),
    /// Such as 01/02/2024.
    EitherOrder,
}

impl Style {
    pub fn shown(self) -> Option<Decimal> {
        [Point, Comma].into_iter().find(|&m| self == Shows(m))
    }
}

/// A place in `UNITS`, which keeps a cell small.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit(u8);

impl Unit {
    pub const PLAIN: Self = Self(0);
    pub const DATE: Self = Self(1);

    pub fn name(self) -> &'static str {
        UNITS.split(' ').nth(self.0.into()).unwrap_or_default()
    }
}

pub fn is_gap(cell: &str) -> bool {
    let is_it = |gap| bare(cell).eq_ignore_ascii_case(gap);
    bare(cell).bytes().all(|byte| byte == b'*') || GAPS.split(' ').any(is_it)
}

pub fn is_value(cell: &str) -> bool {
    read(cell).is_some()
}

#[inline]
pub fn read(cell: &str) -> Option<Cell> {
    let Some(value) = cell.parse().ok().filter(|value: &f64| value.is_finite()) else {
        return read_dressed(bare(cell));
    };
    let style = match cell.trim_start_matches(['-', '+']).as_bytes() {
        [b'1'..=b'9', .., b'.', a, b, _] if *a.max(b) <= b'9' && value.abs() < 1e3 => {
            Doubtful(Point)
        }
        digits if digits.iter().all(|&digit| digit != b'.') => Silent,
        _ => Shows(Point),
    };
    Some((value, style, Unit::PLAIN))
}

fn read_dressed(cell: &str) -> Option<Cell> {
    if let Some(days) = dates::read(cell) {
        return Some((days, Silent, Unit::DATE));
    }
    match [Order::DayFirst, Order::MonthFirst].map(|order| dates::read_in(cell, order)) {
        [Some(a), Some(b)] if a == b => return Some((a, Silent, Unit::DATE)),
        [Some(days), Some(_)] => return Some((days, EitherOrder, Unit::DATE)),
        [Some(days), None] => return Some((days, Ordered(Order::DayFirst), Unit::DATE)),
        [None, Some(days)] => return Some((days, Ordered(Order::MonthFirst), Unit::DATE)),
        [None, None] => {}
    }
    let cell: String = cell.chars().map(ascii).collect();
    // Where these go first, a comma sets thousands apart.
    let is_price = cell
        .trim_start_matches(['-', '('])
        .starts_with(['$', '£', '¥', '₹']);
    let (text, unit) = without_unit(&cell).unwrap_or((cell, Unit::PLAIN));
    let (value, style) = match (number(&text, '.', ','), number(&text, ',', '.')) {
        (Some(a), Some(b)) if a == b => (a, Silent),
        (Some(value), Some(_)) if text.contains('.') => (value, Doubtful(Point)),
        (Some(_), Some(value)) if !is_price => (value, Doubtful(Comma)),
        (Some(value), _) => (value, Shows(Point)),
        (None, value) => (value?, Shows(Comma)),
    };
    value.is_finite().then_some((value, style, unit))
}

fn without_unit(cell: &str) -> Option<(String, Unit)> {
    let sign = cell.trim_matches(|c: char| c.is_ascii_digit() || " +-.,'()".contains(c));
    let place = UNITS.split(' ').position(|unit| unit == sign);
    let unit = Unit(place.filter(|&place| place > 1)? as u8);
    let sides: Vec<&str> = cell.split(sign).map(str::trim).collect();
    sides.iter().find(|side| !side.contains(char::is_numeric))?;
    // Accountants put a loss in brackets.
    let text = sides.concat();
    let loss = text.strip_prefix('(').and_then(|t| t.strip_suffix(')'));
    Some((loss.map_or(text.clone(), |loss| format!("-{loss}")), unit))
}

/// A number with this decimal mark, perhaps with its thousands set apart in threes.
fn number(text: &str, mark: char, other_mark: char) -> Option<f64> {
    // Some accounting programs put the minus last.
    let negative = text.strip_prefix('-').or(text.strip_suffix('-'));
    let unsigned = negative.or(text.strip_prefix('+')).unwrap_or(text);
    let mut plain = String::from(if negative.is_some() { "-" } else { "+" });

    let end_of_whole = unsigned.find([mark, 'e', 'E']).unwrap_or(unsigned.len());
    let (whole, rest) = unsigned.split_at(end_of_whole);
    let mut groups = whole.split([other_mark, ' ', '\'']);
    let first = groups.next()?;
    plain += first;
    for group in groups {
        let is_first_short = (1..=3).contains(&first.len()) && !first.starts_with('0');
        if group.len() != 3 || !is_first_short || rest.starts_with(['e', 'E']) {
            return None;
        }
        plain += group;
    }
    plain.extend(rest.chars().map(|c| if c == mark { '.' } else { c }));
    plain.parse().ok().filter(|_| !rest.contains(other_mark))
}

/// The plain form of a typesetter's character, or of an East Asian full-width one.
fn ascii(c: char) -> char {
    match c {
        '−' => '-',
        '’' => '\'',
        '\u{a0}' | '\u{2009}' | '\u{202f}' => ' ',
        '！'..='～' => char::from_u32(c as u32 - '！' as u32 + '!' as u32).unwrap_or(c),
        _ => c,
    }
}
