//! The small edits of a function, from the likeliest to mend a slip to the least.
//!
//! The search for a learner's slip tries them on a wrong answer, and the audit on a right one.

mod calls;
mod missing;
mod offers;
mod operators;
mod slip;
mod statements;
mod values;

use std::{collections::HashSet, ops::Range};

use crate::{
    kind::{Kind, among},
    tree::{Form, Id, Tree},
};

pub use slip::Slip;

/// Methods of `Figure` and `Series` that no verdict looks at.
const STYLING: &str = "label colour dashed with_dots x_range y_range x_names";
/// Past this many nodes, a function is no beginner's, and its edits would take too long to list.
const MOST_NODES: usize = 2000;

/// Bytes of the source, and what replaces them.
pub type Change = (Range<usize>, String);

#[derive(Clone, Debug)]
pub struct Edit {
    /// In order, and apart.
    pub changes: Vec<Change>,
    /// The code to point at.
    pub place: Range<usize>,
    pub slip: Slip,
    /// From 1 for an everyday slip, upwards.
    pub cost: i32,
    /// Whether each change makes sense by itself, as when a statement is moved that binds no name.
    pub(crate) is_separable: bool,
}

impl Edit {
    /// For what is not one of [`Tree::edits`]: a function's body, with its braces, written anew.
    pub fn of_body(body: Range<usize>, new: String) -> Self {
        Self {
            changes: vec![(body.clone(), new)],
            place: body,
            slip: Slip::Value,
            cost: 0,
            is_separable: false,
        }
    }

    pub fn applied_to(&self, source: &str) -> String {
        changed(source, 0..source.len(), &self.changes)
    }

    /// The lines that it takes out, each after `-`, and those that it puts in, each after `+`.
    pub fn diff(&self, source: &str) -> Vec<String> {
        let new = self.applied_to(source);
        let lines = |text| {
            str::lines(text)
                .map(str::trim)
                .filter(|line| !line.is_empty())
        };
        let (old, new): (Vec<_>, Vec<_>) = (lines(source).collect(), lines(&new).collect());
        let same = |(a, b): &(&&str, &&str)| a == b;
        let start = old.iter().zip(&new).take_while(same).count();
        let (old, new) = (&old[start..], &new[start..]);
        let end = old
            .iter()
            .rev()
            .zip(new.iter().rev())
            .take_while(same)
            .count();
        let (mut old, mut new, mut diff) =
            (&old[..old.len() - end], &new[..new.len() - end], Vec::new());
        // The shorter way to where the two agree again is the change.
        while !old.is_empty() || !new.is_empty() {
            let distance = |line: Option<&&str>, others: &[&str]| {
                line.map(|line| {
                    others
                        .iter()
                        .position(|other| other == line)
                        .unwrap_or(usize::MAX)
                })
            };
            let (sign, takes) = match (distance(old.first(), new), distance(new.first(), old)) {
                (Some(0), _) => (' ', (1, 1)),
                (Some(there), Some(here)) if there < here => ('+', (0, 1)),
                (Some(_), _) => ('-', (1, 0)),
                (None, _) => ('+', (0, 1)),
            };
            diff.push(format!(
                "{sign} {}",
                if sign == '+' { new[0] } else { old[0] }
            ));
            (old, new) = (&old[takes.0..], &new[takes.1..]);
        }
        diff
    }
}

/// The text of `within`, after those of the `changes` that are in it.
pub(crate) fn changed(source: &str, within: Range<usize>, changes: &[Change]) -> String {
    let (mut text, mut copied) = (String::new(), within.start);
    for (bytes, new) in changes {
        if copied <= bytes.start && bytes.end <= within.end {
            text += &source[copied..bytes.start];
            text += new;
            copied = bytes.end;
        }
    }
    text + &source[copied..within.end]
}

impl Tree {
    /// The likeliest first. What only styles a figure is left alone.
    pub fn edits(&self) -> Vec<Edit> {
        let mut editor = Editor::new(self);
        for id in (0..self.nodes.len().min(MOST_NODES)).filter(|&id| !self.is_cosmetic(id)) {
            match self.nodes[id].form {
                Form::Block => editor.edit_block(id),
                Form::Let(_) | Form::Statement => editor.edit_statement(id),
                _ => {
                    editor.edit_operators(id);
                    editor.edit_calls(id);
                    editor.edit_value(id);
                }
            }
        }
        let mut edits = editor.edits;
        edits.sort_by_key(|edit| edit.cost);
        let mut seen = HashSet::new();
        edits.retain(|edit| {
            edit.changes
                .iter()
                .any(|(bytes, new)| self.at(bytes) != new)
                && seen.insert(edit.changes.clone())
        });
        edits
    }

    fn is_cosmetic(&self, id: Id) -> bool {
        let styles = |id: Id| match &self.nodes[id].form {
            Form::Method(name) => among(self.at(name), STYLING),
            _ => false,
        };
        let is_in_styling = |id: Id| {
            !self.is_first_child(id) && self.nodes[id].parent.is_some_and(styles)
                || self.nodes[id].kind.is("Series") && self.text(id).contains("Role::Note")
        };
        styles(id) || self.ancestors(id).any(is_in_styling)
    }
}

struct Editor<'a> {
    tree: &'a Tree,
    edits: Vec<Edit>,
    /// For each binding: whether its value is ever used, and whether it is ever changed.
    is_read: Vec<bool>,
    is_changed: Vec<bool>,
}

