//! Edits that drop, move or rewrite a whole statement.
//!
//! | Before | After |
//! |---|---|
//! | `let mut sum = 0.0; for row in rows { … }` | `for row in rows { let mut sum = 0.0; … }` |
//! | `let best = error;` | `best = error;` |
//! | `x.abs();` | `x = x.abs();` |

use std::ops::Range;

use super::{edit::Change, editor::Editor, slip::Slip};
use crate::tree::{Form, Id};

/// A place between statements.
pub(super) struct Gap {
    pub byte: usize,
    pub block: Id,
    /// The statement before it. For the first gap, this is the block.
    pub after: Id,
    pub scope: Vec<usize>,
}

impl Editor<'_> {
    pub(super) fn edit_statement(&mut self, id: Id) {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        if tree.text(id).starts_with("print")
            || node
                .children
                .first()
                .is_some_and(|&it| tree.nodes[it].form == Form::Jump)
        {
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
            let is_jump = statement
                .children
                .first()
                .is_some_and(|&it| tree.nodes[it].form == Form::Jump);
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

    /// The variables in a statement that change somewhere. Without any, its position does not matter.
    fn changing(&self, id: Id) -> Vec<usize> {
        let made = match &self.tree.nodes[id].form {
            Form::Let(made) => made.as_slice(),
            _ => &[],
        };
        let all = self
            .tree
            .variables(id)
            .map(|it| it.1)
            .chain(made.iter().copied());
        let changes = |&it: &usize| {
            self.is_changed[it]
                || self.tree.bindings[it].is_mut
                || self.tree.bindings[it].kind.is("Rng")
        };
        all.filter(changes).collect()
    }

    fn move_around(&mut self, id: Id) {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        let (Some(block), changing) = (node.parent, self.changing(id)) else {
            return;
        };
        let made = match &node.form {
            Form::Let(made) => made.clone(),
            _ => Vec::new(),
        };
        let blocks = tree
            .inside(tree.body(id))
            .filter(|&it| tree.nodes[it].form == Form::Block);
        let gaps: Vec<Gap> = blocks
            .filter(|it| !tree.inside(id).contains(it))
            .flat_map(|it| self.gaps(it))
            .collect();
        for gap in gaps {
            if self.is_done() {
                return;
            }
            let between = node.bytes.end.min(gap.byte)..node.bytes.start.max(gap.byte);
            let crossed: Vec<Id> = tree
                .inside(tree.body(id))
                .filter(|&it| within(&tree.nodes[it].bytes, &between))
                .collect();
            let levels = |from: Id, to: Id| {
                tree.ancestors(from)
                    .take_while(|it| !tree.inside(*it).contains(&to))
                    .filter(|&it| tree.nodes[it].form == Form::Block)
                    .count()
            };
            let (inward, outward) = (levels(gap.block, block), levels(block, gap.block));
            let is_statement =
                |it: &&Id| matches!(tree.nodes[**it].form, Form::Let(_) | Form::Statement);
            let passed = crossed
                .iter()
                .filter(is_statement)
                .filter(|&&it| {
                    tree.nodes[it]
                        .parent
                        .is_some_and(|parent| crossed.binary_search(&parent).is_err())
                })
                .count();
            let interacts = |&it: &Id| match tree.nodes[it].form {
                Form::Variable(binding) => changing.contains(&binding),
                Form::Jump => made.is_empty(),
                _ => false,
            };
            let is_local = |binding: usize| {
                tree.bindings[binding]
                    .place
                    .is_some_and(|at| node.bytes.contains(&at))
            };
            let has_its_variables = tree
                .variables(id)
                .all(|(_, it)| gap.scope.contains(&it) || is_local(it));
            let reach = gap.byte..tree.nodes[gap.block].bytes.end;
            let comes_before_its_uses = tree
                .variables(tree.body(id))
                .all(|(user, it)| !made.contains(&it) || within(&tree.nodes[user].bytes, &reach));
            let (slip, cost) = match (inward, outward) {
                (0, 0) if crossed.iter().any(interacts) => (Slip::Sequence, 1 + passed.min(3)),
                (0, 1..=2) | (1..=2, 0) if !changing.is_empty() => {
                    let is_edge = gap.after == gap.block
                        || tree.nodes[gap.block].children.last() == Some(&gap.after);
                    let is_beside = passed == 0 || tree.ancestors(id).any(|it| it == gap.after);
                    let is_natural = if inward > 0 {
                        is_edge
                    } else {
                        is_beside
                            || tree.nodes[gap.block]
                                .children
                                .iter()
                                .find(|&&it| tree.nodes[it].bytes.start >= gap.byte)
                                .is_some_and(|&next| tree.inside(next).contains(&id))
                    };
                    // A `let` does the same anywhere before its uses, so one position is enough.
                    if !is_natural && !made.is_empty() {
                        continue;
                    }
                    (
                        Slip::Placement,
                        inward + outward + if is_natural { 1 } else { 4 },
                    )
                }
                _ => continue,
            };
            // A variable cannot be used after it has been moved.
            let (earlier, later) = if gap.byte > node.bytes.start {
                (&crossed[..], &[id][..])
            } else {
                (&[id][..], &crossed[..])
            };
            let moved: Vec<usize> = earlier.iter().flat_map(|&it| tree.moved(it)).collect();
            let is_too_late = later
                .iter()
                .flat_map(|&it| tree.variables(it))
                .any(|(_, it)| moved.contains(&it));
            let is_repeated = inward > 0 && tree.moved(id).next().is_some();
            if has_its_variables && comes_before_its_uses && !is_too_late && !is_repeated {
                let changes = vec![
                    (node.bytes.clone(), String::new()),
                    Self::inserted(&gap, tree.text(id)),
                ];
                self.add(slip, cost as i32, node.bytes.clone(), changes);
                self.mark_separable(made.is_empty());
            }
        }
    }

    pub(super) fn mark_separable(&mut self, is_separable: bool) {
        self.edits
            .last_mut()
            .into_iter()
            .for_each(|edit| edit.is_separable = is_separable);
    }
}

fn within(inner: &Range<usize>, outer: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
