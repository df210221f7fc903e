//! Numbers and names as they appear in messages.

/// "1 row", "2 rows".
pub fn count(n: usize, thing: &str) -> String {
    format!("{n} {thing}{}", if n == 1 { "" } else { "s" })
}

/// Nothing, or a sentence with a space before it.
pub fn left_out(rows: usize) -> String {
    match rows {
        0 => String::new(),
        _ => format!(" Left out {} with an empty or NA cell.", count(rows, "row")),
    }
}

/// The shortest text that reads back as exactly this number.
pub fn in_full(value: f64) -> String {
    let text = format!("{value:?}");
    text.strip_suffix(".0").unwrap_or(&text).into()
}

/// The nearest number with so many significant figures.
pub fn to_figures(value: f64, figures: usize) -> f64 {
    format!("{value:.*e}", figures - 1).parse().unwrap_or(value)
}

/// To six significant figures.
pub fn rounded(value: f64) -> String {
    in_full(to_figures(value, 6))
}

/// To two significant figures.
pub fn roughly(value: f64) -> String {
    in_full(to_figures(value, 2))
}

/// To the place of the second significant figure of `margin`, and to 15 figures at most.
pub fn within(value: f64, margin: f64) -> String {
    let unit = 10_f64.powf(to_figures(margin, 2).log10().floor() - 1.0);
    let short = (value / unit).round() * unit + 0.0;
    in_full(to_figures(
        if short.is_finite() { short } else { value },
        15,
    ))
}

/// Text from a user's file: short, on one line, and unable to drive a terminal.
pub fn quoted(text: &str) -> String {
    let mut short: String = text.chars().take(60).collect();
    if short.len() < text.len() {
        short.push('…');
    }
    format!("\"{}\"", short.replace(char::is_control, " "))
}