impl<'a> Editor<'a> {
    fn new(tree: &'a Tree) -> Self {
        let (mut is_read, mut is_changed) = (
            vec![false; tree.bindings.len()],
            vec![false; tree.bindings.len()],
        );
        for (id, node) in tree.nodes.iter().enumerate() {
            if let Form::Variable(binding) = node.form {
                let flags = if tree.is_written(id) {
                    &mut is_changed
                } else {
                    &mut is_read
                };
                flags[binding] = true;
            }
        }
        Self {
            tree,
            edits: Vec::new(),
            is_read,
            is_changed,
        }
    }

    fn add(&mut self, slip: Slip, cost: i32, place: Range<usize>, mut changes: Vec<Change>) {
        changes.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        self.edits.push(Edit {
            changes,
            place,
            slip,
            cost,
            is_separable: false,
        });
    }

    fn change(&mut self, slip: Slip, cost: i32, bytes: &Range<usize>, new: impl Into<String>) {
        self.add(slip, cost, bytes.clone(), vec![(bytes.clone(), new.into())]);
    }

    fn replace(&mut self, slip: Slip, cost: i32, id: Id, new: impl Into<String>) {
        self.change(slip, cost, &self.tree.nodes[id].bytes, new);
    }

    /// Replaces a node by something with an operator on top, in brackets if it needs them there.
    fn replace_loosely(&mut self, slip: Slip, cost: i32, id: Id, new: String) {
        let is_bound = match self.tree.parent_form(id) {
            Some(Form::Binary(sign)) => "+-*/%".contains(self.tree.at(sign)),
            Some(Form::Unary | Form::Reference | Form::Cast | Form::Try) => true,
            Some(Form::Method(_) | Form::Field(_) | Form::Index) => self.tree.is_first_child(id),
            _ => false,
        };
        // Before `<`, a cast would be read as the start of a generic type.
        let is_bound = is_bound
            || new.ends_with("as f64")
                && matches!(self.tree.parent_form(id), Some(Form::Binary(_)));
        self.replace(
            slip,
            cost,
            id,
            if is_bound { format!("({new})") } else { new },
        );
    }

    /// Adds `.call()` after a node, and points there.
    fn append(&mut self, cost: i32, id: Id, call: &str) {
        let bytes = &self.tree.nodes[id].bytes;
        let last_line = self.tree.text(id).rfind('\n').map_or(0, |at| at + 1);
        let change = (bytes.clone(), self.tight(id) + call);
        self.add(
            Slip::MissingCall,
            cost,
            bytes.start + last_line..bytes.end,
            vec![change],
        );
    }

    fn swap(&mut self, slip: Slip, cost: i32, a: Id, b: Id) {
        let (tree, nodes) = (self.tree, &self.tree.nodes);
        let changes =
            [(a, b), (b, a)].map(|(old, new)| (nodes[old].bytes.clone(), tree.text(new).into()));
        self.add(
            slip,
            cost,
            nodes[a].bytes.start..nodes[b].bytes.end,
            changes.into(),
        );
    }

    fn is_loose(&self, id: Id) -> bool {
        use Form::*;
        matches!(
            self.tree.nodes[id].form,
            Binary(_) | Range(_) | Unary | Reference | Cast | If | Closure | Other
        )
    }

    /// A node's text, in a form that a method can be called on.
    fn tight(&self, id: Id) -> String {
        match self.is_loose(id) {
            true => format!("({})", self.tree.text(id)),
            false => self.tree.text(id).into(),
        }
    }

    /// Whether a node gives a value that an edit can build on or replace.
    fn is_plain_value(&self, id: Id) -> bool {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        let is_inert = matches!(&node.kind, Kind::Tuple(parts) if parts.is_empty())
            || node.kind.is("words")
            || matches!(node.kind, Kind::Closure(_));
        // The brackets' content stands for them, and a reference for what it refers to.
        let has_stand_in = node.form == Form::Paren
            || tree.parent_form(id) == Some(&Form::Reference)
                && tree.is_place(id)
                && !tree.is_written(id);
        let has_stand_in = has_stand_in
            || node.parent.is_some_and(|it| {
                tree.nodes[it].form == Form::Unary && tree.text(it).starts_with('*')
            });
        let is_result = tree.body(id) == node.parent.unwrap_or(id)
            && !node.kind.is_number()
            && !tree.is_place(id);
        !(is_inert
            || tree.text(id).starts_with("Var::")
            || has_stand_in
            || is_result
            || tree.is_wrapped(id)
            || matches!(
                node.form,
                Form::Closure | Form::Jump | Form::Other | Form::If
            ))
    }

    /// Whether it is a list that can be run through, and not indexed.
    fn is_iterator(&self, id: Id) -> bool {
        let node = &self.tree.nodes[id];
        let is_lazy = match &node.form {
            Form::Method(name) => !among(
                self.tree.at(name),
                "collect to_vec to_vec1 to_vec2 clone concat dims",
            ),
            form => matches!(form, Form::Range(_)),
        };
        is_lazy && matches!(node.kind, Kind::List(_))
    }

    /// Whether it takes its type from where it stands, and so cannot stand elsewhere.
    fn is_untyped(&self, id: Id) -> bool {
        let text = self.tree.text(id);
        [".collect()", ".sum()", ".product()", ".into()", "::new()"]
            .iter()
            .any(|end| text.ends_with(end))
    }

    /// Whether it is one of candle's `Var`s, on which operators do not work.
    fn is_var(&self, text: &str) -> bool {
        let declared =
            [": &Var", " = Var::"].map(|rest| format!("{}{rest}", text.trim_start_matches('&')));
        text.starts_with("Var::") || declared.iter().any(|it| self.tree.source.contains(it))
    }

    /// A variable that is never used is a sign of where it belongs.
    fn bonus(&self, binding: usize) -> i32 {
        let is_idle = !self.is_read[binding] && self.tree.bindings[binding].place.is_some();
        2 * i32::from(is_idle)
    }
}
