//! Turns `syn`'s tree into ours, and follows the types of variables on the way.

mod expressions;

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use syn::{
    Block, Expr, FnArg, ImplItem, Item, Pat, ReturnType, Signature, Stmt, Type, visit::Visit,
};

use crate::{
    kind::Kind,
    syntax::{self, bytes},
    tree::{Binding, Form, Id, Node},
};

#[derive(Default)]
struct Reader {
    nodes: Vec<Node>,
    bindings: Vec<Binding>,
    foreseen: Vec<Binding>,
    scope: Arc<Vec<usize>>,
    open: Option<Id>,
    /// What the file's own functions return.
    results: BTreeMap<String, Kind>,
    /// What the next closure will be called with, last parameter last.
    closure_input: Kind,
}

pub(crate) fn read(file: &syn::File, wanted: &[String]) -> (Vec<Node>, Vec<Binding>) {
    // What a new vector holds shows only when something is pushed, so the first reading finds out.
    let foreseen = read_once(file, wanted, Vec::new()).1;
    read_once(file, wanted, foreseen)
}

fn read_once(
    file: &syn::File,
    wanted: &[String],
    foreseen: Vec<Binding>,
) -> (Vec<Node>, Vec<Binding>) {
    let (mut reader, mut functions) = (
        Reader {
            foreseen,
            ..Reader::default()
        },
        Vec::new(),
    );
    collect(&file.items, "", &mut functions);
    for (name, signature, _) in &functions {
        if let ReturnType::Type(_, result) = &signature.output {
            reader.results.insert(name.clone(), Kind::of_type(result));
        }
    }
    for item in &file.items {
        if let Item::Const(constant) = item {
            let made = reader.bind(&constant.ident, Kind::of_type(&constant.ty), false);
            reader.bindings[made].place = None;
        }
    }
    for (_, signature, body) in functions.iter().filter(|it| wanted.contains(&it.0)) {
        reader.block_with(body, |reader| {
            for input in &signature.inputs {
                if let FnArg::Typed(input) = input {
                    reader.typed_pattern(input, Kind::Unknown);
                }
            }
        });
    }
    (reader.nodes, reader.bindings)
}

fn collect<'a>(items: &'a [Item], prefix: &str, all: &mut Vec<(String, &'a Signature, &'a Block)>) {
    for item in items {
        match item {
            Item::Fn(it) => all.push((format!("{prefix}{}", it.sig.ident), &it.sig, &it.block)),
            Item::Mod(module) => module
                .content
                .iter()
                .for_each(|it| collect(&it.1, ".", all)),
            Item::Impl(block) => all.extend(block.items.iter().filter_map(|item| match item {
                ImplItem::Fn(it) => Some((format!(".{}", it.sig.ident), &it.sig, &it.block)),
                _ => None,
            })),
            _ => {}
        }
    }
}

/// What is found out about a node by reading its children.
type Found = (Form, Kind, bool);

impl Reader {
    fn node(&mut self, bytes: Range<usize>, read: impl FnOnce(&mut Self) -> Found) -> Id {
        let (id, parent) = (self.nodes.len(), self.open);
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
        self.open = Some(id);
        let found = read(self);
        self.open = parent;
        let node = &mut self.nodes[id];
        (node.form, node.kind, node.is_reference) = found;
        id
    }

