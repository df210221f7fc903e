//! Finds code by a pattern such as `$a += $b`, and rewrites it by a template such as `$a = ($a + $b)?`.
//!
//! `$` and a letter stand for one piece of the code: an expression, a pattern, a type or a `let`.
//! A capital letter stands for a piece without an operator, whatever Rust's precedence would group.
//! Spaces do not matter. The patterns also work on code that does not parse, such as `a @ b`.

use std::{cmp::Reverse, ops::Range};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::visit::{self, Visit};

use crate::syntax::{arguments, bytes, with_tree};

pub struct Pieces<'a> {
    pub source: &'a str,
    pub parses: bool,
    /// By their start, and the longest first.
    ranges: Vec<Range<usize>>,
}

#[derive(Clone)]
pub struct Match {
    pub bytes: Range<usize>,
    /// Each letter of the pattern, with the piece that it stands for.
    pub variables: Vec<(char, Range<usize>)>,
}

impl Match {
    pub fn variable(&self, letter: char) -> Option<Range<usize>> {
        Some(self.variables.iter().find(|it| it.0 == letter)?.1.clone())
    }
}

impl<'a> Pieces<'a> {
    pub fn of(source: &'a str) -> Self {
        let parsed = with_tree(source, |file| {
            let mut collector = Collector(Vec::new());
            collector.visit_file(file);
            collector.0
        });
        let parses = parsed.is_some();
        let mut ranges = parsed.unwrap_or_else(|| operands(source));
        ranges.sort_by_key(|it| (it.start, Reverse(it.end)));
        ranges.dedup();
        Self {
            source,
            parses,
            ranges,
        }
    }

    /// The smallest piece around `bytes`, and then the pieces that it is made of.
    pub fn at(&self, bytes: &Range<usize>) -> Vec<Range<usize>> {
        let is_around = |it: &Range<usize>| it.start <= bytes.start && bytes.end <= it.end;
        let Some(index) = self.ranges.iter().rposition(is_around) else {
            return vec![bytes.clone()];
        };
        let mut found = vec![self.ranges[index].clone()];
        let mut free_from = 0;
        for piece in &self.ranges[index + 1..] {
            if free_from <= piece.start && piece.end <= found[0].end {
                found.push(piece.clone());
                free_from = piece.end;
            }
        }
        found
    }

    pub fn find(&self, pattern: &str) -> Vec<Match> {
        let pieces = self.ranges.iter().filter_map(|piece| {
            let end = (self.parses && !pattern.contains("$A")).then_some(piece.end);
            let start = Match {
                bytes: piece.start..piece.start,
                variables: Vec::new(),
            };
            self.extend(start, pattern, end)
        });
        pieces.collect()
    }

    /// Goes on with the rest of a `pattern`. If there is an `end`, the match has to stop there.
    fn extend(&self, mut found: Match, pattern: &str, end: Option<usize>) -> Option<Match> {
        let mut pattern = pattern.trim_start();
        while let Some(wanted) = pattern.chars().next() {
            let mut rest = self.source[found.bytes.end..].trim_start();
            if matches!(wanted, ')' | ']') {
                rest = rest.trim_start_matches(',').trim_start();
            }
            let at = self.source.len() - rest.len();
            if wanted == '$' {
                let letter = pattern[1..].chars().next()?;
                let pieces = &self.ranges[self.ranges.partition_point(|it| it.start < at)..];
                return pieces
                    .iter()
                    .take_while(|it| it.start == at)
                    .filter(|&it| letter.is_lowercase() || !has_operator(&self.source[it.clone()]))
                    .find_map(|piece| {
                        let mut longer = found.clone();
                        longer.bytes.end = piece.end;
                        longer.variables.push((letter, piece.clone()));
                        self.extend(longer, &pattern[2..], end)
                    });
            }
            let token = first_token(pattern);
            if first_token(rest) != token {
                return None;
            }
            (found.bytes.end, pattern) = (at + token.len(), pattern[token.len()..].trim_start());
        }
        end.is_none_or(|end| end == found.bytes.end)
            .then_some(found)
    }

    /// What replaces the match, with parentheses where they are needed. `None` if the template has a
    /// letter that the pattern lacks, or if it would convert a quotient of integers after dividing.
    pub fn fill(&self, found: &Match, template: &str) -> Option<String> {
        let mut parts = template.split('$');
        let mut text = parts.next()?.to_owned();
        for part in parts {
            let piece = found.variable(part.chars().next()?)?;
            let (mut code, after) = (&self.source[piece.clone()], &part[1..]);
            if let Some(later) = after.strip_prefix(" as f64") {
                if code.contains('/') {
                    return None;
                } else if code.parse::<i64>().is_ok() {
                    text += &format!("{code}.0{later}");
                    continue;
                }
            }
            if text.ends_with('&') || after.starts_with('.') {
                code = code.trim_start_matches('&');
            }
            text += &parenthesised(&text, code, after);
            // A chain of calls keeps its line breaks.
            let next = &self.source[piece.end..];
            if after.starts_with('.') && next.trim_start().starts_with('.') {
                text += &next[..next.len() - next.trim_start().len()];
            }
            text += after;
        }
        let after = &self.source[found.bytes.end..];
        if after.starts_with('?') {
            text = text.strip_suffix('?').unwrap_or(&text).into();
        }
        Some(match after.starts_with(['.', '?', '[']) {
            true => parenthesised("", &text, after),
            false => text,
        })
    }
}

/// A whole word, or else one character.
fn first_token(code: &str) -> &str {
    let word = code.find(|c: char| !c.is_alphanumeric() && c != '_');
    &code[..word.unwrap_or(code.len()).max(code.ceil_char_boundary(1))]
}

