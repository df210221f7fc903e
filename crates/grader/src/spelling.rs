//! Tells whether two spellings are of one name: `Doe, José`, `Jose Doe` and `doejosé` are.

use deunicode::deunicode;

/// In lower case, without accents or punctuation.
pub fn words(name: &str) -> Vec<String> {
    let plain = deunicode(name).to_lowercase().replace('\'', "");
    let words = plain.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

/// Equal for any two spellings of one name, and for few others.
pub fn letters(name: &str) -> Vec<u8> {
    let mut letters = words(name).concat().into_bytes();
    letters.sort_unstable();
    letters
}

/// Whether they differ only in punctuation, accents, and which part comes first.
pub fn same_name(a: &str, b: &str) -> bool {
    let turns_into = |from: &[String], to: &[String]| {
        (0..from.len()).any(|at| from[at..].concat() + &from[..at].concat() == to.concat())
    };
    let (a, b) = (words(a), words(b));
    turns_into(&a, &b) || turns_into(&b, &a)
}

/// As [`same_name`], but one may have more parts, such as a middle name.
pub fn agree(a: &str, b: &str) -> bool {
    let is_within = |short: &[String], long: &[String]| {
        short.len() > 1 && short.iter().all(|word| long.contains(word))
    };
    let (first, second) = (words(a), words(b));
    a == b || same_name(a, b) || is_within(&first, &second) || is_within(&second, &first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_agree_and_other_names_do_not() {
        for (a, b) in [
            ("doejosé", "Jose\u{301} Doe"),
            ("O'Neil, Mary-Ann", "Mary Ann ONeil"),
            ("Jane Doe", "Jane Q. Doe"),
            ("李明", "李 明"),
        ] {
            assert!(agree(a, b), "{a} and {b}");
        }
        for (a, b) in [
            ("Amy Li", "May Li"),
            ("Team A", "Team B"),
            ("Al", "Al Gore"),
            ("", "Bo"),
        ] {
            assert!(!agree(a, b), "{a} and {b}");
        }
    }
}
