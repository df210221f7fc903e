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

/// One line of a CSV file.
pub fn csv_row(cells: &[impl AsRef<[u8]>], delimiter: u8) -> Vec<u8> {
    let mut row = Vec::new();
    for (i, cell) in cells.iter().map(AsRef::as_ref).enumerate() {
        row.extend((i > 0).then_some(delimiter));
        // Where a spreadsheet splits at semicolons, a formula could start after an unquoted one.
        if cell.iter().any(|byte| b",;\t\"\r\n".contains(byte)) {
            let pieces: Vec<&[u8]> = cell.split(|&byte| byte == b'"').collect();
            row.extend([b"\"", &pieces.join(&b"\"\""[..])[..], b"\""].concat());
        } else {
            row.extend(cell);
        }
    }
    row.extend(b"\r\n");
    row
}

/// The rows of a CSV file, as bytes, so that they can be written back in whatever encoding.
pub fn csv_rows(mut input: &[u8], delimiter: u8) -> Vec<Vec<Vec<u8>>> {
    use csv_core::{ReadFieldResult, ReaderBuilder};
    let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    let (mut field, mut filled) = (vec![0; input.len() + 1], 0);
    loop {
        let (result, read, written) = reader.read_field(input, &mut field[filled..]);
        (input, filled) = (&input[read..], filled + written);
        match result {
            ReadFieldResult::End => return rows,
            ReadFieldResult::Field { record_end } => {
                row.push(field[..std::mem::take(&mut filled)].to_vec());
                rows.extend(record_end.then(|| std::mem::take(&mut row)));
            }
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
        }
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

        #[test]
        fn a_row_reads_back_as_it_was(cells in prop::collection::vec("[a,;\"\r\n é]{0,5}", 2..5)) {
            let bytes: Vec<Vec<u8>> = cells.iter().map(|cell| cell.clone().into()).collect();
            prop_assert_eq!(csv_rows(&csv_row(&cells, b','), b','), [bytes]);
        }
    }
}
