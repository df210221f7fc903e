//! Guesses the kind of a field, and of what a method or a library's function returns.

use crate::{
    kind::{
        Kind::{self, *},
        among,
    },
    polyreg_items::{self, Member},
};

impl Kind {
    pub fn field(&self, name: &str) -> Self {
        match (self, name.parse::<usize>()) {
            (Tuple(parts), Ok(i)) => parts.get(i).cloned().unwrap_or_default(),
            _ => polyreg_items::members(Member::Field)
                .find(|(_, field, _)| *field == name)
                .map_or(Unknown, |(.., kind)| kind),
        }
    }

    /// The kind that a method of this kind returns. `argument` is the kind of its first argument,
    /// or of that argument's result if it is a closure.
    pub fn method(&self, name: &str, argument: &Self) -> Self {
        let is = |names| among(name, names);
        // `take` and `map` are also methods of every iterator.
        let may_be = |owner| self.is(owner) || *self == Unknown && !is("take map sample");
        let mut of_polyreg = polyreg_items::members(Member::Method);
        if let Some((.., kind)) =
            of_polyreg.find(|&(owner, method, _)| method == name && may_be(owner))
        {
            return kind;
        }
        match self {
            _ if is("len dim count elem_count rank position") => Int,
            _ if name.starts_with("is_") || is("any all contains starts_with") => Bool,
            _ if is("clone unwrap expect context with_context unwrap_or copied cloned ok_or") => {
                self.clone()
            }
            _ if is("parse") => Float,
            _ if is("lines split") => Kind::named("str").list(),
            Tensor => match name {
                "dims2" => Tuple(vec![Int, Int]),
                "dims" => Int.list(),
                "to_scalar" | "to_vec0" => Float,
                "to_vec1" => Float.list(),
                "to_vec2" => Float.list().list(),
                "backward" => Kind::named("GradStore"),
                "device" => Kind::named("Device"),
                "dtype" => Kind::named("DType"),
                "shape" => Kind::named("Shape"),
                "set" => VarUpdate,
                _ => Tensor,
            },
            List(item) => match name {
                "map" | "filter_map" => argument.clone().list(),
                "enumerate" => Tuple(vec![Int, self.item()]).list(),
                "zip" => Tuple(vec![self.item(), argument.item()]).list(),
                "fold" => argument.clone(),
                "unzip" => Tuple(vec![item.field("0").list(), item.field("1").list()]),
                _ if is("chunks chunks_exact windows") => self.clone().list(),
                _ if is("split_at partition") => Tuple(vec![self.clone(); 2]),
                _ if is("first last next get pop find sum product min max min_by max_by") => {
                    self.item()
                }
                _ if is("concat flatten remove swap_remove reduce") => self.item(),
                _ if is("push extend extend_from_slice swap sort sort_by insert") => {
                    Tuple(Vec::new())
                }
                _ => self.clone(),
            },
            Int | Float if !is("total_cmp partial_cmp cmp") => self.clone(),
            Named(own) => match (own.as_str(), name) {
                ("Figure" | "Series", _) | ("str", "trim") => self.clone(),
                ("GradStore", "get") => Tensor,
                ("Normal", "sample") => Float,
                _ => Unknown,
            },
            _ => Unknown,
        }
    }

    /// The kind of a library's constant, or of what its function returns, given the path.
    pub fn of_item(path: &[String], argument: &Self) -> Self {
        let (owner, name) = match path {
            [.., owner, name] => (owner.as_str(), name.as_str()),
            [name] => ("", name.as_str()),
            [] => return Unknown,
        };
        match (name, polyreg_items::function(name)) {
            ("Ok" | "Some", _) => argument.clone(),
            ("PI" | "TAU" | "E", _) => Float,
            (_, Some(kind)) => kind,
            _ if owner.starts_with(char::is_uppercase) || owner == "f64" => Kind::named(owner),
            _ => Unknown,
        }
    }
}
