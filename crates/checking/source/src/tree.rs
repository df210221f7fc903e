//! Some functions of an answer as a plain tree, with the text, the kind and the scope of each node.

use std::{ops::Range, sync::Arc};

use crate::kind::{Kind, among};

pub(crate) type Id = usize;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    /// A variable, by its index among the bindings.
    Variable(usize),
    /// A constant, a variant or a function.
    Path,
    Literal,
    /// These three have the operator's bytes. Their children are the operands.
    Binary(Range<usize>),
    Assign(Range<usize>),
    Range(Range<usize>),
    Unary,
    Reference,
    Paren,
    Cast,
    Index,
    Try,
    /// These three have the bytes of the name. The first child of a field or a method is its receiver.
    Field(Range<usize>),
    Method(Range<usize>),
    Call(Range<usize>),
    /// A tuple, an array, a struct, or a macro's arguments.
    Group,
    Closure,
    If,
    Loop,
    /// `return`, `break` or `continue`.
    Jump,
    Block,
    /// With the bindings that it makes.
    Let(Vec<usize>),
    /// An expression with its semicolon, or one that needs none.
    Statement,
    Other,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub form: Form,
    pub bytes: Range<usize>,
    pub kind: Kind,
    pub is_reference: bool,
    pub parent: Option<Id>,
    pub children: Vec<Id>,
    /// The bindings that can be named here.
    pub scope: Arc<Vec<usize>>,
    /// For a block: the bindings that its function, loop, closure or test makes for it.
    pub entered_with: Vec<usize>,
}

/// One declaration of a variable, a parameter or a constant.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub name: String,
    pub kind: Kind,
    pub is_reference: bool,
    pub is_mut: bool,
    /// Whether it is the integer variable of a `for` loop.
    pub is_counter: bool,
    /// rustc does not know its full type before this byte. For example, the type of an empty
    /// vector is known only after the first `push`.
    pub is_typed_from: usize,
    /// Where its name is written. `None` for a constant.
    pub place: Option<usize>,
}

pub struct Tree {
    pub(crate) source: String,
    /// Each node comes before its children.
    pub(crate) nodes: Vec<Node>,
    pub(crate) bindings: Vec<Binding>,
}

impl Tree {
    /// Takes a variable out of scope after it has been moved, unless it can be assigned again.
    pub(crate) fn remove_moved_variables_from_scope(&mut self) {
        // For each binding, the node up to which it cannot be used.
        let mut moved_until = vec![0; self.bindings.len()];
        for id in 0..self.nodes.len() {
            if self.nodes[id].scope.iter().any(|&it| id < moved_until[it]) {
                Arc::make_mut(&mut self.nodes[id].scope).retain(|&it| id >= moved_until[it]);
            }
            if let Form::Variable(binding) = self.nodes[id].form
                && !self.bindings[binding].is_mut
                && self.moved(id).next().is_some()
                && let Some(block) = self
                    .ancestors(id)
                    .find(|&it| self.nodes[it].form == Form::Block)
            {
                moved_until[binding] = moved_until[binding].max(self.inside(block).end);
            }
        }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub(crate) fn text(&self, id: Id) -> &str {
        &self.source[self.nodes[id].bytes.clone()]
    }

    pub(crate) fn at(&self, bytes: &Range<usize>) -> &str {
        &self.source[bytes.clone()]
    }

    pub(crate) fn parent_form(&self, id: Id) -> Option<&Form> {
        Some(&self.nodes[self.nodes[id].parent?].form)
    }

    pub(crate) fn is_first_child(&self, id: Id) -> bool {
        self.nodes[id]
            .parent
            .is_some_and(|parent| self.nodes[parent].children[0] == id)
    }

    /// The node itself, and then those around it.
    pub(crate) fn ancestors(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self.nodes[id].parent)
    }

    /// The node itself, and all inside it.
    pub(crate) fn inside(&self, id: Id) -> Range<Id> {
        let last = std::iter::successors(Some(id), |&id| self.nodes[id].children.last().copied());
        id..last.last().unwrap_or(id) + 1
    }

    /// The body of the function that it is in.
    pub(crate) fn body(&self, id: Id) -> Id {
        self.ancestors(id).last().unwrap_or(id)
    }

    /// Each use of a variable inside it, with the binding.
    pub(crate) fn variables(&self, id: Id) -> impl Iterator<Item = (Id, usize)> {
        self.inside(id).filter_map(|id| match self.nodes[id].form {
            Form::Variable(binding) => Some((id, binding)),
            _ => None,
        })
    }

