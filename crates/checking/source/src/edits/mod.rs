//! Lists the small edits of a function, from the most likely to mend a slip to the least likely.
//!
//! The search for a learner's slip tries them on a wrong answer, and the audit on a right one.

mod calls;
mod candidates;
mod edit;
mod editor;
mod missing;
mod moves;
mod operators;
mod slip;
mod statements;
mod values;

use std::collections::HashSet;

use crate::{
    syntax::ShouldStop,
    tree::{Form, Id, Tree},
};
pub(crate) use edit::changed;
pub use edit::{Change, Edit};
use editor::Editor;
pub use slip::Slip;

/// Methods of `Figure` and `Series` that affect no verdict.
const STYLING: &str = "label colour dashed with_dots x_range y_range x_names";

/// Adds the edits of one node.
type Family<'a> = fn(&mut Editor<'a>, Id);

impl Tree {
    /// The most likely edit is first. Code that only styles a figure is not edited.
    ///
    /// If the work is stopped, it returns the edits so far. It takes the families one at a time, the
    /// quickest first, so that those edits cover the whole function.
    pub fn edits(&self, should_stop: ShouldStop) -> Vec<Edit> {
        let (mut expressions, mut statements, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
        for id in (0..self.nodes.len()).take_while(|_| !should_stop()) {
            match self.nodes[id].form {
                _ if self.is_styling(id) => {}
                Form::Block => blocks.push(id),
                Form::Let(_) | Form::Statement => statements.push(id),
                _ => expressions.push(id),
            }
        }
        // The family of operators has two entries: one changes what is there, and one adds terms.
        let families: [(Family, &[Id]); 6] = [
            (Editor::edit_operators, &expressions),
            (Editor::add_terms, &expressions),
            (Editor::edit_calls, &expressions),
            (Editor::edit_value, &expressions),
            (Editor::edit_statement, &statements),
            (Editor::add_statements, &blocks),
        ];
        let (mut editor, mut all) = (Editor::new(self, should_stop), Vec::new());
        for (add_edits, nodes) in families {
            let mut origins = Vec::new();
            for &id in nodes {
                if !editor.is_done() {
                    add_edits(&mut editor, id);
                    origins.resize(editor.edits.len(), id);
                }
            }
            all.extend(origins.into_iter().zip(editor.edits.drain(..)));
        }
        all.sort_by_key(|(id, edit)| (edit.cost, *id));
        let mut seen = HashSet::new();
        let is_new = |edit: &Edit| {
            let changes_something = edit
                .changes
                .iter()
                .any(|(bytes, new)| self.at(bytes) != new);
            changes_something && seen.insert(edit.changes.clone())
        };
        all.into_iter()
            .map(|(_, edit)| edit)
            .filter(is_new)
            .collect()
    }

    fn is_styling(&self, id: Id) -> bool {
        let is_argument = |id: Id| {
            !self.is_first_child(id)
                && self.nodes[id]
                    .parent
                    .is_some_and(|it| self.is_call_of(it, STYLING))
        };
        let is_note =
            |id: Id| self.nodes[id].kind.is("Series") && self.text(id).contains("Role::Note");
        self.is_call_of(id, STYLING) || self.ancestors(id).any(|it| is_argument(it) || is_note(it))
    }
}
