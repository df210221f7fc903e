//! The types of `polyreg`'s functions, methods and fields. A test compares them with its source.

use std::sync::LazyLock;

use crate::kind::Kind::{self, Bool, Float, Int, Tensor, Tuple};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Member {
    Field,
    Method,
}

use Member::*;

/// Each function, with the kind that it returns.
static FUNCTIONS: LazyLock<Vec<(&str, Kind)>> = LazyLock::new(|| {
    vec![
        ("add_noise", Tensor),
        ("autograd_gradient", Tensor),
        ("chebyshev", Tensor),
        ("column", Tensor),
        ("curvatures", Float.list()),
        ("elastic_net", Tensor),
        ("evaluate", Tensor),
        ("folds", Int.list().list()),
        ("gradient_descent", Kind::named("Descent")),
        ("gradient_descent_from", Kind::named("Descent")),
        ("least_squares", Tensor),
        ("linspace", Tensor),
        ("matrix", Tensor),
        ("mse", Float),
        ("normal", Tensor),
        ("permutation", Int.list()),
        ("powers", Tensor),
        ("products", Tensor),
        ("ridge", Tensor),
        ("rng", Kind::named("Rng")),
        ("solve", Tensor),
        ("symmetric_eigen", Tuple(vec![Float.list(), Tensor])),
        ("take_rows", Tensor),
        ("terms", Int.list().list()),
        ("uniform", Tensor),
        ("values", Float.list()),
        ("with_ones", Tensor),
    ]
});

/// Each field and method, with its struct before it and its kind after it.
static MEMBERS: LazyLock<Vec<(&str, Member, &str, Kind)>> = LazyLock::new(|| {
    vec![
        ("Dataset", Field, "x", Tensor),
        ("Dataset", Field, "y", Tensor),
        ("Dataset", Method, "take", Kind::named("Dataset")),
        ("Descent", Field, "weights", Tensor),
        ("Descent", Field, "losses", Float.list()),
        ("Descent", Method, "diverged", Bool),
        ("Descent", Method, "overflowed_at", Int),
        ("Interval", Field, "low", Float),
        ("Interval", Field, "high", Float),
        ("Interval", Method, "map", Tensor),
        ("Polynomial", Method, "degree", Int),
        ("Polynomial", Method, "predict", Tensor),
        ("Puzzle", Method, "sample", Kind::named("Dataset")),
        ("Puzzle", Method, "truth", Tensor),
        ("Recipe", Field, "coefficients", Float.list()),
        ("Recipe", Field, "start", Float),
        ("Recipe", Field, "end", Float),
        ("Recipe", Field, "n", Int),
        ("Recipe", Field, "sigma", Float),
        ("Recipe", Method, "sample", Kind::named("Dataset")),
        ("Recipe", Method, "truth", Tensor),
        ("Scaler", Field, "mean", Tensor),
        ("Scaler", Field, "scale", Tensor),
        ("Scaler", Method, "apply", Tensor),
        ("Surface", Field, "terms", Int.list().list()),
        ("Surface", Field, "weights", Tensor),
        ("Surface", Method, "predict", Tensor),
    ]
});

/// What the function of this name returns.
pub(crate) fn function(name: &str) -> Option<Kind> {
    let found = FUNCTIONS.iter().find(|(known, _)| *known == name);
    found.map(|(_, result)| result.clone())
}

/// The fields or the methods, each with its struct, its name and its kind.
pub(crate) fn members(wanted: Member) -> impl Iterator<Item = (&'static str, &'static str, Kind)> {
    let members = MEMBERS.iter().filter(move |it| it.1 == wanted);
    members.map(|(owner, _, name, kind)| (*owner, *name, kind.clone()))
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
        for (name, result) in FUNCTIONS.iter() {
            table.insert((name.to_string(), String::new()), result.clone());
        }
        for (member, suffix) in [(Field, ""), (Method, "()")] {
            for (owner, name, kind) in members(member) {
                table.insert((owner.into(), format!("{name}{suffix}")), kind);
            }
        }
        assert_eq!(table, real);
    }
}