    fn kind(&self, id: Id) -> Kind {
        self.nodes[id].kind.clone()
    }

    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = Arc::clone(&self.scope);
        let result = read(self);
        self.scope = outer;
        result
    }

    fn bind(&mut self, ident: &syn::Ident, kind: Kind, is_reference: bool) -> usize {
        let (name, made) = (ident.to_string(), self.bindings.len());
        let scope = Arc::make_mut(&mut self.scope);
        scope.retain(|&other| self.bindings[other].name != name);
        scope.push(made);
        let foreseen = self.foreseen.get(made).map(|it| it.kind.clone());
        let is_typed_from = if kind == Kind::Unknown.list() {
            usize::MAX
        } else {
            0
        };
        self.bindings.push(Binding {
            name,
            kind: kind.or(foreseen.unwrap_or_default()),
            is_reference,
            is_mut: false,
            is_counter: false,
            is_typed_from,
            place: Some(ident.span().byte_range().start),
        });
        made
    }

    fn pattern(&mut self, pattern: &Pat, kind: Kind, is_reference: bool) {
        match pattern {
            // Such a name is a variant, as `None` is.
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

    fn typed_pattern(&mut self, typed: &syn::PatType, guess: Kind) {
        let is_reference = matches!(&*typed.ty, Type::Reference(_));
        self.pattern(&typed.pat, Kind::of_type(&typed.ty).or(guess), is_reference);
    }

    /// A block, with the variables that `enter` binds.
    fn block_with(&mut self, block: &Block, enter: impl FnOnce(&mut Self)) -> Id {
        self.scoped(|reader| {
            let first = reader.bindings.len();
            enter(reader);
            let made = (first..reader.bindings.len()).collect();
            let id = reader.node(block.brace_token.span.join().byte_range(), |reader| {
                let mut kind = Kind::Unknown;
                for (i, statement) in block.stmts.iter().enumerate() {
                    let id = reader.statement(statement, i + 1 == block.stmts.len());
                    kind = reader.kind(id);
                }
                (Form::Block, kind, false)
            });
            reader.nodes[id].entered_with = made;
            id
        })
    }

    fn statement(&mut self, statement: &Stmt, is_last: bool) -> Id {
        if let (Stmt::Expr(value, None), true) = (statement, is_last)
            && !matches!(value, Expr::ForLoop(_) | Expr::While(_) | Expr::Assign(_))
            && !matches!(value, Expr::If(test) if test.else_branch.is_none())
        {
            return self.expression(value);
        }
        self.node(bytes(statement), |reader| {
            let form = match statement {
                Stmt::Local(local) => {
                    let value = local
                        .init
                        .as_ref()
                        .map(|init| reader.expression(&init.expr));
                    let (first, value) = (reader.bindings.len(), value.map(|id| &reader.nodes[id]));
                    let (kind, is_reference) = value
                        .map(|it| (it.kind.clone(), it.is_reference))
                        .unwrap_or_default();
                    reader.pattern(&local.pat, kind, is_reference);
                    Form::Let((first..reader.bindings.len()).collect())
                }
                Stmt::Expr(value, _) => {
                    reader.expression(value);
                    Form::Statement
                }
                Stmt::Macro(call) if call.semi_token.is_some() => {
                    reader.macro_arguments(&call.mac);
                    Form::Statement
                }
                _ => Form::Other,
            };
            (form, Kind::Unknown, false)
        })
    }

    fn macro_arguments(&mut self, call: &syn::Macro) -> Kind {
        // After its condition, an `ensure!` only words its message.
        let judged = match call
            .path
            .segments
            .last()
            .map(|last| last.ident.to_string())
            .as_deref()
        {
            Some("vec") => usize::MAX,
            Some("ensure" | "assert") => 1,
            _ => 0,
        };
        let arguments = syntax::arguments(call).unwrap_or_default();
        let first = self
            .expressions(arguments.iter().take(judged))
            .into_iter()
            .next();
        if judged > 1 {
            first.unwrap_or_default().list()
        } else {
            Kind::Unknown
        }
    }
}

/// For the children of expressions that have no form of their own.
impl Visit<'_> for Reader {
    fn visit_expr(&mut self, expression: &Expr) {
        self.expression(expression);
    }

    fn visit_block(&mut self, block: &Block) {
        self.block_with(block, |_| {});
    }
}

fn member(member: &syn::Member) -> String {
    match member {
        syn::Member::Named(name) => name.to_string(),
        syn::Member::Unnamed(index) => index.index.to_string(),
    }
}