/// `code`, in parentheses if the text around it could otherwise change how its operators group.
fn parenthesised(before: &str, code: &str, after: &str) -> String {
    let is_open = |c: char| !"+-*/&!<".contains(c);
    let stands_alone = before.trim_end().chars().last().is_none_or(is_open)
        && after
            .trim_start()
            .chars()
            .next()
            .is_none_or(|c| "),];}=|".contains(c));
    match stands_alone || !has_operator(code) {
        true => code.into(),
        false => format!("({code})"),
    }
}

/// Whether `code` has an operator outside all brackets.
fn has_operator(code: &str) -> bool {
    let (mut depth, mut outside) = (0, code.to_owned());
    outside.retain(|c| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        depth == 0
    });
    let operators = ["+", "-", "*", "/", "%", "^", "..", " as ", " <", " >", "="];
    operators.iter().any(|it| outside.contains(it))
}

struct Collector(Vec<Range<usize>>);

impl Visit<'_> for Collector {
    fn visit_expr(&mut self, node: &syn::Expr) {
        self.0.push(bytes(node));
        visit::visit_expr(self, node);
    }

    fn visit_stmt(&mut self, node: &syn::Stmt) {
        self.0.push(bytes(node));
        visit::visit_stmt(self, node);
    }

    fn visit_pat(&mut self, node: &syn::Pat) {
        self.0.push(bytes(node));
        visit::visit_pat(self, node);
    }

    fn visit_pat_ident(&mut self, node: &syn::PatIdent) {
        self.0.push(bytes(&node.ident));
    }

    fn visit_type(&mut self, node: &syn::Type) {
        self.0.push(bytes(node));
    }

    fn visit_macro(&mut self, node: &syn::Macro) {
        arguments(node)
            .iter()
            .flatten()
            .for_each(|it| self.visit_expr(it));
    }
}

/// For code that does not parse: each chain such as `x.t()?`, and each item between brackets.
fn operands(source: &str) -> Vec<Range<usize>> {
    let mut waiting = Vec::from_iter(source.parse::<TokenStream>().ok().zip(Some(false)));
    let mut ranges = Vec::new();
    while let Some((tokens, has_items)) = waiting.pop() {
        let (mut chain, mut item) = (0, None);
        for token in tokens {
            let Range { start, end } = token.span().byte_range();
            let before = source[..start].trim_end();
            let continues = match &token {
                TokenTree::Punct(mark) if ",:".contains(mark.as_char()) => {
                    item = None;
                    continue;
                }
                TokenTree::Punct(mark) if mark.as_char() != '?' => continue,
                TokenTree::Punct(_) => true,
                TokenTree::Group(group) => {
                    waiting.push((group.stream(), group.delimiter() != Delimiter::Brace));
                    source[..start].ends_with(|c: char| c.is_alphanumeric() || "_!?>)]".contains(c))
                }
                _ => before.ends_with("::") || before.ends_with('.') && !before.ends_with(".."),
            };
            chain = if continues { chain } else { start };
            ranges.push(chain..end);
            ranges.extend(has_items.then(|| *item.get_or_insert(start)..end));
        }
    }
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(code: &str, pattern: &str, template: &str) -> Vec<String> {
        let source = format!("fn f() {{ {code} }}");
        let pieces = Pieces::of(&source);
        let fill = |found: &Match| pieces.fill(found, template);
        let mut all = Vec::from_iter(pieces.find(pattern).iter().filter_map(fill));
        all.dedup();
        all
    }

    #[test]
    fn a_variable_stands_for_a_whole_expression() {
        assert_eq!(
            rewritten("a * b - c * d;", "$a - $b", "$a.sub(&$b)"),
            ["(a * b).sub(&(c * d))"]
        );
        assert_eq!(
            rewritten("&a - &b.c()?;", "$a - $b", "$a.sub(&$b)"),
            ["a.sub(&b.c()?)"]
        );
        assert_eq!(rewritten("vec![f(\n x,\n)];", "f($a)", "g($a)"), ["g(x)"]);
        assert!(rewritten("a * b - c; ff(x);", "b - $c", "").is_empty());
        assert!(rewritten("ff(x); f(x, y);", "f($a)", "").is_empty());
        assert!(rewritten("a not in fold; info", "inf", "").is_empty());
    }

    #[test]
    fn a_replacement_keeps_its_meaning_in_the_code_around_it() {
        assert_eq!(
            rewritten("f(n - 1).sqrt();", "f($a)", "$a as f64"),
            ["((n - 1) as f64)"]
        );
        assert_eq!(rewritten("f(2);", "f($a)", "$a as f64"), ["2.0"]);
        assert_eq!(rewritten("a\n  .T()?;", "$a.T()", "$a.t()?"), ["a\n  .t()"]);
        assert!(rewritten("f(2 / n);", "f($a)", "$a as f64").is_empty());
    }

    #[test]
    fn a_capital_letter_binds_as_tightly_as_a_power() {
        assert_eq!(
            rewritten("c * x.a() ** 2 + 1;", "$A ** $B", "$A.powi($B)"),
            ["x.a().powi(2)"]
        );
    }

    #[test]
    fn code_that_does_not_parse_is_matched_too() {
        assert_eq!(
            rewritten("y - x.t()? @ w.0;", "$a @ $b", "$a.matmul(&$b)"),
            ["x.t()?.matmul(&w.0)"]
        );
        assert_eq!(
            rewritten("a.b[i + 1, j];", "$a[$i, $j]", "$a[$i][$j]"),
            ["a.b[i + 1][j]"]
        );
        assert_eq!(
            rewritten("&v[:n - 1];", "$a[:$j]", "$a[..$j]"),
            ["v[..n - 1]"]
        );
    }
}
