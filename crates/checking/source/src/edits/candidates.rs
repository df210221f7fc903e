//! The values that an edit could use at some point of a function.
//!
//! With `x: &[f64]` and `i: usize` in scope, they include `i`, `i + 1`, `x[i]`, `x.len()` and `0`.

use super::editor::Editor;
use crate::{
    kind::Kind,
    polyreg_items::{self, Member},
    tree::{Form, Id},
};

/// A longer expression is seldom written twice.
pub(super) const LONGEST_REUSED: usize = 70;
/// Each with its cost.
const CONSTANTS: [(i32, Kind, &str); 5] = [
    (4, Kind::Int, "0"),
    (4, Kind::Int, "1"),
    (4, Kind::Float, "0.0"),
    (4, Kind::Float, "1.0"),
    (5, Kind::Int, "2"),
];

/// The code of such a value.
pub(super) struct Candidate {
    pub text: String,
    pub kind: Kind,
    pub is_reference: bool,
    /// Whether it is a variable, a field or an item, which has to be cloned to be passed by value.
    pub is_place: bool,
    /// Whether it needs parentheses inside a larger expression.
    pub needs_parentheses: bool,
    /// What using it adds to the cost of an edit.
    pub cost: i32,
}

impl Candidate {
    fn computed(cost: i32, kind: Kind, text: String) -> Self {
        Self {
            needs_parentheses: text.contains(' '),
            text,
            kind,
            is_reference: false,
            is_place: false,
            cost,
        }
    }

    fn place(cost: i32, kind: Kind, text: String) -> Self {
        Self {
            is_place: true,
            ..Self::computed(cost, kind, text)
        }
    }

    /// Its code as an owned value.
    pub fn owned(&self) -> String {
        match (self.is_place || self.is_reference, &self.kind) {
            (true, kind) if kind.is_copy() && self.is_reference => format!("*{}", self.text),
            (true, Kind::List(_)) => format!("{}.to_vec()", self.text),
            (true, kind) if !kind.is_copy() && *kind != Kind::Unknown => {
                format!("{}.clone()", self.text)
            }
            _ => self.text.clone(),
        }
    }

    /// Its code as a reference.
    pub fn borrowed(&self) -> String {
        match (self.is_reference, self.needs_parentheses) {
            (true, _) => self.text.clone(),
            (_, true) => format!("&({})", self.text),
            _ => format!("&{}", self.text),
        }
    }
}

