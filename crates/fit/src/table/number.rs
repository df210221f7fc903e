//! A cell as a number, written with a decimal point or a decimal comma.

use cli::lab::Decimal;

const MISSING: [&str; 8] = ["", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"];

/// Without the spaces round it, and without quotes that a space kept the CSV reader from seeing.
pub fn bare(cell: &str) -> &str {
    let cell = cell.trim();
    let inside = cell.strip_prefix('"').and_then(|c| c.strip_suffix('"'));
    inside.map_or(cell, str::trim)
}

pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|na| bare(cell).eq_ignore_ascii_case(na))
}

pub fn is_number(cell: &str) -> bool {
    read(cell, Decimal::Point).is_some() || read(cell, Decimal::Comma).is_some()
}

/// A finite number, perhaps with its thousands set apart in threes.
#[inline]
pub fn read(cell: &str, decimal: Decimal) -> Option<f64> {
    let plain = (decimal == Decimal::Point).then(|| cell.parse().ok());
    let value = plain.flatten().or_else(|| read_dressed(cell, decimal));
    value.filter(|value: &f64| value.is_finite())
}

fn read_dressed(cell: &str, decimal: Decimal) -> Option<f64> {
    let (mark, other_mark) = match decimal {
        Decimal::Point => ('.', ','),
        Decimal::Comma => (',', '.'),
    };
    let cell: String = bare(cell).chars().map(ascii).collect();
    // Some accounting programs put the minus last.
    let negative = cell.strip_prefix('-').or(cell.strip_suffix('-'));
    let unsigned = negative.or(cell.strip_prefix('+')).unwrap_or(&cell);
    let mut plain = String::from(if negative.is_some() { "-" } else { "+" });

    let end_of_whole = unsigned.find([mark, 'e', 'E']).unwrap_or(unsigned.len());
    let (whole, rest) = unsigned.split_at(end_of_whole);
    let mut groups = whole.split([other_mark, ' ', '\'']);
    let first = groups.next()?;
    plain += first;
    for group in groups {
        if group.len() != 3 || !(1..=3).contains(&first.len()) || first.starts_with('0') {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_has_one_meaning_for_each_mark() {
        for (cell, with_point, with_comma) in [
            ("-12", Some(-12.0), Some(-12.0)),
            (" \" 1.5\" ", Some(1.5), None),
            ("−1,5E−3", None, Some(-0.0015)),
            ("２．５－", Some(-2.5), None),
            ("1,250", Some(1250.0), Some(1.25)),
            ("0,250", None, Some(0.25)),
            ("1234.567", Some(1234.567), None),
            ("1.234,5", None, Some(1234.5)),
            ("1,234,567", Some(1234567.0), None),
            ("1\u{202f}234,5", None, Some(1234.5)),
            ("1'234.5", Some(1234.5), None),
        ] {
            assert_eq!(read(cell, Decimal::Point), with_point, "{cell}");
            assert_eq!(read(cell, Decimal::Comma), with_comma, "{cell}");
        }
    }

    #[test]
    fn near_misses_are_not_numbers() {
        let dates = ["1.2.2024", "2024-01-02", "12:30"];
        let others = ["1 2", "--1", "-", "5%", "inf", "1e999", "1,2,3", "0x10"];
        for cell in dates.into_iter().chain(others) {
            assert!(!is_number(cell) && !is_missing(cell), "{cell}");
        }
    }
}
