//! One program for all the site's tests.

mod lessons;
#[path = "../../../fit/tests/fit/long_way.rs"]
mod long_way;
mod refit;
mod running;
mod server;
mod text;
