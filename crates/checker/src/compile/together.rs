//! Compiles several lessons in one call of rustc, as modules of one program.
//!
//! Most of a call's time goes on starting up and linking, so this is much faster. It is only a
//! shortcut: an answer that could behave differently as a module, or that fails, is built alone.

use std::{env, mem, sync::Arc};

use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};

use super::{ENTRY, MODULE_VARIABLE, diagnostics, serve};
use course::{Lesson, Side, Step};
use plumbing::files;

use crate::{CompileFailure, Program, Run, Workbench, process::Exit};

/// Words that reach beyond a module, or that can tell where it is.
const REACHING: [&str; 21] = [
    "Backtrace",
    "backtrace",
    "crate",
    "env",
    "extern",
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
    "__serve",
];
const LOCAL_ATTRIBUTES: [&str; 8] = [
    "allow", "default", "derive", "doc", "expect", "inline", "must_use", "rustfmt",
];
/// No function can have this name.
const EVERY_STEP: &str = "*";
/// A huge constant in one answer would count against the memory of the others.
const LARGEST_PROGRAM: u64 = 64 << 20;

impl Workbench {
    /// What [`compile`](Self::compile) gives for each answer, though perhaps without warnings.
    pub fn compile_all(
        &self,
        side: Side,
        answers: &[(&Lesson, &str)],
    ) -> Vec<Result<Result<Program, CompileFailure>>> {
        let mut batch = answers.to_vec();
        batch.retain(|(_, source)| keeps_to_itself(source));
        let mut programs = Vec::new();
        while !batch.is_empty() && programs.is_empty() {
            match self.compile_together(side, &batch) {
                Ok(Ok(built)) => programs = built,
                Ok(Err(blamed)) if !blamed.is_empty() => {
                    batch.retain(|(lesson, _)| !blamed.contains(&lesson.file(side)));
                }
                _ => break,
            }
        }
        let take = |(lesson, source): &(&Lesson, &str)| {
            let file = lesson.file(side);
            match programs.iter().position(|program| program.file == file) {
                Some(i) => Ok(Ok(programs.swap_remove(i))),
                None => self.compile(lesson, side, source.as_bytes()),
            }
        };
        answers.iter().map(take).collect()
    }

    /// The runs of all of a lesson's steps, from one process, given how many calls each should
    /// record. Starting a process takes longer than most steps do.
    ///
    /// This too is only a shortcut, which can show that every step passes. One that does not may
    /// have been stopped by another, so run it by itself. `None` if the steps cannot share a process.
    pub fn run_together(
        &self,
        lesson: &Lesson,
        program: &Program,
        calls: &[usize],
        hidden_seed: Option<u64>,
    ) -> Result<Option<Vec<Run>>> {
        if program.module.is_none() {
            return Ok(None);
        }
        let mut run = self.run(program, EVERY_STEP, hidden_seed)?;
        // What one step may not call, another may.
        let mut forbidden = lesson.steps.iter().flat_map(|step| &step.forbids);
        if forbidden.any(|name| run.core_calls.contains(name))
            || run.cases.len() > calls.iter().sum()
        {
            return Ok(None);
        }
        let mut cases = mem::take(&mut run.cases).into_iter();
        let part = |&count: &usize| Run {
            cases: cases.by_ref().take(count).collect(),
            ..run.clone()
        };
        Ok(Some(calls.iter().map(part).collect()))
    }

    /// The inner error lists the answers that rustc found fault with.
    fn compile_together(
        &self,
        side: Side,
        answers: &[(&Lesson, &str)],
    ) -> Result<Result<Vec<Program>, Vec<String>>> {
        let scratch = Arc::new(self.new_scratch()?);
        let name = format!("answers{}", env::consts::EXE_SUFFIX);
        let executable = scratch.path().join(&name);
        let (mut modules, mut arms, mut programs) = (String::new(), String::new(), Vec::new());
        for (lesson, source) in answers {
            let (file, module) = (lesson.file(side), lesson.module());
            let whole = format!(
                "{source}\n{} use ::probe::fallback::*; pub fn __serve() -> i32 {{ {} }}\n",
                self.kit.prelude(),
                serve(lesson, &file, &every_probe(lesson))
            );
            files::write(&scratch.path().join(&file), whole)?;
            modules += &format!("#[path = {file:?}] mod {module};\n");
            arms += &format!("{module:?} => {module}::__serve(),\n");
            programs.push(Program {
                _scratch: Arc::clone(&scratch),
                executable: executable.clone(),
                module: Some(module),
                file,
                source: source.to_string(),
                warnings: String::new(),
            });
        }
        let root = format!(
            "#![no_main]\n{modules}{ENTRY} {{\n\
             match &*std::env::var({MODULE_VARIABLE:?}).unwrap() {{ {arms} _ => 2 }} }}\n"
        );
        let flags = ["-Awarnings", "-Ccodegen-units=1", "-o", &name];
        let ended = self.rustc(
            "answers",
            scratch.path(),
            "answers.rs",
            root.as_bytes(),
            &flags,
        )?;
        if ended.exit == Exit::Code(0) && executable.metadata()?.len() <= LARGEST_PROGRAM {
            return Ok(Ok(programs));
        }
        let errors = diagnostics(&ended, "error");
        let spans = || errors.iter().flat_map(|error| &error.spans);
        let files = programs.into_iter().map(|program| program.file);
        Ok(Err(files
            .filter(|file| spans().any(|span| span.file_name == *file))
            .collect()))
    }
}

/// A probe that runs all the others, each with the generator that it would start with by itself.
fn every_probe(lesson: &Lesson) -> String {
    let module = lesson.module();
    let call = |step: &Step| {
        let name = &step.name;
        format!(
            "*__probe.rng() = ::core::clone::Clone::clone(&__start); \
             ::lessons::{module}::{name}(self::{name}, __probe)?; "
        )
    };
    format!(
        "({EVERY_STEP:?}, |__probe| {{ let __start = ::core::clone::Clone::clone(&*__probe.rng()); \
         {} ::core::result::Result::Ok(()) }})",
        lesson.steps.iter().map(call).collect::<String>()
    )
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
            "fn unbalanced() {",
        ] {
            assert!(!keeps_to_itself(reaching), "{reaching}");
        }
    }
}
