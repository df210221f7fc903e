//! Collects edits. Each family of edits adds its methods to [`Editor`].

use std::ops::Range;

use super::{
    edit::{Change, Edit},
    slip::Slip,
};
use crate::{
    kind::Kind,
    syntax::ShouldStop,
    tree::{Form, Id, Tree},
};

/// A lesson's step has a few thousand edits in all. This bounds the time and memory for a huge one.
const MOST_EDITS_OF_A_FAMILY: usize = 10_000;

pub(super) struct Editor<'a> {
    pub tree: &'a Tree,
    pub edits: Vec<Edit>,
    /// For each binding: whether its value is ever used, and whether it is ever changed.
    is_read: Vec<bool>,
    pub is_changed: Vec<bool>,
    should_stop: ShouldStop<'a>,
}

impl<'a> Editor<'a> {
    pub fn new(tree: &'a Tree, should_stop: ShouldStop<'a>) -> Self {
        let mut is_read = vec![false; tree.bindings.len()];
        let mut is_changed = is_read.clone();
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
            should_stop,
        }
    }

    /// Whether to stop adding edits. Every loop that can be long in a large function checks this.
    pub fn is_done(&self) -> bool {
        self.edits.len() >= MOST_EDITS_OF_A_FAMILY || (self.should_stop)()
    }

    pub fn add(&mut self, slip: Slip, cost: i32, place: Range<usize>, mut changes: Vec<Change>) {
        changes.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        self.edits.push(Edit {
            changes,
            place,
            slip,
            cost,
            is_separable: false,
        });
    }

    /// Sets [`Edit::is_separable`] of the edit that was added last.
    pub fn mark_separable(&mut self, is_separable: bool) {
        if let Some(edit) = self.edits.last_mut() {
            edit.is_separable = is_separable;
        }
    }

    pub fn change(&mut self, slip: Slip, cost: i32, bytes: &Range<usize>, new: impl Into<String>) {
        self.add(slip, cost, bytes.clone(), vec![(bytes.clone(), new.into())]);
    }

    pub fn replace(&mut self, slip: Slip, cost: i32, id: Id, new: impl Into<String>) {
        self.change(slip, cost, &self.tree.nodes[id].bytes, new);
    }

    /// Replaces a node by an expression such as `a + b`, and adds parentheses if it needs them there.
    pub fn replace_by_operation(&mut self, slip: Slip, cost: i32, id: Id, new: String) {
        let is_operand = match self.tree.parent_form(id) {
            Some(Form::Binary(sign)) => "+-*/%".contains(self.tree.at(sign)),
            Some(Form::Unary | Form::Reference | Form::Cast | Form::Try) => true,
            _ => self.tree.is_base(id),
        };
        // Before `<`, a cast would be read as the start of a generic type.
        let is_compared_cast =
            new.ends_with("as f64") && matches!(self.tree.parent_form(id), Some(Form::Binary(_)));
        match is_operand || is_compared_cast {
            true => self.replace(slip, cost, id, format!("({new})")),
            false => self.replace(slip, cost, id, new),
        }
    }

    /// Adds `.call()` after a node. The edit's place is the node's last line.
    pub fn append(&mut self, cost: i32, id: Id, call: &str) {
        let bytes = &self.tree.nodes[id].bytes;
        let last_line = self.tree.text(id).rfind('\n').map_or(0, |at| at + 1);
        let change = (bytes.clone(), self.parenthesised(id) + call);
        self.add(
            Slip::MissingCall,
            cost,
            bytes.start + last_line..bytes.end,
            vec![change],
        );
    }

    pub fn swap(&mut self, slip: Slip, cost: i32, a: Id, b: Id) {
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

    /// Whether a node needs parentheses before a method can be called on it.
    pub fn needs_parentheses(&self, id: Id) -> bool {
        use Form::*;
        matches!(
            self.tree.nodes[id].form,
            Binary(_) | Range(_) | Unary | Reference | Cast | If | Closure | Other
        )
    }

    /// A node's text, in parentheses if it needs them before a method can be called on it.
    pub fn parenthesised(&self, id: Id) -> String {
        match self.needs_parentheses(id) {
            true => format!("({})", self.tree.text(id)),
            false => self.tree.text(id).into(),
        }
    }

    /// Whether a node gives a value that an edit can build on or replace.
    pub fn is_plain_value(&self, id: Id) -> bool {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        let is_no_value = matches!(&node.kind, Kind::Tuple(parts) if parts.is_empty())
            || matches!(node.kind, Kind::Text | Kind::Closure(_));
        // In `(a)`, `&a` and `*a`, only one of the two nodes is edited, to avoid duplicates.
        let is_duplicate = node.form == Form::Paren
            || tree.parent_form(id) == Some(&Form::Reference)
                && tree.is_place(id)
                && !tree.is_written(id);
        let is_duplicate = is_duplicate
            || node.parent.is_some_and(|it| {
                tree.nodes[it].form == Form::Unary && tree.text(it).starts_with('*')
            });
        let is_result = tree.body(id) == node.parent.unwrap_or(id)
            && !node.kind.is_number()
            && !tree.is_place(id);
        !(is_no_value
            || tree.text(id).starts_with("Var::")
            || is_duplicate
            || is_result
            || tree.is_wrapped(id)
            || matches!(
                node.form,
                Form::Closure | Form::Jump | Form::Other | Form::If
            ))
    }

    /// Whether it is a plain value that is neither a literal nor the target of an assignment.
    pub fn is_computed_value(&self, id: Id) -> bool {
        let is_literal = self.tree.nodes[id].form == Form::Literal;
        self.is_plain_value(id) && !is_literal && !self.tree.is_written(id) && !self.is_untyped(id)
    }

    /// Whether it is an iterator or a range, which cannot be indexed.
    pub fn is_iterator(&self, id: Id) -> bool {
        let node = &self.tree.nodes[id];
        let is_lazy = match &node.form {
            Form::Method(_) => !self
                .tree
                .is_call_of(id, "collect to_vec to_vec1 to_vec2 clone concat dims"),
            form => matches!(form, Form::Range(_)),
        };
        is_lazy && matches!(node.kind, Kind::List(_))
    }

    /// Whether its type is inferred from the code around it, so that it cannot be used elsewhere.
    pub fn is_untyped(&self, id: Id) -> bool {
        let text = self.tree.text(id);
        [".collect()", ".sum()", ".product()", ".into()", "::new()"]
            .iter()
            .any(|end| text.ends_with(end))
    }

    /// Whether it is one of candle's `Var`s, on which operators do not work.
    pub fn is_var(&self, text: &str) -> bool {
        let declared =
            [": &Var", " = Var::"].map(|rest| format!("{}{rest}", text.trim_start_matches('&')));
        text.starts_with("Var::") || declared.iter().any(|it| self.tree.source.contains(it))
    }

    /// How much an edit's cost falls if it uses this variable. An unused one was probably forgotten.
    pub fn bonus(&self, binding: usize) -> i32 {
        let is_unused = !self.is_read[binding] && self.tree.bindings[binding].place.is_some();
        2 * i32::from(is_unused)
    }
}
