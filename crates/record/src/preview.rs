//! Values in a few words, for messages.

use crate::Value;

const SHOWN: usize = 8;

/// A number to six significant digits.
pub fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    if rounded == 0.0 || !rounded.is_finite() || (1e-4..1e7).contains(&rounded.abs()) {
        format!("{}", rounded + 0.0)
    } else {
        format!("{rounded:e}")
    }
}

/// A shape as the lessons write it: `(5, 1)`.
pub fn shape(dims: &[usize]) -> String {
    let dims: Vec<String> = dims.iter().map(usize::to_string).collect();
    format!("({})", dims.join(", "))
}

fn list(items: impl ExactSizeIterator<Item = String>, shown: usize) -> String {
    let more = if items.len() > shown { ", …" } else { "" };
    let items: Vec<String> = items.take(shown).collect();
    format!("[{}{more}]", items.join(", "))
}

fn numbers(values: &[f64]) -> String {
    let shown = if values.len() > SHOWN { 4 } else { SHOWN };
    list(values.iter().copied().map(number), shown)
}

impl Value {
    /// One short line.
    pub fn preview(&self) -> String {
        match self {
            Self::Nothing => "None".into(),
            Self::Exact(text) => match text.char_indices().nth(160) {
                Some((end, _)) => format!("{}…", &text[..end]),
                None => text.clone(),
            },
            Self::Numbers {
                dtype,
                shape: dims,
                values,
            } => match (&dims[..], &values[..], dtype) {
                ([], [value], _) => number(*value),
                (&[_, columns], _, _) if columns > 1 => {
                    let rows = list(values.chunks(columns).map(numbers), 3);
                    format!("{rows}, shape {}", shape(dims))
                }
                (_, _, Some(_)) => format!("{}, shape {}", numbers(values), shape(dims)),
                _ if values.len() > SHOWN => {
                    format!("{}, {} numbers", numbers(values), values.len())
                }
                _ => numbers(values),
            },
            Self::Indices(indices) => list(indices.iter().map(usize::to_string), 2 * SHOWN),
            Self::List(items) => {
                let brief = matches!(items.first(), Some(Self::Indices(_) | Self::Exact(_)));
                list(
                    items.iter().map(Self::preview),
                    if brief { 2 * SHOWN } else { 4 },
                )
            }
            Self::Fields(fields) => {
                let field = |(name, value): &(String, Self)| format!("{name}: {}", value.preview());
                let fields: Vec<String> = fields.iter().take(SHOWN).map(field).collect();
                format!("{{{}}}", fields.join("; "))
            }
            Self::Generator(_) => "a seeded generator".into(),
            Self::Figure(figure) => format!("a figure with {} series", figure.series.len()),
        }
    }
}
