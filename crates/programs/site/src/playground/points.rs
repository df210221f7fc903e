//! Where points come from, other than clicks: the lessons' data, and CSV files.

use anyhow::{Context, Result, ensure};
use polyreg::{CO2_CREDIT, CO2_CSV, DATA_A, DATA_B, DATA_C, Recipe, values};
use serde::{Deserialize, Serialize};

use cli::lab::Decimal;
use fit::table::{self, Hints, INDEX, MAX_SIZE, Table};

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
    /// Of x and y.
    pub names: Vec<String>,
    /// Of each: `date`, `%`, a currency, or nothing.
    pub units: Vec<&'static str>,
    pub left_out: usize,
    /// The noise that was added.
    pub sigma: Option<f64>,
    pub credit: &'static str,
}

/// A file's columns, and what came of reading two of them.
#[derive(Serialize)]
pub struct Loaded {
    pub columns: Vec<String>,
    pub chosen: [usize; 2],
    /// With neither this nor a problem, the user has yet to choose.
    pub read: Option<Points>,
    pub problem: Option<String>,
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
            ..read(CO2_CSV, ["year", "co2"], Hints::default())?
        });
    };
    let sigma = draw.sigma.unwrap_or(recipe.sigma);
    let data = Recipe { sigma, ..recipe }.sample(draw.seed)?;
    Ok(Points {
        sigma: Some(sigma),
        ..pair_up(&[values(&data.x)?, values(&data.y)?], ["x", "y"])?
    })
}

/// `query` may have the columns' numbers as `x` and `y`, and `decimal` and `na` as `fit` has.
pub fn load(bytes: &[u8], query: &str) -> Result<Loaded> {
    let all = |key: &str| -> Vec<String> {
        let pairs = form_urlencoded::parse(query.as_bytes()).filter(|(k, _)| k == key);
        pairs.map(|(_, value)| value.into()).collect()
    };
    let text = table::decode(bytes)?;
    let (columns, has_numbers): (Vec<_>, Vec<_>) = table::columns(&text)?.into_iter().unzip();
    ensure!(
        columns.len() >= 2,
        "it has one column, and needs two: x and y"
    );

    let first = usize::from(columns.len() > 2 && columns[0] == INDEX);
    let asked = |axis| all(axis).first()?.parse::<usize>().ok();
    let mut suitable: Vec<usize> = (first..columns.len()).collect();
    if suitable.iter().filter(|&&i| has_numbers[i]).count() >= 2 {
        suitable.retain(|&i| has_numbers[i]);
    }
    let named = |axis| {
        let mut places = suitable.iter().copied();
        places.find(|&i| columns[i].eq_ignore_ascii_case(axis))
    };
    let chosen = match (asked("x").zip(asked("y")), named("x").zip(named("y"))) {
        (Some(pair), _) | (_, Some(pair)) => pair.into(),
        _ => [suitable[0], suitable[suitable.len() - 1]],
    };
    let name = |i: usize| columns.get(chosen[i]).context("there is no such column");
    let names = [name(0)?.as_str(), name(1)?.as_str()];
    let decimal = match all("decimal").concat().as_str() {
        "point" => Some(Decimal::Point),
        "comma" => Some(Decimal::Comma),
        _ => None,
    };
    let is_settled = asked("x").is_some() || columns.len() - first == 2;
    let hints = Hints {
        decimal,
        gaps: &all("na"),
        order: None,
    };
    let result = is_settled.then(|| read(&text, names, hints));
    let (read, problem) = match result.transpose() {
        Ok(read) => (read, None),
        Err(error) => (None, Some(format!("{error:#}"))),
    };
    Ok(Loaded {
        columns,
        chosen,
        read,
        problem,
    })
}

fn read(text: &str, names: [&str; 2], hints: Hints) -> Result<Points> {
    let table = Table::parse(text, &names, hints)?;
    Ok(Points {
        left_out: table.left_out,
        units: table
            .formats
            .iter()
            .map(|format| format.unit.name())
            .collect(),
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
