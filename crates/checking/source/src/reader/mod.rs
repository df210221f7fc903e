//! Turns `syn`'s tree into ours, and follows the kinds of variables on the way.

mod state;
mod walk;

use std::{collections::BTreeMap, sync::Arc};

use syn::{FnArg, Item, ReturnType};

use crate::{
    kind::Kind,
    syntax::{self, ShouldStop},
    tree::{Binding, Node, Tree},
};
use state::Reader;

impl Tree {
    /// The bodies of the `functions`, which are named as in an [`Outline`](crate::Outline). `None`
    /// if the source does not parse or is too large, or if the work was stopped.
    pub fn of(source: &str, functions: &[String], should_stop: ShouldStop) -> Option<Self> {
        let (nodes, bindings) = syntax::with_tree(source, |file| {
            // The kind of an empty vector's items is known only after a push, so there are two passes.
            let (_, earlier) = read(file, functions, Vec::new(), should_stop);
            read(file, functions, earlier, should_stop)
        })?;
        let mut tree = (!should_stop()).then(|| Self {
            source: source.into(),
            nodes,
            bindings,
        })?;
        tree.remove_moved_variables_from_scope();
        Some(tree)
    }
}

fn read(
    file: &syn::File,
    wanted: &[String],
    earlier: Vec<Binding>,
    should_stop: ShouldStop,
) -> (Vec<Node>, Vec<Binding>) {
    let mut reader = Reader {
        nodes: Vec::new(),
        bindings: Vec::new(),
        earlier,
        scope: Arc::default(),
        parent: None,
        results: BTreeMap::new(),
        closure_input: Kind::Unknown,
        should_stop,
    };
    let (functions, _) = syntax::functions_and_others(&file.items);
    for function in &functions {
        if let ReturnType::Type(_, result) = &function.signature.output {
            reader
                .results
                .insert(function.name.clone(), Kind::of_type(result));
        }
    }
    for item in &file.items {
        if let Item::Const(constant) = item {
            let made = reader.bind(&constant.ident, Kind::of_type(&constant.ty), false);
            reader.bindings[made].place = None;
        }
    }
    for function in functions.iter().filter(|it| wanted.contains(&it.name)) {
        reader.block_with(function.body, |reader| {
            for input in &function.signature.inputs {
                if let FnArg::Typed(input) = input {
                    reader.typed_pattern(input, Kind::Unknown);
                }
            }
        });
    }
    (reader.nodes, reader.bindings)
}
