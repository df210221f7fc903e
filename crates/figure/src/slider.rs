//! Numbers of an experiment that can be changed without compiling it again.

use std::{env, ops::RangeInclusive, sync::OnceLock};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

/// The environment variable with the settings, a `name=value` on each line.
const VARIABLE: &str = "POLYLINGS_SLIDERS";

static LISTENER: OnceLock<fn(Slider)> = OnceLock::new();

/// A number that you can drag on the lesson's page, or set with `cargo xtask run --set NAME=VALUE`.
/// Otherwise it is `default`, and it always is in a check. Call it in `main`.
///
/// A positive range of `f64` that spans a factor of 100 or more is logarithmic.
///
/// ```
/// let rate = figure::slider("rate", 1e-4..=0.1, 0.001);
/// let degree: usize = figure::slider("degree", 0..=15, 3);
/// assert_eq!((rate, degree), (0.001, 3));
/// ```
#[track_caller]
pub fn slider<T: SliderNumber>(name: &str, range: RangeInclusive<T>, default: T) -> T {
    let ends = (range.start().to_f64(), range.end().to_f64());
    match setting(name, ends, default.to_f64(), T::WHOLE) {
        Some(value) => T::from_f64(value),
        None => default,
    }
}

// Not generic, so that it is compiled here, and not with every answer.
#[track_caller]
fn setting(name: &str, (low, high): (f64, f64), default: f64, whole: bool) -> Option<f64> {
    assert!(
        !name.is_empty() && !name.contains(|c: char| c == '=' || c.is_control()),
        "{name:?} cannot name a slider: give a word, such as \"rate\""
    );
    assert!(
        low <= high && (high - low).is_finite() && default.is_finite(),
        "the slider {name:?} needs finite numbers, and a range that goes from low to high"
    );
    // Whoever tries a default beyond the range means it.
    let (low, high) = (low.min(default), high.max(default));
    if let Some(listener) = LISTENER.get() {
        listener(Slider {
            name: name.into(),
            low,
            high,
            default,
            whole,
        });
    }
    let settings = env::var(VARIABLE).ok()?;
    let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
    let value: f64 = pairs.rfind(|pair| pair.0 == name)?.1.parse().ok()?;
    // The range may depend on another slider, and have shrunk.
    Some(value.clamp(low, high))
}

/// A type of number that a [`slider`] can give: `f64`, or a whole number.
pub trait SliderNumber: Copy {
    #[doc(hidden)]
    const WHOLE: bool;
    #[doc(hidden)]
    fn to_f64(self) -> f64;
    #[doc(hidden)]
    fn from_f64(value: f64) -> Self;
}

macro_rules! slider_numbers {
    ($($number:ty: $whole:literal),*) => {$(
        impl SliderNumber for $number {
            const WHOLE: bool = $whole;
            fn to_f64(self) -> f64 {
                self as f64
            }
            fn from_f64(value: f64) -> Self {
                value as Self
            }
        }
    )*};
}

slider_numbers!(f64: false, usize: true, u64: true, u32: true, i64: true, i32: true);

/// What a call of [`slider`] asked for.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slider {
    pub name: String,
    pub low: f64,
    pub high: f64,
    pub default: f64,
    pub whole: bool,
}

impl Slider {
    /// Tells `listener` of every later call of [`slider`] in this process.
    pub fn listen(listener: fn(Slider)) {
        LISTENER.get_or_init(|| listener);
    }

    pub fn is_logarithmic(&self) -> bool {
        // In floating point, 100 times 0.07 is a little over 7.
        !self.whole && self.low > 0.0 && self.high / self.low > 100.0 - 1e-9
    }

    /// The name and value of the environment variable that sets some of `sliders`.
    pub fn environment(sliders: &[Self], settings: &[(String, f64)]) -> Result<(String, String)> {
        let mut lines = String::new();
        for (name, value) in settings {
            let Some(slider) = sliders.iter().find(|slider| slider.name == *name) else {
                let known: Vec<String> = sliders.iter().map(Self::summary).collect();
                ensure!(
                    !known.is_empty(),
                    "there is no slider `{name}`: this `main` has none. Add one with a line such \
                     as `let degree = figure::slider(\"degree\", 0..=15, 3);`"
                );
                anyhow::bail!("there is no slider `{name}`. Try {}", known.join(", or "));
            };
            ensure!(
                (slider.low..=slider.high).contains(value)
                    && (!slider.whole || value.fract() == 0.0),
                "{value} does not suit {}",
                slider.summary()
            );
            lines += &format!("{name}={value:?}\n");
        }
        Ok((VARIABLE.into(), lines))
    }

    fn summary(&self) -> String {
        let kind = if self.whole { "a whole number " } else { "" };
        format!("`{}` ({kind}from {} to {})", self.name, self.low, self.high)
    }
}
