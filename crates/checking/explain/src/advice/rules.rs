//! The tables of advice, and the changes that their rules propose. `compiler.toml` explains the format.

use std::sync::LazyLock;

use serde::{Deserialize, de::IgnoredAny};
use source::{Change, Match, Pieces};

/// Each operator's sign, its method, and what it does.
const OPERATORS: [[&str; 3]; 4] = [
    ["+", "add", "adds `$b`, of shape $2, to `$a`, of shape $1"],
    [
        "-",
        "sub",
        "subtracts `$b`, of shape $2, from `$a`, of shape $1",
    ],
    [
        "*",
        "mul",
        "multiplies `$a`, of shape $1, by `$b`, of shape $2",
    ],
    [
        "/",
        "div",
        "divides `$a`, of shape $1, by `$b`, of shape $2",
    ],
];
/// What `np.` in a pattern stands for.
const LIBRARIES: [&str; 9] = [
    "np.",
    "np::",
    "numpy.",
    "torch.",
    "torch::",
    "math.",
    "Tensor::",
    "polyreg::",
    "",
];

/// A rule without `when` is for these errors, and for errors of syntax, which have no code.
const NAME_ERRORS: [&str; 8] = [
    "E0061", "E0423", "E0425", "E0433", "E0599", "E0609", "E0610", "E0615",
];

/// Python's names come first, since the compiler's rules are more general.
pub(super) static COMPILER: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    load(concat!(
        include_str!("names.toml"),
        include_str!("compiler.toml")
    ))
});
pub(super) static CANDLE: LazyLock<Vec<Rule>> = LazyLock::new(|| load(include_str!("candle.toml")));

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Rule {
    when: Vec<String>,
    unless: Vec<String>,
    pub needs: Needs,
    pub seen: String,
    pub says: String,
    mends: Vec<Vec<String>>,
    pub rustc: Vec<String>,
    pub everywhere: Vec<[String; 2]>,
    /// Its rows in docs/candle.md.
    sheet: IgnoredAny,
}

/// What has to be known before a rule is shown.
#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Needs {
    /// That one of its patterns fits the code that the error points to.
    #[default]
    Code,
    /// Only that it fits the error's message.
    Message,
    /// That one of its mends works.
    Mend,
}

/// A place that a rule's pattern fits, with the texts that could replace it.
pub(super) struct Site {
    pub pattern: String,
    pub found: Match,
    pub replacements: Vec<String>,
}

fn load(table: &str) -> Vec<Rule> {
    let mut rules = Vec::new();
    for text in table.split("\n[[rule]]\n").skip(1) {
        let count = if text.contains("$sign") || text.contains("$method") {
            OPERATORS.len()
        } else {
            1
        };
        for [sign, method, does] in &OPERATORS[..count] {
            let text = text
                .replace("$sign", sign)
                .replace("$method", method)
                .replace("$does", does);
            rules.push(toml::from_str(&text).expect("the tests load every table"));
        }
    }
    rules
}

impl Rule {
    /// If it is for an error with this `message`: the parts of that which its wildcards stand for.
    pub fn fits<'a>(&self, message: &'a str) -> Option<Vec<&'a str>> {
        let fits = |wanted: &String| {
            let mut words = wanted.split('…');
            let (mut rest, mut gaps) = (message.split_once(words.next()?)?.1, Vec::new());
            for word in words {
                let gap;
                (gap, rest) = rest.split_once(word)?;
                gaps.push(gap);
            }
            Some(gaps)
        };
        let is_excluded = self.unless.iter().any(|it| fits(it).is_some());
        let is_about_a_name =
            !message.starts_with("E0") || NAME_ERRORS.iter().any(|it| message.starts_with(it));
        let by_default = (self.when.is_empty() && is_about_a_name).then(Vec::new);
        self.when
            .iter()
            .find_map(fits)
            .or(by_default)
            .filter(|_| !is_excluded)
    }

    pub fn sites(&self, pieces: &Pieces) -> Vec<Site> {
        let mut sites = Vec::new();
        for mend in &self.mends {
            for pattern in mend[0].split(" | ") {
                let count = if pattern.contains("np.") {
                    LIBRARIES.len()
                } else {
                    1
                };
                let spellings = LIBRARIES[..count]
                    .iter()
                    .map(|it| pattern.replace("np.", it));
                for found in spellings.flat_map(|it| pieces.find(&it)) {
                    let filled = mend[1..].iter().filter_map(|it| pieces.fill(&found, it));
                    sites.push(Site {
                        pattern: pattern.into(),
                        replacements: filled.collect(),
                        found,
                    });
                }
            }
        }
        sites
    }
}

/// `source` after a change, with the same line numbers below it.
pub(super) fn changed(source: &str, (bytes, new): &Change) -> String {
    let lines = |text: &str| text.matches('\n').count();
    let (lines_before, after) = (lines(&source[bytes.clone()]), &source[bytes.end..]);
    let new = if lines(new) > lines_before {
        new.replace('\n', " ")
    } else {
        new.into()
    };
    let (rest_of_line, below) = after.split_at(after.find('\n').unwrap_or(after.len()));
    let padding = "\n".repeat(lines_before - lines(&new));
    [&source[..bytes.start], &new, rest_of_line, &padding, below].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_table_loads_and_marks_only_code() {
        for rule in COMPILER.iter().chain(CANDLE.iter()) {
            let words: String = rule.says.split('`').step_by(2).collect();
            assert!(
                words.ends_with('.') && !words.contains(['*', '$']),
                "{}",
                rule.says
            );
            assert!(
                rule.mends.iter().all(|mend| !mend.is_empty()),
                "{}",
                rule.says
            );
        }
    }

    #[test]
    fn a_change_keeps_the_line_numbers() {
        assert_eq!(changed("a\n.b();\nc", &(0..6, "d()".into())), "d();\n\nc");
        assert_eq!(changed("a;\nc", &(0..0, "use b;\n".into())), "use b; a;\nc");
    }
}
