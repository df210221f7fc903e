//! The types of `polyreg`'s functions, methods and fields. A test compares them with its source.

use crate::kind::Kind;

/// A [`Kind`] that can be written in a constant.
#[derive(Clone, Copy)]
enum Type {
    Named(&'static str),
    List(&'static Type),
    Pair(&'static Type, &'static Type),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Member {
    Field,
    Method,
}

use {Member::*, Type::*};

const TENSOR: Type = Named("Tensor");
const FLOAT: Type = Named("f64");
const INT: Type = Named("usize");

const FUNCTIONS: &[(&str, Type)] = &[
    ("add_noise", TENSOR),
    ("autograd_gradient", TENSOR),
    ("chebyshev", TENSOR),
    ("column", TENSOR),
    ("curvatures", List(&FLOAT)),
    ("elastic_net", TENSOR),
    ("evaluate", TENSOR),
    ("folds", List(&List(&INT))),
    ("gradient_descent", Named("Descent")),
    ("gradient_descent_from", Named("Descent")),
    ("least_squares", TENSOR),
    ("linspace", TENSOR),
    ("matrix", TENSOR),
    ("mse", FLOAT),
    ("normal", TENSOR),
    ("permutation", List(&INT)),
    ("powers", TENSOR),
    ("products", TENSOR),
    ("ridge", TENSOR),
    ("rng", Named("Rng")),
    ("solve", TENSOR),
    ("symmetric_eigen", Pair(&List(&FLOAT), &TENSOR)),
    ("take_rows", TENSOR),
    ("terms", List(&List(&INT))),
    ("uniform", TENSOR),
    ("values", List(&FLOAT)),
    ("with_ones", TENSOR),
];

const MEMBERS: &[(&str, Member, &str, Type)] = &[
    ("Dataset", Field, "x", TENSOR),
    ("Dataset", Field, "y", TENSOR),
    ("Dataset", Method, "take", Named("Dataset")),
    ("Descent", Field, "weights", TENSOR),
    ("Descent", Field, "losses", List(&FLOAT)),
    ("Descent", Method, "diverged", Named("bool")),
    ("Descent", Method, "overflowed_at", INT),
    ("Interval", Field, "low", FLOAT),
    ("Interval", Field, "high", FLOAT),
    ("Interval", Method, "map", TENSOR),
    ("Polynomial", Method, "degree", INT),
    ("Polynomial", Method, "predict", TENSOR),
    ("Puzzle", Method, "sample", Named("Dataset")),
    ("Puzzle", Method, "truth", TENSOR),
    ("Recipe", Field, "coefficients", List(&FLOAT)),
    ("Recipe", Field, "start", FLOAT),
    ("Recipe", Field, "end", FLOAT),
    ("Recipe", Field, "n", INT),
    ("Recipe", Field, "sigma", FLOAT),
    ("Recipe", Method, "sample", Named("Dataset")),
    ("Recipe", Method, "truth", TENSOR),
    ("Scaler", Field, "mean", TENSOR),
    ("Scaler", Field, "scale", TENSOR),
    ("Scaler", Method, "apply", TENSOR),
    ("Surface", Field, "terms", List(&List(&INT))),
    ("Surface", Field, "weights", TENSOR),
    ("Surface", Method, "predict", TENSOR),
];

impl Type {
    fn kind(self) -> Kind {
        match self {
            Named(name) => Kind::named(name),
            List(item) => item.kind().list(),
            Pair(first, second) => Kind::Tuple(vec![first.kind(), second.kind()]),
        }
    }
}

/// What the function of this name returns.
pub(crate) fn function(name: &str) -> Option<Kind> {
    let found = FUNCTIONS.iter().find(|(known, _)| *known == name);
    found.map(|(_, result)| result.kind())
}

/// The fields or the methods, each with its struct, its name and its kind.
pub(crate) fn members(wanted: Member) -> impl Iterator<Item = (&'static str, &'static str, Kind)> {
    let members = MEMBERS.iter().filter(move |it| it.1 == wanted);
    members.map(|&(owner, _, name, result)| (owner, name, result.kind()))
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeMap, path::Path};

    use syn::{ImplItem, Item, ReturnType, Signature, UseTree, Visibility, visit::Visit};

    use super::*;

    #[derive(Default)]
    struct Exports(Vec<String>);

    impl Visit<'_> for Exports {
        fn visit_item_use(&mut self, import: &syn::ItemUse) {
            let is_hidden = import.attrs.iter().any(|it| it.path().is_ident("doc"));
            if matches!(import.vis, Visibility::Public(_)) && !is_hidden {
                self.visit_use_tree(&import.tree);
            }
        }

        fn visit_use_tree(&mut self, tree: &UseTree) {
            match tree {
                UseTree::Name(name) => self.0.push(name.ident.to_string()),
                _ => syn::visit::visit_use_tree(self, tree),
            }
        }
    }

    fn result(signature: &Signature, owner: &str) -> Kind {
        match &signature.output {
            ReturnType::Type(_, result) if Kind::of_type(result).is("Self") => Kind::named(owner),
            ReturnType::Type(_, result) => Kind::of_type(result),
            ReturnType::Default => Kind::Unknown,
        }
    }

    #[test]
    fn the_table_has_exactly_what_polyreg_exports() {
        let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
        let folder = folders
            .find(|it| it.join("polyreg").is_dir())
            .unwrap()
            .join("polyreg/src");
        let parse = |path: &Path| syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap();
        let mut exports = Exports::default();
        exports.visit_file(&parse(&folder.join("lib.rs")));
        let is_public = |visibility: &Visibility| matches!(visibility, Visibility::Public(_));

        let mut real = BTreeMap::new();
        let files = folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let files = files.filter(|path| path.extension().is_some_and(|end| end == "rs"));
        for item in files.flat_map(|path| parse(&path).items) {
            match item {
                Item::Fn(it) if is_public(&it.vis) => {
                    real.insert(
                        (it.sig.ident.to_string(), String::new()),
                        result(&it.sig, ""),
                    );
                }
                Item::Struct(it) => {
                    for field in it.fields.iter().filter(|field| is_public(&field.vis)) {
                        let name = field
                            .ident
                            .as_ref()
                            .map(ToString::to_string)
                            .unwrap_or_default();
                        real.insert((it.ident.to_string(), name), Kind::of_type(&field.ty));
                    }
                }
                Item::Impl(block) => {
                    let Kind::Named(owner) = Kind::of_type(&block.self_ty) else {
                        continue;
                    };
                    for item in &block.items {
                        if let ImplItem::Fn(it) = item
                            && is_public(&it.vis)
                            && it.sig.receiver().is_some()
                        {
                            let name = format!("{}()", it.sig.ident);
                            real.insert((owner.clone(), name), result(&it.sig, &owner));
                        }
                    }
                }
                _ => {}
            }
        }
        real.retain(|(name, _), _| exports.0.contains(name));

        let mut table = BTreeMap::new();
        for (name, result) in FUNCTIONS {
            table.insert((name.to_string(), String::new()), result.kind());
        }
        for (member, suffix) in [(Field, ""), (Method, "()")] {
            for (owner, name, kind) in members(member) {
                table.insert((owner.into(), format!("{name}{suffix}")), kind);
            }
        }
        assert_eq!(table, real);
    }
}
