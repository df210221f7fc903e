//! Makes every small mechanical change to a step: operators, constants, bounds, dropped calls.
//!
//! What only styles a figure is left alone, since any styling is a right answer.

use std::ops::Range;

use anyhow::Result;
use syn::{
    BinOp, Expr, Item, Lit, RangeLimits, Stmt, UnOp,
    punctuated::Punctuated,
    spanned::Spanned,
    visit::{self, Visit},
};

/// Methods of `Figure` and `Series` whose arguments are cosmetic.
const STYLING: [&str; 7] = [
    "label",
    "colour",
    "dashed",
    "with_dots",
    "x_range",
    "y_range",
    "x_names",
];

/// Each is replaced by the other.
const COUNTERPARTS: [(&str, &str); 17] = [
    ("min", "max"),
    ("min_by", "max_by"),
    ("minimum", "maximum"),
    ("first", "last"),
    ("any", "all"),
    ("sin", "cos"),
    ("sqr", "abs"),
    ("add", "sub"),
    ("mul", "div"),
    ("sum", "mean"),
    ("sum_all", "mean_all"),
    ("sum_keepdim", "mean_keepdim"),
    ("broadcast_add", "broadcast_sub"),
    ("broadcast_mul", "broadcast_div"),
    ("chunks", "chunks_exact"),
    ("is_finite", "is_infinite"),
    ("log_x", "log_y"),
];

pub(crate) struct Mutant {
    pub step: String,
    /// The step and the changed line, which stay the same when other lines move.
    pub name: String,
    pub source: String,
}

pub(crate) fn mutants(solution: &str, step: &str) -> Result<Vec<Mutant>> {
    let mut finder = Finder {
        source: solution,
        edits: Vec::new(),
    };
    for item in &syn::parse_file(solution)?.items {
        if let Item::Fn(function) = item
            && function.sig.ident == step
        {
            finder.visit_block(&function.block);
        }
    }
    let mutant = |(bytes, new): (Range<usize>, String)| {
        let (before, after) = (&solution[..bytes.start], &solution[bytes.end..]);
        let (left, right) = (before.rsplit('\n').next(), after.split('\n').next());
        let old = &solution[bytes];
        let line = format!(
            "{}«{old} → {new}»{}",
            left.unwrap_or(""),
            right.unwrap_or("")
        );
        Mutant {
            step: step.into(),
            name: format!(
                "{step}: {}",
                line.split_whitespace().collect::<Vec<_>>().join(" ")
            ),
            source: [before, &new, after].concat(),
        }
    };
    Ok(finder.edits.into_iter().map(mutant).collect())
}

struct Finder<'a> {
    source: &'a str,
    edits: Vec<(Range<usize>, String)>,
}

fn bytes(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

impl Finder<'_> {
    fn text(&self, node: &impl Spanned) -> &str {
        &self.source[bytes(node)]
    }

    fn replace(&mut self, bytes: Range<usize>, new: impl Into<String>) {
        self.edits.push((bytes, new.into()));
    }

    fn swap_neighbours<P>(&mut self, arguments: &Punctuated<Expr, P>) {
        for (a, b) in arguments.iter().zip(arguments.iter().skip(1)) {
            if self.text(a) != self.text(b) {
                let swapped = format!("{}, {}", self.text(b), self.text(a));
                self.replace(bytes(a).start..bytes(b).end, swapped);
            }
        }
    }

    fn is_note(&self, expression: &Expr) -> bool {
        let text = self.text(expression);
        text.starts_with("Series::") && text.contains("Role::Note")
    }

    /// Whether a call only styles the figure, or adds a note to it.
    fn is_cosmetic(&self, call: &syn::ExprMethodCall) -> bool {
        STYLING.iter().any(|name| call.method == name)
            || call.args.iter().any(|argument| self.is_note(argument))
    }

    fn mutate_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.replace(call.dot_token.span.byte_range().start..bytes(call).end, "");
        self.swap_neighbours(&call.args);
        for (a, b) in COUNTERPARTS.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
            if call.method == a {
                self.replace(bytes(&call.method), b);
            }
        }
    }

    fn mutate_literal(&mut self, literal: &Lit) {
        let others = match literal {
            Lit::Int(int) => int.base10_parse::<u64>().map_or(vec![], |n| {
                let near = [n.checked_sub(1), n.checked_add(1)].into_iter().flatten();
                near.map(|n| format!("{n}{}", int.suffix())).collect()
            }),
            Lit::Float(float) => float.base10_parse::<f64>().map_or(vec![], |value| {
                let near = [value + 1.0, if value == 0.0 { -1.0 } else { value / 2.0 }];
                near.map(|value| format!("({value:?}{})", float.suffix()))
                    .into()
            }),
            Lit::Bool(flag) => vec![(!flag.value).to_string()],
            _ => vec![],
        };
        others
            .into_iter()
            .for_each(|other| self.replace(bytes(literal), other));
    }
}

