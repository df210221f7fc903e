//! The elastic net where coordinate descent would never finish.

use polyreg::{DATA_A, DATA_C, Recipe, Scaler, elastic_net, powers, values, with_ones};

/// Where a weight is not zero the loss's slope balances the penalty's, and elsewhere it is weaker.
#[test]
fn the_elastic_net_is_optimal_at_degree_25() -> anyhow::Result<()> {
    let few = |n| Recipe { n, ..DATA_A };
    for (seed, recipe) in (0..).zip([DATA_A, DATA_C, few(18), few(3)]) {
        let data = recipe.sample(seed)?;
        let raw = powers(&data.x, 25)?.narrow(1, 1, 25)?;
        let features = with_ones(&Scaler::fit(&raw)?.apply(&raw)?)?;
        for (lambda, share) in [(0.1, 1.0), (1e-3, 1.0), (1e-6, 1.0), (1e-6, 0.5)] {
            let weights = elastic_net(&features, &data.y, lambda, share)?;
            let residuals = (features.matmul(&weights)? - &data.y)?;
            let sums = values(&features.t()?.matmul(&residuals)?)?;
            for (sum, w) in sums.iter().zip(values(&weights)?).skip(1) {
                let slope = 2.0 * sum / recipe.n as f64 + 2.0 * lambda * (1.0 - share) * w;
                let excess = match w == 0.0 {
                    true => slope.abs() - lambda * share,
                    false => (slope + lambda * share * w.signum()).abs(),
                };
                assert!(excess < 1e-3 * lambda, "{recipe:?}, λ {lambda}: {excess}");
            }
        }
    }
    Ok(())
}
