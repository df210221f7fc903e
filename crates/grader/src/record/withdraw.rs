//! Takes back an export, a roster or an upload, by adding a fact that says so.

use anyhow::{Result, bail};

use super::{
    facts::{upload_hash, withdrawn},
    log::{Fact, Record},
};
use crate::base::text::{line, some_of};

fn last_part(path: &str) -> &str {
    let mut parts = path.trim_end_matches(['/', '\\']).rsplit(['/', '\\']);
    parts.next().unwrap_or_default()
}

/// The kind and the hash of each different thing that has this name, from the earliest.
fn named(record: &Record, name: &str) -> Result<Vec<(&'static str, String)>> {
    let mut found = Vec::new();
    for fact in &record.facts {
        let mut add = |kind, hash: String| {
            if found.iter().all(|(_, known)| *known != hash) {
                found.push((kind, hash));
            }
        };
        match fact {
            Fact::Export { path, sha256 } if last_part(path) == name => {
                add("export", sha256.clone())
            }
            Fact::Roster { path, sha256, .. } if last_part(path) == name => {
                add("roster", sha256.clone())
            }
            Fact::Export { sha256, .. } => {
                let uploads = record.export(sha256)?.uploads.into_iter();
                uploads
                    .filter(|it| it.name == name)
                    .for_each(|it| add("upload", upload_hash(&it)));
            }
            _ => {}
        }
    }
    Ok(found)
}

/// Withdraws or restores the latest thing with this file name, or the Nth for `NAME@N`. Returns a
/// sentence that says what was done.
pub fn set_withdrawn(record: &mut Record, typed: &str, is_withdrawn: bool) -> Result<String> {
    let typed = last_part(typed);
    let numbered = typed
        .rsplit_once('@')
        .and_then(|(name, it)| Some((name, it.parse::<usize>().ok()?)));
    let name = numbered.map_or(typed, |it| it.0);
    let found = named(record, name)?;
    let number = numbered.map_or(found.len(), |it| it.1);
    let Some((kind, sha256)) = found.get(number.wrapping_sub(1)).cloned() else {
        let mut given: Vec<&str> = (record.facts.iter().rev())
            .filter_map(|fact| match fact {
                Fact::Export { path, .. } | Fact::Roster { path, .. } => Some(last_part(path)),
                _ => None,
            })
            .collect();
        given.dedup();
        bail!(
            "no export, roster or upload here is called `{}`. An upload's name is that of a file or folder at the top of an export. The latest exports and rosters: {}",
            line(typed),
            if given.is_empty() {
                "none".into()
            } else {
                line(&some_of(&given))
            }
        );
    };
    let (state, undo) = if is_withdrawn {
        ("is withdrawn", "--restore")
    } else {
        ("counts again", "--withdraw")
    };
    if withdrawn(record).contains(&sha256) != is_withdrawn {
        record.facts.push(Fact::Withdrawal {
            sha256,
            is_withdrawn,
        });
    }
    Ok(match found.len() {
        1 => format!("The {kind} `{name}` {state}. `{undo}` with the same name undoes this."),
        count => format!(
            "The {kind} `{name}@{number}` {state}, and `{undo}` undoes this. {count} different files were given as `{name}`, of which `{name}@1` was the first."
        ),
    })
}
