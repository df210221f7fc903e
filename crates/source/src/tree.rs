//! Some functions of an answer as a plain tree, whose nodes know their text, type and scope.

use std::{ops::Range, sync::Arc};

use crate::{kind::Kind, reader, syntax};

pub(crate) type Id = usize;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    /// A variable, by its index among the bindings.
    Variable(usize),
    /// A constant, a variant or a function.
    Path,
    Literal,
    /// With the operator's place. The children are the operands.
    Binary(Range<usize>),
    Assign(Range<usize>),
    Range(Range<usize>),
    Unary,
    Reference,
    Paren,
    Cast,
    Index,
    Try,
    /// With the place of the name. The first child is what stands before the dot.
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

#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub name: String,
    pub kind: Kind,
    pub is_reference: bool,
    pub is_mut: bool,
    pub is_counter: bool,
    /// Before this byte rustc does not know what it holds, as with a new vector.
    pub is_typed_from: usize,
    /// Where its name is written. `None` for a constant.
    pub place: Option<usize>,
}

pub struct Tree {
    pub(crate) source: String,
    /// Each comes before its children.
    pub(crate) nodes: Vec<Node>,
    pub(crate) bindings: Vec<Binding>,
}

impl Tree {
    /// The bodies of the `functions`, which are named as in an [`Outline`](crate::Outline).
    pub fn of(source: &str, functions: &[String]) -> Option<Self> {
        let (nodes, bindings) = syntax::with_tree(source, |file| reader::read(file, functions))?;
        let mut tree = Self {
            source: source.into(),
            nodes,
            bindings,
        };
        tree.forget_what_is_used_up();
        Some(tree)
    }

    /// Takes a variable out of scope once it has been moved, unless it can be filled again.
    fn forget_what_is_used_up(&mut self) {
        for id in 0..self.nodes.len() {
            let is_variable = matches!(self.nodes[id].form, Form::Variable(_));
            let gone = self
                .consumed(id)
                .find(|&it| is_variable && !self.bindings[it].is_mut);
            let block = self
                .ancestors(id)
                .find(|&it| self.nodes[it].form == Form::Block);
            if let (Some(gone), Some(block)) = (gone, block) {
                for later in id + 1..self.inside(block).end {
                    Arc::make_mut(&mut self.nodes[later].scope).retain(|&it| it != gone);
                }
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

    /// Whether it is stored into, or stands for a place that may be.
    pub(crate) fn is_written(&self, id: Id) -> bool {
        let Some(parent) = self.nodes[id].parent.filter(|_| self.is_first_child(id)) else {
            return false;
        };
        match &self.nodes[parent].form {
            Form::Assign(_) => true,
            Form::Reference => self.text(parent).starts_with("&mut"),
            Form::Index | Form::Field(_) | Form::Paren | Form::Unary => self.is_written(parent),
            // A call whose result is dropped is there for its effect.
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

    /// The variables that it uses up.
    pub(crate) fn consumed(&self, id: Id) -> impl Iterator<Item = usize> {
        let is_moved = |&(used, _): &(Id, usize)| {
            let (node, parent) = (&self.nodes[used], self.parent_form(used));
            let is_base = matches!(
                parent,
                Some(Form::Method(_) | Form::Field(_) | Form::Index | Form::Assign(_))
            );
            let is_lent = parent == Some(&Form::Reference) || is_base && self.is_first_child(used);
            !(is_lent || node.is_reference || node.kind.is_copy() || node.kind == Kind::Unknown)
        };
        self.variables(id)
            .filter(is_moved)
            .map(|(_, binding)| binding)
    }

    pub(crate) fn is_place(&self, id: Id) -> bool {
        matches!(
            self.nodes[id].form,
            Form::Variable(_) | Form::Index | Form::Field(_)
        )
    }

    /// Whether it is a call that gives a `Result` or an `Option`, which its parent opens.
    pub(crate) fn is_wrapped(&self, id: Id) -> bool {
        let opens = "unwrap expect context with_context unwrap_or ok_or";
        let is_opened = match self.parent_form(id) {
            Some(Form::Try) => true,
            Some(Form::Method(name)) => {
                self.is_first_child(id) && crate::kind::among(self.at(name), opens)
            }
            Some(Form::Paren) => self.nodes[id]
                .parent
                .is_some_and(|parent| self.is_wrapped(parent)),
            // A closure that only passes on a call most often passes on a `Result`.
            Some(Form::Closure) => matches!(self.nodes[id].form, Form::Call(_)),
            // What a function ends with, if it returns a `Result`.
            Some(Form::Block) if self.nodes[id].parent == Some(self.body(id)) => {
                self.source[..self.nodes[self.body(id)].bytes.start]
                    .trim_end()
                    .ends_with('>')
                    && !self.is_place(id)
            }
            _ => false,
        };
        let is_optional = matches!(&self.nodes[id].form, Form::Method(name) if crate::kind::among(self.at(name), "first last pop get min_by max_by find position"));
        is_opened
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
