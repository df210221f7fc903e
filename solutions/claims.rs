//! Each lesson's claim, tested on its solution, so that the text and the numbers stay together.

#![cfg(test)]
// Every module takes in a whole solution, whose `main` and plots it may not call.
#![allow(dead_code)]

include!(concat!(env!("OUT_DIR"), "/lessons.rs"));

/// Fails unless the lesson's page has these words, which a test makes from a number it computed.
#[track_caller]
fn page_says(lesson: &str, words: &str) {
    let path = format!("{}/../exercises/{lesson}.md", env!("CARGO_MANIFEST_DIR"));
    let page = std::fs::read_to_string(path).unwrap();
    let page = page.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        page.contains(words),
        "the page of {lesson} does not say {words:?}"
    );
}
