use anyhow::Result;
use polyreg::{
    autograd_gradient, column, curvatures, linspace, matrix, normal, powers, rng, symmetric_eigen,
};
use proptest::{prelude::*, test_runner::RngSeed};

#[test]
fn small_curvatures_keep_their_digits() -> Result<()> {
    let found = curvatures(&powers(&linspace(0.5, 2.0, 150)?, 7)?)?;
    // NumPy's `linalg.cond` of the same matrix.
    assert!(((found[0] / found[7]).sqrt() / 3895085.008414245 - 1.0).abs() < 1e-8);
    Ok(())
}

#[test]
fn dependent_columns_leave_flat_directions() -> Result<()> {
    let found = curvatures(&powers(&column(&[0.3, 0.3, 1.7, 1.7])?, 3)?)?;
    assert!(found[1] > 0.1 && found[2] < 1e-25);
    Ok(())
}

#[test]
fn bad_input_is_an_error() -> Result<()> {
    let pair = column(&[1.0, 2.0])?;
    let error = autograd_gradient(&pair, &pair, &pair).unwrap_err();
    assert_eq!(error.to_string(), "there are 2 weights for 1 features");
    assert!(curvatures(&matrix(&[1.0, 2.0], 1, 2)?).is_err());
    assert!(curvatures(&column(&[f64::NAN])?).is_err());
    assert!(curvatures(&column(&[1e200])?).is_err());
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn curvatures_are_the_eigenvalues_of_the_hessian(seed: u64, p in 1..7_usize, spare in 0..9_usize) {
        let features = normal(&mut rng(seed), p + spare, p).unwrap();
        let hessian = (features.t()?.matmul(&features)? * (2.0 / (p + spare) as f64))?;
        let expected = symmetric_eigen(&hessian).unwrap().0;
        for (found, wanted) in curvatures(&features).unwrap().iter().zip(&expected) {
            prop_assert!((found - wanted).abs() < 1e-12 * expected[0]);
        }
    }
}
