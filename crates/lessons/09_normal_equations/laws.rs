use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role};
use polyreg::{Dataset, matrix, powers};

use crate::laws::{column, data, holds, same, series, values};

pub fn normal_equations(step: fn(&Tensor, &Tensor) -> Result<(Tensor, Tensor)>) -> Result<()> {
    let (a, b) = step(
        &powers(&column(&[0.0, 1.0, 3.0])?, 1)?,
        &column(&[2.0, 1.0, 4.0])?,
    )?;
    same(
        &[a.dims(), b.dims()],
        &[[2_usize, 2], [2, 1]],
        "For features with three rows and two columns, your A and b have the shapes {a}, and they should have {b}.",
        "There is one equation for each weight, however many points there are. Both A and b are matrix products that begin with the transposed features, and A comes first.",
    )?;
    same(
        &a.to_vec2::<f64>()?,
        &[[3.0, 4.0], [4.0, 10.0]],
        "For the columns [1, 1, 1] and [0, 1, 3], the sums of products of two columns are {b}. Your A is {a}.",
        "Entry (j, k) of A is column j times column k, added up over the rows. A is not multiplied by any factor, nothing is added to it, and this step does not solve the equations.",
    )?;
    same(
        &values(&b)?,
        &[7.0, 13.0],
        "For the columns [1, 1, 1] and [0, 1, 3] and y = [2, 1, 4], b holds 2 + 1 + 4 and 0 + 1 + 12, which is {b}. Your b is {a}.",
        "Entry j of b is column j times y, added up over the rows, with no factor such as 2/n. b is the right side of the equations, and not yet their solution.",
    )
}

type BackSubstitute = fn(&[Vec<f64>], &[f64]) -> Result<Vec<f64>>;

pub fn back_substitute(step: BackSubstitute) -> Result<()> {
    same(
        &step(&[vec![2.0, 0.0], vec![0.0, 4.0]], &[6.0, 20.0])?,
        &[3.0, 5.0],
        "The equations 2 w₀ = 6 and 4 w₁ = 20 have the solution {b}, and yours is {a}.",
        "Row i gives the unknown i, which goes in place i of the result. Take the row's right side, subtract the terms after the diagonal, and divide by the row's entry on the diagonal.",
    )?;
    same(
        &step(&[vec![2.0, 3.0], vec![0.0, 4.0]], &[16.0, 8.0])?,
        &[5.0, 2.0],
        "For 2 w₀ + 3 w₁ = 16 and 4 w₁ = 8, the last row gives w₁ = 2, and then w₀ = (16 − 3 × 2) / 2 = 5. Your solution is {a}.",
        "Work from the last row up. In each row, multiply the entries to the right of the diagonal by the unknowns that are already found. Subtract these products from the right side, and only then divide.",
    )?;
    let upper = [
        vec![2.0, 1.0, 3.0],
        vec![0.0, 4.0, 2.0],
        vec![0.0, 0.0, 5.0],
    ];
    same(
        &step(&upper, &[17.0, 16.0, 10.0])?,
        &[4.0, 3.0, 2.0],
        "Your result is right for a system with two unknowns. The rows [2, 1, 3], [0, 4, 2] and [0, 0, 5] with b = [17, 16, 10] give w₂ = 2, w₁ = 3 and w₀ = (17 − 1 × 3 − 3 × 2) / 2 = 4. Your solution is {a}.",
        "Each row subtracts the terms of all the unknowns after its own, in a sum that starts from 0 for that row.",
    )
}

