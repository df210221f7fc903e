//! The names of an answer's own items that a piece of it uses.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use syn::{
    Block, Expr, Item, Signature, Stmt, UseTree,
    visit::{self, Visit},
};

use crate::syntax;

const ROOTS: [&str; 3] = ["crate", "self", "super"];

/// The file's own modules and types, through which a path can lead to a function of the file.
pub(crate) fn owners(file: &syn::File) -> Vec<String> {
    let name = |item: &Item| match item {
        Item::Mod(item) => Some(item.ident.to_string()),
        Item::Struct(item) => Some(item.ident.to_string()),
        Item::Enum(item) => Some(item.ident.to_string()),
        Item::Trait(item) => Some(item.ident.to_string()),
        _ => None,
    };
    let own = file.items.iter().filter_map(name);
    own.chain(["Self".into()]).collect()
}

pub(crate) fn of_function(sig: &Signature, body: &Block, owners: &[String]) -> BTreeSet<String> {
    let mut reader = Reader::new(owners);
    reader.visit_signature(sig);
    reader.visit_block(body);
    reader.used
}

/// For a macro, a constant or an import: pairs of its name and a name that it uses.
pub(crate) fn of_item(item: &Item, owners: &[String]) -> Vec<(String, String)> {
    let mut reader = Reader::new(owners);
    let name = match item {
        Item::Use(import) => {
            let own = |(name, path): (String, Vec<String>)| Some((name, reader.resolve(&path)?));
            return imports(&import.tree, &[])
                .into_iter()
                .filter_map(own)
                .collect();
        }
        Item::Macro(syn::ItemMacro {
            ident: Some(name), ..
        }) => format!("{name}!"),
        Item::Const(constant) => constant.ident.to_string(),
        _ => return Vec::new(),
    };
    reader.visit_item(item);
    let pair = |used| (name.clone(), used);
    reader.used.into_iter().map(pair).collect()
}

/// Each name that an import brings in, with its path.
fn imports(tree: &UseTree, above: &[String]) -> Vec<(String, Vec<String>)> {
    let path = |last: &syn::Ident| [above, &[last.to_string()]].concat();
    match tree {
        UseTree::Path(step) => imports(&step.tree, &path(&step.ident)),
        UseTree::Name(item) => vec![(item.ident.to_string(), path(&item.ident))],
        UseTree::Rename(item) => vec![(item.rename.to_string(), path(&item.ident))],
        UseTree::Group(group) => group
            .items
            .iter()
            .flat_map(|tree| imports(tree, above))
            .collect(),
        UseTree::Glob(_) => Vec::new(),
    }
}

struct Reader<'a> {
    owners: &'a [String],
    /// The names in scope that hide the file's own.
    locals: Vec<String>,
    used: BTreeSet<String>,
}

impl<'a> Reader<'a> {
    fn new(owners: &'a [String]) -> Self {
        Self {
            owners,
            locals: Vec::new(),
            used: BTreeSet::new(),
        }
    }

    /// `None` for a variable, or a library's item.
    fn resolve(&self, path: &[String]) -> Option<String> {
        match path {
            [name] => (!self.locals.contains(name)).then(|| name.clone()),
            [.., root, name] if ROOTS.contains(&root.as_str()) => Some(name.clone()),
            [.., owner, name] if self.owners.contains(owner) => Some(format!(".{name}")),
            _ => None,
        }
    }

    fn in_scope(&mut self, read: impl FnOnce(&mut Self)) {
        let outer = self.locals.len();
        read(self);
        self.locals.truncate(outer);
    }

    /// A macro's body cannot be parsed, so every word counts, except methods and libraries' items.
    fn read_tokens(&mut self, tokens: &TokenStream) {
        let mut is_qualified = false;
        for token in syntax::all_tokens(tokens) {
            if let (TokenTree::Ident(word), false) = (&token, is_qualified) {
                self.used.extend(self.resolve(&[word.to_string()]));
            }
            is_qualified =
                matches!(&token, TokenTree::Punct(mark) if ".:$".contains(mark.as_char()));
        }
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_block(&mut self, block: &Block) {
        self.in_scope(|reader| {
            // Items are in scope above their own line too.
            for statement in &block.stmts {
                match statement {
                    Stmt::Item(Item::Fn(inner)) => reader.locals.push(inner.sig.ident.to_string()),
                    Stmt::Item(Item::Use(import)) => {
                        for (name, path) in imports(&import.tree, &[]) {
                            reader.used.extend(reader.resolve(&path));
                            reader.locals.push(name);
                        }
                    }
                    _ => {}
                }
            }
            visit::visit_block(reader, block);
        });
    }

    fn visit_local(&mut self, local: &syn::Local) {
        if let Some(init) = &local.init {
            self.visit_local_init(init);
        }
        self.visit_pat(&local.pat);
    }

    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.locals.push(binding.ident.to_string());
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.in_scope(|reader| visit::visit_arm(reader, arm));
    }

    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::Path(named) => {
                let path = named.path.segments.iter();
                let path: Vec<_> = path.map(|part| part.ident.to_string()).collect();
                self.used.extend(self.resolve(&path));
            }
            Expr::MethodCall(call) => {
                self.used.insert(format!(".{}", call.method));
                visit::visit_expr_method_call(self, call);
            }
            Expr::Let(test) => {
                self.visit_expr(&test.expr);
                self.visit_pat(&test.pat);
            }
            Expr::ForLoop(turns) => self.in_scope(|reader| {
                reader.visit_expr(&turns.expr);
                reader.visit_pat(&turns.pat);
                reader.visit_block(&turns.body);
            }),
            Expr::Closure(_) | Expr::If(_) | Expr::While(_) => {
                self.in_scope(|reader| visit::visit_expr(reader, expression));
            }
            _ => visit::visit_expr(self, expression),
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let name = call.path.get_ident();
        self.used.extend(name.map(|name| format!("{name}!")));
        match syntax::arguments(call) {
            Some(arguments) => arguments.iter().for_each(|one| self.visit_expr(one)),
            None => self.read_tokens(&call.tokens),
        }
    }
}
