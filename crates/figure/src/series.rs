//! One set of points, and what it stands for.

use std::{borrow::Cow, fmt};

use serde::{Deserialize, Serialize};

/// What a series is. It sets the default legend text and style.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// The observations, or the training rows.
    Data,
    /// Observations that the fit has not seen.
    TestData,
    /// The curve that the data came from. Drawn dashed.
    Truth,
    /// The fitted curve of this degree.
    Fit(usize),
    /// The loss by epoch of the fit of this degree.
    Loss(usize),
    TrainingError,
    ValidationError,
    TestError,
    /// Something particular to one lesson. See [`Role::named`].
    Named(Cow<'static, str>),
    /// One of a family of series. See [`Role::numbered`].
    Numbered(Cow<'static, str>, usize),
    /// An addition of your own, which the checker ignores. It is in the legend only if labelled.
    Note,
}

impl Role {
    /// A role that a lesson names, such as `Role::named("variance")`.
    pub const fn named(name: &'static str) -> Self {
        Self::Named(Cow::Borrowed(name))
    }

    /// One of a family, such as `Role::numbered("batch size", 16)`.
    pub const fn numbered(name: &'static str, number: usize) -> Self {
        Self::Numbered(Cow::Borrowed(name), number)
    }

    /// The role as it is written in Rust.
    pub fn code(&self) -> String {
        match self {
            Self::Named(name) => format!("Role::named({name:?})"),
            Self::Numbered(name, number) => format!("Role::numbered({name:?}, {number})"),
            plain => format!("Role::{plain:?}"),
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Data => f.write_str("data"),
            Self::TestData => f.write_str("test data"),
            Self::Truth => f.write_str("true curve"),
            Self::Fit(degree) | Self::Loss(degree) => write!(f, "degree {degree}"),
            Self::TrainingError => f.write_str("training error"),
            Self::ValidationError => f.write_str("validation error"),
            Self::TestError => f.write_str("test error"),
            Self::Named(name) => f.write_str(name),
            Self::Numbered(name, number) => write!(f, "{name} {number}"),
            Self::Note => Ok(()),
        }
    }
}

/// How the points of a series are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    Points,
    Line,
    Bars,
    Vertical,
    Horizontal,
}

/// Points with a role and a style.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Series {
    pub role: Role,
    pub mark: Mark,
    pub label: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<[u8; 3]>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dashed: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dots: bool,
    #[serde(with = "crate::numbers")]
    pub x: Vec<f64>,
    #[serde(with = "crate::numbers")]
    pub y: Vec<f64>,
}

impl Series {
    fn new(role: Role, mark: Mark, x: &[f64], y: &[f64]) -> Self {
        Self {
            label: role.to_string(),
            dashed: role == Role::Truth || matches!(mark, Mark::Vertical | Mark::Horizontal),
            role,
            mark,
            colour: None,
            dots: false,
            x: x.to_vec(),
            y: y.to_vec(),
        }
    }

    /// A dot at each `(x[i], y[i])`.
    pub fn points(role: Role, x: &[f64], y: &[f64]) -> Self {
        Self::new(role, Mark::Points, x, y)
    }

    /// A line through the points, in the order given.
    pub fn line(role: Role, x: &[f64], y: &[f64]) -> Self {
        Self::new(role, Mark::Line, x, y)
    }

    /// Bars of these heights at x = 0, 1, 2, …. Several series of bars stand side by side.
    pub fn bars(role: Role, heights: &[f64]) -> Self {
        let x: Vec<f64> = (0..heights.len()).map(|i| i as f64).collect();
        Self::new(role, Mark::Bars, &x, heights)
    }

    /// A dashed line from the bottom of the frame to its top, at `x`.
    pub fn vertical(role: Role, x: f64) -> Self {
        Self::new(role, Mark::Vertical, &[x], &[0.0])
    }

    /// A dashed line across the frame, at `y`.
    pub fn horizontal(role: Role, y: f64) -> Self {
        Self::new(role, Mark::Horizontal, &[0.0], &[y])
    }

    /// Replaces the legend text. An empty label keeps the series out of the legend.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = label.into();
        self
    }

    /// Replaces the colour.
    pub fn colour(mut self, red: u8, green: u8, blue: u8) -> Self {
        self.colour = Some([red, green, blue]);
        self
    }

    /// Draws a line dashed.
    pub fn dashed(mut self) -> Self {
        self.dashed = true;
        self
    }

    /// Puts a dot on each point of a line.
    pub fn with_dots(mut self) -> Self {
        self.dots = true;
        self
    }
}
