//! Reads blocks, statements and expressions, and finds the form and the kind of each.

use syn::{
    BinOp, Block, Expr, Lit, Stmt, UnOp,
    visit::{self, Visit},
};

use super::state::{Found, Reader, member};
use crate::{
    kind::{Kind, among},
    syntax::{self, bytes},
    tree::{Form, Id},
};

impl Reader<'_> {
    /// A block, with the variables that `enter` binds.
    pub(super) fn block_with(&mut self, block: &Block, enter: impl FnOnce(&mut Self)) -> Id {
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
        // The arguments of `ensure!` after its condition are only for its message.
        let relevant = match call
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
            .expressions(arguments.iter().take(relevant))
            .into_iter()
            .next();
        if relevant > 1 {
            first.unwrap_or_default().list()
        } else {
            Kind::Unknown
        }
    }

    fn expressions<'a>(&mut self, all: impl IntoIterator<Item = &'a Expr>) -> Vec<Kind> {
        let read = |one| {
            let id = self.expression(one);
            self.kind(id)
        };
        all.into_iter().map(read).collect()
    }

    fn expression(&mut self, expression: &Expr) -> Id {
        if let Expr::Block(plain) = expression {
            return self.block_with(&plain.block, |_| {});
        }
        self.node(bytes(expression), |reader| reader.read(expression))
    }

    /// The kind of a part, and whether it is a reference.
    fn part(&mut self, part: &Expr) -> (Kind, bool) {
        let id = self.expression(part);
        (self.kind(id), self.nodes[id].is_reference)
    }

    fn read(&mut self, expression: &Expr) -> Found {
        let owned = |form, kind| (form, kind, false);
        match expression {
            Expr::Path(named) => {
                let path = names(&named.path);
                match self
                    .scope
                    .iter()
                    .find(|&&it| path == [self.bindings[it].name.as_str()])
                {
                    Some(&it) => (
                        Form::Variable(it),
                        self.bindings[it].kind.clone(),
                        self.bindings[it].is_reference,
                    ),
                    None => owned(Form::Path, Kind::of_item(&path, &Kind::Unknown)),
                }
            }
            Expr::Lit(literal) => owned(
                Form::Literal,
                match literal.lit {
                    Lit::Int(ref int) if !int.suffix().starts_with('f') => Kind::Int,
                    Lit::Int(_) | Lit::Float(_) => Kind::Float,
                    Lit::Bool(_) => Kind::Bool,
                    _ => Kind::Text,
                },
            ),
            Expr::Binary(it) => {
                let (left, right) = (self.part(&it.left).0, self.part(&it.right).0);
                use BinOp::*;
                match it.op {
                    Add(_) | Sub(_) | Mul(_) | Div(_) | Rem(_) => {
                        let kind = if right == Kind::Tensor {
                            right
                        } else {
                            left.or(right)
                        };
                        owned(Form::Binary(bytes(&it.op)), kind)
                    }
                    AddAssign(_) | SubAssign(_) | MulAssign(_) | DivAssign(_) => {
                        owned(Form::Assign(bytes(&it.op)), Kind::Tuple(Vec::new()))
                    }
                    _ => owned(Form::Binary(bytes(&it.op)), Kind::Bool),
                }
            }
            Expr::Assign(it) => {
                self.expressions([&*it.left, &*it.right]);
                owned(Form::Assign(bytes(&it.eq_token)), Kind::Tuple(Vec::new()))
            }
            Expr::Range(it) => {
                self.expressions([&it.start, &it.end].into_iter().flatten().map(|end| &**end));
                owned(Form::Range(bytes(&it.limits)), Kind::Int.list())
            }
            Expr::Unary(it) => {
                let (kind, _) = self.part(&it.expr);
                owned(
                    Form::Unary,
                    if matches!(it.op, UnOp::Not(_)) {
                        Kind::Bool
                    } else {
                        kind
                    },
                )
            }
            Expr::Reference(it) => (Form::Reference, self.part(&it.expr).0, true),
            Expr::Paren(it) => with_form(Form::Paren, self.part(&it.expr)),
            Expr::Try(it) => with_form(Form::Try, self.part(&it.expr)),
            Expr::Cast(it) => {
                self.part(&it.expr);
                owned(Form::Cast, Kind::of_type(&it.ty))
            }
            Expr::Index(it) => {
                let (list, index) = (self.part(&it.expr).0, self.part(&it.index).0);
                owned(
                    Form::Index,
                    if matches!(index, Kind::List(_)) {
                        list
                    } else {
                        list.item()
                    },
                )
            }
            Expr::Field(it) => {
                let kind = self.part(&it.base).0.field(&member(&it.member));
                owned(Form::Field(bytes(&it.member)), kind)
            }
            Expr::MethodCall(call) => self.method(call),
            Expr::Call(call) => {
                let first = self
                    .expressions(&call.args)
                    .into_iter()
                    .next()
                    .unwrap_or_default();
                let path = match &*call.func {
                    Expr::Path(named) => names(&named.path),
                    _ => Vec::new(),
                };
                let closure = self
                    .scope
                    .iter()
                    .map(|&it| &self.bindings[it])
                    .find(|it| path == [it.name.as_str()]);
                let own = self
                    .results
                    .get(&path.join("::"))
                    .or(closure.map(|it| &it.kind));
                let kind = own
                    .cloned()
                    .map_or_else(|| Kind::of_item(&path, &first), Kind::result);
                owned(Form::Call(bytes(&call.func)), kind)
            }
            Expr::Tuple(it) => owned(Form::Group, Kind::Tuple(self.expressions(&it.elems))),
            Expr::Array(it) => owned(
                Form::Group,
                self.expressions(&it.elems).pop().unwrap_or_default().list(),
            ),
            Expr::Repeat(it) => owned(Form::Group, self.part(&it.expr).0.list()),
            Expr::Struct(it) => {
                // In `Dataset { x, y }`, the fields have no separate values that could be edited.
                let written = it.fields.iter().filter(|field| field.colon_token.is_some());
                self.expressions(written.map(|field| &field.expr));
                owned(
                    Form::Group,
                    Kind::named(&names(&it.path).pop().unwrap_or_default()),
                )
            }
            Expr::Macro(it) => owned(Form::Group, self.macro_arguments(&it.mac)),
            Expr::Closure(it) => self.scoped(|reader| {
                let input = std::mem::take(&mut reader.closure_input);
                it.inputs
                    .iter()
                    .for_each(|one| reader.pattern(one, input.clone(), true));
                owned(Form::Closure, Kind::Closure(reader.part(&it.body).0.into()))
            }),
            Expr::If(it) => {
                let then = self.scoped(|reader| {
                    reader.expression(&it.cond);
                    reader.block_with(&it.then_branch, |_| {})
                });
                self.expressions(it.else_branch.iter().map(|branch| &*branch.1));
                owned(Form::If, self.kind(then))
            }
            Expr::Let(it) => {
                let (kind, is_reference) = self.part(&it.expr);
                self.pattern(&it.pat, kind, is_reference);
                owned(Form::Other, Kind::LetCondition)
            }
            Expr::Match(it) => {
                let (kind, is_reference) = self.part(&it.expr);
                let arm = |arm: &syn::Arm| {
                    self.scoped(|reader| {
                        reader.pattern(&arm.pat, kind.clone(), is_reference);
                        reader.part(&arm.body).0
                    })
                };
                owned(
                    Form::Other,
                    it.arms.iter().map(arm).fold(Kind::Unknown, Kind::or),
                )
            }
            Expr::ForLoop(it) => {
                let (list, is_reference) = self.part(&it.expr);
                let body = self.block_with(&it.body, |reader| {
                    reader.pattern(&it.pat, list.item(), is_reference)
                });
                for made in self.nodes[body].entered_with.clone() {
                    self.bindings[made].is_counter = self.bindings[made].kind == Kind::Int;
                }
                owned(Form::Loop, Kind::Tuple(Vec::new()))
            }
            _ => {
                self.scoped(|reader| visit::visit_expr(reader, expression));
                let form = match expression {
                    Expr::While(_) | Expr::Loop(_) => Form::Loop,
                    Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => Form::Jump,
                    _ => Form::Other,
                };
                owned(form, Kind::Tuple(Vec::new()))
            }
        }
    }

    fn method(&mut self, call: &syn::ExprMethodCall) -> Found {
        let (receiver, name) = (self.expression(&call.receiver), call.method.to_string());
        let (kind, was_reference) = (self.kind(receiver), self.nodes[receiver].is_reference);
        self.closure_input = kind.item();
        let first = self
            .expressions(&call.args)
            .into_iter()
            .next()
            .unwrap_or_default();
        if let (Form::Variable(list), true) = (
            &self.nodes[receiver].form,
            among(&name, "push extend extend_from_slice"),
        ) {
            let added = if name == "push" {
                first.clone().list()
            } else {
                first.clone()
            };
            let (list, end) = (
                &mut self.bindings[*list],
                call.paren_token.span.close().byte_range().end,
            );
            list.kind = kind.clone().or(added);
            list.is_typed_from = list.is_typed_from.min(end);
        }
        let own = self.results.get(&format!(".{name}")).cloned();
        let keep_references =
            "rev skip take step_by enumerate zip filter unwrap expect context min_by max_by";
        let is_reference =
            among(
                &name,
                "iter iter_mut first last get chunks windows as_tensor",
            ) || was_reference && among(&name, keep_references) && kind != Kind::named("Dataset");
        let kind = own.unwrap_or_else(|| kind.method(&name, &first.result()));
        (
            Form::Method(call.method.span().byte_range()),
            kind,
            is_reference,
        )
    }
}

/// For the children of expressions that have no form of their own.
impl Visit<'_> for Reader<'_> {
    fn visit_expr(&mut self, expression: &Expr) {
        self.expression(expression);
    }

    fn visit_block(&mut self, block: &Block) {
        self.block_with(block, |_| {});
    }
}

fn with_form(form: Form, (kind, is_reference): (Kind, bool)) -> Found {
    (form, kind, is_reference)
}

fn names(path: &syn::Path) -> Vec<String> {
    path.segments
        .iter()
        .map(|part| part.ident.to_string())
        .collect()
}
