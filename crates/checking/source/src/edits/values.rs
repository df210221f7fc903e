//! Edits that put another value in an expression's place: a variable, a part of it, or an
//! expression that the function has elsewhere or could well have.
//!
//! | Before | After |
//! |---|---|
//! | `coefficients[0]` | `coefficients[k]` |
//! | `mse(&fit, &train.y)` | `mse(&fit, &test.y)` |
//! | `total / n as f64` | `total` |
//! | `&x` | `&with_ones(&x)?`, if the function does that to another tensor |

use super::{
    candidates::{Candidate, LONGEST_REUSED},
    edit::changed,
    editor::Editor,
    slip::Slip,
};
use crate::{
    kind::Kind,
    tree::{Form, Id},
};

impl Editor<'_> {
    pub(super) fn edit_value(&mut self, id: Id) {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        let is_looped_over = tree.parent_form(id) == Some(&Form::Loop);
        if !self.is_plain_value(id)
            || node.kind.is("Figure") && !tree.is_place(id)
            || self.is_iterator(id) && !is_looped_over
        {
            return;
        }
        let core = if node.form == Form::Reference {
            node.children[0]
        } else {
            id
        };
        let own_cost = match tree.nodes[core].form {
            Form::Variable(_) => 0,
            Form::Literal | Form::Field(_) | Form::Index | Form::Path => 1,
            _ => 2,
        };
        let is_written = tree.is_written(id);
        for candidate in self.candidates(id, node.bytes.start, &node.scope, &node.kind) {
            let is_guess = [&candidate.kind, &node.kind].contains(&&Kind::Unknown);
            // A list cannot be borrowed for its own index while it is changed.
            let is_own_index = tree.ancestors(id).skip(1).take(3).any(|it| {
                tree.nodes[it].form == Form::Index
                    && tree.is_written(it)
                    && tree.variables(it).next().is_some_and(|(root, _)| {
                        root != id
                            && candidate.text.starts_with(tree.text(root))
                            && candidate.text.contains(".len()")
                    })
            });
            if !is_own_index
                && candidate.text != tree.text(core)
                && (!is_written || self.can_be_written(&candidate.text, &node.scope))
                && (!is_guess || own_cost == 0)
            {
                self.put(
                    Slip::Value,
                    own_cost + candidate.cost + 3 * i32::from(is_guess),
                    id,
                    &candidate,
                );
            }
        }
        if is_written || node.kind == Kind::Unknown {
            return self.rename_everywhere(id);
        }
        // Replaces the expression by one of its parts.
        for part in tree.inside(core).skip(1) {
            if tree.nodes[part].kind == node.kind
                && !self.is_done()
                && self.is_reusable(part, &node.scope)
            {
                let levels = tree.ancestors(part).take_while(|&it| it != core);
                let levels = levels.filter(|&it| {
                    !matches!(tree.nodes[it].form, Form::Paren | Form::Reference)
                        && !tree.is_wrapped(it)
                });
                self.put(
                    Slip::Surplus,
                    (2 * levels.count() as i32).min(6),
                    id,
                    &self.candidate_of(part, 0),
                );
            }
        }
        if tree.nodes[core].form != Form::Literal {
            self.wrap_like_others(id, core);
        }
        self.rename_everywhere(core);
    }

    /// Whether `text` is a place in a variable that may be changed.
    fn can_be_written(&self, text: &str, scope: &[usize]) -> bool {
        let (root, rest) = text.split_at(text.find(['[', '.', ' ']).unwrap_or(text.len()));
        let is_open = |&it: &usize| self.tree.bindings[it].is_mut || self.is_changed[it];
        !rest.contains(['(', ' '])
            && scope
                .iter()
                .any(|it| self.tree.bindings[*it].name == root && is_open(it))
    }

    /// Puts `candidate` where a node is, as a reference if that is one.
    fn put(&mut self, slip: Slip, cost: i32, id: Id, candidate: &Candidate) {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        let is_borrowed = tree.is_written(id)
            || node.form != Form::Try
                && (tree.is_base(id) || tree.parent_form(id) == Some(&Form::Reference));
        if tree.is_receiver(id) && candidate.text.parse::<f64>().is_ok() {
            return;
        }
        let new = match node.is_reference {
            true if tree.text(id).starts_with("&mut") && !candidate.is_reference => {
                format!("&mut {}", candidate.text)
            }
            _ if is_borrowed => candidate.text.clone(),
            true if !node.kind.is_number() || node.form == Form::Reference => candidate.borrowed(),
            true => candidate.text.clone(),
            false => candidate.owned(),
        };
        match candidate.needs_parentheses && !new.starts_with('&') {
            true => self.replace_by_operation(slip, cost, id, new),
            false => self.replace(slip, cost, id, new),
        }
    }

    /// Passes a value through a call that the function makes on another value of the same kind.
    /// For example, if it has `scaler.apply(&train)?`, then `test` becomes `scaler.apply(&test)?`.
    fn wrap_like_others(&mut self, id: Id, core: Id) {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        let own = self.candidate_of(core, 0);
        for other in tree
            .inside(tree.body(id))
            .filter(|&other| !tree.inside(other).contains(&id))
        {
            let model = &tree.nodes[other];
            let call = if model.form == Form::Try {
                model.children[0]
            } else {
                other
            };
            if model.kind != node.kind
                || self.is_iterator(other)
                || self.is_untyped(other)
                || self.is_untyped(core)
                || tree.is_wrapped(other)
                || !matches!(
                    tree.nodes[call].form,
                    Form::Call(_) | Form::Method(_) | Form::Index
                )
            {
                continue;
            }
            for &slot in tree.nodes[call]
                .children
                .iter()
                .filter(|&&slot| tree.nodes[slot].kind == node.kind && !tree.is_wrapped(slot))
            {
                let in_scope = |(used, binding)| {
                    tree.inside(slot).contains(&used) || node.scope.contains(&binding)
                };
                if tree.variables(other).all(in_scope)
                    && !self.is_var(tree.text(slot))
                    && tree.moved(other).count() == tree.moved(slot).count()
                    && model.bytes.len() - tree.nodes[slot].bytes.len() <= LONGEST_REUSED
                {
                    let filling = match (tree.is_receiver(slot), tree.nodes[slot].is_reference) {
                        (true, _) => self.parenthesised(core),
                        (_, true) => own.borrowed(),
                        _ => own.owned(),
                    };
                    let text = changed(
                        &tree.source,
                        model.bytes.clone(),
                        &[(tree.nodes[slot].bytes.clone(), filling)],
                    );
                    self.put(
                        Slip::MissingCall,
                        5,
                        id,
                        &Candidate {
                            text,
                            ..self.candidate_of(other, 0)
                        },
                    );
                }
            }
        }
    }

    /// Replaces several uses of a variable at once, within one call, statement or block. For
    /// example, `mse(&fit(&train.x), &train.y)` becomes `mse(&fit(&test.x), &test.y)`.
    fn rename_everywhere(&mut self, id: Id) {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        let Form::Variable(own) = node.form else {
            return;
        };
        let uses = |within: Id, of: usize| -> Vec<Id> {
            tree.variables(within)
                .filter(|it| it.1 == of)
                .map(|it| it.0)
                .collect()
        };
        let mut counts = vec![1];
        for within in tree.ancestors(id).skip(1) {
            let own_uses: Vec<Id> = uses(within, own)
                .into_iter()
                .filter(|&it| it >= id)
                .collect();
            let is_wide = tree.nodes[within].form == Form::Block;
            let is_new = !counts.contains(&own_uses.len()) && own_uses.len() <= 4;
            counts.push(own_uses.len());
            for &other in node.scope.iter().filter(|&&it| {
                it != own
                    && tree.bindings[it].kind == node.kind
                    && node.kind != Kind::Unknown.list()
            }) {
                if self.is_done() {
                    return;
                }
                let renamed = |ids: &[Id], to: usize| -> Vec<_> {
                    ids.iter()
                        .map(|&it| (tree.nodes[it].bytes.clone(), tree.bindings[to].name.clone()))
                        .collect()
                };
                let can_take = |ids: &[Id], to: usize| {
                    let variable = &tree.bindings[to];
                    ids.iter().all(|&it| {
                        (tree.is_base(it) || tree.nodes[it].is_reference == variable.is_reference)
                            && (!tree.is_written(it)
                                || self.can_be_written(&variable.name, &node.scope))
                    })
                };
                let (is_new, can_swap) = (
                    is_new && can_take(&own_uses, other),
                    can_take(&own_uses, other) && can_take(&uses(within, other), own),
                );
                if is_new
                    && own_uses
                        .iter()
                        .all(|&it| tree.nodes[it].scope.contains(&other))
                {
                    let cost = 3 + 2 * i32::from(is_wide) - self.bonus(other) / 2;
                    self.add(
                        Slip::Value,
                        cost,
                        node.bytes.clone(),
                        renamed(&own_uses, other),
                    );
                }
                // Also swaps the two variables throughout a statement.
                let others = uses(within, other);
                if can_swap
                    && !tree.is_expression(within)
                    && !is_wide
                    && others.first().is_some_and(|&it| it > id)
                    && own_uses == uses(within, own)
                {
                    let changes = [renamed(&own_uses, other), renamed(&others, own)].concat();
                    self.add(Slip::Order, 4, node.bytes.clone(), changes);
                }
            }
            if is_wide {
                break;
            }
        }
    }
}
