//! A guess at an expression's type, good enough to spare the compiler most edits that cannot fit.
//!
//! It sees through references, `Result` and `Option`. A wrong guess costs only time, or an edit.

use syn::{GenericArgument, PathArguments, Type};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    Int,
    Float,
    Bool,
    Tensor,
    /// A vector, slice, range or iterator.
    List(Box<Kind>),
    Tuple(Vec<Kind>),
    Named(String),
    /// With what it returns.
    Closure(Box<Kind>),
    #[default]
    Unknown,
}

use Kind::*;

pub(crate) fn among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|other| other == word)
}

impl Kind {
    pub fn list(self) -> Self {
        List(self.into())
    }

    pub fn named(name: &str) -> Self {
        match name {
            "f32" | "f64" => Float,
            "bool" => Bool,
            "Tensor" | "Var" => Tensor,
            "Vec" => Unknown.list(),
            "String" => Named("str".into()),
            _ if among(name, "usize isize u8 u32 u64 i32 i64") => Int,
            _ => Named(name.into()),
        }
    }

    pub fn of_type(written: &Type) -> Self {
        match written {
            Type::Reference(reference) => Self::of_type(&reference.elem),
            Type::Slice(slice) => Self::of_type(&slice.elem).list(),
            Type::Array(array) => Self::of_type(&array.elem).list(),
            Type::Tuple(tuple) => Tuple(tuple.elems.iter().map(Self::of_type).collect()),
            Type::Path(named) => named.path.segments.last().map_or(Unknown, |last| {
                let inner = match &last.arguments {
                    PathArguments::AngleBracketed(list) => match list.args.first() {
                        Some(GenericArgument::Type(inner)) => Self::of_type(inner),
                        _ => Unknown,
                    },
                    _ => Unknown,
                };
                match last.ident.to_string().as_str() {
                    "Result" | "Option" => inner,
                    "Vec" | "Range" => inner.list(),
                    name => Self::named(name),
                }
            }),
            _ => Unknown,
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Int | Float)
    }

    pub fn is_copy(&self) -> bool {
        self.is_number() || matches!(self, Bool) || self.is("Interval")
    }

    pub fn is(&self, name: &str) -> bool {
        matches!(self, Named(own) if own == name)
    }

    /// What a closure returns, or else the kind itself.
    pub fn result(self) -> Self {
        match self {
            Closure(result) => *result,
            other => other,
        }
    }

    pub fn item(&self) -> Self {
        match self {
            List(item) => Kind::clone(item),
            _ => Unknown,
        }
    }

    /// Whether both can be the same type.
    pub fn fits(&self, other: &Self) -> bool {
        match (self, other) {
            (Unknown, _) | (_, Unknown) => true,
            (List(a), List(b)) => a.fits(b),
            (Tuple(a), Tuple(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.fits(b)),
            _ => self == other,
        }
    }

    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Unknown, other) => other,
            (List(a), List(b)) => a.or(*b).list(),
            (own, _) => own,
        }
    }

    pub fn field(&self, name: &str) -> Self {
        match (self, name.parse::<usize>()) {
            (Tuple(parts), Ok(i)) => parts.get(i).cloned().unwrap_or_default(),
            _ if among(name, "x y weights mean scale") => Tensor,
            _ if among(name, "low high start end sigma") => Float,
            _ if among(name, "losses coefficients") => Float.list(),
            _ if name == "terms" => Int.list().list(),
            _ if name == "n" => Int,
            _ => Unknown,
        }
    }

    /// `argument` is the kind of the first one, or of what it returns if it is a closure.
    pub fn method(&self, name: &str, argument: &Self) -> Self {
        let is = |names| among(name, names);
        match self {
            _ if is("len dim count degree elem_count rank position") => Int,
            _ if name.starts_with("is_") || is("any all contains starts_with diverged") => Bool,
            _ if is("clone unwrap expect context with_context unwrap_or copied cloned ok_or") => {
                self.clone()
            }
            _ if is("predict apply truth") => Tensor,
            _ if is("parse") => Float,
            _ if is("lines split") => Kind::named("str").list(),
            Tensor => match name {
                "dims2" => Tuple(vec![Int, Int]),
                "dims" => Int.list(),
                "to_scalar" | "to_vec0" => Float,
                "to_vec1" => Float.list(),
                "to_vec2" => Float.list().list(),
                "backward" | "device" | "dtype" | "shape" | "set" => Named(name.into()),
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
                ("Figure" | "Series", _) | ("Dataset", "take") | ("str", "trim") => self.clone(),
                ("Interval", "map") | ("backward", "get") => Tensor,
                ("Recipe", "sample") => Kind::named("Dataset"),
                ("Normal", "sample") => Float,
                _ => Unknown,
            },
            _ => Unknown,
        }
    }

    /// Of a library's function or constant, by its path.
    pub fn of_item(path: &[String], argument: &Self) -> Self {
        let (owner, name) = match path {
            [.., owner, name] => (owner.as_str(), name.as_str()),
            [name] => ("", name.as_str()),
            [] => return Unknown,
        };
        let is = |names| among(name, names);
        match name {
            _ if is("Ok Some") => argument.clone(),
            _ if is("values curvatures") => Float.list(),
            _ if is("mse PI TAU E") => Float,
            _ if is("terms folds") => Int.list().list(),
            "permutation" => Int.list(),
            "symmetric_eigen" => Tuple(vec![Float.list(), Tensor]),
            _ if is("gradient_descent gradient_descent_from") => Kind::named("Descent"),
            _ if is(
                "column matrix linspace evaluate powers chebyshev with_ones autograd_gradient solve \
                 least_squares ridge elastic_net normal uniform add_noise products take_rows",
            ) =>
            {
                Tensor
            }
            _ if owner.starts_with(char::is_uppercase) || owner == "f64" => Kind::named(owner),
            _ => Unknown,
        }
    }
}
