//! Has no code. Its manifest turns on every feature that the workspace needs of candle's
//! dependencies.
//!
//! Cargo picks features for the packages named in one command. Without this crate, `cargo xtask`,
//! `cargo run --bin` and `cargo test` would pick differently, and each would compile candle again.
