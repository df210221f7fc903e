//! Adds a note of each value that a function binds or changes.

use std::{cmp::Reverse, ops::Range};

use crate::{
    kind::Kind,
    outline::line_at,
    switch::Rewritten,
    tree::{Form, Id, Tree},
};

/// A value to be noted each time that the code gets to it.
pub struct Watch {
    pub line: usize,
    /// Such as `sum` or `rows[i][j]`.
    pub expression: String,
    /// The variables that count the turns of the loops around it.
    pub counters: Vec<String>,
    pub is_argument: bool,
    /// Where the note goes. If these bytes are not empty, it is of the expression in them.
    bytes: Range<usize>,
}

impl Tree {
    pub fn watches(&self) -> Vec<Watch> {
        let mut watches = Vec::new();
        for (id, node) in self.nodes.iter().enumerate() {
            let name = |&binding: &usize| self.bindings[binding].name.clone();
            let (byte, expressions): (usize, Vec<String>) = match &node.form {
                Form::Block => {
                    let made = node
                        .entered_with
                        .iter()
                        .filter(|&&it| !self.bindings[it].is_counter);
                    (node.bytes.start + 1, made.map(name).collect())
                }
                Form::Let(made) if !node.children.is_empty() => {
                    (node.bytes.end, made.iter().map(name).collect())
                }
                Form::Statement if self.text(id).ends_with(';') => {
                    (node.bytes.end, Vec::from_iter(self.changed_by(id)))
                }
                _ => continue,
            };
            let counters = node
                .scope
                .iter()
                .filter(|&&it| self.bindings[it].is_counter);
            let counters: Vec<String> = counters.map(name).collect();
            for expression in expressions.into_iter().filter(|it| !it.starts_with('_')) {
                watches.push(Watch {
                    line: line_at(&self.source, byte - 1),
                    expression,
                    counters: counters.clone(),
                    is_argument: node.parent.is_none(),
                    bytes: byte..byte,
                });
            }
        }
        watches
    }

    /// The results that have no name, and that another answer may well give one.
    pub fn unnamed_watches(&self) -> Vec<Watch> {
        let is_result = |&id: &Id| {
            let node = &self.nodes[id];
            let is_worked_out = matches!(
                node.form,
                Form::Try | Form::Binary(_) | Form::Method(_) | Form::Call(_)
            );
            let is_named = matches!(self.parent_form(id), Some(Form::Let(_) | Form::Statement));
            is_worked_out
                && matches!(node.kind, Kind::Float | Kind::Tensor)
                && !(is_named || node.is_reference || self.is_wrapped(id))
        };
        let watch = |id: Id| Watch {
            line: line_at(&self.source, self.nodes[id].bytes.start),
            expression: "__v".into(),
            counters: Vec::new(),
            is_argument: false,
            bytes: self.nodes[id].bytes.clone(),
        };
        (0..self.nodes.len()).filter(is_result).map(watch).collect()
    }

    /// The place that a statement stores into, if to name it again does nothing more.
    fn changed_by(&self, statement: Id) -> Option<String> {
        let first = self
            .inside(statement)
            .skip(1)
            .take_while(|&id| self.is_first_child(id));
        let place = first.into_iter().find(|&id| self.is_written(id))?;
        let has_call = self
            .inside(place)
            .any(|id| matches!(self.nodes[id].form, Form::Call(_) | Form::Method(_)));
        (!has_call).then(|| self.text(place).into())
    }

    /// The source with a call of `probe::note!` for each watch, under its number. Lines stay.
    pub fn with_notes(&self, watches: &[(usize, &Watch)]) -> Rewritten {
        let mut additions = Vec::new();
        for (
            number,
            Watch {
                expression,
                counters,
                bytes,
                ..
            },
        ) in watches
        {
            let (value, counters) = (expression.replace('\n', " "), counters.join(", "));
            let note = format!(" ::probe::note!({number}, {value}, [{counters}]);");
            // At one byte, what ends comes before what begins, and what is longer is outside.
            if bytes.is_empty() {
                additions.push(((bytes.end, 1, Reverse(0)), *number, note));
            } else {
                additions.push((
                    (bytes.start, 2, Reverse(bytes.end)),
                    *number,
                    "({ let __v = ".into(),
                ));
                additions.push((
                    (bytes.end, 0, Reverse(bytes.start)),
                    *number,
                    format!(";{note} __v }})"),
                ));
            }
        }
        additions.sort();
        let (mut rewritten, mut copied) = (Rewritten::default(), 0);
        for ((byte, ..), number, text) in additions {
            rewritten.text += &self.source[copied..byte];
            let start = rewritten.text.len();
            rewritten.text += &text;
            rewritten.parts.push((start..rewritten.text.len(), number));
            copied = byte;
        }
        rewritten.text += &self.source[copied..];
        rewritten
    }
}
