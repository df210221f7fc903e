//! Writes many edits into one program, each behind a switch that is set when the program runs.
//!
//! With the edits 3 and 7, `let n = a + b;` becomes, in essence:
//!
//! ```text
//! let n = match probe::edit(&[3, 7]) { 0 => a + b, 3 => a - b, 7 => a + b + 1 };
//! ```
//!
//! A switch repeats only the smallest expression or statement around its edits. So hundreds of
//! edits compile as fast as a few copies of the function, and any two can be switched on together.

use std::{cmp::Reverse, collections::BTreeMap, ops::Range};

use crate::{
    edits::{Edit, changed},
    kind::Kind,
    tree::{Form, Id, Tree},
};

/// A source with numbered additions. It maps a compile error back to the addition that caused it.
#[derive(Default)]
pub struct Rewritten {
    pub text: String,
    /// The bytes of each addition in `text`, with its number.
    additions: Vec<(Range<usize>, usize)>,
    /// The bytes of each whole switch, with the numbers of its additions. Inner switches come first.
    switches: Vec<(Range<usize>, Vec<usize>)>,
}

impl Rewritten {
    pub(crate) fn add(&mut self, number: usize, code: &str) {
        let start = self.text.len();
        self.text += code;
        self.additions.push((start..self.text.len(), number));
    }

    /// The numbers of the additions that cause a compile error. `places` are the bytes that the
    /// error points to, with its main place first.
    pub fn causes(&self, places: &[Range<usize>]) -> Vec<usize> {
        let addition_at =
            |place: &Range<usize>| self.additions.iter().find(|it| it.0.contains(&place.start));
        // If a value is used after a move, the move is at fault, and rustc names it last.
        if let Some((_, number)) = places.iter().rev().find_map(addition_at) {
            return vec![*number];
        }
        let mut switches = self.switches.iter();
        let around = switches.find(|(bytes, _)| places.iter().any(|it| bytes.contains(&it.start)));
        around.map(|it| it.1.clone()).unwrap_or_default()
    }

    /// The additions that are in the same switch as `number`, and use the variable that is at `bytes`.
    pub fn using_same_variable(&self, number: usize, bytes: Range<usize>) -> Vec<usize> {
        let name = self
            .text
            .get(bytes)
            .unwrap_or_default()
            .trim_start_matches('&');
        let switches = self.switches.iter().filter(|it| it.1.contains(&number));
        let neighbours: Vec<usize> = switches.flat_map(|it| &it.1).copied().collect();
        let uses_it = |(bytes, other): &&(Range<usize>, usize)| {
            let mut words =
                self.text[bytes.clone()].split(|c: char| !c.is_alphanumeric() && c != '_');
            neighbours.contains(other) && words.any(|word| word == name && !name.is_empty())
        };
        self.additions
            .iter()
            .filter(uses_it)
            .map(|it| it.1)
            .collect()
    }
}

/// The code that a switch replaces. Sites sort in the order in which they are written: by their
/// start, and the outer one first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    start: usize,
    length: Reverse<usize>,
    /// `None` for the gap in which a new statement is inserted.
    node: Option<Id>,
}

/// For each site, the number of each of its edits with the edited code.
type Sites = BTreeMap<Site, Vec<(usize, String)>>;

impl Tree {
    /// The source with a switch for each edit. The edit is on when `probe::edit` returns its number.
    pub fn with_switches(&self, edits: &[(usize, &Edit)]) -> Rewritten {
        let mut sites = Sites::new();
        for &(number, edit) in edits {
            let per_site = if edit.is_separable {
                1
            } else {
                edit.changes.len()
            };
            for changes in edit.changes.chunks(per_site) {
                let touched = changes[0].0.start..changes[per_site - 1].0.end;
                let node = (!touched.is_empty())
                    .then(|| self.node_to_switch(&touched))
                    .flatten();
                let bytes = node.map_or(touched, |id| self.nodes[id].bytes.clone());
                let site = Site {
                    start: bytes.start,
                    // An inserted statement is written before a node that starts at the same byte.
                    length: Reverse(node.map_or(usize::MAX, |_| bytes.len())),
                    node,
                };
                let edited = changed(&self.source, bytes, changes);
                sites.entry(site).or_default().push((number, edited));
            }
        }
        let mut rewritten = Rewritten::default();
        self.write(0..self.source.len() + 1, &mut sites, &mut rewritten);
        rewritten
    }

    /// The smallest node around `bytes` that should keep its type when the code inside it is edited.
    fn node_to_switch(&self, bytes: &Range<usize>) -> Option<Id> {
        (0..self.nodes.len()).rev().find(|&id| {
            let node = &self.nodes[id];
            let is_value = || !node.is_reference && !self.is_wrapped(id) && !self.is_written(id);
            let keeps_its_type = || match (&node.form, self.parent_form(id)) {
                (Form::Block | Form::Statement, _) => true,
                (Form::Let(_) | Form::Other, _)
                | (Form::Paren, Some(Form::Binary(_) | Form::Unary | Form::Cast)) => false,
                (_, Some(Form::Block)) => true,
                (Form::Closure | Form::Range(_), _) | (Form::If, Some(Form::If)) => false,
                (_, Some(Form::Let(_))) => !node.is_reference,
                (Form::Try, _) => is_value(),
                // In `a + b * c`, another operator can change which operands belong together.
                (Form::Binary(_), Some(Form::Binary(_))) | (_, Some(Form::Reference)) => false,
                _ if self.is_receiver(id) => false,
                _ => (node.kind.is_number() || node.kind == Kind::Bool) && is_value(),
            };
            node.bytes.start <= bytes.start && bytes.end <= node.bytes.end && keeps_its_type()
        })
    }

    /// Writes `bytes` of the source, with a switch for each of the `sites` that start in them.
    fn write(&self, bytes: Range<usize>, sites: &mut Sites, out: &mut Rewritten) {
        let mut copied = bytes.start;
        while let Some(entry) = sites.first_entry().filter(|it| it.key().start < bytes.end) {
            let (Site { start, node, .. }, mut arms) = entry.remove_entry();
            arms.sort();
            let original = node.map_or(start..start, |id| self.nodes[id].bytes.clone());
            let (open, close) = match node.map(|id| (&self.nodes[id].form, self.parent_form(id))) {
                None | Some((Form::Statement, _)) => ("{", "};"),
                Some((Form::Block, _) | (_, Some(Form::Block))) => ("{", "}"),
                _ => ("({", "})"),
            };
            // This unused branch takes an integer's type from the surrounding code, so that an
            // edited arm cannot change it.
            let (before, after) = match node.is_some_and(|id| self.nodes[id].kind == Kind::Int) {
                true => ("if false { __v = loop {}; __v } else {", "}"),
                false => ("", ""),
            };
            let numbers: Vec<usize> = arms.iter().map(|arm| arm.0).collect();
            out.text += &self.source[copied..start];
            let switch_start = out.text.len();
            // Each arm assigns to `__v`. If the arms gave the value of the `match`, rustc would
            // report only the first one that has the wrong type.
            out.text += &format!(
                "{open} let __v; {before} match ::probe::edit(&{numbers:?}) {{ 0 => __v = {{ "
            );
            self.write(original.clone(), sites, out);
            out.text += " },\n";
            for (number, code) in arms {
                out.add(number, &format!("{number} => __v = {{ {code} }},\n"));
            }
            out.text += &format!("_ => loop {{}} }} __v {after} {close}");
            out.switches.push((switch_start..out.text.len(), numbers));
            copied = original.end;
        }
        out.text += &self.source[copied..bytes.end.min(self.source.len())];
    }
}
