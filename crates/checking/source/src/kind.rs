//! A simplified type, good enough to leave out most of the edits that would not compile.
//!
//! It ignores references, `Result` and `Option`. A wrong guess costs only some time, or one edit.

use syn::{GenericArgument, PathArguments, Type};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    Int,
    Float,
    Bool,
    Tensor,
    /// A literal string or character. It is never edited.
    Text,
    /// The `let` of an `if let` or a `while let`. Unlike a `Bool`, it cannot be negated.
    LetCondition,
    /// A call of `Var::set`. It gives no value, but an edit may replace it by another such call.
    VarUpdate,
    /// A vector, slice, range or iterator.
    List(Box<Kind>),
    Tuple(Vec<Kind>),
    /// Any other type, by its name in Rust.
    Named(String),
    /// A closure, with the kind that it returns.
    Closure(Box<Kind>),
    #[default]
    Unknown,
}

use Kind::*;

/// Whether `word` is one of the space-separated `words`.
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

    /// This kind, with its unknown parts taken from `other`.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Unknown, other) => other,
            (List(a), List(b)) => a.or(*b).list(),
            (own, _) => own,
        }
    }
}
