//! Replaces the functions that do not compile by stubs, so that the others can be judged.

use std::{collections::BTreeMap, ops::Range};

use plumbing::text::printable_in_colour;
use source::{Function, Outline};

/// How a stub's body begins.
pub(super) const STUB_START: &str = "{ ::probe::not_compiled(";

/// How much of a function is replaced. Each is tried if the one before still does not compile.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cut {
    Body,
    /// The starter's signature is used, so that the function's callers compile.
    Signature,
    Whole,
}

pub(super) struct Stubs<'a> {
    source: &'a str,
    outline: Outline,
    starter: &'a str,
    /// By the function's place in the outline.
    cuts: BTreeMap<usize, Cut>,
}

impl<'a> Stubs<'a> {
    pub fn new(source: &'a str, starter: &'a str) -> Self {
        Self {
            source,
            outline: Outline::of(source),
            starter,
            cuts: BTreeMap::new(),
        }
    }

    /// Replaces the functions that do not parse, and returns whether there were any. rustc's
    /// positions do not help here: it reports a missing brace at the end of the file.
    pub fn cut_unparsed(&mut self) -> bool {
        let before = self.cuts.len();
        for (i, function) in self.outline.functions.iter().enumerate() {
            if !function.parses {
                self.cuts.entry(i).or_insert(Cut::Body);
            }
        }
        self.cuts.len() > before
    }

    /// Cuts more of the functions that hold these bytes of [`text`](Self::text). `None` if one is
    /// outside every function.
    pub fn cut_at(&mut self, bytes: &[usize]) -> Option<()> {
        let (_, places) = self.text_and_places();
        let holder = |byte| places.iter().position(|place| place.contains(byte));
        let mut holders: Vec<usize> = bytes.iter().map(holder).collect::<Option<_>>()?;
        holders.sort();
        holders.dedup();
        for i in holders {
            let deeper = match self.cuts.get(&i) {
                None => Cut::Body,
                Some(Cut::Body) => Cut::Signature,
                Some(_) => Cut::Whole,
            };
            self.cuts.insert(i, deeper);
        }
        Some(())
    }

    pub fn cut_functions(&self) -> impl Iterator<Item = &String> {
        self.cuts.keys().map(|&i| &self.outline.functions[i].name)
    }

    /// The answer after the cuts, with its line numbers.
    pub fn text(&self) -> String {
        self.text_and_places().0
    }

    fn text_and_places(&self) -> (String, Vec<Range<usize>>) {
        let (mut text, mut places, mut copied) = (String::new(), Vec::new(), 0);
        for (i, function) in self.outline.functions.iter().enumerate() {
            text += &self.source[copied..function.whole.start];
            let (start, old) = (text.len(), &self.source[function.whole.clone()]);
            let new = self.cuts.get(&i).map(|&cut| self.stub(function, cut));
            text += new.as_deref().unwrap_or(old);
            places.push(start..text.len());
            let lines = |text: &str| text.matches('\n').count();
            text += &"\n".repeat(lines(old) - lines(&text[start..]));
            copied = function.whole.end;
        }
        (text + &self.source[copied..], places)
    }

    fn stub(&self, function: &Function, cut: Cut) -> String {
        let name = function.name.trim_start_matches('.');
        let body = format!("{STUB_START}{name:?}) }}");
        match (cut, signature(self.starter, &function.name)) {
            (Cut::Body, _) => {
                self.source[function.whole.start..function.body.start].to_owned() + &body
            }
            (Cut::Signature, Some(head)) => format!("{} {body}", head.replace('\n', " ")),
            _ => String::new(),
        }
    }

    /// For a step that its probe cannot call.
    pub fn why_uncallable(&self, step: &str) -> String {
        let shown = |source| {
            let head = signature(source, step)?.replace('\n', "\n    ");
            Some(printable_in_colour(&format!("    pub {head}")))
        };
        let expected = shown(self.starter).unwrap_or_default();
        match shown(self.source) {
            Some(found) => format!(
                "The signature of step `{step}` has changed. The checker calls it as\n\n\
                 {expected}\n\nwith the types that the starter imports, but yours is\n\n{found}"
            ),
            None => format!(
                "Step `{step}` is missing. The checker expects this signature, at the top level \
                 of the file:\n\n{expected}"
            ),
        }
    }
}

fn signature<'a>(source: &'a str, function: &str) -> Option<&'a str> {
    let head = Outline::of(source).function(function)?.head.clone();
    Some(source[head].trim_end())
}
