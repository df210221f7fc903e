//! Tells a changed snapshot from one whose last digits drifted.

use course::Tolerance;

/// Whether two texts are the same, but for numbers that agree within `tolerance`. With no
/// tolerance, any two numbers agree.
pub fn same_but_for_drift(old: &str, new: &str, tolerance: Option<Tolerance>) -> bool {
    let words = |text| str::split(text, [' ', '"', '\n']).filter(|word| !word.is_empty());
    let same = |(old, new): (&str, &str)| {
        old == new
            || matches!((old.parse(), new.parse()), (Ok(old), Ok(new))
                if tolerance.is_none_or(|tolerance| tolerance.agrees(old, new)))
    };
    words(old).count() == words(new).count() && words(old).zip(words(new)).all(same)
}

#[test]
fn only_last_digits_may_differ() {
    let same = |new| same_but_for_drift(r#"{"x":"0.1 2.0"}"#, new, Some(Tolerance::default()));
    assert!(same(r#"{"x":"0.10000000000000002 2.0"}"#));
    assert!(
        !same(r#"{"x":"0.1001 2.0"}"#) && !same(r#"{"y":"0.1 2.0"}"#) && !same(r#"{"x":"0.1"}"#)
    );
}
