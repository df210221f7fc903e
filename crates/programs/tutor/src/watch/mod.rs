//! `cargo xtask watch`: checks each lesson as it is saved.

mod editor;
mod interface;
mod list;
mod saves;
mod session;
mod site;
mod state;
mod terminal;

pub use session::run;
