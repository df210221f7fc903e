//! Splits Rust source into its top-level items. Unlike a parser, it accepts any text.

use std::{collections::HashMap, ops::Range};

use xxhash_rust::xxh3::xxh3_64;

const MODIFIERS: [&str; 4] = ["pub", "async", "unsafe", "extern"];
/// Items that end with a semicolon, even if they contain braces.
const STATEMENTS: [&str; 4] = ["use", "const", "static", "type"];
const BLOCKS: [&str; 7] = ["fn", "struct", "enum", "union", "impl", "trait", "mod"];
const KEYWORDS: [&str; 21] = [
    "as", "break", "const", "continue", "else", "f32", "f64", "false", "fn", "for", "if", "in",
    "let", "loop", "match", "move", "mut", "return", "true", "usize", "while",
];

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// Its first byte in the source.
    pub at: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Import,
    Other,
    /// A line that is not Rust, such as a student's name, or an item that never ends.
    Invalid,
}

pub struct Item<'a> {
    pub kind: Kind,
    pub bytes: Range<usize>,
    pub tokens: Vec<Token<'a>>,
}

/// The hash of a function's body apart from names, strings, comments and layout, and its length in
/// tokens.
pub type Fingerprint = (u64, usize);

impl Token<'_> {
    /// 1 for an opening bracket, and −1 for a closing one.
    pub fn nesting(&self) -> i32 {
        match self.text.as_bytes()[0] {
            b'(' | b'[' | b'{' => 1,
            b')' | b']' | b'}' => -1,
            _ => 0,
        }
    }

    pub fn end(&self) -> usize {
        self.at + self.text.len()
    }
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

fn block_comment_length(text: &[u8]) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        let change = match text[at..] {
            [b'/', b'*', ..] => 1,
            [b'*', b'/', ..] => -1,
            _ => 0,
        };
        depth += change;
        at += if change == 0 { 1 } else { 2 };
    }
    at
}

fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    let closes = |byte: u8| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    };
    let end = text.bytes().skip(1).position(closes);
    end.map_or_else(|| line_length(text), |end| end + 2)
}

/// The first token at or after the byte `at`.
fn token_from(source: &str, mut at: usize) -> Option<Token<'_>> {
    loop {
        let rest = &source[at..];
        let length = match rest.as_bytes() {
            [] => return None,
            [b' ' | b'\n' | b'\t', ..] => Err(1),
            [b'/', b'/', ..] => Err(line_length(rest)),
            bytes @ [b'/', b'*', ..] => Err(block_comment_length(bytes)),
            [b'"', ..] => Ok(string_length(rest)),
            [b'r', b'#', b'"', ..] => Ok(rest[3..].find("\"#").map_or(1, |end| end + 5)),
            [b'\'', b'\\', _, b'\'', ..] => Ok(4),
            [b'\'', _, b'\'', ..] => Ok(3),
            bytes => {
                let is_in_word = |b: &&u8| b.is_ascii_alphanumeric() || **b == b'_' || **b > 127;
                Ok(bytes.iter().take_while(is_in_word).count().max(1))
            }
        };
        match length {
            Ok(length) => {
                let text = &rest[..length];
                return Some(Token { text, at });
            }
            Err(skipped) => at += skipped,
        }
    }
}

pub fn items(source: &str) -> Vec<Item<'_>> {
    let mut items: Vec<Item> = Vec::new();
    while let Some(first) = token_from(source, items.last().map_or(0, |item| item.bytes.end)) {
        items.push(item_from(source, first));
    }
    items
}

fn item_from<'a>(source: &'a str, first: Token<'a>) -> Item<'a> {
    let second = token_from(source, first.end()).map_or("", |token| token.text);
    let is_attribute = first.text == "#" && ["[", "!"].contains(&second);
    let is_macro = second == "!" && first.text.starts_with(char::is_lowercase);
    let keywords = [&MODIFIERS[..], &STATEMENTS, &BLOCKS];
    if !is_attribute && !is_macro && !keywords.iter().any(|it| it.contains(&first.text)) {
        return Item {
            kind: Kind::Invalid,
            bytes: first.at..first.at + line_length(&source[first.at..]),
            tokens: Vec::new(),
        };
    }
    let (mut tokens, mut depth, mut keyword) = (Vec::<Token>::new(), 0, "");
    let (mut next, mut is_closed) = (Some(first), false);
    while let Some(token) = next.filter(|_| !is_closed) {
        // After a missing bracket or semicolon, a keyword at the left margin starts the next item.
        let starts_item =
            matches!(token.text, "pub" | "fn") || token.text == "use" && keyword != "fn";
        if starts_item && !keyword.is_empty() && source[..token.at].ends_with('\n') {
            break;
        }
        let is_keyword = || STATEMENTS.contains(&token.text) || BLOCKS.contains(&token.text);
        if keyword.is_empty() && is_keyword()
            || keyword == "const" && depth == 0 && token.text == "fn"
        {
            keyword = token.text;
        }
        depth += token.nesting();
        is_closed = depth <= 0
            && match token.text {
                ";" => true,
                "]" => is_attribute,
                "}" => !STATEMENTS.contains(&keyword),
                _ => false,
            };
        next = token_from(source, token.end());
        tokens.push(token);
    }
    let kind = match keyword {
        "fn" => Kind::Function,
        _ if !is_closed => Kind::Invalid,
        "use" => Kind::Import,
        _ => Kind::Other,
    };
    let bytes = first.at..tokens.last().unwrap_or(&first).end();
    Item {
        kind,
        bytes,
        tokens,
    }
}

