//! Parses an answer with `syn`.

use std::{ops::Range, thread};

use proc_macro2::{TokenStream, TokenTree};
use syn::{Expr, parse::ParseStream, spanned::Spanned};

/// Parsing recurses, at worst once for each token. A long answer has a fifth as many.
const MOST_TOKENS: usize = 10_000;
/// Only what is used of it takes memory.
const STACK_BYTES: usize = 512 << 20;

/// `read` on the tree of `source`, if that parses.
///
/// It gets a thread of its own, at whose end proc-macro2 forgets the source.
pub(crate) fn with_tree<T: Send>(
    source: &str,
    read: impl FnOnce(&syn::File) -> T + Send,
) -> Option<T> {
    let parse = || {
        let tokens: TokenStream = source.parse().ok()?;
        let file = is_short(&tokens).then(|| syn::parse2(tokens))?;
        Some(read(&file.ok()?))
    };
    thread::scope(|scope| {
        let parser = thread::Builder::new().stack_size(STACK_BYTES);
        parser.spawn_scoped(scope, parse).ok()?.join().ok()?
    })
}

fn is_short(tokens: &TokenStream) -> bool {
    all_tokens(tokens).nth(MOST_TOKENS).is_none()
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
