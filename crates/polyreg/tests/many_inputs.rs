use polyreg::{CO2_CSV, Surface, matrix, mse, normal, products, rng, terms, values};
use proptest::{prelude::*, test_runner::RngSeed};

#[test]
fn the_columns_are_those_of_scikit_learn() -> anyhow::Result<()> {
    // PolynomialFeatures(3).fit_transform([[2, 3, 5]])
    let expected = [
        1, 2, 3, 5, 4, 6, 10, 9, 15, 25, 8, 12, 20, 18, 30, 50, 27, 45, 75, 125,
    ];
    let features = products(&matrix(&[2.0, 3.0, 5.0], 1, 3)?, &terms(3, 3)?)?;
    assert_eq!(values(&features)?, expected.map(f64::from));
    Ok(())
}

#[test]
fn bad_terms_are_refused_with_their_cause() -> anyhow::Result<()> {
    let x = matrix(&[1.0, 2.0], 1, 2)?;
    let y = matrix(&[1.0], 1, 1)?;
    for (error, cause) in [
        (terms(0, 2).unwrap_err(), "no inputs"),
        (terms(30, 5).unwrap_err(), "limit of 5000 terms"),
        (terms(usize::MAX, usize::MAX).unwrap_err(), "limit"),
        (products(&x, &[]).unwrap_err(), "no terms"),
        (products(&x, &[vec![0, 2]]).unwrap_err(), "uses input 2"),
        (Surface::fit(&x, &y, 2).unwrap_err(), "6 weights"),
    ] {
        assert!(error.to_string().contains(cause), "{error}");
    }
    Ok(())
}

#[test]
fn the_co2_file_has_every_week_and_keeps_its_gaps() {
    let rows = CO2_CSV.lines().skip(1);
    let rows: Vec<Vec<&str>> = rows.map(|line| line.split(',').collect()).collect();
    assert_eq!(rows.len(), 2284);
    assert_eq!(rows.iter().filter(|row| row[2].is_empty()).count(), 59);
    for pair in rows.windows(2) {
        let year = |row: &[&str]| row[1].parse::<f64>().unwrap();
        let days = (year(&pair[1]) - year(&pair[0])) * 365.25;
        assert!((days - 7.0).abs() < 0.06, "{pair:?}");
        assert_eq!(pair[1][0][..4], pair[1][1][..4]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(20),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_term_is_there_once(inputs in 1usize..7, degree in 0usize..6) {
        let terms = terms(inputs, degree).unwrap();
        let factorial = |n: usize| (1..=n).product::<usize>();
        prop_assert_eq!(terms.len(), factorial(inputs + degree) / factorial(inputs) / factorial(degree));
        prop_assert!(terms.is_sorted_by(|a, b| (a.len(), a) < (b.len(), b)));
        prop_assert!(terms.iter().all(|term| term.is_sorted() && term.len() <= degree));
    }

    #[test]
    fn a_fit_recovers_a_surface(inputs in 1usize..4, degree in 0usize..4, seed: u64) {
        let mut rng = rng(seed);
        let terms = terms(inputs, degree).unwrap();
        let truth = Surface { weights: normal(&mut rng, terms.len(), 1).unwrap(), terms };
        let x = normal(&mut rng, 60, inputs).unwrap();
        let fit = Surface::fit(&x, &truth.predict(&x).unwrap(), degree).unwrap();
        prop_assert!(mse(&fit.weights, &truth.weights).unwrap() < 1e-20);
    }
}
