//! One small change to the source.

use std::ops::Range;

use super::slip::Slip;

/// Bytes of the source, and what replaces them.
pub type Change = (Range<usize>, String);

#[derive(Clone, Debug)]
pub struct Edit {
    /// They are in order, and do not overlap.
    pub changes: Vec<Change>,
    /// The code to point at.
    pub place: Range<usize>,
    pub slip: Slip,
    /// How unlikely it is to be the right edit. The most common slips have 1.
    pub cost: i32,
    /// Whether each change compiles without the others. That is so when a statement is moved,
    /// unless it is a `let`.
    pub(crate) is_separable: bool,
}

impl Edit {
    /// An edit from outside this crate. It comes before those of the tree.
    pub fn new(change: Change, slip: Slip) -> Self {
        Self {
            place: change.0.clone(),
            changes: vec![change],
            slip,
            cost: 0,
            is_separable: false,
        }
    }

    pub fn applied_to(&self, source: &str) -> String {
        changed(source, 0..source.len(), &self.changes)
    }

    /// The lines that it removes, each after `-`, and those that it adds, each after `+`.
    pub fn diff(&self, source: &str) -> Vec<String> {
        let new = self.applied_to(source);
        let lines = |text| {
            str::lines(text)
                .map(str::trim)
                .filter(|line| !line.is_empty())
        };
        let (old, new): (Vec<_>, Vec<_>) = (lines(source).collect(), lines(&new).collect());
        let same = |(a, b): &(&&str, &&str)| a == b;
        let start = old.iter().zip(&new).take_while(same).count();
        let (old, new) = (&old[start..], &new[start..]);
        let end = old
            .iter()
            .rev()
            .zip(new.iter().rev())
            .take_while(same)
            .count();
        let (mut old, mut new, mut diff) =
            (&old[..old.len() - end], &new[..new.len() - end], Vec::new());
        // Add or remove a line, whichever brings the two texts back into agreement sooner.
        while !old.is_empty() || !new.is_empty() {
            let distance = |line: Option<&&str>, others: &[&str]| {
                line.map(|line| {
                    others
                        .iter()
                        .position(|other| other == line)
                        .unwrap_or(usize::MAX)
                })
            };
            let (sign, takes) = match (distance(old.first(), new), distance(new.first(), old)) {
                (Some(0), _) => (' ', (1, 1)),
                (Some(there), Some(here)) if there < here => ('+', (0, 1)),
                (Some(_), _) => ('-', (1, 0)),
                (None, _) => ('+', (0, 1)),
            };
            diff.push(format!(
                "{sign} {}",
                if sign == '+' { new[0] } else { old[0] }
            ));
            (old, new) = (&old[takes.0..], &new[takes.1..]);
        }
        diff
    }
}

/// The text of `within`, after those of the `changes` that are in it.
pub(crate) fn changed(source: &str, within: Range<usize>, changes: &[Change]) -> String {
    let (mut text, mut copied) = (String::new(), within.start);
    for (bytes, new) in changes {
        if copied <= bytes.start && bytes.end <= within.end {
            text += &source[copied..bytes.start];
            text += new;
            copied = bytes.end;
        }
    }
    text + &source[copied..within.end]
}
