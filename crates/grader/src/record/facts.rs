//! The facts that count: the record without what was withdrawn.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result};

use super::{
    log::{Fact, Record, Sent},
    memory::Memory,
};
use crate::{
    base::{hash::sha256, points::Points},
    intake::{Export, Upload},
    lms::{self, BY_HAND, Lms, Roster},
};

pub struct Facts<'a> {
    pub record: &'a Record,
    /// Each different one, in the order in which they were first given.
    pub exports: Vec<(Lms, Export)>,
    pub rosters: Vec<Roster>,
    pub events: Vec<Event<'a>>,
    pub memory: Memory,
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// The export at this place was given.
    Export(usize),
    /// The roster at this place was given. One that is not new shows the platform as it was before.
    Roster {
        place: usize,
        is_new: bool,
    },
    Sent(&'a BTreeMap<String, Sent>),
    Inherited(&'a BTreeMap<String, Points>),
}

/// What identifies an upload in every export that brings it again.
pub fn upload_hash(upload: &Upload) -> String {
    sha256(
        serde_json::to_string(&(&upload.name, &upload.files, &upload.others)).unwrap_or_default(),
    )
}

/// The hashes that are withdrawn. To give an export or a roster again restores it.
pub fn withdrawn(record: &Record) -> HashSet<&String> {
    let mut hashes = HashSet::new();
    for fact in &record.facts {
        match fact {
            Fact::Withdrawal {
                sha256,
                is_withdrawn: true,
            } => hashes.insert(sha256),
            Fact::Withdrawal { sha256, .. }
            | Fact::Export { sha256, .. }
            | Fact::Roster { sha256, .. } => hashes.remove(sha256),
            _ => false,
        };
    }
    hashes
}

impl<'a> Facts<'a> {
    pub fn of(record: &'a Record, grade_column: Option<&str>) -> Result<Self> {
        let (mut exports, mut rosters, mut events) = (Vec::new(), Vec::new(), Vec::new());
        let (withdrawn, mut memory) = (withdrawn(record), Memory::default());
        let (mut export_sources, mut roster_hashes) =
            (Vec::<(&String, &String)>::new(), Vec::new());
        for fact in &record.facts {
            match fact {
                Fact::Export { path, sha256 } if !withdrawn.contains(sha256) => {
                    // A folder that was changed, and then changed back, is a new export.
                    let last_there = export_sources.iter().rposition(|it| it.0 == path);
                    let known = export_sources.iter().rposition(|it| it.1 == sha256);
                    let known =
                        known.filter(|&it| export_sources[it].0 != path || last_there == known);
                    events.push(Event::Export(known.unwrap_or(exports.len())));
                    if known.is_none() {
                        let mut export = record.export(sha256)?;
                        export.uploads.retain(|it| {
                            withdrawn.is_empty() || !withdrawn.contains(&upload_hash(it))
                        });
                        exports.push((lms::by_id(&export.platform)?, export));
                        export_sources.push((path, sha256));
                    }
                }
                Fact::Roster { path, sha256, mark } if !withdrawn.contains(sha256) => {
                    let known = roster_hashes.iter().position(|it| *it == sha256);
                    events.push(Event::Roster {
                        place: known.unwrap_or(rosters.len()),
                        is_new: known.is_none(),
                    });
                    if known.is_none() {
                        let roster = lms::read_roster(record.text(sha256), *mark, grade_column);
                        rosters.push(
                            roster.with_context(|| format!("could not use the roster {path}"))?,
                        );
                        roster_hashes.push(sha256);
                    }
                }
                Fact::Sent(sent) => events.push(Event::Sent(sent)),
                Fact::Inherited(by_hand) => events.push(Event::Inherited(by_hand)),
                Fact::Graded(later) => memory.update(later),
                _ => {}
            }
        }
        Ok(Self {
            record,
            exports,
            rosters,
            events,
            memory,
        })
    }

    /// The places of the rosters, from the one that was given last, each once.
    pub fn rosters_latest_first(&self) -> Vec<usize> {
        let mut places = Vec::new();
        for event in self.events.iter().rev() {
            if let Event::Roster { place, .. } = *event
                && !places.contains(&place)
            {
                places.push(place);
            }
        }
        places
    }

    /// The roster that is filled in.
    pub fn roster(&self) -> Option<&Roster> {
        Some(&self.rosters[*self.rosters_latest_first().first()?])
    }

    /// The platforms of the exports and then of the rosters, other than folders and plain lists.
    pub fn platforms(&self) -> impl Iterator<Item = Lms> {
        let of_exports = self.exports.iter().map(|it| it.0);
        let all = of_exports.chain(self.rosters.iter().map(|it| it.platform));
        all.filter(|platform| *platform != BY_HAND)
    }
}
