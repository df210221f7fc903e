//! What the text of an answer tells: where its functions are, and which calls which.

use std::{collections::BTreeSet, ops::Range};

use crate::{
    calls,
    syntax::{self, bytes},
};

/// A line that starts with one of these words starts an item.
const ITEM_STARTS: [&str; 10] = [
    "pub ", "fn ", "use ", "const ", "static ", "struct ", "enum ", "impl", "type ", "mod ",
];

#[derive(Clone, Debug)]
pub struct Function {
    /// With a `.` in front if it is inside an `impl` or a module.
    pub name: String,
    /// With its attributes.
    pub whole: Range<usize>,
    /// From `fn` to the body.
    pub head: Range<usize>,
    /// With its braces.
    pub body: Range<usize>,
    pub parses: bool,
}

#[derive(Default)]
pub struct Outline {
    pub functions: Vec<Function>,
    /// Pairs of a function, macro or alias, and a name that it uses.
    uses: BTreeSet<(String, String)>,
}

impl Outline {
    /// In a file that does not parse, functions are told apart by how their lines begin.
    pub fn of(source: &str) -> Self {
        let mut outline = Self::default();
        if outline.add_text(source, 0).is_none() {
            for piece in pieces(source) {
                let (text, start) = (&source[piece.clone()], piece.start);
                if outline.add_text(text, start).is_none() {
                    outline.functions.extend(unparsed_function(text, start));
                }
            }
        }
        outline
    }

    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|found| found.name == name)
    }

    /// From `fn` to the closing brace.
    pub fn bytes_of(&self, function: &str) -> Option<Range<usize>> {
        let function = self.function(function)?;
        Some(function.head.start..function.body.end)
    }

    /// Whether `caller` uses `callee`, directly or through helpers.
    pub fn calls(&self, caller: &str, callee: &str) -> bool {
        self.reached_from(caller, |_| true).contains(callee)
    }

    /// What `caller` uses, and what those use in turn if they are `looked_into`.
    pub fn reached_from(
        &self,
        caller: &str,
        looked_into: impl Fn(&str) -> bool,
    ) -> BTreeSet<String> {
        let (mut reached, mut waiting) = (BTreeSet::new(), vec![caller.to_owned()]);
        while let Some(function) = waiting.pop() {
            for (_, used) in self.uses.iter().filter(|(user, _)| *user == function) {
                // A plain name can also mean a function of a module, its own or an imported one.
                let inner = format!(".{used}");
                let is_inner = self.function(used).is_none() && self.function(&inner).is_some();
                let used = if is_inner { inner } else { used.clone() };
                if reached.insert(used.clone()) && looked_into(&used) {
                    waiting.push(used);
                }
            }
        }
        reached
    }

    /// As [`with_only`], for the `source` that this is the outline of.
    pub fn with_only(&self, source: &str, functions: &[String]) -> String {
        let mut needed = BTreeSet::from_iter(functions.iter().cloned());
        needed.extend(
            functions
                .iter()
                .flat_map(|it| self.reached_from(it, |_| true)),
        );
        let mut text = source.to_owned();
        for function in self.functions.iter().rev() {
            // A method can be called without being named, as an operator is.
            let is_needed = function.name.starts_with('.') || needed.contains(&function.name);
            // The type behind `impl Trait` is taken from the body.
            if !is_needed && !source[function.head.clone()].contains("-> impl") {
                let lines = "\n".repeat(source[function.body.clone()].matches('\n').count());
                text.replace_range(function.body.clone(), &format!("{{ loop {{}} {lines}}}"));
            }
        }
        text
    }

    /// Adds the items of `text`, which starts at byte `offset` of the file. `None` if it does not
    /// parse.
    fn add_text(&mut self, text: &str, offset: usize) -> Option<()> {
        let in_file = |bytes: Range<usize>| offset + bytes.start..offset + bytes.end;
        syntax::with_tree(text, |file| {
            let owners = calls::owners(file);
            let (functions, others) = syntax::functions_and_others(&file.items);
            for item in others {
                self.uses.extend(calls::of_item(item, &owners));
            }
            for function in functions {
                for used in calls::of_function(function.signature, function.body, &owners) {
                    self.uses.insert((function.name.clone(), used));
                }
                let body = function.body.brace_token.span.join().byte_range();
                self.functions.push(Function {
                    name: function.name,
                    whole: in_file(function.whole.span().byte_range()),
                    head: in_file(bytes(&function.signature.fn_token).start..body.start),
                    body: in_file(body),
                    parses: true,
                });
            }
        })
    }
}

