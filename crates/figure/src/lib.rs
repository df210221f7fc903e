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
mod figure;
mod legend;
pub mod numbers;
mod pen;
mod save;
mod series;
mod sheet;
mod slider;
mod span;
mod unseen;

pub use axis::{Axis, Scale};
pub use figure::Figure;
pub use save::capture;
pub use series::{Mark, Role, Series};
pub use slider::{Slider, SliderNumber, slider};
