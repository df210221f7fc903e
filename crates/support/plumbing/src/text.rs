//! Makes text that an answer produced safe to show.

/// `text` with control characters replaced, so that it cannot drive a terminal.
pub fn printable(text: &str) -> String {
    let unsafe_char = |c: char| c.is_control() && c != '\n' && c != '\t';
    text.replace("\r\n", "\n").replace(unsafe_char, "\u{fffd}")
}

/// [`printable`], but keeping the sequences that set colours.
pub fn printable_in_colour(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let mut result = printable(pieces.next().unwrap_or_default());
    for piece in pieces {
        let after_codes = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        result += if after_codes.starts_with('m') {
            "\x1b["
        } else {
            "\u{fffd}["
        };
        result += &printable(piece);
    }
    result
}

pub fn without_colour(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// The first and last lines of `text`, `most` in all, each cut to a screen's width or two.
pub fn abridged(text: &str, most: usize) -> String {
    let cut = |line: &str| match line.char_indices().nth(200) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.into(),
    };
    let mut lines: Vec<String> = text.trim_end().lines().map(cut).collect();
    if lines.len() > most {
        lines.splice(most / 2..lines.len() - most / 2, ["…".into()]);
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_colours_get_through() {
        let text = "\x1b[1;31mred\x1b[2J\x1b]0;title\x07\r\n";
        assert_eq!(printable_in_colour(text), "\x1b[1;31mred�[2J�]0;title�\n");
        assert!(!printable(text).contains('\x1b'));
    }

    #[test]
    fn long_output_keeps_both_ends() {
        assert_eq!(abridged("1\n2\n3\n4\n5\n", 2), "1\n…\n5");
    }
}