impl Editor<'_> {
    /// Whether a node's text would mean the same in another `scope`.
    pub(super) fn is_reusable(&self, id: Id, scope: &[usize]) -> bool {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        let depends_on_its_context =
            tree.is_wrapped(id) || self.is_iterator(id) || self.is_untyped(id);
        let is_no_value = matches!(
            node.form,
            Form::Paren | Form::Reference | Form::Closure | Form::Other | Form::If
        );
        !(depends_on_its_context || is_no_value || tree.text(id).starts_with("Var::"))
            && tree.is_expression(id)
            && tree.has_its_variables_in(id, scope)
    }

    pub(super) fn candidate_of(&self, id: Id, cost: i32) -> Candidate {
        let node = &self.tree.nodes[id];
        Candidate {
            text: self.tree.text(id).into(),
            kind: node.kind.clone(),
            is_reference: node.is_reference,
            is_place: self.tree.is_place(id),
            needs_parentheses: self.needs_parentheses(id),
            cost,
        }
    }

    /// The values of this `kind` that could be written at `byte`, in the function of the node `near`.
    pub(super) fn candidates(
        &self,
        near: Id,
        byte: usize,
        scope: &[usize],
        kind: &Kind,
    ) -> Vec<Candidate> {
        let mut all = Vec::new();
        // If the kind of a list's items is not known, an edit could give them the wrong type. The
        // other edits in the same program would then no longer compile.
        let is_known = *kind != Kind::Unknown && *kind != Kind::Unknown.list();
        if is_known && !self.is_done() {
            for &binding in scope.iter().take_while(|_| !self.is_done()) {
                all.extend(self.derived_from(binding, byte, scope));
            }
            all.extend(
                CONSTANTS.map(|(cost, kind, text)| Candidate::computed(cost, kind, text.into())),
            );
            all.retain(|it| it.kind == *kind);
            all.extend(self.written_elsewhere(near, byte, scope, kind));
        }
        for &binding in scope {
            let variable = &self.tree.bindings[binding];
            let might_fit = [&variable.kind, kind].contains(&&Kind::Unknown)
                && !matches!(variable.kind, Kind::Closure(_));
            if variable.kind == *kind && is_known || might_fit {
                let cost = 2 - self.bonus(binding) / 2;
                all.push(Candidate {
                    is_reference: variable.is_reference,
                    ..Candidate::place(cost, variable.kind.clone(), variable.name.clone())
                });
            }
        }
        all
    }

    /// The short expressions on one variable: its length, an item, a field, or a count plus 1.
    fn derived_from(&self, binding: usize, byte: usize, scope: &[usize]) -> Vec<Candidate> {
        let variable = &self.tree.bindings[binding];
        let (name, cost) = (&variable.name, 4 - self.bonus(binding));
        let int = |cost, text| Candidate::computed(cost, Kind::Int, text);
        let float = |cost, text| Candidate::computed(cost, Kind::Float, text);
        match &variable.kind {
            Kind::List(item) => {
                let mut all = vec![
                    int(cost, format!("{name}.len()")),
                    int(cost + 1, format!("{name}.len() - 1")),
                    float(cost + 2, format!("{name}.len() as f64")),
                ];
                if byte < variable.is_typed_from {
                    return all;
                }
                all.push(Candidate::place(
                    cost + 2,
                    Kind::clone(item),
                    format!("{name}[0]"),
                ));
                let others = scope.iter().map(|&it| &self.tree.bindings[it]);
                for index in others.filter(|it| it.kind == Kind::Int && !it.is_reference) {
                    let cost = cost + if index.is_counter { -1 } else { 2 };
                    let indexed = format!("{name}[{}]", index.name);
                    if item.is("Polynomial") {
                        all.push(int(cost, format!("{indexed}.degree()")));
                    } else if let Kind::List(_) = **item {
                        all.push(int(cost + 2, format!("{indexed}.len()")));
                    }
                    all.push(Candidate::place(cost, Kind::clone(item), indexed));
                }
                all
            }
            Kind::Tensor => [0, 1]
                .map(|axis| int(cost + 3, format!("{name}.dim({axis})?")))
                .into(),
            Kind::Int if !variable.is_reference => {
                let shifted = cost + i32::from(!variable.is_counter);
                vec![
                    float(cost + 1, format!("{name} as f64")),
                    int(shifted + 1, format!("{name} + 1")),
                    int(shifted + 1, format!("{name} - 1")),
                    int(shifted + 3, format!("{name} - 2")),
                ]
            }
            kind => polyreg_items::members(Member::Field)
                .filter(|(owner, ..)| kind.is(owner))
                .map(|(_, field, kind)| Candidate::place(cost - 1, kind, format!("{name}.{field}")))
                .collect(),
        }
    }

    /// The expressions of this `kind` that the function has elsewhere, and that would be valid at `byte`.
    fn written_elsewhere(
        &self,
        near: Id,
        byte: usize,
        scope: &[usize],
        kind: &Kind,
    ) -> Vec<Candidate> {
        let tree = self.tree;
        let is_usable = |&id: &Id| {
            !matches!(tree.nodes[id].form, Form::Variable(_) | Form::Literal)
                && tree.nodes[id].kind == *kind
                && tree.text(id).len() <= LONGEST_REUSED
                && tree.moved(id).next().is_none()
                && tree
                    .variables(id)
                    .all(|(_, it)| tree.bindings[it].is_typed_from <= byte)
                && self.is_reusable(id, scope)
        };
        let usable = tree.inside(tree.body(near)).filter(is_usable);
        usable.map(|id| self.candidate_of(id, 4)).collect()
    }
}
