//! How a CSV file was saved: its encoding, the character between its cells, and its rows.
//!
//! `fit` and the grader both read tables with this. Each says for itself what a header looks like.

mod records;

use std::{borrow::Cow, collections::HashSet};

pub use records::{Records, bare, is_blank, is_comment};

/// Reads UTF-8, or what a byte-order mark says, and tells whether some bytes were not valid in it.
/// There is nothing for a file that is not text.
pub fn decode(bytes: &[u8]) -> Option<(Cow<'_, str>, bool)> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let is_text = !text.bytes().take(1024).any(|byte| byte == 0);
    is_text.then_some((text, is_damaged))
}

/// Looks for a header with each of the delimiters, and returns the one with the most different
/// `names`. Of equals, it returns the first.
pub fn sniff<T>(
    delimiters: &[u8],
    header: impl Fn(u8) -> Option<T>,
    names: impl Fn(&T) -> &[String],
) -> Option<T> {
    let headers = delimiters.iter().rev().filter_map(|&it| header(it));
    // A cut at the wrong character can fall inside quotes, and leaves them in the names.
    headers.max_by_key(|it| (width(names(it)), !names(it).concat().contains('"')))
}

/// How many different things a row holds.
pub fn width(cells: &[String]) -> usize {
    let filled = cells.iter().filter(|cell| !is_blank(cell));
    filled.collect::<HashSet<_>>().len()
}
