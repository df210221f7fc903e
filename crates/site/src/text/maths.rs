//! TeX as MathML, which browsers set without a script or a font of ours.

use math_core::{LatexToMathML, MathDisplay};
use pages::escape;

pub fn mathml(tex: &str, display: MathDisplay) -> String {
    match LatexToMathML::default().convert_with_local_state(tex, display) {
        Ok(converted) => converted.mathml,
        Err(_) => format!("<code class=\"bad-maths\">{}</code>", escape(tex)),
    }
}
