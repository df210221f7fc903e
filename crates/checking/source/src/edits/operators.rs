//! Edits of arithmetic, comparisons and ranges.
//!
//! | Before | After |
//! |---|---|
//! | `sum -= term` | `sum += term` |
//! | `after - before / h` | `(after - before) / h` |
//! | `0..degree` | `0..=degree` |
//! | `&rows[..k]` | `&rows[k..]` |
//! | `gradient` | `gradient * rate` |

use std::ops::Range;

use super::{edit::changed, editor::Editor, slip::Slip};
use crate::{
    kind::Kind,
    tree::{Form, Id},
};

/// For each operator, those that may have been meant, the most likely first.
const OPERATORS: [(&str, &str); 18] = [
    ("+", "- * /"),
    ("-", "+ / *"),
    ("*", "/ + -"),
    ("/", "* - % +"),
    ("%", "/"),
    ("&&", "||"),
    ("||", "&&"),
    ("==", "!= < > <= >="),
    ("!=", "== < >"),
    ("<", "<= > >= == !="),
    ("<=", "< >= > =="),
    (">", ">= < <= == !="),
    (">=", "> <= < =="),
    ("=", "+= -= *= /="),
    ("+=", "= -= *="),
    ("-=", "+= = /="),
    ("*=", "= += /="),
    ("/=", "*= -= ="),
];

