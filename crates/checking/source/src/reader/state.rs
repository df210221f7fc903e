//! The nodes and the bindings that have been read so far, and the scope at the present point.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use syn::{Pat, Type};

use crate::{
    kind::Kind,
    syntax::ShouldStop,
    tree::{Binding, Form, Id, Node},
};

pub(super) struct Reader<'a> {
    pub nodes: Vec<Node>,
    pub bindings: Vec<Binding>,
    /// The bindings as an earlier pass found them.
    pub earlier: Vec<Binding>,
    pub scope: Arc<Vec<usize>>,
    /// The node whose children are being read.
    pub parent: Option<Id>,
    /// What the file's own functions return.
    pub results: BTreeMap<String, Kind>,
    /// The kind that the next closure will be called with.
    pub closure_input: Kind,
    pub should_stop: ShouldStop<'a>,
}

/// A node's form, its kind and whether it is a reference, which are known once its children are read.
pub(super) type Found = (Form, Kind, bool);

impl Reader<'_> {
    pub fn node(&mut self, bytes: Range<usize>, read: impl FnOnce(&mut Self) -> Found) -> Id {
        let (id, parent) = (self.nodes.len(), self.parent);
        self.nodes.push(Node {
            form: Form::Other,
            bytes,
            kind: Kind::Unknown,
            is_reference: false,
            parent,
            children: Vec::new(),
            scope: Arc::clone(&self.scope),
            entered_with: Vec::new(),
        });
        parent.inspect(|&parent| self.nodes[parent].children.push(id));
        self.parent = Some(id);
        let found = match (self.should_stop)() {
            true => (Form::Other, Kind::Unknown, false),
            false => read(self),
        };
        self.parent = parent;
        let node = &mut self.nodes[id];
        (node.form, node.kind, node.is_reference) = found;
        id
    }

    pub fn kind(&self, id: Id) -> Kind {
        self.nodes[id].kind.clone()
    }

    pub fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = Arc::clone(&self.scope);
        let result = read(self);
        self.scope = outer;
        result
    }

    pub fn bind(&mut self, ident: &syn::Ident, kind: Kind, is_reference: bool) -> usize {
        let (name, made) = (ident.to_string(), self.bindings.len());
        let scope = Arc::make_mut(&mut self.scope);
        scope.retain(|&other| self.bindings[other].name != name);
        scope.push(made);
        let earlier = self.earlier.get(made).map(|it| it.kind.clone());
        let is_typed_from = if kind == Kind::Unknown.list() {
            usize::MAX
        } else {
            0
        };
        self.bindings.push(Binding {
            name,
            kind: kind.or(earlier.unwrap_or_default()),
            is_reference,
            is_mut: false,
            is_counter: false,
            is_typed_from,
            place: Some(ident.span().byte_range().start),
        });
        made
    }

    pub fn pattern(&mut self, pattern: &Pat, kind: Kind, is_reference: bool) {
        match pattern {
            // A name with a capital letter is a variant such as `None`, and not a new variable.
            Pat::Ident(it) if it.ident.to_string().starts_with(char::is_uppercase) => {}
            Pat::Ident(it) => {
                let made = self.bind(&it.ident, kind, is_reference);
                self.bindings[made].is_mut = it.mutability.is_some();
            }
            Pat::Type(typed) => self.typed_pattern(typed, kind),
            Pat::Reference(it) => self.pattern(&it.pat, kind, false),
            Pat::Tuple(tuple) => tuple.elems.iter().enumerate().for_each(|(i, part)| {
                let kind = kind.field(&i.to_string());
                // The count of `enumerate` is a plain number.
                let is_count = i == 0 && kind == Kind::Int;
                self.pattern(part, kind, is_reference && !is_count);
            }),
            Pat::TupleStruct(it) => it
                .elems
                .iter()
                .for_each(|part| self.pattern(part, kind.clone(), is_reference)),
            Pat::Slice(it) => it
                .elems
                .iter()
                .for_each(|part| self.pattern(part, kind.item(), is_reference)),
            Pat::Struct(it) => it.fields.iter().for_each(|field| {
                self.pattern(&field.pat, kind.field(&member(&field.member)), is_reference);
            }),
            Pat::Guard(it) => self.pattern(&it.pat, kind, is_reference),
            _ => {}
        }
    }

    pub fn typed_pattern(&mut self, typed: &syn::PatType, guess: Kind) {
        let is_reference = matches!(&*typed.ty, Type::Reference(_));
        self.pattern(&typed.pat, Kind::of_type(&typed.ty).or(guess), is_reference);
    }
}

pub(super) fn member(member: &syn::Member) -> String {
    match member {
        syn::Member::Named(name) => name.to_string(),
        syn::Member::Unnamed(index) => index.index.to_string(),
    }
}
