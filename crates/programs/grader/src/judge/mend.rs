//! Takes out what does not compile outside the functions, so that it costs only the steps that
//! need it. Every line keeps its number.

use std::ops::Range;

use crate::base::code::{Item, Kind, Token, items};

/// `source` with blanks in place of its faults outside the functions, if it has any. `errors` is
/// what the compiler printed, without colours.
pub fn without_faults(source: &str, errors: &str) -> Option<String> {
    let items = items(source);
    // The compiler often blames the item after such text, so its places are used only without any.
    let invalid = items.iter().filter(|item| item.kind == Kind::Invalid);
    let mut faults: Vec<Range<usize>> = invalid.map(|item| item.bytes.clone()).collect();
    if faults.is_empty() {
        faults.extend(error_places(source, errors).filter_map(|at| fault_at(source, &items, at)));
    }
    let is_kept = |at: usize, c: char| c == '\n' || !faults.iter().any(|fault| fault.contains(&at));
    let mended: String = source
        .char_indices()
        .map(|(at, c)| if is_kept(at, c) { c } else { ' ' })
        .collect();
    (mended != source).then_some(mended)
}

/// The byte at which each error points, from its line ` --> FILE:LINE:COLUMN`.
fn error_places<'a>(source: &'a str, errors: &'a str) -> impl Iterator<Item = usize> {
    let lines = errors.lines().zip(errors.lines().skip(1));
    lines
        .filter(|(first, _)| first.starts_with("error"))
        .filter_map(|(_, second)| {
            let mut numbers = second
                .trim()
                .strip_prefix("--> ")?
                .rsplit(':')
                .map(|it| it.parse::<usize>().ok());
            let (column, line) = (numbers.next()??, numbers.next()??);
            let start: usize = source
                .split_inclusive('\n')
                .take(line.checked_sub(1)?)
                .map(str::len)
                .sum();
            Some(
                start
                    + source[start..]
                        .char_indices()
                        .nth(column.checked_sub(1)?)?
                        .0,
            )
        })
}

fn fault_at(source: &str, items: &[Item], at: usize) -> Option<Range<usize>> {
    let Some(item) = items.iter().find(|item| item.bytes.contains(&at)) else {
        // Such as a `//!` comment below other code.
        return Some(at..at + source[at..].lines().next()?.len());
    };
    match item.kind {
        Kind::Function => None,
        Kind::Import => Some(name_in_braces(&item.tokens, at).unwrap_or(item.bytes.clone())),
        _ => Some(item.bytes.clone()),
    }
}

/// In `use a::{b, c::d, e};` the one name that holds this byte, with its comma.
fn name_in_braces(tokens: &[Token], at: usize) -> Option<Range<usize>> {
    let (before, after) = tokens.split_at(tokens.iter().position(|token| token.end() > at)?);
    let (mut left, mut right) = (0, 0);
    let start = before.iter().rfind(|token| {
        left += token.nesting();
        left > 0 || left == 0 && token.text == ","
    })?;
    let end = after.iter().find(|token| {
        right += token.nesting();
        right < 0 || right == 0 && token.text == ","
    })?;
    Some(start.end()..if end.text == "," { end.end() } else { end.at })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_name_that_an_error_points_to_is_taken_out() {
        let source = "// é\nuse a::{b, c::{d, e}, f};\nfn g() {}\n";
        let second_line = |line: usize, column: usize| {
            let errors =
                format!("error[E0432]: x\n --> a.rs:{line}:{column}\nnote: y\n --> a.rs:2:9");
            let mended = without_faults(source, &errors)?;
            Some(mended.lines().nth(1)?.replace(' ', ""))
        };
        assert_eq!(second_line(2, 5).unwrap(), "");
        assert_eq!(second_line(2, 9).unwrap(), "usea::{c::{d,e},f};");
        assert_eq!(second_line(2, 12).unwrap(), "usea::{b,f};");
        assert_eq!(second_line(2, 19).unwrap(), "usea::{b,c::{d,},f};");
        assert_eq!(second_line(2, 23).unwrap(), "usea::{b,c::{d,e},};");
        assert_eq!(second_line(3, 4), None);
    }
}
