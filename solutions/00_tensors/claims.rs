use anyhow::Result;
use polyreg::{matrix, values};

use crate::page_says;

#[path = "../00_tensors.rs"]
mod lesson;

const ID: &str = "00_tensors";
const CUPS: [f64; 6] = [4.0, 10.0, 2.0, 6.0, 8.0, 0.0];
const PRICES: [f64; 3] = [2.0, 3.0, 4.5];

#[test]
fn the_page_has_the_income_and_the_last_prices() -> Result<()> {
    let (cups, prices) = (lesson::table(&CUPS, 3)?, lesson::table(&PRICES, 3)?);
    let by_day = lesson::income_by_day(&cups, &prices)?;
    let (days, total) = (values(&by_day)?, lesson::total(&by_day)?);
    assert_eq!(total, lesson::total(&lesson::income(&cups, &prices)?)?);
    page_says(ID, &format!("4.5 = {}", days[0]));
    page_says(
        ID,
        &format!("{} and {}, which is {total}", days[0], days[1]),
    );

    let tea = |factor| -> Result<f64> {
        Ok(lesson::future_prices(&prices, factor, 10)?.to_vec2::<f64>()?[9][0])
    };
    page_says(ID, &format!("from 2 to {:.2}", tea(1.1)?));
    page_says(ID, &format!("Tea falls to {:.2}", tea(0.8)?));
    Ok(())
}

#[test]
fn candle_refuses_the_shapes_that_the_page_says_it_refuses() -> Result<()> {
    let (cups, prices) = (matrix(&CUPS, 2, 3)?, matrix(&PRICES, 1, 3)?);
    let error = (&cups * &prices).unwrap_err().to_string();
    page_says(ID, error.lines().next().unwrap());
    assert!(matrix(&[1.0], 1, 1)?.to_scalar::<f64>().is_err());
    assert_eq!(cups.sum_all()?.rank(), 0);

    let ones = |rows, columns| matrix(&vec![1.0; rows * columns], rows, columns);
    assert_eq!(ones(5, 3)?.matmul(&ones(3, 2)?)?.dims(), [5, 2]);
    assert!(ones(3, 2)?.matmul(&ones(5, 3)?).is_err());
    Ok(())
}
