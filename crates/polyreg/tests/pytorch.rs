//! Losses from PyTorch 2.16: f64, no noise, zero initial weights.

use polyreg::{DATA_A, DATA_B, Descent, Recipe, gradient_descent, powers};

fn descend(recipe: Recipe, degree: usize, rate: f64, epochs: usize) -> Descent {
    let data = Recipe {
        sigma: 0.0,
        ..recipe
    }
    .sample(0)
    .unwrap();
    gradient_descent(&powers(&data.x, degree).unwrap(), &data.y, rate, epochs).unwrap()
}

#[test]
fn first_and_last_losses_agree() {
    let (a, b) = ((DATA_A, 63.5461041516), (DATA_B, 33.5198469023));
    for ((recipe, first), degree, rate, epochs, last) in [
        (a, 3, 0.001, 2500, 0.0864466098198),
        (a, 1, 0.001, 800, 8.34369531625),
        (a, 1, 0.0005, 1000, 12.5778483817),
        (a, 3, 0.0005, 1000, 2.31596069383),
        (b, 3, 0.0002, 3000, 0.736724940614),
        (b, 1, 0.001, 400, 10.6342981628),
        (b, 3, 0.001, 800, 0.522097824884),
    ] {
        let descent = descend(recipe, degree, rate, epochs);
        assert!((descent.losses[0] - first).abs() < 1e-9);
        assert!((descent.losses[epochs - 1] - last).abs() < 1e-9, "{last}");
        assert!(!descent.diverged());
    }
}

#[test]
fn high_degrees_overflow_at_the_same_epoch() {
    for (recipe, degree, rate, epoch) in [
        (DATA_A, 7, 0.0005, 107),
        (DATA_A, 15, 0.0005, 21),
        (DATA_B, 8, 0.001, 41),
        (DATA_B, 15, 0.001, 15),
    ] {
        assert_eq!(
            descend(recipe, degree, rate, 800).overflowed_at(),
            Some(epoch)
        );
    }
}

#[test]
fn divergence_is_reported_before_it_overflows_and_never_at_the_optimum() {
    let rising = descend(DATA_A, 7, 0.0005, 10);
    assert!(rising.diverged() && rising.overflowed_at().is_none());
    assert!(!descend(DATA_A, 3, 0.02, 5000).diverged());
    assert!(!descend(DATA_A, 1, 0.1, 5000).diverged());
}
