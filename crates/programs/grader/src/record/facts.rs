//! The facts that count: the settings, and the record without what was withdrawn.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result};

use super::{
    log::{Fact, Record, Sent},
    memory::Memory,
    settings::Settings,
};
use crate::{
    base::{hash::sha256, points::Points},
    intake::{Export, Upload},
    lms::{self, BY_HAND, Lms, Roster},
};

pub struct Facts<'a> {
    pub settings: &'a Settings<'a>,
    pub record: &'a Record,
    /// Each different one, in the order in which they were first given.
    pub exports: Vec<(Lms, Export)>,
    pub rosters: Vec<Roster>,
    /// The places of the rosters, from the one that was given last.
    pub latest_rosters: Vec<usize>,
    pub events: Vec<Event<'a>>,
    pub memory: Memory,
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// The export at this place was given.
    Export(usize),
    /// The roster at this place was given for the first time.
    Roster(usize),
    /// It was given again, and shows the platform as it was the first time.
    RosterAgain(usize),
    Sent(&'a BTreeMap<String, Sent>),
    Inherited(&'a BTreeMap<String, Points>),
}

/// What identifies an upload in every export that brings it again.
pub fn upload_hash(upload: &Upload) -> String {
    let content = (&upload.name, &upload.files, &upload.others);
    sha256(serde_json::to_string(&content).unwrap_or_default())
}

/// The hashes that are withdrawn. To give an export or a roster again restores it.
pub fn withdrawn(record: &Record) -> HashSet<&String> {
    let mut hashes = HashSet::new();
    for fact in &record.facts {
        match fact {
            Fact::Withdrawn(sha256) => hashes.insert(sha256),
            Fact::Restored(sha256) | Fact::Export { sha256, .. } | Fact::Roster { sha256, .. } => {
                hashes.remove(sha256)
            }
            _ => false,
        };
    }
    hashes
}

impl<'a> Facts<'a> {
    pub fn of(record: &'a Record, settings: &'a Settings) -> Result<Self> {
        let mut facts = Self {
            settings,
            record,
            exports: Vec::new(),
            rosters: Vec::new(),
            latest_rosters: Vec::new(),
            events: Vec::new(),
            memory: Memory::default(),
        };
        let (withdrawn, wanted) = (withdrawn(record), settings.wanted_column());
        let counts = |it: &Upload| withdrawn.is_empty() || !withdrawn.contains(&upload_hash(it));
        let (mut exports, mut rosters) = (Vec::<(&String, &String)>::new(), Vec::new());
        for fact in &record.facts {
            match fact {
                Fact::Export { path, sha256 } if !withdrawn.contains(sha256) => {
                    // A folder that was changed, and then changed back, is a new export.
                    let last_there = exports.iter().rposition(|it| it.0 == path);
                    let known = exports.iter().rposition(|it| it.1 == sha256);
                    let known = known.filter(|&it| exports[it].0 != path || last_there == known);
                    let place = known.unwrap_or(exports.len());
                    facts.events.push(Event::Export(place));
                    if known.is_none() {
                        let mut export = record.export(sha256)?;
                        export.uploads.retain(counts);
                        facts.exports.push((lms::by_id(&export.platform)?, export));
                        exports.push((path, sha256));
                    }
                }
                Fact::Roster { path, sha256, mark } if !withdrawn.contains(sha256) => {
                    let known = rosters.iter().position(|it| *it == sha256);
                    let place = known.unwrap_or(rosters.len());
                    let event = known.map_or(Event::Roster(place), Event::RosterAgain);
                    facts.events.push(event);
                    facts.latest_rosters.retain(|it| *it != place);
                    facts.latest_rosters.insert(0, place);
                    if known.is_none() {
                        let roster = lms::read_roster(record.text(sha256), *mark, wanted);
                        let problem = || format!("could not use the roster {path}");
                        facts.rosters.push(roster.with_context(problem)?);
                        rosters.push(sha256);
                    }
                }
                Fact::Sent(sent) => facts.events.push(Event::Sent(sent)),
                Fact::Inherited(by_hand) => facts.events.push(Event::Inherited(by_hand)),
                Fact::Graded(later) => facts.memory.update(later),
                _ => {}
            }
        }
        Ok(facts)
    }

    /// The roster that is filled in.
    pub fn roster(&self) -> Option<&Roster> {
        Some(&self.rosters[*self.latest_rosters.first()?])
    }

    pub fn roster_platform(&self) -> Option<Lms> {
        self.roster().map(|roster| roster.platform)
    }

    /// The platforms of the exports and then of the rosters, other than folders and plain lists.
    pub fn platforms(&self) -> impl Iterator<Item = Lms> {
        let of_exports = self.exports.iter().map(|it| it.0);
        let all = of_exports.chain(self.rosters.iter().map(|it| it.platform));
        all.filter(|platform| *platform != BY_HAND)
    }
}
