//! Compiles several lessons in one call of rustc, as modules of one program.
//!
//! Most of a call's time goes on starting up and linking, so this is much faster. It is only a
//! shortcut: an answer that could behave differently as a module, or that fails, is built alone.

use std::{env, sync::Arc};

use anyhow::Result;
use course::{Lesson, Part, Side};
use plumbing::files;
use proc_macro2::{TokenStream, TokenTree};

use super::{as_text, entry};
use crate::{Build, Program, Workbench};

/// Words that reach beyond a module or a step, or that can tell where it is.
const REACHING: [&str; 22] = [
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

impl Workbench {
    /// What [`compile`](Self::compile) gives for each answer, though perhaps without warnings.
    pub fn compile_all(&self, side: Side, answers: &[(&Lesson, &str)]) -> Vec<Result<Build>> {
        let mut batch = answers.to_vec();
        batch.retain(|(_, source)| keeps_to_itself(source));
        // After an error of ours, each is built alone, which will meet it again and report it.
        let shared = self.compile_together(side, &mut batch).ok().flatten();
        let build = |&(lesson, source): &(&Lesson, &str)| {
            let place = batch.iter().position(|it| it.0.id == lesson.id);
            let (Some(shared), Some(_)) = (shared.clone(), place) else {
                return self.compile(lesson, side, source.as_bytes());
            };
            Ok(Build {
                file: lesson.file(side),
                source: as_text(source.as_bytes()),
                salvaged: as_text(source.as_bytes()),
                program: Some(Program { place, ..shared }),
                ..Build::default()
            })
        };
        answers.iter().map(build).collect()
    }

    /// Takes the answers that rustc finds fault with out of the `batch`.
    fn compile_together(
        &self,
        side: Side,
        batch: &mut Vec<(&Lesson, &str)>,
    ) -> Result<Option<Program>> {
        let scratch = Arc::new(self.new_scratch()?);
        let name = format!("answers{}", env::consts::EXE_SUFFIX);
        let executable = scratch.path().join(&name);
        while !batch.is_empty() {
            let (mut modules, mut listed) = (String::new(), String::new());
            for (lesson, source) in batch.iter() {
                let (file, module) = (lesson.file(side), lesson.module());
                let prelude = entry::prelude(&self.kit);
                let answer = entry::answer(lesson, &file, &self.entries(lesson));
                let source = without_given_main(source, &lesson.read(Part::Starter)?)
                    .filter(|_| !self.thorough)
                    .unwrap_or(source);
                let whole = format!(
                    "{source}\n{prelude} pub const __ANSWER: ::probe::Answer = {answer};\n"
                );
                files::write(&scratch.path().join(&file), whole)?;
                modules += &format!("#[path = {file:?}] mod {module};\n");
                listed += &format!("{module}::__ANSWER,");
            }
            let root = format!(
                "#![no_main]\n{modules}{} {{ ::probe::serve(&[{listed}]) }}\n",
                entry::ENTRY
            );
            let flags = ["-Ccodegen-units=1", "-o", &name];
            let report = self.rustc(
                "answers",
                scratch.path(),
                "answers.rs",
                root.as_bytes(),
                &flags,
            )?;
            if report.succeeded() && executable.metadata()?.len() <= LARGEST_PROGRAM {
                return Ok(Some(Program {
                    _scratch: scratch,
                    executable,
                    place: None,
                }));
            }
            let before = batch.len();
            batch.retain(|(lesson, _)| {
                let file = lesson.file(side);
                report
                    .errors
                    .iter()
                    .all(|error| error.places(&file).is_empty())
            });
            if batch.len() == before {
                break;
            }
        }
        Ok(None)
    }
}

/// A `main` that is as the starter has it earns nothing, and takes long to type-check.
fn without_given_main<'a>(source: &'a str, starter: &str) -> Option<&'a str> {
    source.strip_suffix(&starter[starter.find("\nfn main(")?..])
}

/// Whether `source` means the same as a module as it does as a crate, and leaves others alone.
fn keeps_to_itself(source: &str) -> bool {
    let mut waiting: Vec<TokenStream> = source.parse().into_iter().collect();
    let mut harmless = !waiting.is_empty();
    while harmless && let Some(stream) = waiting.pop() {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let is = |i: usize, mark: char| matches!(tokens.get(i), Some(TokenTree::Punct(found)) if found.as_char() == mark);
        for (i, token) in tokens.iter().enumerate() {
            let before = |steps: usize| i.wrapping_sub(steps);
            match token {
                TokenTree::Ident(word) if !is(before(1), '\'') => {
                    harmless &= !REACHING.contains(&word.to_string().trim_start_matches("r#"));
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
        assert!(keeps_to_itself(plain));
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
            assert!(!keeps_to_itself(reaching), "{reaching}");
        }
    }
}
