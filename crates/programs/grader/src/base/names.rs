//! Compares the names of people and groups.

use deunicode::deunicode;
use unicode_normalization::UnicodeNormalization;

/// The letters and digits of `text`, in lower case. Platforms drop or replace everything else.
pub fn letters(text: &str) -> String {
    let kept = text.nfc().filter(|c| c.is_alphanumeric());
    kept.flat_map(char::to_lowercase).collect()
}

/// Two names are the same name exactly when their keys are equal: `Doe, Jane` and `jane doe` are.
pub fn key(name: &str) -> String {
    match name.split_once(',') {
        Some((family, given)) => letters(given) + &letters(family),
        None => letters(name),
    }
}

/// The [`letters`] of the family name, and then those of the other names.
pub fn family_first(name: &str) -> String {
    match name.rsplit_once(' ').filter(|_| !name.contains(',')) {
        Some((given, family)) => letters(family) + &letters(given),
        None => letters(name),
    }
}

/// The words of `text` in lower-case ASCII.
pub fn ascii_words(text: &str) -> Vec<String> {
    let plain = deunicode(text).to_lowercase().replace('\'', "");
    let words = plain.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty());
    words.map(Into::into).collect()
}

/// Whether two lists of [`ascii_words`] differ only in their order, or by a part such as a middle
/// name. This is for suggestions, and never decides whose work something is.
pub fn are_similar(a: &[String], b: &[String]) -> bool {
    let is_within = |short: &[String], long: &[String]| {
        short.len() > 1
            && short
                .iter()
                .all(|word| long.contains(word) || long.len() == 1 && long[0].contains(word))
    };
    !a.is_empty() && a == b || is_within(a, b) || is_within(b, a)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_case_punctuation_and_a_comma_leave_a_name_the_same() {
        assert_eq!(key("O'Neil, Mary-Ann"), key("mary ann ONeil"));
        assert_eq!(key("Jose\u{301} Doe"), key("José Doe"));
        for (a, b, is_similar) in [
            ("Amy Li", "May Li", false),
            ("Ming Li", "Li Ming", true),
            ("José Doe", "Jose Doe", true),
            ("Jane Doe", "Jane Q. Doe", true),
            ("李明", "黎明", true),
            ("doejane", "Jane Doe", true),
            ("Al", "Al Gore", false),
        ] {
            assert_ne!(key(a), key(b));
            assert_eq!(are_similar(&ascii_words(a), &ascii_words(b)), is_similar);
        }
    }
}