impl<'a> Item<'a> {
    pub fn function_name(&self) -> Option<&'a str> {
        let keyword = self.tokens.iter().position(|token| token.text == "fn")?;
        let name = self.tokens.get(keyword + 1)?;
        (self.kind == Kind::Function).then_some(name.text)
    }

    fn body_start(&self) -> usize {
        let start = self.tokens.iter().position(|token| token.text == "{");
        start.unwrap_or(self.tokens.len())
    }

    /// Whether the function's body is empty, or cannot end without reaching a `todo!()`.
    pub fn is_placeholder(&self) -> bool {
        let (body, mut depth) = (&self.tokens[self.body_start()..], 0);
        let is_todo = |pair: &[Token]| {
            depth += pair[0].nesting();
            depth == 1
                && matches!(
                    (pair[0].text, pair[1].text),
                    ("todo" | "unimplemented", "!")
                )
        };
        body.len() <= 2 || body.windows(2).any(is_todo)
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let token = |i: usize| self.tokens.get(i).map_or("", |token| token.text);
        let (mut names, mut plain, mut length) = (HashMap::new(), Vec::new(), 0);
        let body_start = self.body_start();
        for i in 0..self.tokens.len() {
            let (before, after) = ([i.wrapping_sub(2), i.wrapping_sub(1)], [i + 1, i + 2]);
            let (before, after) = (before.map(token), after.map(token));
            let is_member = before == [":", ":"] || before[1] == "." && before[0] != ".";
            let is_path = after == [":", ":"] || after[0] == "!" && after[1] != "=";
            let is_word = token(i).starts_with(|c: char| c.is_lowercase() || c == '_');
            // A name of the writer's choice becomes its number, in order of first use.
            let number =
                (is_word && !is_member && !is_path && !KEYWORDS.contains(&token(i))).then(|| {
                    let next = names.len() as u32;
                    *names.entry(token(i)).or_insert(next)
                });
            if i < body_start || token(i) == "," && matches!(after[0], ")" | "]" | "}") {
                continue;
            }
            match number {
                Some(number) => plain.extend(number.to_le_bytes()),
                None if token(i).ends_with('"') => plain.push(b'"'),
                None => plain.extend(token(i).bytes().chain([b' '])),
            }
            length += 1;
        }
        (xxh3_64(&plain), length)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn items_are_found_around_text_that_is_not_rust() {
        let source = "Jane O'Neil (\"J\n//! Doc\nuse a::{b, c};\nuse d\n#[inline]\n\
            pub fn f() { '{'; \"}\"; /* } /* } */ */ if x {\npub const fn g() {}\n}\nconst A: B = B {};";
        let kinds: Vec<_> = items(source).iter().map(|item| item.kind).collect();
        use Kind::*;
        assert_eq!(
            kinds,
            [Invalid, Import, Invalid, Function, Function, Invalid, Other]
        );
        let names = items(source)
            .into_iter()
            .filter_map(|it| it.function_name());
        assert_eq!(names.collect::<Vec<_>>(), ["f", "g"]);
    }

    #[test]
    fn names_comments_and_layout_make_no_difference_and_all_else_does() {
        let of =
            |body: &str| items(&format!("pub fn f(n: usize) -> f64 {{ {body} }}"))[0].fingerprint();
        let original = of("let gap = g(n, \"a\"); (0..n).sum() - gap.abs()");
        assert_eq!(
            original,
            of("let /* mine */ step =\n h(n, \"b\",); /// so\n (0..n).sum() - step.abs()")
        );
        assert_ne!(
            original,
            of("let gap = g(n, \"a\"); (0..gap).sum() - n.abs()")
        );
        assert_ne!(
            original,
            of("let gap = g(n, \"a\"); (0..n).sum() - gap.sqrt()")
        );
    }

    proptest! {
        #![proptest_config(fixture::seeded())]

        #[test]
        fn any_text_can_be_read(source in "(fn |use |pub |r#|[/*\"'\\\\#!{}();\n é李a\\[\\]]){0,40}") {
            let items = items(&source);
            prop_assert!(items.is_sorted_by(|a, b| a.bytes.end <= b.bytes.start));
            for item in items {
                prop_assert!(source.get(item.bytes.clone()).is_some_and(|text| !text.is_empty()));
                prop_assert!(item.is_placeholder() || item.fingerprint().1 > 0);
            }
        }
    }
}
