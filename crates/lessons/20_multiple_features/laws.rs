use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::Surface;

use crate::laws::{column, holds, rows, same, series, values};

pub fn terms(step: fn(usize, usize) -> Result<Vec<Vec<usize>>>) -> Result<()> {
    let mut powers = step(1, 3)?;
    let listed = powers.clone();
    powers.sort();
    powers.dedup();
    holds(
        powers == polyreg::terms(1, 3)?,
        &listed,
        "For one input and degree 3, the terms 1, a, a² and a³ should be written [[], [0], [0, 0], [0, 0, 0]]. Yours are {a}.",
        "A term is the list of the inputs that it multiplies, numbered from 0, with one entry for each factor. An input may repeat, and every length from 0 up to the degree is included.",
    )?;
    for (inputs, degree) in [(2, 2), (2, 3), (3, 2), (3, 3)] {
        let case = format!("For {inputs} inputs and degree {degree}");
        let (yours, all) = (step(inputs, degree)?, polyreg::terms(inputs, degree)?);
        let (mut extra, mut missing) = (yours.clone(), Vec::new());
        for term in &all {
            match extra.iter().position(|it| it == term) {
                Some(place) => drop(extra.remove(place)),
                None => missing.push(term),
            }
        }
        holds(
            extra.is_empty(),
            &extra,
            &format!("{case}, these of your terms are repeats, or do not belong: {{a}}."),
            "Each product appears once, as a sorted list of at most `degree` inputs. The terms of each length are made from the terms of the previous length, by adding an input whose number is not lower than that of the term's last input.",
        )?;
        holds(
            missing.is_empty(),
            &missing,
            &format!("{case}, your list lacks the terms {{a}}."),
            "Every product of at most `degree` inputs is a term, whether its inputs repeat or differ. Each shorter term is extended with its own last input, and with every input that has a higher number.",
        )?;
        same(
            &yours,
            &all,
            &format!(
                "{case}, you have the right terms in the order {{a}}. The order should be {{b}}."
            ),
            "Shorter terms come first, and terms of the same length are in dictionary order.",
        )?;
    }
    Ok(())
}

pub fn features(step: fn(&Tensor, &[Vec<usize>]) -> Result<Tensor>) -> Result<()> {
    let x = rows(&[&[2.0, 5.0], &[3.0, -7.0]])?;
    let terms = [vec![0, 1], vec![], vec![1]];
    let all = step(&x, &terms)?;
    same(
        &all.dims(),
        &[2_usize, 3],
        "For two rows and the three terms [[0, 1], [], [1]], your features have the shape {a}, and it should be {b}.",
        "There is one row for each row of `x`, and one column for each term that is given, with no other column. The empty term gives a column of ones.",
    )?;
    for (term, meaning, expected) in [
        (vec![0, 0, 1], "a · a · b", [20.0, -63.0]),
        (vec![1], "b", [5.0, -7.0]),
        (vec![], "the constant", [1.0, 1.0]),
    ] {
        let seen = format!(
            "For the inputs a = [2, 3] and b = [5, -7], the term {term:?} is {meaning}, which is {{b}}. Your column is {{a}}."
        );
        same(
            &values(&step(&x, &[term])?)?,
            &expected,
            &seen,
            "Each entry of a term names a column of `x`. The term's column starts as ones, and is multiplied by one column of `x` for each entry, including repeated entries.",
        )?;
    }
    same(
        &all,
        &rows(&[&[10.0, 1.0, 5.0], &[-21.0, 1.0, -7.0]])?,
        "For the rows [2, 5] and [3, -7], and the terms [[0, 1], [], [1]], your features are {a}, and they should be {b}.",
        "Column j holds term j, in the order given, and row i holds the terms of row i of `x`. Each product starts again from 1.",
    )
}

pub fn term_count(step: fn(usize, usize) -> Result<usize>) -> Result<()> {
    for (inputs, degree, working, count) in [
        (2, 2, "3 / 1 = 3, and then 3 · 4 / 2 = 6", 6_usize),
        (
            4,
            3,
            "5 / 1 = 5, then 5 · 6 / 2 = 15, and then 15 · 7 / 3 = 35",
            35,
        ),
        (3, 0, "1, for the constant alone", 1),
    ] {
        same(
            &step(inputs, degree)?,
            &count,
            &format!(
                "For {inputs} inputs and degree {degree}, the count is {working}. Yours is {{a}}."
            ),
            "The count covers every product of at most d of the k inputs, with the constant, where repeats are allowed and order is ignored. It is (k + 1) / 1 · (k + 2) / 2 and so on up to (k + d) / d, and with integers each step must multiply before it divides.",
        )?;
    }
    for (inputs, degree, count) in [(50, 2, 1326_usize), (26, 3, 3654), (1, 25, 26)] {
        same(
            &step(inputs, degree)?,
            &count,
            &format!(
                "Your count is right for three small cases. With `inputs` = {inputs} and `degree` = {degree} it is {{a}}, and it should be {{b}}."
            ),
            "Factorials soon become too large, and floats are rounded. The count stays small and exact if you compute it with integers, with one multiplication and then one division for each degree.",
        )?;
    }
    Ok(())
}

pub fn plot(step: fn(&Surface, &[f64], &[f64]) -> Result<Figure>) -> Result<()> {
    let surface = Surface {
        terms: polyreg::terms(2, 2)?,
        weights: column(&[0.0, 1.0, 10.0, 0.0, 1.0, 0.0])?,
    };
    let grid = [1.0, 2.0, 4.0];
    let figure = step(&surface, &grid, &[5.0, 7.0])?;
    for (i, heights) in [(0, [56.0, 62.0, 74.0]), (1, [78.0, 86.0, 102.0])] {
        let line = series(&figure, Role::numbered("slice", i))?;
        same(
            &line.x,
            &grid,
            "For `grid` = {b}, one of your lines has the x values {a}.",
            "The x values of every slice are `grid`, because input 0 takes those values while input 1 stays at one level.",
        )?;
        same(
            &line.y,
            &heights,
            &format!(
                "For the surface a + 10b + ab, `grid` = [1, 2, 4] and `levels` = [5, 7], slice {i} should have the heights {{b}}. Yours has {{a}}."
            ),
            "Slice i shows what the surface predicts for one row for each number in `grid`. In that row, input 0 is the number from `grid`, and input 1 is `levels[i]`.",
        )?;
    }
    Ok(())
}