pub fn solve(step: fn(&Tensor, &Tensor) -> Result<Option<Tensor>>) -> Result<()> {
    // `same` would not report the NaN that a zero pivot leaves. An empty `expected` means singular.
    let law = |a: &[f64], b: &[f64], expected: &[f64], seen: &str, idea| {
        let found = step(&matrix(a, b.len(), b.len())?, &column(b)?)?;
        let found = found.as_ref().map(values).transpose()?;
        let numbers = found.as_deref().unwrap_or_default();
        let is_near = numbers
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 1e-8);
        let seen = format!("{seen} Your result is {{a}}.");
        holds(
            numbers.len() == expected.len() && is_near,
            &found,
            &seen,
            idea,
        )
    };
    law(
        &[4.0, 2.0, 1.0, 3.0],
        &[10.0, 10.0],
        &[1.0, 3.0],
        "The equations [4, 2 | 10] and [1, 3 | 10] need no swap. Subtracting 1/4 of the first from the second leaves [0, 2.5 | 7.5], so the solution is [1, 3].",
        "From each row below the pivot, subtract one multiple of the whole pivot row, in A and in b. The multiple is the row's entry divided by the pivot, computed before the row changes. Then do back substitution, with the changed A and b.",
    )?;
    law(
        &[0.0, 2.0, -4.0, 1.0],
        &[6.0, -1.0],
        &[1.0, 3.0],
        "The equations [0, 2 | 6] and [-4, 1 | -1] need a swap, which makes -4 the first pivot. Their solution is [1, 3].",
        "The pivot is the entry of its column with the largest absolute value. The pivot's whole row is moved up by a swap, in A and in b, before the pivot is tested or used. A swap does not change the order of the unknowns.",
    )?;
    law(
        &[4.0, 8.0, 4.0, 2.0, 4.0, 5.0, 1.0, 5.0, 2.0],
        &[32.0, 25.0, 17.0],
        &[1.0, 2.0, 3.0],
        "For [4, 8, 4 | 32], [2, 4, 5 | 25] and [1, 5, 2 | 17], elimination in the first column leaves [0, 0, 3 | 9] and [0, 3, 1 | 9]. These two rows are then swapped, and the solution is [1, 2, 3].",
        "Each column k in turn gets a new pivot. The pivot is chosen from the current numbers in row k and the rows below, and never from a row above. Then every entry below the pivot is made zero.",
    )?;
    let (tiny, small, best) = ([3e-12, 0.7, 1.1], [5e-12, -0.8, 0.4], [-1.3, 0.9, 0.6]);
    for rows in [
        [tiny, best, small],
        [tiny, small, best],
        [best, tiny, small],
    ] {
        law(
            rows.as_flattened(),
            &rows.map(|row| row.iter().sum()),
            &[1.0; 3],
            &format!(
                "The rows are {rows:?}, and b holds their sums. With -1.3 as the first pivot, the solution is [1, 1, 1] to ten digits."
            ),
            "The search for a pivot goes through all the remaining rows, and keeps the largest absolute value so far. The row with that value is always swapped in, because with a tiny pivot the digits of the other rows are lost in rounding.",
        )?;
    }
    law(
        &[1.0, 2.0, 2.0, 4.0],
        &[1.0, 3.0],
        &[],
        "For the rows [1, 2] and [2, 4], elimination leaves a last pivot of 0, so the result should be `None`.",
        "Every pivot is tested when elimination reaches it, including the last one. If a pivot counts as zero, the matrix is singular and there is no single solution to return.",
    )?;
    let limit = "A pivot counts as zero if its absolute value is at most `NEGLIGIBLE` times the largest absolute value in the whole original A. Only this test makes a matrix singular.";
    law(
        &[-1e6, 0.0, 0.0, 1e-7],
        &[1.0, 1.0],
        &[],
        "For the rows [-1e6, 0] and [0, 1e-7], the limit is 1e-6. The last pivot is below the limit, so the result should be `None`.",
        limit,
    )?;
    law(
        &[2e-15, 0.0, 0.0, 4e-15],
        &[2e-15, 8e-15],
        &[1.0, 2.0],
        "For [2e-15, 0 | 2e-15] and [0, 4e-15 | 8e-15], the limit is 4e-27. Both pivots are above the limit, so the solution is [1, 2].",
        limit,
    )
}

pub fn plot(step: fn(&Dataset, &Tensor, &[Vec<f64>]) -> Result<Figure>) -> Result<()> {
    let points = data(&[1.0, 4.0], &[7.0, 3.0])?;
    let figure = step(&points, &column(&[0.0, 2.0, 10.0])?, &[vec![1.0, 2.0, 3.0]])?;
    same(
        &series(&figure, Role::Fit(2))?,
        &[[0.0, 2.0, 10.0], [1.0, 17.0, 321.0]],
        "The fit [1, 2, 3] is 1 + 2x + 3x², which has the heights [1, 17, 321] on the grid [0, 2, 10]. Your `Role::Fit(2)` series has {a}.",
        "A fit is a list of coefficients, with the constant first. Its line shows the values of that polynomial at the x of `grid`.",
    )?;
    same(
        &series(&figure, Role::Data)?,
        &points,
        "For data with x = [1, 4] and y = [7, 3], your `Role::Data` series has {a}.",
        "The points are the rows of `data`, with `data.x` on the horizontal axis and `data.y` on the vertical axis.",
    )
}
