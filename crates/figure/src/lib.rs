//! A plot as plain data, drawn as SVG.
//!
//! Every [`Series`] has a [`Role`] that says what it is. The checker compares roles, points and
//! scales, so titles, labels, colours and ranges are yours to choose.
//!
//! ```
//! use figure::{Figure, Role, Series};
//!
//! let x = [0.0, 1.0, 2.0];
//! let figure = Figure::new("Three points")
//!     .x_label("x")
//!     .y_label("y")
//!     .with(Series::points(Role::Data, &x, &[0.1, 0.9, 4.2]))
//!     .with(Series::line(Role::Truth, &x, &[0.0, 1.0, 4.0]));
//! assert!(figure.to_svg()?.contains("true curve"));
//! # anyhow::Ok(())
//! ```

mod axis;
mod clip;
mod draw;
mod legend;
pub mod numbers;
mod pen;
mod save;
mod series;
mod sheet;
mod slider;
mod unseen;

pub use axis::{Axis, Scale};
pub use save::capture;
pub use series::{Mark, Role, Series};
pub use slider::{Slider, SliderNumber, slider};

use serde::{Deserialize, Serialize};
use sheet::Sheet;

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

    /// This figure with the ranges that `other` is drawn with, so that the two can be compared by
    /// eye. A range is widened where it would hide a point that this figure shows by itself. An
    /// axis whose scale differs keeps its own range, since that is the difference.
    pub fn on_axes_of(mut self, other: &Figure) -> Self {
        let ((x, y), (xs, ys)) = (axis::spans(other), axis::extents(&self));
        for (axis, span, positions) in [(&mut self.x, x, xs), (&mut self.y, y, ys)] {
            if axis.scale == span.scale {
                axis.range = span.widened_for(axis, &positions).range();
            }
        }
        self
    }

    /// The figure as an SVG document.
    pub fn to_svg(&self) -> anyhow::Result<String> {
        draw::svg(self, &[], Sheet::WIDE)
    }

    /// The same for a narrow column or a phone, laid over the series of a target, if any.
    pub fn to_small_svg(&self, target: &[Series]) -> anyhow::Result<String> {
        draw::svg(self, target, Sheet::SMALL)
    }
}
