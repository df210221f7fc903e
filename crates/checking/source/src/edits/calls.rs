//! Edits of calls, fields and indices.
//!
//! | Before | After |
//! |---|---|
//! | `squares.sum_all()?` | `squares.mean_all()?` |
//! | `a.matmul(&b)?` | `b.matmul(&a)?` |
//! | `data.x` | `data.y` |
//! | `variance` | `variance.sqrt()` |

use super::{editor::Editor, slip::Slip};
use crate::{
    kind::{Kind, among},
    tree::{Form, Id},
};

/// Groups of names that are easily confused.
const SIMILAR_NAMES: &[&str] = &[
    "x y",
    "low high",
    "start end",
    "mean scale",
    "0 1",
    "min max",
    "min_by max_by",
    "min_all max_all",
    "minimum maximum",
    "first last",
    "any all",
    "sin cos",
    "floor ceil round",
    "ln log10 log2 exp",
    "add sub mul div matmul",
    "sum_all mean_all max_all",
    "broadcast_add broadcast_sub broadcast_mul broadcast_div",
    "chunks chunks_exact windows",
    "is_finite is_infinite is_nan",
    "is_some is_none",
    "log_x log_y",
    "zeros ones",
    "zeros_like ones_like copy",
    "cat stack",
    "line points",
    "vertical horizontal",
    "INFINITY NEG_INFINITY MAX MIN",
    "PI TAU",
    "Data TestData Truth TrainingError ValidationError TestError",
    "Fit Loss",
];

/// Methods that only convert a type. Code does not compile if one is dropped or moved.
const CONVERSIONS: &str =
    "iter into_iter collect map copied cloned clone to_vec unwrap context set";

/// Groups of method names that are easily confused on this kind of receiver.
fn similar_methods(receiver: &Kind) -> &'static [&'static str] {
    match receiver {
        Kind::Tensor => &[
            "abs sqrt sqr neg exp",
            "sum mean sum_keepdim mean_keepdim var_keepdim",
        ],
        Kind::Float => &["abs sqrt signum exp"],
        Kind::List(_) => &["sum product", "skip take"],
        _ => &[],
    }
}

/// The calls that may be missing after a value of each kind, with their costs.
fn missing_calls(kind: &Kind) -> &'static [(i32, &'static str)] {
    match kind {
        Kind::Float => &[
            (3, ".abs()"),
            (3, ".sqrt()"),
            (3, ".powi(2)"),
            (6, ".max(0.0)"),
            (6, ".signum()"),
            (7, ".ln()"),
        ],
        Kind::Tensor => &[
            (3, ".t()?"),
            (4, ".sqr()?"),
            (4, ".abs()?"),
            (4, ".sqrt()?"),
            (4, ".neg()?"),
            (6, ".copy()?"),
            (7, ".detach()"),
        ],
        Kind::Named(name) if name == "Figure" => &[
            (2, ".log_x()"),
            (2, ".log_y()"),
            (3, ".x_label(\"x\")"),
            (3, ".y_label(\"y\")"),
        ],
        Kind::Named(name) if name == "str" => &[(3, ".trim()")],
        _ => &[],
    }
}