fn other_operators(operator: &BinOp) -> &'static [&'static str] {
    match operator {
        BinOp::Add(_) => &["-", "*"],
        BinOp::Sub(_) => &["+", "/"],
        BinOp::Mul(_) => &["/", "+"],
        BinOp::Div(_) => &["*", "-"],
        BinOp::Rem(_) => &["/"],
        BinOp::And(_) => &["||"],
        BinOp::Or(_) => &["&&"],
        BinOp::Eq(_) => &["!="],
        BinOp::Ne(_) => &["=="],
        BinOp::Lt(_) => &["<=", ">"],
        BinOp::Le(_) => &["<", ">"],
        BinOp::Gt(_) => &[">=", "<"],
        BinOp::Ge(_) => &[">", "<"],
        BinOp::AddAssign(_) => &["-=", "="],
        BinOp::SubAssign(_) => &["+=", "="],
        BinOp::MulAssign(_) => &["/="],
        BinOp::DivAssign(_) => &["*="],
        _ => &[],
    }
}

impl<'ast> Visit<'ast> for Finder<'_> {
    fn visit_stmt(&mut self, statement: &'ast Stmt) {
        let only_styles = matches!(statement, Stmt::Expr(Expr::Assign(assign), _)
            if matches!(&*assign.right, Expr::MethodCall(call) if self.is_cosmetic(call)));
        if matches!(statement, Stmt::Expr(_, Some(_)) | Stmt::Macro(_)) && !only_styles {
            self.replace(bytes(statement), "");
        }
        visit::visit_stmt(self, statement);
    }

    fn visit_expr(&mut self, expression: &'ast Expr) {
        match expression {
            _ if self.is_note(expression) => return,
            Expr::MethodCall(call) if self.is_cosmetic(call) => {
                return self.visit_expr(&call.receiver);
            }
            Expr::MethodCall(call) => self.mutate_method_call(call),
            Expr::Try(attempt) => {
                if let Expr::MethodCall(call) = &*attempt.expr {
                    self.replace(
                        call.dot_token.span.byte_range().start..bytes(attempt).end,
                        "",
                    );
                }
            }
            Expr::Call(call) => self.swap_neighbours(&call.args),
            Expr::Tuple(tuple) => self.swap_neighbours(&tuple.elems),
            Expr::Binary(binary) => {
                for other in other_operators(&binary.op) {
                    self.replace(bytes(&binary.op), *other);
                }
            }
            Expr::Unary(unary) if !matches!(unary.op, UnOp::Deref(_)) => {
                self.replace(bytes(&unary.op), "")
            }
            Expr::Range(range) if range.end.is_some() => {
                let closed = matches!(range.limits, RangeLimits::Closed(_));
                self.replace(bytes(&range.limits), if closed { ".." } else { "..=" });
            }
            Expr::Lit(literal) => self.mutate_literal(&literal.lit),
            // `vec![…]` and `ensure!(…)` hold expressions too.
            Expr::Macro(call) => self.visit_macro(&call.mac),
            _ => {}
        }
        if !matches!(expression, Expr::Macro(_)) {
            visit::visit_expr(self, expression);
        }
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        let arguments = call.parse_body_with(|input: syn::parse::ParseStream| {
            let mut arguments = vec![input.parse::<Expr>()?];
            while input.parse::<proc_macro2::Punct>().is_ok() && !input.is_empty() {
                arguments.push(input.parse()?);
            }
            Ok(arguments)
        });
        // After its condition, an `ensure!` only words its message.
        let judged = match call.path.get_ident() {
            Some(name) if name == "vec" => usize::MAX,
            Some(name) if name == "ensure" => 1,
            _ => 0,
        };
        arguments
            .iter()
            .flatten()
            .take(judged)
            .for_each(|argument| self.visit_expr(argument));
    }
}

#[test]
fn operators_constants_bounds_and_calls_are_mutated_but_styling_is_not() {
    let source = "fn f() { for i in 0..n { s += a.sqr()?; } g.y_range(0.0, 9.0) }";
    let names: Vec<String> = mutants(source, "f")
        .unwrap()
        .into_iter()
        .map(|m| m.name)
        .collect();
    for change in [
        "«0 → 1»",
        "«.. → ..=»",
        "«+= → -=»",
        "«.sqr()? → »",
        "«sqr → abs»",
    ] {
        assert!(
            names.iter().any(|name| name.contains(change)),
            "{change} in {names:#?}"
        );
    }
    assert!(
        names
            .iter()
            .all(|name| name.contains("g.y_range(0.0, 9.0)"))
    );
}
