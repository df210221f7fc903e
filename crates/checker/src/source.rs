//! What the tokens of an answer tell: where its functions are, and which calls which.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Tokens are walked by recursion, and no honest answer nests anything like this deep.
const MAX_DEPTH: usize = 200;

#[derive(Default)]
pub struct Outline {
    /// The bytes from `fn` to the closing brace, and the line of `fn`, of top-level functions.
    places: BTreeMap<String, (Range<usize>, usize)>,
    /// For each function and macro at any depth, the names that its body uses.
    uses: BTreeMap<String, BTreeSet<String>>,
}

impl Outline {
    /// Empty if the source has unbalanced brackets.
    pub fn of(source: &str) -> Self {
        let mut outline = Self::default();
        if let Ok(tokens) = source.parse() {
            outline.scan(tokens, 0);
        }
        // proc-macro2 would keep every source that this thread has parsed.
        proc_macro2::extra::invalidate_current_thread_spans();
        outline
    }

    pub fn bytes_of(&self, function: &str) -> Option<Range<usize>> {
        self.places.get(function).map(|(bytes, _)| bytes.clone())
    }

    pub fn line_of(&self, function: &str) -> Option<usize> {
        self.places.get(function).map(|(_, line)| *line)
    }

    /// Whether `caller` uses `callee`, directly or through helpers.
    pub fn calls(&self, caller: &str, callee: &str) -> bool {
        let mut seen = BTreeSet::new();
        let mut waiting = vec![caller];
        while let Some(function) = waiting.pop() {
            let used = self.uses.get(function).into_iter().flatten();
            waiting.extend(used.map(String::as_str).filter(|name| seen.insert(*name)));
        }
        seen.contains(callee)
    }

    /// Returns the names that `tokens` use, other than as fields, variables or a library's items.
    fn scan(&mut self, tokens: TokenStream, depth: usize) -> BTreeSet<String> {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let word = |i: usize| match tokens.get(i) {
            Some(TokenTree::Ident(name)) => name.to_string(),
            Some(TokenTree::Punct(mark)) => mark.to_string(),
            _ => String::new(),
        };
        let (mut used, mut variables) = (BTreeSet::new(), BTreeSet::new());
        let mut defining = None;
        for (i, token) in tokens.iter().enumerate() {
            let before = |steps: usize| word(i.wrapping_sub(steps));
            match token {
                TokenTree::Group(group) if depth < MAX_DEPTH => {
                    let inner = self.scan(group.stream(), depth + 1);
                    if before(1) == "let" {
                        variables.extend(inner);
                    } else if group.delimiter() == Delimiter::Brace
                        && let Some((name, start)) = defining.take()
                    {
                        self.define(name, inner, (depth == 0).then_some((start, token)));
                    } else {
                        used.extend(inner.difference(&variables).cloned());
                    }
                }
                TokenTree::Ident(_) if before(1) == "fn" || before(2) == "macro_rules" => {
                    defining = Some((word(i), &tokens[i - 1]));
                }
                TokenTree::Ident(_) => {
                    let next = tokens.get(i + 1);
                    let called = matches!(next, Some(TokenTree::Group(arguments))
                        if arguments.delimiter() == Delimiter::Parenthesis);
                    let library = before(1) == ":" && before(2) == ":" && is_library(&before(3));
                    if !called && ["let", "mut", "for"].contains(&before(1).as_str()) {
                        variables.insert(word(i));
                    } else if !library
                        && (called || before(1) != "." && !variables.contains(&word(i)))
                    {
                        used.insert(word(i));
                    }
                }
                _ => {}
            }
        }
        used
    }

    fn define(
        &mut self,
        name: String,
        uses: BTreeSet<String>,
        ends: Option<(&TokenTree, &TokenTree)>,
    ) {
        if let Some((first, last)) = ends {
            let bytes = first.span().byte_range().start..last.span().byte_range().end;
            self.places
                .insert(name.clone(), (bytes, first.span().start().line));
        }
        self.uses.entry(name).or_default().extend(uses);
    }
}

fn is_library(path_segment: &str) -> bool {
    ["polyreg", "Polynomial", "Scaler", "Interval"].contains(&path_segment)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "
        fn mse() {}
        fn helper() { println!(\"{}\", crate::mse()) }
        fn through_helper() { [1].map(helper); }
        fn library() { polyreg::mse(); /* mse() */ }
        fn variable() { let mse = 1; id(mse); let (a, helper) = (1, 2); helper + x.mse }
        fn both() { let mse = mse(); }";

    #[test]
    fn calls_are_followed_through_helpers_and_not_confused_with_namesakes() {
        let outline = Outline::of(SOURCE);
        let calls_mse = |caller| outline.calls(caller, "mse");
        assert!(calls_mse("through_helper") && calls_mse("both"));
        assert!(!calls_mse("library") && !calls_mse("variable") && !calls_mse("mse"));
    }

    #[test]
    fn functions_are_located() {
        let outline = Outline::of(SOURCE);
        assert_eq!(&SOURCE[outline.bytes_of("mse").unwrap()], "fn mse() {}");
        assert_eq!(outline.line_of("helper"), Some(3));
    }
}
