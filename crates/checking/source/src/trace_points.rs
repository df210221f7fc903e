//! Makes a function report each value that it binds or changes.

use crate::{
    outline::line_at,
    switch::Rewritten,
    tree::{Form, Id, Tree},
};

/// A value that is reported each time that the code reaches a certain point.
pub struct TracePoint {
    pub line: usize,
    /// Such as `sum` or `rows[i][j]`.
    pub expression: String,
    /// The variables that count the turns of the loops around it.
    pub counters: Vec<String>,
    pub is_argument: bool,
    /// Where the note is inserted.
    byte: usize,
}

impl Tree {
    pub fn trace_points(&self) -> Vec<TracePoint> {
        let mut points = Vec::new();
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
                points.push(TracePoint {
                    line: line_at(&self.source, byte - 1),
                    expression,
                    counters: counters.clone(),
                    is_argument: node.parent.is_none(),
                    byte,
                });
            }
        }
        points
    }

    /// The place that a statement assigns to, unless evaluating it again would call something.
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

    /// The source with a call of `probe::note!` for each point, under its number. It keeps the line
    /// numbers.
    pub fn with_notes(&self, points: &[(usize, &TracePoint)]) -> Rewritten {
        let mut points = points.to_vec();
        points.sort_by_key(|(number, point)| (point.byte, *number));
        let (mut rewritten, mut copied) = (Rewritten::default(), 0);
        for (number, point) in points {
            let (value, counters) = (
                point.expression.replace('\n', " "),
                point.counters.join(", "),
            );
            rewritten.text += &self.source[copied..point.byte];
            rewritten.add(
                number,
                &format!(" ::probe::note!({number}, {value}, [{counters}]);"),
            );
            copied = point.byte;
        }
        rewritten.text += &self.source[copied..];
        rewritten
    }
}
