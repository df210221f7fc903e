//! Values in a few words, for messages.

use crate::value::Value;

/// A value of up to this many numbers is shown whole, so that a call can be redone by hand.
const WHOLE: usize = 48;
/// How many items of a longer one are shown.
const FEW: usize = 4;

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

/// [`number`], with more digits if it would otherwise read the same as `other`.
pub fn number_unlike(value: f64, other: f64) -> String {
    match value != other && number(value) == number(other) {
        true => format!("{value:?}"),
        false => number(value),
    }
}

/// Shows at most `most` of `count` items, including the one at index `focus`.
fn list(count: usize, most: usize, focus: usize, item: impl Fn(usize) -> String) -> String {
    let end = (focus + 2).max(most).min(count);
    let start = end.saturating_sub(most);
    let gap = |is_there: bool| is_there.then(|| "…".to_string());
    let shown = gap(start > 0).into_iter().chain((start..end).map(item));
    format!(
        "[{}]",
        shown.chain(gap(end < count)).collect::<Vec<_>>().join(", ")
    )
}

impl Value {
    /// One line, which has all of a small value.
    pub fn preview(&self) -> String {
        self.preview_within(WHOLE)
    }

    /// One line, which has all of a value of up to `whole` numbers.
    pub fn preview_within(&self, whole: usize) -> String {
        self.shown(whole, 0, f64::NAN)
    }

    /// A preview in which the number at `index` is seen to differ from `other`.
    pub fn preview_around(&self, index: usize, other: f64) -> String {
        self.shown(WHOLE, index, other)
    }

    fn shown(&self, whole: usize, focus: usize, other: f64) -> String {
        let is_small = self.size() <= whole;
        let most = |few: usize| if is_small { whole } else { few };
        // A part of a long list gets less room than it would by itself.
        let part = |value: &Self| value.preview_within(if is_small { whole } else { whole / 4 });
        match self {
            Self::Nothing => "None".into(),
            Self::Exact(text) => match text.char_indices().nth(10 * whole.max(FEW)) {
                Some((end, _)) => format!("{}…", &text[..end]),
                None => text.clone(),
            },
            Self::Numbers {
                dtype,
                shape: dims,
                values,
            } => {
                let cell =
                    |i: usize| number_unlike(values[i], if i == focus { other } else { f64::NAN });
                let flat = || list(values.len(), most(FEW), focus, cell);
                match (&dims[..], values.len(), dtype) {
                    ([], 1, _) => cell(0),
                    (&[_, columns], count, _) if columns > 1 => {
                        let (row, column) = (focus / columns, focus % columns);
                        let cells = |i| list(columns, most(FEW), column, |j| cell(i * columns + j));
                        let rows = list(count / columns, most(2), row, cells);
                        format!("{rows}, shape {}", shape(dims))
                    }
                    (_, _, Some(_)) => format!("{}, shape {}", flat(), shape(dims)),
                    (_, count, _) if !is_small => format!("{}, {count} numbers", flat()),
                    _ => flat(),
                }
            }
            Self::Indices(all) => list(all.len(), most(2 * FEW), 0, |i| all[i].to_string()),
            Self::List(items) => list(items.len(), most(FEW), 0, |i| part(&items[i])),
            Self::Fields(fields) => {
                let is_tuple = fields.first().is_some_and(|(name, _)| name == "0");
                let field = |(name, value): &(String, Self)| match is_tuple {
                    true => value.preview_within(whole),
                    false => format!("{name}: {}", value.preview_within(whole)),
                };
                let fields: Vec<String> = fields.iter().take(2 * FEW).map(field).collect();
                match is_tuple {
                    true => format!("({})", fields.join(", ")),
                    false => format!("{{{}}}", fields.join("; ")),
                }
            }
            Self::Generator(_) => "a seeded generator".into(),
            Self::Figure(figure) => format!("a figure with {} series", figure.series.len()),
        }
    }

    /// How many numbers or words it holds.
    fn size(&self) -> usize {
        match self {
            Self::Numbers { values, .. } => values.len(),
            Self::Indices(indices) => indices.len(),
            Self::List(items) => items.iter().map(|item| item.size().max(1)).sum(),
            Self::Fields(fields) => fields.iter().map(|(_, value)| value.size()).sum(),
            _ => 1,
        }
    }
}
