//! Makes docs/candle.md from the table that also gives the advice on NumPy's and PyTorch's names.

use anyhow::{Result, ensure};
use course::Course;
use plumbing::files;
use serde::Deserialize;

use crate::generate::Generated;

const TABLE: &str = "crates/checking/explain/src/advice/names.toml";
const PAGE: &str = "docs/candle.md";
pub const IMPORTS: &str =
    "use candle_core::{DType, Device, Tensor, Var};\nuse figure::{Figure, Role, Series};\n";
const OPENING: &str = "# From NumPy and PyTorch to candle

This page lists the calls that the course needs, beside those that you may know from Python. Most of
candle's calls can fail, so they give a `Result`, and a `?` after the call takes the value out of it.

The examples use the values below. `a` has three rows and two columns, and `w` and `y` are columns.
";

#[derive(Deserialize)]
pub struct Sheet {
    /// Statements that make the variables of the rows.
    pub setup: String,
    section: Vec<Section>,
    rule: Vec<Rule>,
}

#[derive(Deserialize)]
struct Section {
    title: String,
    note: String,
}

#[derive(Deserialize)]
struct Rule {
    #[serde(default)]
    sheet: Vec<[String; 4]>,
}

impl Sheet {
    pub fn load(course: &Course) -> Result<Self> {
        Ok(toml::from_str(&files::read_text(
            &course.root.join(TABLE),
        )?)?)
    }

    /// Each has its section's title, the Python, the Rust and its result.
    pub fn rows(&self) -> impl Iterator<Item = &[String; 4]> {
        self.rule.iter().flat_map(|rule| &rule.sheet)
    }

    pub(crate) fn page(&self, course: &Course) -> Result<Generated> {
        for [title, ..] in self.rows() {
            ensure!(
                self.section.iter().any(|it| it.title == *title),
                "{TABLE} has no section `{title}`"
            );
        }
        let mut text = format!("{OPENING}\n```rust\n{IMPORTS}\n{}```\n", self.setup);
        for Section { title, note } in &self.section {
            text +=
                &format!("\n## {title}\n\n{note}\n\n| Python | Rust | Result |\n|---|---|---|\n");
            for [_, python, rust, result] in self.rows().filter(|row| row[0] == *title) {
                text += &format!(
                    "| `{python}` | `{}` | {result} |\n",
                    rust.replace('|', "\\|")
                );
            }
        }
        Ok(Generated::text(course.root.join(PAGE), text))
    }
}