    /// Whether it is assigned to or changed, or is part of a place that is.
    pub(crate) fn is_written(&self, id: Id) -> bool {
        let Some(parent) = self.nodes[id].parent.filter(|_| self.is_first_child(id)) else {
            return false;
        };
        match &self.nodes[parent].form {
            Form::Assign(_) => true,
            Form::Reference => self.text(parent).starts_with("&mut"),
            Form::Index | Form::Field(_) | Form::Paren | Form::Unary => self.is_written(parent),
            // If the result of a method is dropped, the method must change its receiver.
            Form::Method(_) => {
                let mut around = self
                    .ancestors(parent)
                    .skip(1)
                    .map(|id| &self.nodes[id].form);
                self.is_place(id)
                    && around.find(|form| **form != Form::Try) == Some(&Form::Statement)
            }
            _ => false,
        }
    }

    /// The variables that are moved inside it.
    pub(crate) fn moved(&self, id: Id) -> impl Iterator<Item = usize> {
        let is_moved = |&(used, _): &(Id, usize)| {
            let (node, parent) = (&self.nodes[used], self.parent_form(used));
            let is_assigned = matches!(parent, Some(Form::Assign(_))) && self.is_first_child(used);
            let is_borrowed = parent == Some(&Form::Reference) || self.is_base(used) || is_assigned;
            !(is_borrowed || node.is_reference || node.kind.is_copy() || node.kind == Kind::Unknown)
        };
        self.variables(id)
            .filter(is_moved)
            .map(|(_, binding)| binding)
    }

    /// The bindings that it makes, if it is a `let` statement.
    pub(crate) fn declared_by(&self, id: Id) -> &[usize] {
        match &self.nodes[id].form {
            Form::Let(made) => made,
            _ => &[],
        }
    }

    /// Whether each variable inside it is in `scope`, or is declared inside it.
    pub(crate) fn has_its_variables_in(&self, id: Id, scope: &[usize]) -> bool {
        self.variables(id).all(|(_, binding)| {
            let place = self.bindings[binding].place;
            scope.contains(&binding) || place.is_some_and(|at| self.nodes[id].bytes.contains(&at))
        })
    }

    /// Whether it is a statement that starts with `return`, `break` or `continue`.
    pub(crate) fn is_jump_statement(&self, id: Id) -> bool {
        let first = self.nodes[id].children.first();
        first.is_some_and(|&it| self.nodes[it].form == Form::Jump)
    }

    /// Whether it is a call of one of these space-separated methods.
    pub(crate) fn is_call_of(&self, id: Id, methods: &str) -> bool {
        matches!(&self.nodes[id].form, Form::Method(name) if among(self.at(name), methods))
    }

    /// Whether a method is called on it.
    pub(crate) fn is_receiver(&self, id: Id) -> bool {
        matches!(self.parent_form(id), Some(Form::Method(_))) && self.is_first_child(id)
    }

    /// Whether a method is called on it, or a field or an item is taken from it.
    pub(crate) fn is_base(&self, id: Id) -> bool {
        let parent = self.parent_form(id);
        matches!(parent, Some(Form::Method(_) | Form::Field(_) | Form::Index))
            && self.is_first_child(id)
    }

    /// Whether it is a variable, a field or an item.
    pub(crate) fn is_place(&self, id: Id) -> bool {
        matches!(
            self.nodes[id].form,
            Form::Variable(_) | Form::Index | Form::Field(_)
        )
    }

    /// Whether it is a call that gives a `Result` or an `Option`, which its parent unwraps.
    pub(crate) fn is_wrapped(&self, id: Id) -> bool {
        let unwrapping = "unwrap expect context with_context unwrap_or ok_or";
        let is_unwrapped = match self.parent_form(id) {
            Some(Form::Try) => true,
            Some(Form::Method(name)) => self.is_first_child(id) && among(self.at(name), unwrapping),
            Some(Form::Paren) => self.nodes[id]
                .parent
                .is_some_and(|parent| self.is_wrapped(parent)),
            // If the body of a closure is just one call, that call usually gives a `Result`.
            Some(Form::Closure) => matches!(self.nodes[id].form, Form::Call(_)),
            // The last expression of a function that returns a `Result`.
            Some(Form::Block) if self.nodes[id].parent == Some(self.body(id)) => {
                self.source[..self.nodes[self.body(id)].bytes.start]
                    .trim_end()
                    .ends_with('>')
                    && !self.is_place(id)
            }
            _ => false,
        };
        let is_optional = self.is_call_of(id, "first last pop get min_by max_by find position");
        is_unwrapped
            || is_optional
            || ["Ok(", "Some("]
                .iter()
                .any(|start| self.text(id).starts_with(start))
    }

    pub(crate) fn is_expression(&self, id: Id) -> bool {
        !matches!(
            self.nodes[id].form,
            Form::Block | Form::Let(_) | Form::Statement
        )
    }
}
