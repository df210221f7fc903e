//! Where points come from, other than clicks: the lessons' data, and CSV files.

use anyhow::{Context, Result, bail, ensure};
use polyreg::{CO2_CREDIT, CO2_CSV, DATA_A, DATA_B, DATA_C, Recipe, values};
use serde::{Deserialize, Serialize};

use fit::table::{self, MAX_SIZE, Table};

const MAX_POINTS: usize = 5000;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    DataA,
    DataB,
    FewPoints,
    NarrowRange,
    Co2,
}

impl Preset {
    /// Measured data has none.
    pub fn recipe(self) -> Option<Recipe> {
        match self {
            Self::DataA => Some(DATA_A),
            Self::DataB => Some(DATA_B),
            Self::FewPoints => Some(Recipe { n: 18, ..DATA_A }),
            Self::NarrowRange => Some(DATA_C),
            Self::Co2 => None,
        }
    }
}

#[derive(Deserialize)]
pub struct Draw {
    pub preset: Preset,
    pub seed: u64,
    /// In place of the lessons' own.
    pub sigma: Option<f64>,
}

#[derive(Default, Serialize)]
pub struct Points {
    pub points: Vec<[f64; 2]>,
    /// Of x and y. With no points, these are all a file's columns, to choose two from.
    pub names: Vec<String>,
    pub left_out: usize,
    /// The noise that was added.
    pub sigma: Option<f64>,
    pub credit: &'static str,
}

pub fn check(points: &[[f64; 2]]) -> Result<()> {
    ensure!(
        points.len() <= MAX_POINTS,
        "there are {} points, and the lab takes {MAX_POINTS}: `cargo xtask fit` takes millions",
        points.len()
    );
    ensure!(
        points.as_flattened().iter().all(|v| v.abs() <= MAX_SIZE),
        "a coordinate is over the limit of {MAX_SIZE:e}"
    );
    Ok(())
}

pub fn sample(draw: Draw) -> Result<Points> {
    let Some(recipe) = draw.preset.recipe() else {
        return Ok(Points {
            credit: CO2_CREDIT,
            ..read(CO2_CSV, ["year", "co2"])?
        });
    };
    let sigma = draw.sigma.unwrap_or(recipe.sigma);
    let data = Recipe { sigma, ..recipe }.sample(draw.seed)?;
    Ok(Points {
        sigma: Some(sigma),
        ..pair_up(&[values(&data.x)?, values(&data.y)?], ["x", "y"])?
    })
}

/// `choice` is empty, or picks two columns by number, as in `0,3`.
///
/// With no choice it takes the columns x and y, or the only two. Failing that, it lists them.
pub fn load(bytes: &[u8], choice: &str) -> Result<Points> {
    let text = table::decode(bytes)?;
    let names = table::column_names(&text)?;
    ensure!(
        names.len() >= 2,
        "it has one column, and needs two: x and y"
    );
    let named = |name| names.iter().any(|other| other.eq_ignore_ascii_case(name));
    let name = |place: &str| {
        let name = place.parse().ok().and_then(|i: usize| names.get(i));
        name.map(String::as_str).context("there is no such column")
    };
    let chosen = match choice.split(',').collect::<Vec<_>>()[..] {
        [""] if named("x") && named("y") => ["x", "y"],
        [""] if names.len() == 2 => [name("0")?, name("1")?],
        [""] => {
            return Ok(Points {
                names,
                ..Points::default()
            });
        }
        [x, y] => [name(x)?, name(y)?],
        _ => bail!("that is no choice of columns"),
    };
    read(&text, chosen)
}

fn read(text: &str, names: [&str; 2]) -> Result<Points> {
    let table = Table::parse(text, &names, None)?;
    Ok(Points {
        left_out: table.left_out,
        ..pair_up(&table.columns, names)?
    })
}

fn pair_up(columns: &[Vec<f64>], names: [&str; 2]) -> Result<Points> {
    let points: Vec<_> = columns[0]
        .iter()
        .zip(&columns[1])
        .map(|(&x, &y)| [x, y])
        .collect();
    check(&points)?;
    Ok(Points {
        points,
        names: names.map(String::from).into(),
        ..Points::default()
    })
}
