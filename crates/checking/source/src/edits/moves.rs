//! Edits that move a statement. They belong to the family of statements.
//!
//! | Before | After |
//! |---|---|
//! | `w -= step; losses.push(loss(w));` | `losses.push(loss(w)); w -= step;` |
//! | `for x in all { sum += x; sum /= n; }` | `for x in all { sum += x; } sum /= n;` |
//!
//! Every gap of the function is considered. A move becomes an edit if it can change the result,
//! and if it is likely to compile.

use std::ops::Range;

use super::{editor::Editor, slip::Slip, statements::Gap};
use crate::tree::{Form, Id, Tree};

impl Editor<'_> {
    /// Adds an edit for each gap that the statement `id` may belong in.
    pub(super) fn move_around(&mut self, id: Id) {
        let (tree, changing) = (self.tree, self.changing(id));
        let is_other_block =
            |&it: &Id| tree.nodes[it].form == Form::Block && !tree.inside(id).contains(&it);
        let blocks = tree.inside(tree.body(id)).filter(is_other_block);
        let gaps: Vec<Gap> = blocks.flat_map(|block| self.gaps(block)).collect();
        for gap in &gaps {
            if self.is_done() {
                return;
            }
            let possible = Move::new(tree, id, gap);
            if let Some((slip, cost)) = possible.slip_and_cost(&changing)
                && possible.keeps_variables_in_scope()
                && !possible.uses_a_moved_value()
            {
                let bytes = &tree.nodes[id].bytes;
                let removal = (bytes.clone(), String::new());
                let changes = vec![removal, Self::inserted(gap, tree.text(id))];
                self.add(slip, cost as i32, bytes.clone(), changes);
                self.mark_separable(tree.declared_by(id).is_empty());
            }
        }
    }

    /// The variables of a statement that change somewhere in the function. If there are none, the
    /// statement gives the same result in any position.
    fn changing(&self, id: Id) -> Vec<usize> {
        let used = self.tree.variables(id).map(|(_, binding)| binding);
        let all = used.chain(self.tree.declared_by(id).iter().copied());
        let changes = |&it: &usize| {
            let variable = &self.tree.bindings[it];
            self.is_changed[it] || variable.is_mut || variable.kind.is("Rng")
        };
        all.filter(changes).collect()
    }
}

/// One statement, and one gap that it could go to.
struct Move<'a> {
    tree: &'a Tree,
    statement: Id,
    gap: &'a Gap,
    /// The nodes that lie wholly between the two, in order.
    crossed: Vec<Id>,
    /// How many blocks the statement enters, and how many it leaves.
    entered: usize,
    left: usize,
}

impl<'a> Move<'a> {
    fn new(tree: &'a Tree, statement: Id, gap: &'a Gap) -> Self {
        let node = &tree.nodes[statement];
        let block = node.parent.unwrap_or(statement);
        let between = node.bytes.end.min(gap.byte)..node.bytes.start.max(gap.byte);
        let is_between = |&it: &Id| within(&tree.nodes[it].bytes, &between);
        // Counts the blocks that contain `one` and do not contain `other`.
        let blocks_around_only = |one: Id, other: Id| {
            tree.ancestors(one)
                .take_while(|&it| !tree.inside(it).contains(&other))
                .filter(|&it| tree.nodes[it].form == Form::Block)
                .count()
        };
        Self {
            tree,
            statement,
            gap,
            crossed: Vec::from_iter(tree.inside(tree.body(statement)).filter(is_between)),
            entered: blocks_around_only(gap.block, block),
            left: blocks_around_only(block, gap.block),
        }
    }

    /// `None` if the move is not worth trying. `changing` is from [`Editor::changing`].
    fn slip_and_cost(&self, changing: &[usize]) -> Option<(Slip, usize)> {
        let is_let = !self.tree.declared_by(self.statement).is_empty();
        // The order matters only beside a use of a variable that changes, or beside a jump.
        let order_matters = |&it: &Id| match self.tree.nodes[it].form {
            Form::Variable(binding) => changing.contains(&binding),
            Form::Jump => !is_let,
            _ => false,
        };
        match (self.entered, self.left) {
            (0, 0) if self.crossed.iter().any(order_matters) => {
                Some((Slip::Sequence, 1 + self.statements_passed().min(3)))
            }
            (0, levels @ 1..=2) | (levels @ 1..=2, 0) if !changing.is_empty() => {
                match self.is_at_a_brace() {
                    true => Some((Slip::Placement, levels + 1)),
                    // A `let` does the same anywhere before its uses, so those gaps are enough.
                    false if is_let => None,
                    false => Some((Slip::Placement, levels + 4)),
                }
            }
            _ => None,
        }
    }

    /// How many statements it passes. A loop with all the statements inside it counts as one.
    fn statements_passed(&self) -> usize {
        let is_crossed = |id: Id| self.crossed.binary_search(&id).is_ok();
        let is_outermost_statement = |&&id: &&Id| {
            let node = &self.tree.nodes[id];
            matches!(node.form, Form::Let(_) | Form::Statement)
                && !node.parent.is_some_and(is_crossed)
        };
        self.crossed.iter().filter(is_outermost_statement).count()
    }

    /// Whether the gap is where a misplaced statement usually belongs: first or last in the block
    /// that it enters, or just before or after the block that it leaves.
    fn is_at_a_brace(&self) -> bool {
        let (tree, gap) = (self.tree, self.gap);
        let neighbours = &tree.nodes[gap.block].children;
        if self.entered > 0 {
            return gap.after == gap.block || neighbours.last() == Some(&gap.after);
        }
        let follows_the_gap = |&&it: &&Id| tree.nodes[it].bytes.start >= gap.byte;
        let holds_the_statement = |&it: &Id| tree.inside(it).contains(&self.statement);
        let next = neighbours.iter().find(follows_the_gap);
        self.statements_passed() == 0
            || holds_the_statement(&gap.after)
            || next.is_some_and(holds_the_statement)
    }

    /// Whether the gap has the variables that the statement uses, and comes before each use of the
    /// variables that it declares.
    fn keeps_variables_in_scope(&self) -> bool {
        let (tree, declared) = (self.tree, self.tree.declared_by(self.statement));
        let new_scope = self.gap.byte..tree.nodes[self.gap.block].bytes.end;
        let is_in_scope = |(used, binding): (Id, usize)| {
            !declared.contains(&binding) || within(&tree.nodes[used].bytes, &new_scope)
        };
        tree.has_its_variables_in(self.statement, &self.gap.scope)
            && tree.variables(tree.body(self.statement)).all(is_in_scope)
    }

    /// Whether a variable would be used after its value has been moved, which does not compile.
    fn uses_a_moved_value(&self) -> bool {
        let (tree, own) = (self.tree, &[self.statement][..]);
        let (earlier, later) = match self.gap.byte > tree.nodes[self.statement].bytes.start {
            true => (&self.crossed[..], own),
            false => (own, &self.crossed[..]),
        };
        let moved: Vec<usize> = earlier.iter().flat_map(|&it| tree.moved(it)).collect();
        let mut later_uses = later.iter().flat_map(|&it| tree.variables(it));
        // The block that it enters may be a loop, which would move the same value again.
        let may_move_twice = self.entered > 0 && tree.moved(self.statement).next().is_some();
        may_move_twice || later_uses.any(|(_, binding)| moved.contains(&binding))
    }
}

fn within(inner: &Range<usize>, outer: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
