//! Parses an answer with `syn`.

use std::{ops::Range, thread};

use proc_macro2::{TokenStream, TokenTree};
use syn::{Expr, parse::ParseStream, spanned::Spanned};

/// About 4,000 lines. Parsing cannot be interrupted, so this bounds its time.
const MOST_TOKENS: usize = 50_000;
/// The parser recurses at worst once for each token of the statements that it is inside.
const MOST_NESTED_TOKENS: usize = 10_000;
/// Only the part of the stack that is used takes memory.
const STACK_BYTES: usize = 512 << 20;

/// Long work asks this often, and returns early once it is true.
pub type ShouldStop<'a> = &'a (dyn Fn() -> bool + Sync);

/// Calls `read` on the syntax tree of `source`. `None` if that does not parse, or is too large.
///
/// This runs on a new thread, since proc-macro2 keeps every source until its thread ends.
pub(crate) fn with_tree<T: Send>(
    source: &str,
    read: impl FnOnce(&syn::File) -> T + Send,
) -> Option<T> {
    let parse = || {
        let tokens: TokenStream = source.parse().ok()?;
        let file = is_within_limits(&tokens).then(|| syn::parse2(tokens))?;
        Some(read(&file.ok()?))
    };
    thread::scope(|scope| {
        let parser = thread::Builder::new().stack_size(STACK_BYTES);
        parser.spawn_scoped(scope, parse).ok()?.join().ok()?
    })
}

fn is_within_limits(tokens: &TokenStream) -> bool {
    all_tokens(tokens).nth(MOST_TOKENS).is_none() && is_shallow(tokens, 0)
}

/// `outer` counts the tokens of the unfinished statements around `tokens`.
fn is_shallow(tokens: &TokenStream, outer: usize) -> bool {
    let mut nested = outer;
    tokens.clone().into_iter().all(|token| {
        nested = match &token {
            TokenTree::Punct(mark) if mark.as_char() == ';' => outer,
            _ => nested + 1,
        };
        let is_inside_shallow = || match &token {
            TokenTree::Group(group) => is_shallow(&group.stream(), nested),
            _ => true,
        };
        nested <= MOST_NESTED_TOKENS && is_inside_shallow()
    })
}

/// In order, with each group followed by its content.
pub(crate) fn all_tokens(tokens: &TokenStream) -> impl Iterator<Item = TokenTree> + use<> {
    let mut open = vec![tokens.clone().into_iter()];
    std::iter::from_fn(move || {
        loop {
            let Some(token) = open.last_mut()?.next() else {
                open.pop();
                continue;
            };
            if let TokenTree::Group(group) = &token {
                open.push(group.stream().into_iter());
            }
            return Some(token);
        }
    })
}

pub(crate) fn bytes(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

/// The arguments of a macro that takes expressions, as `vec!` and `println!` do.
pub(crate) fn arguments(call: &syn::Macro) -> Option<Vec<Expr>> {
    let parse = |input: ParseStream| {
        let mut arguments = Vec::new();
        while !input.is_empty() {
            arguments.push(input.parse()?);
            input.parse::<Option<syn::Token![,]>>()?;
            input.parse::<Option<syn::Token![;]>>()?;
        }
        Ok(arguments)
    };
    call.parse_body_with(parse).ok()
}
