//! TeX as MathML, which browsers set without a script or a font of ours.

use math_core::{LatexToMathML, MathDisplay};
use pages::escape;

pub fn mathml(tex: &str, display: MathDisplay) -> String {
    match LatexToMathML::default().convert_with_local_state(tex, display) {
        Ok(converted) => with_brackets_level(&converted.mathml),
        Err(_) => format!("<code class=\"bad-maths\">{}</code>", escape(tex)),
    }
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
