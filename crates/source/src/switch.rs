//! Writes many edits into one program, each behind a switch that is set when it runs.
//!
//! An edit repeats only the smallest expression or statement around it, so that hundreds compile
//! in the time that a few copies of the function would take, and any two can be tried together.

use std::{collections::BTreeMap, ops::Range};

use crate::{
    edits::{Edit, changed},
    kind::Kind,
    tree::{Form, Id, Tree},
};

/// A source with additions, which knows where they are.
#[derive(Default)]
pub struct Rewritten {
    pub text: String,
    /// Bytes of `text`, and the number of the addition that they are part of.
    pub(crate) parts: Vec<(Range<usize>, usize)>,
    /// Bytes that hold several additions and the code that they stand in for. Inner ones first.
    switches: Vec<(Range<usize>, Vec<usize>)>,
}

impl Rewritten {
    /// The additions to take out for an error with these places, of which the main one is first.
    pub fn blamed(&self, places: &[usize]) -> Vec<usize> {
        // Of a value that is used after a move, the move is named last and is at fault.
        let holds = |place| self.parts.iter().find(|(bytes, _)| bytes.contains(place));
        if let Some((_, number)) = places.iter().rev().find_map(holds) {
            return vec![*number];
        }
        let mut switches = self.switches.iter();
        let around = switches.find(|(bytes, _)| places.iter().any(|at| bytes.contains(at)));
        around
            .map(|(_, numbers)| numbers.clone())
            .unwrap_or_default()
    }

    /// The additions beside the one with this `number` that have the variable written at `bytes`.
    pub fn beside_and_naming(&self, number: usize, bytes: Range<usize>) -> Vec<usize> {
        let name = self
            .text
            .get(bytes)
            .unwrap_or_default()
            .trim_start_matches('&');
        let switches = self
            .switches
            .iter()
            .filter(|(_, numbers)| numbers.contains(&number));
        let beside: Vec<usize> = switches.flat_map(|(_, numbers)| numbers).copied().collect();
        let has_it = |(bytes, other): &&(Range<usize>, usize)| {
            let mut words =
                self.text[bytes.clone()].split(|c: char| !c.is_alphanumeric() && c != '_');
            beside.contains(other) && words.any(|word| word == name && !name.is_empty())
        };
        self.parts
            .iter()
            .filter(has_it)
            .map(|part| part.1)
            .collect()
    }
}

/// What a switch stands in for, by its first byte, its length backwards, and its node if any.
type Host = (usize, std::cmp::Reverse<usize>, Option<Id>);

impl Tree {
    /// The source with a switch for each edit, which is on when `probe` has the edit's number.
    pub fn with_switches(&self, edits: &[(usize, &Edit)]) -> Rewritten {
        let mut hosts: BTreeMap<Host, Vec<(usize, String)>> = BTreeMap::new();
        for &(number, edit) in edits {
            let size = if edit.is_separable {
                1
            } else {
                edit.changes.len()
            };
            for changes in edit.changes.chunks(size) {
                let touched = changes[0].0.start..changes[size - 1].0.end;
                let node = (!touched.is_empty())
                    .then(|| self.host_of(&touched))
                    .flatten();
                let bytes = node.map_or(touched, |id| self.nodes[id].bytes.clone());
                // What is added before a statement is no part of it.
                let length = if node.is_some() {
                    bytes.len()
                } else {
                    usize::MAX
                };
                let arms = hosts
                    .entry((bytes.start, std::cmp::Reverse(length), node))
                    .or_default();
                arms.push((number, changed(&self.source, bytes, changes)));
            }
        }
        let mut rewritten = Rewritten::default();
        self.write(0..self.source.len() + 1, &mut hosts, &mut rewritten);
        rewritten
    }

    /// The smallest node around `bytes` whose type an edit inside it should leave as it is.
    fn host_of(&self, bytes: &Range<usize>) -> Option<Id> {
        (0..self.nodes.len()).rev().find(|&id| {
            let node = &self.nodes[id];
            let is_value = || !node.is_reference && !self.is_wrapped(id) && !self.is_written(id);
            let is_host = || match (&node.form, self.parent_form(id)) {
                (Form::Block | Form::Statement, _) => true,
                (Form::Let(_) | Form::Other, _)
                | (Form::Paren, Some(Form::Binary(_) | Form::Unary | Form::Cast)) => false,
                (_, Some(Form::Block)) => true,
                (Form::Closure | Form::Range(_), _) | (Form::If, Some(Form::If)) => false,
                (_, Some(Form::Let(_))) => !node.is_reference,
                (Form::Try, _) => is_value(),
                // The operands of a chain regroup when its operators change.
                (Form::Binary(_), Some(Form::Binary(_))) => false,
                (_, Some(Form::Reference)) => false,
                (_, Some(Form::Method(_))) if self.is_first_child(id) => false,
                _ => (node.kind.is_number() || node.kind == Kind::Bool) && is_value(),
            };
            node.bytes.start <= bytes.start && bytes.end <= node.bytes.end && is_host()
        })
    }

    /// Writes `bytes` of the source, with the switches of the `hosts` that begin in them.
    fn write(
        &self,
        bytes: Range<usize>,
        hosts: &mut BTreeMap<Host, Vec<(usize, String)>>,
        out: &mut Rewritten,
    ) {
        let mut copied = bytes.start;
        while let Some(entry) = hosts
            .first_entry()
            .filter(|entry| entry.key().0 < bytes.end)
        {
            let ((start, _, node), mut arms) = entry.remove_entry();
            arms.sort();
            let own = node.map_or(start..start, |id| self.nodes[id].bytes.clone());
            let (open, close) = match node.map(|id| (&self.nodes[id].form, self.parent_form(id))) {
                None | Some((Form::Statement, _)) => ("{", "};"),
                Some((Form::Block, _) | (_, Some(Form::Block))) => ("{", "}"),
                _ => ("({", "})"),
            };
            let numbers: Vec<usize> = arms.iter().map(|arm| arm.0).collect();
            out.text += &self.source[copied..start];
            let host_start = out.text.len();
            // An arm must not get to choose the type of an integer, so the context is heard first.
            let (first, last) = match node.is_some_and(|id| self.nodes[id].kind == Kind::Int) {
                true => ("if false { __v = loop {}; __v } else {", "}"),
                false => ("", ""),
            };
            // Each arm assigns, since rustc reports only the first arm of a `match` with another type.
            out.text += &format!(
                "{open} let __v; {first} match ::probe::edit(&{numbers:?}) {{ 0 => __v = {{ "
            );
            self.write(own.clone(), hosts, out);
            out.text += " },\n";
            for (number, text) in arms {
                let arm_start = out.text.len();
                out.text += &format!("{number} => __v = {{ {text} }},\n");
                out.parts.push((arm_start..out.text.len(), number));
            }
            out.text += &format!("_ => loop {{}} }} __v {last} {close}");
            out.switches.push((host_start..out.text.len(), numbers));
            copied = own.end;
        }
        out.text += &self.source[copied..bytes.end.min(self.source.len())];
    }
}
