//! Keeps students' text as text: in a line of the terminal, a file's name and a spreadsheet.

use plumbing::text::printable;
use xxhash_rust::xxh3::xxh3_64;

/// One line that cannot drive a terminal, or turn the text around it backwards.
pub fn line(text: &str) -> String {
    let turns = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    printable(text)
        .replace(['\n', '\t'], " ")
        .replace(turns, "\u{fffd}")
}

/// The first few names, and how many more there are.
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 5;
    let shown = names
        .iter()
        .take(SHOWN)
        .map(|name| format!("`{:.300}`", name.as_ref()));
    let list = shown.collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(SHOWN) {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

/// `1 step`, `2 steps`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Joins neighbouring items that have the same remark, as `a, b: remark`. Empty remarks are dropped.
pub fn by_item<'a>(remarks: impl Iterator<Item = (&'a str, String)>) -> Vec<String> {
    let remarks: Vec<_> = remarks.collect();
    let join = |alike: &[(&str, String)]| {
        let ids: Vec<&str> = alike.iter().map(|(id, _)| *id).collect();
        (!alike[0].1.is_empty()).then(|| format!("{}: {}", ids.join(", "), alike[0].1))
    };
    remarks
        .chunk_by(|a, b| a.1 == b.1)
        .filter_map(join)
        .collect()
}

/// Whether `path` has one of these lower-case endings, in any case.
pub fn ends_with(path: &str, endings: &[&str]) -> bool {
    let path = path.to_lowercase();
    endings.iter().any(|end| path.ends_with(end))
}

pub fn zip_stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    extension.eq_ignore_ascii_case("zip").then_some(stem)
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `id` as a name that any file system and link can take. It ends in a hash if it had to be
/// changed, or if another id differs from it only in case.
pub fn file_name(id: &str, has_twin: bool) -> String {
    let plain = |(i, c): (usize, char)| match c.is_alphanumeric() || i > 0 && "-_.".contains(c) {
        true => c,
        false => '_',
    };
    let name: String = id.chars().take(50).enumerate().map(plain).collect();
    let device = name.split('.').next().unwrap_or_default().to_lowercase();
    let device = device.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_reserved = ["aux", "com", "con", "lpt", "nul", "prn"].contains(&device);
    match name == id && !has_twin && !is_reserved && !name.is_empty() && !name.ends_with('.') {
        true => name,
        false => format!("{}-{:016x}", name.replace('.', "_"), xxh3_64(id.as_bytes())),
    }
}

/// A cell that a spreadsheet will not take for a formula.
pub fn cell(text: &str) -> String {
    let text = line(text);
    match text.trim_start().starts_with(['=', '+', '-', '@']) {
        true => format!("'{text}"),
        false => text,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn formulas_and_escapes_are_disarmed() {
        assert_eq!(cell(" =1+1"), "' =1+1");
        assert_eq!(cell("\t@x\x1b[2J"), "' @x\u{fffd}[2J");
        assert_eq!(cell("O'Neil, Jr."), "O'Neil, Jr.");
    }

    #[test]
    fn plain_ids_name_their_own_files() {
        assert_eq!(
            ["1234", "José", "李明"].map(|id| file_name(id, false)),
            ["1234", "José", "李明"]
        );
        assert_ne!(
            file_name("ada", true),
            file_name("Ada", true).to_lowercase()
        );
        assert!(file_name("CON.x", false).starts_with("CON_x-"));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn different_ids_get_different_harmless_names(a in "[a./\\\\ :é-]{0,4}", b in "[a./\\\\ :é-]{0,4}") {
            let name = file_name(&a, false);
            prop_assert!(!name.contains(['/', '\\', ':', ' ']) && !name.starts_with('.'));
            prop_assert_eq!(name == file_name(&b, false), a == b);
        }
    }
}