impl Editor<'_> {
    pub(super) fn edit_calls(&mut self, id: Id) {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        match &node.form {
            Form::Method(name) => {
                self.rename(
                    Slip::Function,
                    name.clone(),
                    similar_methods(&tree.nodes[node.children[0]].kind),
                );
                self.swap_arguments(&node.children[1..]);
                self.edit_method(id, name.clone());
            }
            Form::Call(path) => {
                self.rename(Slip::Function, path.clone(), &[]);
                self.swap_arguments(&node.children);
            }
            Form::Path => self.rename(Slip::Function, node.bytes.clone(), &[]),
            Form::Field(name) => self.rename(Slip::Value, name.clone(), &[]),
            Form::Group if !matches!(node.kind, Kind::List(_)) || node.children.len() < 5 => {
                self.swap_arguments(&node.children)
            }
            Form::Index if tree.nodes[node.children[0]].form == Form::Index => {
                self.swap(
                    Slip::Order,
                    1,
                    tree.nodes[node.children[0]].children[1],
                    node.children[1],
                );
            }
            _ => {}
        }
        if !self.is_computed_value(id) {
            return;
        }
        let is_mid_chain = tree.is_receiver(id);
        for &(cost, call) in missing_calls(&node.kind) {
            // A tensor in a variable lacks a call less often than one in the middle of an expression.
            let cost = cost + i32::from(tree.is_place(id) && node.kind == Kind::Tensor);
            match &node.kind {
                Kind::Tensor => self.replace_by_tensor(
                    Slip::MissingCall,
                    cost,
                    id,
                    self.parenthesised(id) + call,
                ),
                // A figure's axes are set up after `y_label`, or else at the end of the chain.
                kind if kind.is("Figure") && !tree.is_call_of(id, "y_label") => {
                    if !is_mid_chain {
                        self.append(cost + 1, id, call);
                    }
                }
                _ => self.append(cost, id, call),
            }
        }
        if self.is_iterator(id)
            && matches!(node.form, Form::Method(_))
            && (is_mid_chain || tree.parent_form(id) == Some(&Form::Loop))
        {
            self.append(3, id, ".skip(1)");
            self.append(4, id, ".rev()");
        }
    }

    /// Replaces a node by `new`, which gives an owned tensor. It adds `&` if a reference is needed.
    pub(super) fn replace_by_tensor(&mut self, slip: Slip, cost: i32, id: Id, new: String) {
        let is_borrowed = self.tree.nodes[id].is_reference && !self.tree.is_receiver(id);
        let sign = if is_borrowed { "&" } else { "" };
        self.replace(slip, cost, id, format!("{sign}{new}"));
    }

    /// Replaces the last name of a path by each name that it is easily confused with.
    fn rename(&mut self, slip: Slip, path: std::ops::Range<usize>, more: &[&str]) {
        let name = path.start + self.tree.at(&path).rfind("::").map_or(0, |at| at + 2)..path.end;
        let own = self.tree.at(&name);
        let groups = SIMILAR_NAMES.iter().chain(more);
        for group in groups.filter(|group| among(own, group)) {
            let cost = if group.split(' ').count() > 3 { 2 } else { 1 };
            for other in group.split(' ') {
                self.change(slip, cost, &name, other);
            }
        }
        // A variant of an enum is also replaced by the other variants that the code uses.
        let owner = self.tree.at(&(path.start..name.start));
        let variants =
            (0..self.tree.nodes.len()).filter(|&id| self.tree.nodes[id].form == Form::Path);
        for other in variants.filter_map(|id| self.tree.text(id).strip_prefix(owner)) {
            if !owner.is_empty() && own.starts_with(char::is_uppercase) {
                self.change(slip, 2, &name, other);
            }
        }
    }

    fn swap_arguments(&mut self, arguments: &[Id]) {
        for (i, &a) in arguments.iter().enumerate() {
            for &b in &arguments[i + 1..] {
                if self.tree.nodes[a].kind.fits(&self.tree.nodes[b].kind)
                    && self.tree.nodes[a].is_reference == self.tree.nodes[b].is_reference
                {
                    self.swap(Slip::Order, 1, a, b);
                }
            }
        }
    }

    fn edit_method(&mut self, id: Id, name: std::ops::Range<usize>) {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        let (receiver, word) = (node.children[0], tree.at(&name));
        // The node of a call together with the `?` after it, if there is one.
        let whole = |id: Id| {
            tree.nodes[id]
                .parent
                .filter(|&it| tree.nodes[it].form == Form::Try)
                .unwrap_or(id)
        };
        let after =
            |receiver: Id, id: Id| tree.nodes[receiver].bytes.end..tree.nodes[whole(id)].bytes.end;
        let call = name.start..tree.nodes[whole(id)].bytes.end;
        let mut rewrite = |slip, cost, new: String| {
            self.add(
                slip,
                cost,
                call.clone(),
                vec![(tree.nodes[whole(id)].bytes.clone(), new)],
            );
        };
        let (base, kind) = (tree.text(receiver), &tree.nodes[receiver].kind);
        let is_conversion = among(word, CONVERSIONS);
        if node.kind.fits(kind) && !is_conversion {
            let copy = if *kind == Kind::Tensor && tree.is_place(receiver) {
                ".clone()"
            } else {
                ""
            };
            rewrite(Slip::Surplus, 2, format!("{base}{copy}"));
        }
        match (word, kind) {
            ("clone" | "detach", Kind::Tensor) => {
                rewrite(Slip::Function, 2, format!("{base}.copy()?"))
            }
            ("sqrt" | "abs", Kind::Float) => rewrite(Slip::Function, 3, format!("{base}.powi(2)")),
            ("is_nan" | "is_infinite", _) => {
                rewrite(Slip::Function, 2, format!("!{base}.is_finite()"))
            }
            ("unwrap_or" | "unwrap_or_default", _) => {
                rewrite(Slip::Function, 3, format!("{base}.unwrap()"))
            }
            ("powi" | "powf", _) => rewrite(
                Slip::Function,
                4,
                format!(
                    "{base}.sqrt(){}",
                    if *kind == Kind::Tensor { "?" } else { "" }
                ),
            ),
            ("sum_all" | "mean_all", _) => rewrite(
                Slip::Function,
                3,
                format!("{base}.{}(0)?", word.replace("all", "keepdim")),
            ),
            ("sum" | "mean" | "sum_keepdim" | "mean_keepdim", Kind::Tensor) => {
                rewrite(
                    Slip::Function,
                    3,
                    format!("{base}.{}_all()?", word.trim_end_matches("_keepdim")),
                );
            }
            _ => {}
        }
        if word == "unwrap_or" {
            rewrite(Slip::Function, 2, format!("{base}?"));
        }
        // Swaps this call with the one before it in the chain.
        let before = if tree.nodes[receiver].form == Form::Try {
            tree.nodes[receiver].children[0]
        } else {
            receiver
        };
        let first_kind = tree.nodes[before]
            .children
            .first()
            .map_or(&Kind::Unknown, |&it| &tree.nodes[it].kind);
        let is_conversion = is_conversion || tree.is_call_of(before, CONVERSIONS);
        if matches!(tree.nodes[before].form, Form::Method(_))
            && !is_conversion
            && !kind.is("Figure")
            && [first_kind, &node.kind] == [kind; 2]
        {
            let first = tree.nodes[before].children[0];
            let calls = [after(receiver, id), after(first, before)].map(|bytes| tree.at(&bytes));
            rewrite(
                Slip::Order,
                2,
                tree.text(first).to_owned() + &calls.concat(),
            );
        }
        // Swaps the receiver with the argument.
        if let [_, argument] = node.children[..]
            && tree.nodes[argument].kind == *kind
            && tree.nodes[argument].form != Form::Literal
        {
            let is_borrowed = tree.nodes[argument].form == Form::Reference;
            let other = if is_borrowed {
                tree.nodes[argument].children[0]
            } else {
                argument
            };
            let borrow = if tree.nodes[argument].is_reference && !tree.nodes[receiver].is_reference
            {
                "&"
            } else {
                ""
            };
            let new = format!("{}.{word}({borrow}{base})", self.parenthesised(other));
            self.replace(Slip::Order, 2, id, new);
        }
    }
}
