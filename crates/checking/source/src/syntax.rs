//! Parses an answer with `syn`.

use std::{ops::Range, panic::resume_unwind, thread};

use proc_macro2::{TokenStream, TokenTree};
use syn::{Block, Expr, ImplItem, Item, Signature, parse::ParseStream, spanned::Spanned};

/// About 4,000 lines. Parsing cannot be interrupted, so this bounds its time.
const MOST_TOKENS: usize = 50_000;
/// This bounds the depth of the parser's recursion. At worst, it goes one level deeper for each
/// token of the statements that it has begun and not finished.
const MOST_NESTED_TOKENS: usize = 10_000;
/// Only the part of the stack that is used takes memory.
const STACK_BYTES: usize = 512 << 20;

/// A long computation calls this often, and ends early once it returns true.
pub type ShouldStop<'a> = &'a (dyn Fn() -> bool + Sync);

/// Calls `read` on the syntax tree of `source`. `None` if that does not parse, or is too large.
///
/// This runs on a new thread, since proc-macro2 keeps every source until its thread ends.
///
/// # Panics
///
/// If that thread cannot be started, or panics. `None` would hide the calls between the steps, so a
/// fault of the machine would change a verdict, which would then be cached.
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
        let parser = parser.spawn_scoped(scope, parse).unwrap_or_else(|error| {
            panic!("could not start a thread to read the answer; memory may be short: {error}")
        });
        parser.join().unwrap_or_else(|panic| resume_unwind(panic))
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

/// All the tokens in order. A group in brackets is followed by the tokens inside it.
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

/// A function or a method of the file. Those inside other functions are not counted.
pub(crate) struct FunctionItem<'a> {
    /// With a `.` in front if it is inside an `impl` or a module.
    pub name: String,
    pub whole: &'a dyn Spanned,
    pub signature: &'a Signature,
    pub body: &'a Block,
}

/// The functions among `items` and in their modules, in order, and all the other items there.
pub(crate) fn functions_and_others<'a>(
    items: &'a [Item],
) -> (Vec<FunctionItem<'a>>, Vec<&'a Item>) {
    let (mut functions, mut others) = (Vec::new(), Vec::new());
    let mut waiting: Vec<_> = items.iter().rev().map(|item| ("", item)).collect();
    while let Some((prefix, item)) = waiting.pop() {
        let mut add = |prefix, whole, signature: &'a Signature, body| {
            functions.push(FunctionItem {
                name: format!("{prefix}{}", signature.ident),
                whole,
                signature,
                body,
            })
        };
        match item {
            Item::Fn(function) => add(
                prefix,
                function as &dyn Spanned,
                &function.sig,
                &*function.block,
            ),
            Item::Impl(block) => block.items.iter().for_each(|item| {
                if let ImplItem::Fn(method) = item {
                    add(".", method, &method.sig, &method.block);
                }
            }),
            Item::Mod(module) => {
                let inside = module.content.iter().flat_map(|(_, items)| items);
                waiting.extend(inside.rev().map(|item| (".", item)));
            }
            _ => others.push(item),
        }
    }
    (functions, others)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "a fault of ours")]
    fn a_panic_is_not_taken_for_a_syntax_error() {
        with_tree("fn a() {}", |_| -> () { panic!("a fault of ours") });
    }

    #[test]
    fn a_syntax_error_is_no_panic() {
        for body in [
            "(", "'ab'", "\"\\q\"", "1e", "0x", "x.0.1e3", "r#", "let = ;",
        ] {
            let _: Option<()> = with_tree(&format!("fn a() {{ {body} }}"), |_| ());
        }
        assert_eq!(with_tree("fn a() { let = ; }", |_| ()), None);
    }
}