/// The line of a byte, counting from 1.
pub fn line_at(source: &str, byte: usize) -> usize {
    1 + source[..source.floor_char_boundary(byte)]
        .matches('\n')
        .count()
}

/// `source` with the same line numbers, but without the bodies that these `functions` do not need.
pub fn with_only(source: &str, functions: &[String]) -> String {
    Outline::of(source).with_only(source, functions)
}

/// Splits the text into items, each with the comments and attributes above it.
fn pieces(source: &str) -> Vec<Range<usize>> {
    let (mut cuts, mut place, mut preamble) = (vec![0], 0, None);
    for line in source.split_inclusive('\n') {
        let code = line.trim_start();
        if code.starts_with("///") || code.starts_with("#[") {
            preamble = preamble.or(Some(place));
        } else if ITEM_STARTS.iter().any(|start| line.starts_with(start))
            || code.starts_with("pub fn ")
        {
            cuts.push(preamble.take().unwrap_or(place));
        } else {
            preamble = None;
        }
        place += line.len();
    }
    cuts.push(place);
    cuts.windows(2).map(|ends| ends[0]..ends[1]).collect()
}

fn unparsed_function(text: &str, offset: usize) -> Option<Function> {
    let is_code = |line: &&str| !line.trim_start().starts_with(['/', '#']);
    let code = text.find(text.lines().find(is_code)?)?;
    let from_fn = text[code..].trim_start().trim_start_matches("pub ");
    let mut name = from_fn.strip_prefix("fn ")?.split(['(', '<', ' ', '\n']);
    let (head, end) = (text.len() - from_fn.len(), text.trim_end().len());
    let body = from_fn.find('{').map_or(end, |brace| head + brace);
    Some(Function {
        name: name.next()?.into(),
        whole: offset..offset + end,
        head: offset + head..offset + body,
        body: offset + body..offset + end,
        parses: false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "
        use crate::mse as error;
        fn mse() {}
        fn helper() { println!(\"{}\", crate::mse()) }
        struct Own; impl Own { fn score(&self) { mse() } }
        mod inner { pub fn score_it() { super::mse() } pub fn mse() {} }
        macro_rules! twice { () => { 2.0 * mse() } }
        fn through_helper() { [1].map(helper); }
        fn through_method() { Own.score() }
        fn through_module() { inner::score_it() }
        fn through_macro() { vec![twice!(); 2] }
        fn through_alias() { error() }
        fn both() { let mse = mse(); }
        fn after_a_scope() { { let mse = 1; } mse() }
        fn library() { polyreg::mse(); str::mse(); inner::mse(); /* mse() */ }
        fn method() { line.mse(','); println!(\"{}\", line.mse()) }
        fn imported() { use polyreg::mse; mse() }
        fn nested() { mse(); fn mse() {} }
        fn parameter(mse: fn()) { mse(); [1].map(|helper| helper) }
        fn variable() { let mse = 1; id(mse); let (a, helper) = (1, 2); helper + x.mse }";

    #[test]
    fn calls_are_followed_through_helpers_and_not_confused_with_namesakes() {
        let outline = Outline::of(SOURCE);
        let ways = "through_helper through_method through_module through_macro through_alias \
                    both after_a_scope";
        for caller in ways.split(' ') {
            assert!(outline.calls(caller, "mse"), "{caller}");
        }
        for other in "mse library method imported nested parameter variable".split(' ') {
            assert!(!outline.calls(other, "mse"), "{other}");
        }
    }

    #[test]
    fn functions_are_told_apart_around_a_missing_brace() {
        let source = "fn a() {}\n/// π\npub fn b() {\n    if x {\n}\n\n/// C.\nfn c() { b() }\n";
        let outline = Outline::of(source);
        let text = |name| &source[outline.bytes_of(name).unwrap()];
        assert_eq!(text("b"), "fn b() {\n    if x {\n}");
        assert_eq!(text("c"), "fn c() { b() }");
        assert!(outline.calls("c", "b") && !outline.function("b").unwrap().parses);
    }

    #[test]
    fn a_long_function_is_parsed() {
        let source = format!(
            "fn a() {{ {} b() }}",
            "let x = (1.0 + 2.0) * 3.0;\n".repeat(2000)
        );
        let outline = Outline::of(&source);
        assert!(outline.function("a").unwrap().parses && outline.calls("a", "b"));
    }

    #[test]
    fn no_depth_of_nesting_overflows_the_stack() {
        for depth in [9_000, 200_000] {
            let source = format!("fn a() {{ {}1{} }}", "(".repeat(depth), ")".repeat(depth));
            assert!(Outline::of(&source).function("a").is_some());
        }
    }
}
