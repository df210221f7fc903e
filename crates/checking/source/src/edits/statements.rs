//! Edits that drop, move or rewrite a whole statement.
//!
//! | Before | After |
//! |---|---|
//! | `let mut sum = 0.0; for row in rows { … }` | `for row in rows { let mut sum = 0.0; … }` |
//! | `let best = error;` | `best = error;` |
//! | `x.abs();` | `x = x.abs();` |
//!
//! The edits that move a statement are in `moves.rs`.

use super::{edit::Change, editor::Editor, slip::Slip};
use crate::tree::{Form, Id};

/// A place between statements.
pub(super) struct Gap {
    pub byte: usize,
    pub block: Id,
    /// The statement before it. For the first gap, this is the block.
    pub after: Id,
    /// The bindings that a statement could use here.
    pub scope: Vec<usize>,
}

impl Editor<'_> {
    pub(super) fn edit_statement(&mut self, id: Id) {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        if tree.text(id).starts_with("print") || tree.is_jump_statement(id) {
            return;
        }
        match (&node.form, node.children.first()) {
            (Form::Let(made), Some(&value)) => {
                let hides = |&it: &usize| {
                    made.len() == 1 && tree.bindings[it].name == tree.bindings[made[0]].name
                };
                if let Some(&hidden) = node.scope.iter().find(|it| hides(it)) {
                    let new = format!("{} = {};", tree.bindings[hidden].name, tree.text(value));
                    self.assign(Slip::Shadowing, 1, id, hidden, new);
                    self.replace(Slip::SurplusStatement, 3, id, "");
                }
            }
            (Form::Statement, value) => {
                self.replace(Slip::SurplusStatement, 2, id, "");
                let is_kept = |&&it: &&usize| {
                    value.is_some_and(|&value| tree.bindings[it].kind == tree.nodes[value].kind)
                };
                for &target in node.scope.iter().filter(is_kept) {
                    let new = format!("{} = {}", tree.bindings[target].name, tree.text(id));
                    self.assign(Slip::UnusedResult, 1, id, target, new);
                }
            }
            _ => return,
        }
        self.move_around(id);
        self.swap_within(id);
    }

    /// Swaps two indices of an assignment, or the heads of two nested loops.
    fn swap_within(&mut self, id: Id) {
        let (tree, nodes) = (self.tree, &self.tree.nodes);
        let Some(&value) = nodes[id].children.first() else {
            return;
        };
        let head = |it: Id| {
            nodes[it].bytes.start
                ..nodes[it]
                    .children
                    .last()
                    .map_or(0, |&body| nodes[body].bytes.start)
        };
        match (&nodes[value].form, &nodes[value].children[..]) {
            (Form::Assign(_), &[left, right]) => {
                let indices = |side| {
                    tree.inside(side).filter(|&it| {
                        tree.parent_form(it) == Some(&Form::Index) && !tree.is_first_child(it)
                    })
                };
                for (a, b) in indices(left).flat_map(|a| indices(right).map(move |b| (a, b))) {
                    self.swap(Slip::Order, 4, a, b);
                }
            }
            (Form::Loop, &[_, body]) => {
                if let [only] = nodes[body].children[..]
                    && let Some(&inner) = nodes[only]
                        .children
                        .first()
                        .filter(|&&it| nodes[it].form == Form::Loop)
                    && tree
                        .variables(nodes[inner].children[0])
                        .all(|(_, it)| nodes[value].scope.contains(&it))
                {
                    let changes = [(value, inner), (inner, value)]
                        .map(|(old, new)| (head(old), tree.at(&head(new)).into()));
                    self.add(Slip::Order, 3, head(value), changes.into());
                }
            }
            _ => {}
        }
    }

    /// Replaces a statement by one that assigns to `target`, which may need a `mut` for that.
    fn assign(&mut self, slip: Slip, cost: i32, id: Id, target: usize, new: String) {
        let (bytes, variable) = (
            self.tree.nodes[id].bytes.clone(),
            &self.tree.bindings[target],
        );
        let mut changes = vec![(bytes.clone(), new)];
        match variable.place {
            _ if variable.is_mut => {}
            Some(at) if self.tree.nodes[self.tree.body(id)].bytes.contains(&at) => {
                changes.push((at..at, "mut ".into()))
            }
            _ => return,
        }
        self.add(slip, cost, bytes, changes);
    }

    /// The places in a block where a statement can be inserted, in order.
    pub(super) fn gaps(&self, block: Id) -> Vec<Gap> {
        let (tree, node) = (self.tree, &self.tree.nodes[block]);
        let mut gaps = vec![Gap {
            byte: node.bytes.start + 1,
            block,
            after: block,
            scope: node.scope.to_vec(),
        }];
        for &after in node.children.iter().take_while(|_| !self.is_done()) {
            let statement = &tree.nodes[after];
            let is_jump = tree.is_jump_statement(after);
            let mut scope = statement.scope.to_vec();
            let moved: Vec<usize> = tree.moved(after).collect();
            scope.retain(|it| !moved.contains(it) || tree.bindings[*it].is_mut);
            match &statement.form {
                Form::Let(made) => {
                    scope.retain(|&old| {
                        made.iter()
                            .all(|&new| tree.bindings[new].name != tree.bindings[old].name)
                    });
                    scope.extend(made);
                }
                Form::Statement if !is_jump && tree.text(after).ends_with([';', '}']) => {}
                // A loop's body gives no value, so something can follow its last `if`.
                Form::If if tree.parent_form(block) == Some(&Form::Loop) => {}
                _ => continue,
            }
            let byte = statement.bytes.end;
            gaps.push(Gap {
                byte,
                block,
                after,
                scope,
            });
        }
        gaps
    }

    pub(super) fn inserted(gap: &Gap, statement: &str) -> Change {
        (gap.byte..gap.byte, format!("\n{statement}"))
    }
}
