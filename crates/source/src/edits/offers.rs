//! The values that can be had at some place in a function.

use super::Editor;
use crate::{
    kind::Kind,
    tree::{Form, Id},
};

/// A longer expression is seldom written twice.
pub(super) const LONGEST_REUSED: usize = 70;

/// A value that can be had at some place.
pub(super) struct Offer {
    pub text: String,
    pub kind: Kind,
    pub is_reference: bool,
    /// Whether to use it up would move it out of a variable.
    pub is_place: bool,
    pub is_loose: bool,
    pub cost: i32,
}

impl Offer {
    /// As an owned value.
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

    pub fn lent(&self) -> String {
        match (self.is_reference, self.is_loose) {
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
        let is_own = |binding: usize| {
            tree.bindings[binding]
                .place
                .is_some_and(|at| node.bytes.contains(&at))
        };
        let is_bound_to_its_place =
            tree.is_wrapped(id) || self.is_iterator(id) || self.is_untyped(id);
        let is_no_value = matches!(
            node.form,
            Form::Paren | Form::Reference | Form::Closure | Form::Other | Form::If
        );
        !(is_bound_to_its_place || is_no_value || tree.text(id).starts_with("Var::"))
            && tree.is_expression(id)
            && tree
                .variables(id)
                .all(|(_, binding)| scope.contains(&binding) || is_own(binding))
    }

    pub(super) fn offer_of(&self, id: Id, cost: i32) -> Offer {
        let node = &self.tree.nodes[id];
        Offer {
            text: self.tree.text(id).into(),
            kind: node.kind.clone(),
            is_reference: node.is_reference,
            is_place: self.tree.is_place(id),
            is_loose: self.is_loose(id),
            cost,
        }
    }

    /// The values of a kind that can be had at `byte`, in the function of the node `near`.
    pub(super) fn offers(&self, near: Id, byte: usize, scope: &[usize], kind: &Kind) -> Vec<Offer> {
        let (tree, mut offers) = (self.tree, Vec::new());
        let variables = || scope.iter().map(|&it| (it, &tree.bindings[it]));
        let mut offer = |cost, kind: Kind, is_place: bool, text: String| {
            let is_loose = !is_place && text.contains(' ');
            offers.push(Offer {
                text,
                kind,
                is_reference: false,
                is_place,
                is_loose,
                cost,
            });
        };
        for (binding, variable) in variables() {
            let (name, cost) = (&variable.name, 4 - self.bonus(binding));
            match &variable.kind {
                Kind::List(item) => {
                    offer(cost, Kind::Int, false, format!("{name}.len()"));
                    offer(cost + 1, Kind::Int, false, format!("{name}.len() - 1"));
                    offer(cost + 2, Kind::Float, false, format!("{name}.len() as f64"));
                    if byte < variable.is_typed_from {
                        continue;
                    }
                    offer(cost + 2, Kind::clone(item), true, format!("{name}[0]"));
                    for (_, index) in
                        variables().filter(|(_, it)| it.kind == Kind::Int && !it.is_reference)
                    {
                        let (cost, one) = (
                            cost + if index.is_counter { -1 } else { 2 },
                            format!("{name}[{}]", index.name),
                        );
                        if item.is("Polynomial") || item.is("Surface") {
                            offer(cost, Kind::Int, false, format!("{one}.degree()"));
                        } else if let Kind::List(_) = **item {
                            offer(cost + 2, Kind::Int, false, format!("{one}.len()"));
                        }
                        offer(cost, Kind::clone(item), true, one);
                    }
                }
                Kind::Tensor => (0..2).for_each(|axis| {
                    offer(cost + 3, Kind::Int, false, format!("{name}.dim({axis})?"))
                }),
                Kind::Int if !variable.is_reference => {
                    offer(cost + 1, Kind::Float, false, format!("{name} as f64"));
                    for (extra, shift) in [(1, "+ 1"), (1, "- 1"), (3, "- 2")] {
                        offer(
                            cost + extra + i32::from(!variable.is_counter),
                            Kind::Int,
                            false,
                            format!("{name} {shift}"),
                        );
                    }
                }
                Kind::Named(owner) => {
                    let fields: &[&str] = match owner.as_str() {
                        "Dataset" => &["x", "y"],
                        "Scaler" => &["mean", "scale"],
                        "Interval" => &["low", "high"],
                        "Descent" => &["weights", "losses"],
                        _ => &[],
                    };
                    fields.iter().for_each(|it| {
                        offer(
                            cost - 1,
                            variable.kind.field(it),
                            true,
                            format!("{name}.{it}"),
                        )
                    });
                }
                _ => {}
            }
        }
        for (kind, constant) in [
            (Kind::Int, "0"),
            (Kind::Int, "1"),
            (Kind::Float, "0.0"),
            (Kind::Float, "1.0"),
        ] {
            offer(4, kind, false, constant.into());
        }
        offer(5, Kind::Int, false, "2".into());
        let elsewhere = tree.inside(tree.body(near)).filter(|&id| {
            let is_fresh = !matches!(tree.nodes[id].form, Form::Variable(_) | Form::Literal);
            is_fresh
                && tree.nodes[id].kind == *kind
                && tree.consumed(id).next().is_none()
                && tree
                    .variables(id)
                    .all(|(_, it)| tree.bindings[it].is_typed_from <= byte)
                && tree.text(id).len() <= LONGEST_REUSED
                && self.is_reusable(id, scope)
        });
        offers.extend(elsewhere.map(|id| self.offer_of(id, 4)));
        // A list whose items are not known could take a wrong type from an edit, and spoil the rest.
        let is_known = *kind != Kind::Unknown && *kind != Kind::Unknown.list();
        offers.retain(|offer| offer.kind == *kind && is_known);
        offers.extend(
            variables()
                .filter(|(_, it)| {
                    it.kind == *kind && is_known
                        || [&it.kind, kind].contains(&&Kind::Unknown)
                            && !matches!(it.kind, Kind::Closure(_))
                })
                .map(|(binding, it)| Offer {
                    text: it.name.clone(),
                    kind: it.kind.clone(),
                    is_reference: it.is_reference,
                    is_place: true,
                    is_loose: false,
                    cost: 2 - self.bonus(binding) / 2,
                }),
        );
        offers
    }
}
