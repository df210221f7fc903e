//! Edits that add a statement.
//!
//! | Before | After |
//! |---|---|
//! | `if error < lowest { best = i; }` | `if error < lowest { best = i; lowest = error; }` |
//! | `a.swap(i, pivot);` | `a.swap(i, pivot); b.swap(i, pivot);` |

use super::{edit::changed, editor::Editor, slip::Slip, statements::Gap};
use crate::{
    kind::Kind,
    tree::{Form, Id},
};

impl Editor<'_> {
    /// Adds the statements that may be missing from a block.
    pub(super) fn add_statements(&mut self, block: Id) {
        let (tree, gaps) = (self.tree, self.gaps(block));
        let is_branch = tree.parent_form(block) == Some(&Form::If);
        for (i, gap) in gaps.iter().enumerate() {
            if self.is_done() {
                return;
            }
            let is_last = i + 1 == gaps.len();
            let extra = match (is_last, i) {
                (true, _) => i32::from(!is_branch),
                (_, 0) => 2,
                _ => 3,
            };
            for (cost, statement) in self.missing_statements(gap, is_last) {
                let beside = &tree.nodes[gap.after].bytes;
                let line = match gap.after == block {
                    true => {
                        tree.source[..beside.start]
                            .rfind('\n')
                            .map_or(0, |at| at + 1)..beside.start + 1
                    }
                    false => {
                        tree.at(beside)
                            .rfind('\n')
                            .map_or(beside.start, |at| beside.start + at + 1)
                            ..beside.end
                    }
                };
                self.add(
                    Slip::MissingStatement,
                    cost + extra,
                    line,
                    vec![Self::inserted(gap, &statement)],
                );
                self.mark_separable(true);
            }
        }
    }

    fn missing_statements(&self, gap: &Gap, is_last: bool) -> Vec<(i32, String)> {
        let (tree, mut all) = (self.tree, Vec::new());
        let candidates = |kind: &Kind| {
            let mut candidates = self.candidates(gap.block, gap.byte, &gap.scope, kind);
            candidates.retain(|it| it.kind == *kind && it.cost <= 4);
            candidates.into_iter()
        };
        // Inside an `if`, a value from the condition is the most likely one to be assigned.
        let test = tree.nodes[gap.block]
            .parent
            .map(|it| tree.text(tree.nodes[it].children[0]))
            .unwrap_or_default();
        for &binding in gap.scope.iter().take_while(|_| !self.is_done()) {
            let variable = &tree.bindings[binding];
            // If a `mut` variable never changes, an assignment to it is probably what is missing.
            let (name, cost) = (&variable.name, if self.is_changed[binding] { 3 } else { 0 });
            if self.is_var(name) {
                all.extend(
                    candidates(&Kind::Tensor)
                        .map(|it| (cost + it.cost, format!("{name}.set({})?;", it.borrowed()))),
                );
            }
            if !variable.is_mut {
                continue;
            }
            for candidate in candidates(&variable.kind).filter(|it| it.text != *name) {
                let is_reset = candidate.text.parse() == Ok(0.0);
                let cost = cost
                    + if is_reset || test.contains(&candidate.text) {
                        1
                    } else {
                        candidate.cost
                    };
                all.push((cost, format!("{name} = {};", candidate.owned())));
                if variable.kind.is_number() && !is_reset {
                    all.push((
                        cost + i32::from(candidate.text != "1") * 2 - 1,
                        format!("{name} += {};", candidate.owned()),
                    ));
                }
            }
            if let Kind::List(item) = &variable.kind
                && **item != Kind::Unknown
            {
                all.extend(
                    candidates(item)
                        .map(|it| (cost + it.cost, format!("{name}.push({});", it.owned()))),
                );
                all.extend(
                    ["clear", "reverse"].map(|call| (cost + 3, format!("{name}.{call}();"))),
                );
                all.extend((**item == Kind::Int).then(|| (cost + 3, format!("{name}.sort();"))));
            }
        }
        // If the function assigns to an item such as `a[i][j]` elsewhere, it may have to here too.
        for cell in tree
            .inside(tree.body(gap.block))
            .filter(|&it| tree.nodes[it].form == Form::Index)
        {
            if matches!(tree.parent_form(cell), Some(Form::Assign(_)))
                && tree.is_first_child(cell)
                && self.is_reusable(cell, &gap.scope)
            {
                let plain =
                    candidates(&tree.nodes[cell].kind).filter(|it| it.cost < 3 || it.text == "0.0");
                all.extend(plain.map(|it| (4, format!("{} = {};", tree.text(cell), it.owned()))));
            }
        }
        // Repeats the previous statement for another variable, as in `a.swap(i, j); b.swap(i, j);`.
        if let (Form::Statement, Some((used, own))) = (
            &tree.nodes[gap.after].form,
            tree.variables(gap.after).next(),
        ) && tree.is_written(used)
            && tree.moved(gap.after).next().is_none()
            && tree
                .inside(gap.after)
                .all(|it| tree.nodes[it].form != Form::Block)
        {
            for other in gap
                .scope
                .iter()
                .filter(|&&it| it != own)
                .map(|&it| &tree.bindings[it])
                .filter(|it| it.is_mut && !tree.text(gap.after).contains(&format!("&{}", it.name)))
            {
                let renamed = [(tree.nodes[used].bytes.clone(), other.name.clone())];
                let is_reordered =
                    matches!(other.kind, Kind::List(_)) && tree.text(gap.after).contains(".swap(");
                if is_reordered
                    || other.kind == tree.bindings[own].kind && other.kind != Kind::Unknown.list()
                {
                    all.push((
                        1,
                        changed(&tree.source, tree.nodes[gap.after].bytes.clone(), &renamed),
                    ));
                }
            }
        }
        let is_in_loop = tree
            .ancestors(gap.block)
            .any(|it| tree.nodes[it].form == Form::Loop);
        if is_last && is_in_loop && tree.parent_form(gap.block) == Some(&Form::If) {
            all.extend(["break;", "continue;"].map(|jump| (3, jump.into())));
        }
        all
    }
}
