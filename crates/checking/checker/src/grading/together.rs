//! Compiles several lessons in one call of rustc, as modules of one program.
//!
//! Most of a call's time goes on starting up and linking, so this is much faster. It changes no
//! verdict: an answer that could behave differently as a module, or that fails, is built alone.

use anyhow::Result;
use course::{Lesson, Part, Side};
use proc_macro2::{TokenStream, TokenTree};

use crate::{
    build::{Profile, Program, compile, entry},
    harness::Harness,
};

/// Words with which code can affect other modules or steps, or find out that it is a module.
const NON_LOCAL_WORDS: [&str; 22] = [
    "Backtrace",
    "backtrace",
    "crate",
    "env",
    "extern",
    "fs",
    "global_asm",
    "include",
    "include_bytes",
    "include_str",
    "macro_rules",
    "mod",
    "module_path",
    "naked_asm",
    "option_env",
    "static",
    "super",
    "thread_local",
    "type_name",
    "type_name_of_val",
    "unsafe",
    "__ANSWER",
];
const LOCAL_ATTRIBUTES: [&str; 8] = [
    "allow", "default", "derive", "doc", "expect", "inline", "must_use", "rustfmt",
];
/// A huge constant in one answer would count against the memory of the others.
const LARGEST_PROGRAM: u64 = 64 << 20;

/// One program, and the ids of the lessons whose answers it holds, in order.
pub fn compile_together(
    harness: &Harness,
    answers: &[(&Lesson, &str)],
) -> Result<Option<(Program, Vec<String>)>> {
    let mut modules = Vec::new();
    for &(lesson, source) in answers
        .iter()
        .filter(|(_, source)| is_self_contained(source))
    {
        let file = lesson.file(Side::Exercises);
        let steps: Vec<&str> = lesson.steps.iter().map(|it| it.name.as_str()).collect();
        let table = entry::probe_table(lesson, &file, &steps);
        let source = without_given_main(source, &lesson.read(Part::Starter)?).unwrap_or(source);
        modules.push((lesson, file, format!("{source}\n{table}")));
    }
    while !modules.is_empty() {
        let (mut root, mut tables) = (String::from(entry::NO_MAIN), String::new());
        for (lesson, file, _) in &modules {
            root += &format!("#[path = {file:?}] mod {};\n", lesson.module());
            tables += &format!("{}::__ANSWER,", lesson.module());
        }
        root += &entry::entry_point(&tables);
        let mut sources = vec![("answers.rs", root.as_str())];
        sources.extend(
            modules
                .iter()
                .map(|(_, file, text)| (file.as_str(), text.as_str())),
        );
        let compiled = compile(harness, None, &sources, Profile::Fast)?;
        if let Some(program) = compiled.program {
            let is_small = program.executable.metadata()?.len() <= LARGEST_PROGRAM;
            let ids = modules.iter().map(|it| it.0.id.clone()).collect();
            return Ok(is_small.then_some((program, ids)));
        }
        let before = modules.len();
        modules.retain(|(_, file, _)| compiled.errors.iter().all(|it| it.places(file).is_empty()));
        if modules.len() == before {
            break;
        }
    }
    Ok(None)
}

/// An unchanged `main` earns no points, and takes long to type-check.
fn without_given_main<'a>(source: &'a str, starter: &str) -> Option<&'a str> {
    source.strip_suffix(&starter[starter.find("\nfn main(")?..])
}

/// Whether `source` means the same as a module as it does as a crate, and cannot affect other modules.
fn is_self_contained(source: &str) -> bool {
    let mut waiting: Vec<TokenStream> = source.parse().into_iter().collect();
    let mut harmless = !waiting.is_empty();
    while harmless && let Some(stream) = waiting.pop() {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let is = |i: usize, mark: char| matches!(tokens.get(i), Some(TokenTree::Punct(found)) if found.as_char() == mark);
        for (i, token) in tokens.iter().enumerate() {
            let before = |steps: usize| i.wrapping_sub(steps);
            match token {
                TokenTree::Ident(word) if !is(before(1), '\'') => {
                    harmless &=
                        !NON_LOCAL_WORDS.contains(&word.to_string().trim_start_matches("r#"));
                }
                TokenTree::Group(group) => {
                    if is(before(1), '#') || is(before(1), '!') && is(before(2), '#') {
                        let name = group.stream().into_iter().next();
                        harmless &= matches!(name, Some(TokenTree::Ident(name))
                            if LOCAL_ATTRIBUTES.iter().any(|local| name == local));
                    }
                    waiting.push(group.stream());
                }
                _ => {}
            }
        }
    }
    drop(waiting);
    // proc-macro2 would keep every source that this thread has parsed.
    proc_macro2::extra::invalidate_current_thread_spans();
    harmless
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_answers_share_a_program() {
        let plain = "//! The crate.\n#![allow(unused)]\n#[derive(Clone)] struct A(&'static str);\n\
                     /// Not unsafe.\nfn f() { println!(\"crate::\"); }";
        assert!(is_self_contained(plain));
        for reaching in [
            "fn f() { crate::g() }",
            "fn f() { { super::l01::g() } }",
            "#![recursion_limit = \"9\"]",
            "#[macro_export] macro_rules! m { () => {} }",
            "#[unsafe(no_mangle)] fn exp() {}",
            "#[global_allocator] static A: B = B;",
            "const S: &str = include_str!(\"01_generate_data.rs\");",
            "use std::r#module_path as here;",
            "fn f() { std::fs::write(\"cache\", \"1\"); }",
            "fn unbalanced() {",
        ] {
            assert!(!is_self_contained(reaching), "{reaching}");
        }
    }
}