impl Editor<'_> {
    pub(super) fn edit_operators(&mut self, id: Id) {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        match &node.form {
            Form::Binary(sign) | Form::Assign(sign) => {
                let (left, right) = (node.children[0], node.children[1]);
                let slip = match (&node.form, &node.kind) {
                    (Form::Assign(_), _)
                        if !tree.nodes[left].kind.fits(&Kind::Float)
                            && tree.nodes[left].kind != Kind::Int =>
                    {
                        return;
                    }
                    (Form::Assign(_), _) => Slip::Assignment,
                    (_, Kind::Bool) => Slip::Comparison,
                    _ => Slip::Operator,
                };
                let others = OPERATORS.iter().filter(|(own, _)| *own == tree.at(sign));
                for (i, other) in others.flat_map(|(_, others)| others.split(' ')).enumerate() {
                    if other != "%" || node.kind == Kind::Int {
                        self.change(slip, 1 + (i as i32).min(3), sign, other);
                    }
                }
                if ["-", "/", "%"].contains(&tree.at(sign)) {
                    let swapped = format!(
                        "{} {} {}",
                        self.operand(right),
                        tree.at(sign),
                        self.operand(left)
                    );
                    self.replace(Slip::Order, 1, id, swapped);
                }
                self.rephrase(id, tree.at(sign));
                if slip == Slip::Operator && node.kind.is_number() {
                    self.add_brackets(id);
                }
            }
            Form::Range(limits) if node.children.len() == 2 => {
                let other = if tree.at(limits) == ".." { "..=" } else { ".." };
                self.change(Slip::Bounds, 1, limits, other);
                if tree.parent_form(id) == Some(&Form::Loop) {
                    self.replace(Slip::Bounds, 2, id, format!("({}).rev()", tree.text(id)));
                }
            }
            Form::Range(limits) if node.children.len() == 1 => self.take_other_end(id, limits),
            Form::Unary if !tree.text(id).starts_with('*') => {
                self.replace(Slip::Operator, 1, id, tree.text(node.children[0]));
            }
            Form::Paren if node.kind.is_number() && self.needs_parentheses(node.children[0]) => {
                self.drop_brackets(id);
            }
            Form::Cast if node.kind == Kind::Float => self.divide_as_floats(id),
            Form::Literal => self.edit_literal(id),
            Form::Jump if tree.text(id) == "break" => self.replace(Slip::Jump, 1, id, "continue"),
            Form::Jump if tree.text(id) == "continue" => self.replace(Slip::Jump, 1, id, "break"),
            _ => {}
        }
    }

    /// Turns `..a` into `a..` or the reverse, with the same bound or with a variable as the bound.
    fn take_other_end(&mut self, id: Id, limits: &Range<usize>) {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        let variables = node.scope.iter().map(|&it| &tree.bindings[it]);
        let counts = variables.filter(|it| it.kind == Kind::Int && !it.is_reference);
        let own = (2, tree.text(node.children[0]));
        for (cost, bound) in counts.map(|it| (4, it.name.as_str())).chain([own]) {
            let new = match limits.start == node.bytes.start {
                true => format!("{bound}.."),
                false => format!("..{bound}"),
            };
            self.replace(Slip::Bounds, cost, id, new);
        }
    }

    /// A node's text, in parentheses if it is a binary operation.
    fn operand(&self, id: Id) -> String {
        match self.tree.nodes[id].form {
            Form::Binary(_) => self.parenthesised(id),
            _ => self.tree.text(id).into(),
        }
    }

    /// Puts brackets around each group of neighbouring operands in a chain such as `a + b * c / d`.
    fn add_brackets(&mut self, id: Id) {
        let (tree, nodes) = (self.tree, &self.tree.nodes);
        let is_chain =
            |id: Id| matches!(nodes[id].form, Form::Binary(_)) && nodes[id].kind.is_number();
        if nodes[id].parent.is_some_and(is_chain) {
            return;
        }
        let is_operand = |&one: &Id| {
            !is_chain(one)
                && tree
                    .ancestors(one)
                    .skip(1)
                    .take_while(|&it| it >= id)
                    .all(is_chain)
        };
        let operands: Vec<Id> = tree.inside(id).filter(is_operand).take(8).collect();
        for (i, &first) in operands.iter().enumerate() {
            for &last in &operands[i + 1..] {
                let run = nodes[first].bytes.start..nodes[last].bytes.end;
                if tree.inside(id).all(|it| nodes[it].bytes != run) {
                    // The whole chain is replaced, since brackets change what its parts are.
                    let bracketed = [(run.clone(), format!("({})", tree.at(&run)))];
                    let new = changed(&tree.source, nodes[id].bytes.clone(), &bracketed);
                    self.add(Slip::Brackets, 1, run, vec![(nodes[id].bytes.clone(), new)]);
                }
            }
        }
    }

    /// Turns `(a + b) * c` into `a + b * c`, and `(a + b).abs()` into `a + b.abs()`.
    fn drop_brackets(&mut self, id: Id) {
        let (tree, inner) = (self.tree, self.tree.nodes[id].children[0]);
        let is_receiver = tree.is_receiver(id);
        match (&tree.nodes[inner].form, tree.nodes[inner].children.last()) {
            // The method is then called on the last operand, which may need brackets of its own.
            (Form::Binary(_), Some(&last))
                if is_receiver && tree.nodes[last].form != Form::Literal =>
            {
                let start = tree.at(&(tree.nodes[inner].bytes.start..tree.nodes[last].bytes.start));
                self.replace(
                    Slip::Brackets,
                    2,
                    id,
                    start.to_owned() + &self.parenthesised(last),
                );
            }
            _ if is_receiver => {}
            _ => self.replace(Slip::Brackets, 2, id, tree.text(inner)),
        }
    }

    /// Turns `a * 2.0` into `a.powf(2.0)`, and `a *= b + c` into `a = a * b + c`.
    fn rephrase(&mut self, id: Id, sign: &str) {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        let (left, right) = (node.children[0], node.children[1]);
        let is_power =
            tree.nodes[right].kind == Kind::Float && tree.nodes[left].form != Form::Literal;
        match (sign, &tree.nodes[right].form) {
            ("*", _) if is_power => {
                let cost = if tree.text(right) == "2.0" { 2 } else { 5 };
                self.replace(
                    Slip::Operator,
                    cost,
                    id,
                    format!("{}.powf({})", self.parenthesised(left), tree.text(right)),
                );
            }
            ("*=" | "/=" | "-=", Form::Binary(_)) => {
                let (left, right) = (tree.text(left), tree.text(right));
                self.replace(
                    Slip::Brackets,
                    3,
                    id,
                    format!("{left} = {left} {} {right}", &sign[..1]),
                );
            }
            _ => {}
        }
    }

    /// Turns `(a / b) as f64` into `a as f64 / b as f64`.
    fn divide_as_floats(&mut self, cast: Id) {
        let (tree, nodes) = (self.tree, &self.tree.nodes);
        let inner = tree
            .inside(cast)
            .skip(1)
            .find(|&id| nodes[id].form != Form::Paren);
        if let Some(id) = inner
            && matches!(&nodes[id].form, Form::Binary(sign) if tree.at(sign) == "/")
        {
            let [a, b] = [0, 1].map(|i| self.parenthesised(nodes[id].children[i]));
            self.replace_by_operation(
                Slip::IntegerDivision,
                1,
                cast,
                format!("{a} as f64 / {b} as f64"),
            );
        }
    }

    fn edit_literal(&mut self, id: Id) {
        let (text, kind) = (self.tree.text(id), &self.tree.nodes[id].kind);
        let digits = text
            .trim_end_matches("f64")
            .trim_end_matches("usize")
            .replace('_', "");
        let (value, suffix) = (
            digits.parse::<f64>(),
            if text.ends_with("f64") { "_f64" } else { "" },
        );
        match (kind, value) {
            (Kind::Bool, _) => self.replace(Slip::Value, 1, id, (text == "false").to_string()),
            (Kind::Int, Ok(n)) => {
                for (cost, other) in [(1, n + 1.0), (1, n - 1.0), (3, n + 2.0), (3, 0.0), (3, 1.0)]
                {
                    let slip = if cost == 1 && self.is_end_of_range(id) {
                        Slip::Bounds
                    } else {
                        Slip::Number
                    };
                    if other >= 0.0 {
                        self.replace(slip, cost, id, other.to_string());
                    }
                }
            }
            (Kind::Float, Ok(x)) => {
                let near = [
                    (2, 1.0),
                    (2, 0.0),
                    (2, 2.0),
                    (2, x / 2.0),
                    (3, x * 2.0),
                    (3, x + 1.0),
                    (3, x - 1.0),
                    (3, 0.5),
                    (3, -x),
                ];
                for (cost, other) in near.into_iter().filter(|(_, other)| *other != x) {
                    let new = format!("{other:?}{suffix}");
                    self.replace(
                        Slip::Number,
                        cost,
                        id,
                        if other < 0.0 { format!("({new})") } else { new },
                    );
                }
                if matches!(
                    self.tree.parent_form(id),
                    Some(Form::Let(_) | Form::Method(_))
                ) {
                    self.replace(Slip::Number, 2, id, "f64::INFINITY");
                    self.replace(Slip::Number, 3, id, "f64::NEG_INFINITY");
                }
            }
            _ => {}
        }
    }

    fn is_end_of_range(&self, id: Id) -> bool {
        matches!(self.tree.parent_form(id), Some(Form::Range(_)))
    }

    /// Adds to a value what may have been left out: a 1, a sign, a factor or a variable.
    pub(super) fn add_terms(&mut self, id: Id) {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        if !self.is_computed_value(id) || self.is_var(tree.text(id)) {
            return;
        }
        let own = self.operand(id);
        let parent = node.parent.map(|parent| &tree.nodes[parent]);
        // `(a * 2) * b` is the same as `(a * b) * 2`, so only the whole product is edited.
        let sign_above = match parent.map(|it| &it.form) {
            Some(Form::Binary(sign)) => tree.at(sign),
            _ => "",
        };
        let is_redundant = |sign: &str| match sign {
            "+" | "-" => ["+", "-"].contains(&sign_above),
            _ => ["*", "/"].contains(&sign_above),
        };
        let mut terms: Vec<(Slip, i32, &str, String)> = Vec::new();
        match node.kind {
            Kind::Int => {
                let (slip, cost) = if self.is_end_of_range(id) {
                    (Slip::Bounds, 1)
                } else {
                    (Slip::OffByOne, 2)
                };
                terms.extend(["+", "-"].map(|sign| (slip, cost, sign, "1".into())));
                terms.extend(["*", "/"].map(|sign| (Slip::MissingTerm, 6, sign, "2".into())));
            }
            Kind::Float | Kind::Tensor => {
                let rarely = i32::from(node.kind == Kind::Tensor || tree.is_place(id));
                terms.extend(
                    ["*", "/"].map(|sign| (Slip::MissingTerm, 3 + rarely, sign, "2.0".into())),
                );
                terms.extend(
                    ["+", "-"].map(|sign| (Slip::MissingTerm, 5 + rarely, sign, "1.0".into())),
                );
                if node.kind == Kind::Float && !is_redundant("*") {
                    self.replace(
                        Slip::Operator,
                        3,
                        id,
                        format!("-{}", self.parenthesised(id)),
                    );
                    self.replace_by_operation(Slip::Operator, 6, id, format!("1.0 / {own}"));
                    self.replace_by_operation(Slip::Operator, 6, id, format!("1.0 - {own}"));
                }
            }
            Kind::Bool => {
                self.replace(
                    Slip::Comparison,
                    2,
                    id,
                    format!("!{}", self.parenthesised(id)),
                );
                return self.replace(Slip::Surplus, 4, id, "true");
            }
            _ => return,
        }
        let stored_in = self.stored_in(id);
        for (binding, variable) in node.scope.iter().map(|&it| (it, &tree.bindings[it])) {
            let name = &variable.name;
            let (text, signs, cost) = match (&node.kind, &variable.kind) {
                (Kind::Int, Kind::Int) => (name.clone(), "+ - *", 6),
                (Kind::Float, Kind::Float) => (name.clone(), "+ - * /", 5),
                (Kind::Tensor, Kind::Float) => (name.clone(), "* /", 5),
                (Kind::Float | Kind::Tensor, Kind::Int) => (format!("{name} as f64"), "* /", 5),
                (Kind::Tensor, Kind::Tensor)
                    if !self.is_var(name) && tree.variables(id).all(|it| it.1 != binding) =>
                {
                    (
                        format!("{}{name}", if variable.is_reference { "" } else { "&" }),
                        "+ -",
                        6,
                    )
                }
                _ => continue,
            };
            let cost = cost - self.bonus(binding) - 3 * i32::from(stored_in == Some(binding));
            terms.extend(
                signs
                    .split(' ')
                    .map(|sign| (Slip::MissingTerm, cost, sign, text.clone())),
            );
        }
        for (slip, cost, sign, term) in terms {
            let own = if node.kind == Kind::Tensor && tree.is_place(id) && !node.is_reference {
                format!("&{own}")
            } else {
                own.clone()
            };
            let own = if ["+", "-"].contains(&sign) && node.kind != Kind::Tensor {
                tree.text(id)
            } else {
                &own
            };
            let mut sums = vec![(cost, format!("{own} {sign} {term}"))];
            if sign == "-" && slip == Slip::MissingTerm {
                sums.push((
                    cost + 1,
                    format!(
                        "{term} - {}",
                        if node.kind == Kind::Tensor {
                            own.into()
                        } else {
                            self.operand(id)
                        }
                    ),
                ));
            }
            for (cost, sum) in sums.into_iter().filter(|_| !is_redundant(sign)) {
                match node.kind {
                    Kind::Tensor => self.replace_by_tensor(slip, cost, id, format!("({sum})?")),
                    _ => self.replace_by_operation(slip, cost, id, sum),
                }
            }
        }
    }

    /// The variable that a node is assigned to.
    fn stored_in(&self, id: Id) -> Option<usize> {
        let parent = &self.tree.nodes[self.tree.nodes[id].parent?];
        match (&parent.form, &self.tree.nodes[parent.children[0]].form) {
            (Form::Assign(_), Form::Variable(binding)) => Some(*binding),
            _ => None,
        }
    }
}
