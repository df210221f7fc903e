//! A figure, and the methods that build one.

use serde::{Deserialize, Serialize};

use crate::{
    axis::{Axis, Scale},
    series::Series,
};

/// A title, two axes and the series drawn on them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[must_use = "these methods return the changed figure: keep it, as in `figure = figure.with(..)`"]
pub struct Figure {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

impl Figure {
    /// An empty figure with linear axes.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..Self::default()
        }
    }

    /// Adds a series, on top of those already there.
    pub fn with(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// Labels the horizontal axis.
    pub fn x_label(mut self, label: impl Into<String>) -> Self {
        self.x.label = label.into();
        self
    }

    /// Labels the vertical axis.
    pub fn y_label(mut self, label: impl Into<String>) -> Self {
        self.y.label = label.into();
        self
    }

    /// Makes the horizontal axis logarithmic.
    pub fn log_x(mut self) -> Self {
        self.x.scale = Scale::Log;
        self
    }

    /// Makes the vertical axis logarithmic.
    pub fn log_y(mut self) -> Self {
        self.y.scale = Scale::Log;
        self
    }

    /// Fixes the horizontal range. The legend says how many points are outside it.
    pub fn x_range(mut self, low: f64, high: f64) -> Self {
        self.x.range = vec![low, high];
        self
    }

    /// Fixes the vertical range. The legend says how many points are outside it.
    pub fn y_range(mut self, low: f64, high: f64) -> Self {
        self.y.range = vec![low, high];
        self
    }

    /// Writes these names under x = 0, 1, 2, … in place of numbers.
    pub fn x_names(mut self, names: &[impl AsRef<str>]) -> Self {
        self.x.names = names.iter().map(|name| name.as_ref().into()).collect();
        self
    }
}
