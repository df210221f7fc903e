//! The playground's points and fits. Its page only draws.

pub mod points;
pub mod refit;
