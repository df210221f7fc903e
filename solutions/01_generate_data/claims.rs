use anyhow::Result;
use polyreg::{DATA_A, Polynomial, mse, rng, values};

use crate::page_says;

#[path = "../01_generate_data.rs"]
mod lesson;

#[test]
fn the_lesson_makes_data_a_and_its_noise_has_deviation_sigma() -> Result<()> {
    let x = lesson::grid(-2.5, 2.5, 150)?;
    let y = lesson::observe(DATA_A.coefficients, &x, 1.2, &mut rng(42))?;
    assert!(mse(&y, &DATA_A.sample(42)?.y)? < 1e-26);

    let truth = lesson::true_curve(DATA_A.coefficients, &x)?;
    page_says(
        "01_generate_data",
        &format!("{:.3}, close to", mse(&truth, &y)?.sqrt()),
    );
    let within = values(&(y - truth)?)?
        .iter()
        .filter(|noise| noise.abs() < 1.2)
        .count();
    assert!(
        (90..=112).contains(&within),
        "{within} of 150 is not about two in three"
    );
    Ok(())
}

fn noise(n: usize, seed: u64) -> Result<Vec<f64>> {
    let x = lesson::grid(-2.5, 2.5, n)?;
    let y = lesson::observe(DATA_A.coefficients, &x, 1.2, &mut rng(seed))?;
    values(&(y - DATA_A.truth(&x)?)?)
}

fn typical(misses: &[f64]) -> f64 {
    (misses.iter().map(|miss| miss * miss).sum::<f64>() / misses.len() as f64).sqrt()
}

#[test]
fn the_misses_depend_on_neither_the_place_nor_the_number_of_rows() -> Result<()> {
    let many = noise(9000, 42)?;
    for misses in many.chunks(3000).chain([&noise(600, 42)?[..]]) {
        assert!((typical(misses) - 1.2).abs() < 0.08);
    }
    let of_150_beyond = |limit| many.iter().filter(|miss| miss.abs() > limit).count() / 60;
    assert!((45..=52).contains(&of_150_beyond(1.2)) && (6..=7).contains(&of_150_beyond(2.4)));

    let wander = |n| {
        let gaps = (0..=100).map(|seed| Ok(typical(&noise(n, seed)?) - 1.2));
        gaps.collect::<Result<Vec<_>>>().map(|gaps| typical(&gaps))
    };
    page_says(
        "01_generate_data",
        &format!(
            "by {:.2} with 150 rows, and by {:.1} with 15",
            wander(150)?,
            wander(15)?
        ),
    );
    Ok(())
}

#[test]
fn a_parabola_comes_close_to_the_cubic() -> Result<()> {
    let x = lesson::grid(-2.5, 2.5, 150)?;
    let truth = DATA_A.truth(&x)?;
    let gaps = (Polynomial::fit(&x, &truth, 2)?.predict(&x)? - truth)?;
    let widest = values(&gaps.abs()?.max_all()?)?[0];
    page_says(
        "01_generate_data",
        &format!("more than about {widest:.0} from"),
    );
    Ok(())
}

#[test]
fn four_times_the_rows_halve_the_scatter_of_the_average() -> Result<()> {
    let scatter = |n: usize| {
        let averages = (0..400).map(|seed| Ok(noise(n, seed)?.iter().sum::<f64>() / n as f64));
        averages.collect::<Result<Vec<_>>>().map(|it| typical(&it))
    };
    let by_formula = |n: f64| 1.2 / n.sqrt();
    let (few, many) = (by_formula(150.0), by_formula(600.0));
    assert!((scatter(150)? / few - 1.0).abs() < 0.1 && (scatter(600)? / many - 1.0).abs() < 0.1);
    page_says(
        "01_generate_data",
        &format!("falls from {few:.2} to {many:.2}"),
    );
    Ok(())
}
