//! Numbers and names as they appear in messages.

/// "1 row", "2 rows".
pub fn count(n: usize, thing: &str) -> String {
    format!("{n} {thing}{}", if n == 1 { "" } else { "s" })
}

/// The shortest text that reads back as exactly this number.
pub fn in_full(value: f64) -> String {
    let text = format!("{value:?}");
    text.strip_suffix(".0").unwrap_or(&text).into()
}

/// To six significant figures.
pub fn rounded(value: f64) -> String {
    in_full(format!("{value:.5e}").parse().unwrap_or(value))
}

/// To two significant figures.
pub fn roughly(value: f64) -> String {
    in_full(format!("{value:.1e}").parse().unwrap_or(value))
}

/// Text from a user's file: short, on one line, and unable to drive a terminal.
pub fn quoted(text: &str) -> String {
    let mut short: String = text.chars().take(60).collect();
    if short.len() < text.len() {
        short.push('…');
    }
    format!("\"{}\"", short.replace(char::is_control, " "))
}
