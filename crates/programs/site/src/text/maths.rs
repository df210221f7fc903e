//! TeX as MathML, which browsers set without a script or a font of ours.

use math_core::{LatexToMathML, MathDisplay};
use pages::escape;

/// What `\qquad` becomes. It stands between two formulas on one line.
const WIDE_SPACE: &str = "<mspace width=\"2em\"/>";
/// The operators before which a line may break.
const BREAKS: [&str; 7] = ["=", "≈", "≤", "≥", "→", "+", "−"];

pub fn mathml(tex: &str, display: MathDisplay) -> String {
    let Ok(converted) = LatexToMathML::default().convert_with_local_state(tex, display) else {
        return format!("<code class=\"bad-maths\">{}</code>", escape(tex));
    };
    let mathml = with_brackets_level(&converted.mathml);
    let inner = mathml.strip_prefix("<math display=\"block\">");
    let Some(inner) = inner.and_then(|inner| inner.strip_suffix("</math>")) else {
        return mathml;
    };
    let parts = outer_parts(inner);
    let formulas = parts.split(|&part| part == WIDE_SPACE);
    let html: String = formulas.map(breakable).collect();
    format!("<span class=\"formula\">{html}</span>")
}

/// The elements that are inside no other. Those between two brackets count as one.
fn outer_parts(mathml: &str) -> Vec<&str> {
    let (mut parts, mut start, mut end) = (Vec::new(), 0, 0);
    let (mut depth, mut brackets) = (0, 0);
    // Each piece is a text, which may be empty, and the tag after it.
    for piece in mathml.split_inclusive('>') {
        end += piece.len();
        if !piece.ends_with("/>") {
            depth += if piece.contains("</") { -1 } else { 1 };
        }
        brackets += i32::from(piece.starts_with('(')) - i32::from(piece.starts_with(')'));
        if (depth == 0 && brackets <= 0) || end == mathml.len() {
            parts.push(&mathml[start..end]);
            start = end;
        }
    }
    parts
}

/// A line never breaks inside a `<math>` that holds one row, so each term gets its own.
fn breakable(parts: &[&str]) -> String {
    let is_break = |part: &str| BREAKS.iter().any(|it| part == format!("<mo>{it}</mo>"));
    let terms = parts.chunk_by(|_, next| !is_break(next)).map(<[_]>::concat);
    // After an empty letter, an operator keeps the space that it has between two terms.
    let math = |term| format!("<math displaystyle=\"true\"><mrow><mi></mi>{term}</mrow></math>");
    format!("<span>{}</span>", terms.map(math).collect::<String>())
}

/// Chromium stretches a bracket of a set size, such as `\Big)`, to its neighbours and then shrinks
/// it off centre. In a row with an empty letter, it has no neighbours.
fn with_brackets_level(mathml: &str) -> String {
    const SIZED: &str = "<mo minsize=";
    let mut pieces = mathml.split(SIZED);
    let start = pieces.next().unwrap_or_default().to_string();
    pieces.fold(start, |done, piece| {
        let piece = piece.replacen("</mo>", "</mo><mi></mi></mrow>", 1);
        format!("{done}<mrow>{SIZED}{piece}")
    })
}
