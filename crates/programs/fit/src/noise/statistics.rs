//! Student's t and Fisher's F, both by way of the incomplete beta function.

use libm::lgamma;

/// Enough for every digit, with up to a few hundred terms and any number of rows.
const STEPS: u32 = 100;

/// The 97.5% point of Student's t, which a 95% interval is made from. `spare_rows` is at least 1.
pub fn t_for_95(spare_rows: usize) -> f64 {
    // t² is F with one term added. Its 95% point is below 13² however few the rows.
    let (mut low, mut high, spare) = (0.0, 13.0, spare_rows as f64);
    for _ in 0..50 {
        let t = (low + high) / 2.0;
        match chance_of_leaving(spare / (spare + t * t), 1, spare_rows) > 0.05 {
            true => low = t,
            false => high = t,
        }
    }
    high
}

/// The F test: the chance that `added` needless terms leave at most this `share` of the error.
pub fn chance_of_leaving(share: f64, added: usize, spare_rows: usize) -> f64 {
    incomplete_beta(
        share.clamp(0.0, 1.0),
        spare_rows as f64 / 2.0,
        added as f64 / 2.0,
    )
}

/// By its continued fraction, on whichever side that converges quickly.
fn incomplete_beta(x: f64, a: f64, b: f64) -> f64 {
    let near_side = |x: f64, a: f64, b: f64| {
        let fraction = (0..STEPS).rev().map(f64::from).fold(1.0, |below, m| {
            let odd = -(a + m) * (a + b + m) * x / ((a + 2.0 * m) * (a + 2.0 * m + 1.0));
            let even = (m + 1.0) * (b - m - 1.0) * x / ((a + 2.0 * m + 1.0) * (a + 2.0 * m + 2.0));
            1.0 + odd / (1.0 + even / below)
        });
        let log_beta = lgamma(a) + lgamma(b) - lgamma(a + b);
        (a * x.ln() + b * (-x).ln_1p() - log_beta).exp() / (a * fraction)
    };
    match x < (a + 1.0) / (a + b + 2.0) {
        true => near_side(x, a, b),
        false => 1.0 - near_side(1.0 - x, b, a),
    }
}
