//! One program for all the site's tests.

#[path = "../../../fit/tests/fit/long_way.rs"]
mod long_way;
mod refit;
mod server;
