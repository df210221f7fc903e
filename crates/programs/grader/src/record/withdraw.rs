//! Takes back an export, a roster or an upload, by adding a fact that says so.

use anyhow::{Context, Result};

use super::{
    facts::{upload_hash, withdrawn},
    log::{Fact, Record},
};
use crate::base::text::{line, some_of};

fn last_part(path: &str) -> &str {
    let mut parts = path.trim_end_matches(['/', '\\']).rsplit(['/', '\\']);
    parts.next().unwrap_or_default()
}

/// Withdraws or restores the latest thing with this file name, or the Nth for `NAME@N`. Returns a
/// sentence that says what was done.
pub fn set_withdrawn(record: &mut Record, typed: &str, is_withdrawn: bool) -> Result<String> {
    let (typed, mut given, mut hashes) = (last_part(typed), Vec::new(), Vec::new());
    let numbered = |(name, number): (_, &str)| Some(name).zip(number.parse::<usize>().ok());
    let (name, number) = typed.rsplit_once('@').and_then(numbered).unzip();
    let name = name.unwrap_or(typed);
    for fact in &record.facts {
        let (Fact::Export { path, sha256 } | Fact::Roster { path, sha256, .. }) = fact else {
            continue;
        };
        let mut found = Vec::from_iter((last_part(path) == name).then(|| sha256.clone()));
        if found.is_empty() && matches!(fact, Fact::Export { .. }) {
            let uploads = record.export(sha256)?.uploads;
            found.extend(uploads.iter().filter(|it| it.name == name).map(upload_hash));
        }
        found.retain(|hash| !hashes.contains(hash));
        hashes.extend(found);
        given.retain(|known| *known != last_part(path));
        given.insert(0, last_part(path));
    }
    let (count, number) = (hashes.len(), number.unwrap_or(hashes.len()));
    let hash = hashes.get(number.wrapping_sub(1)).with_context(|| {
        let given = Some(line(&some_of(&given))).filter(|it| !it.is_empty());
let (typed, given) = (line(typed), given.unwrap_or("none".into()));
        format!("`{typed}` is not an export, a roster, or a file or folder at the top of an export. These were given last: {given}")
    })?;
    let (fact, state, undo) = match is_withdrawn {
        true => (Fact::Withdrawn(hash.clone()), "is withdrawn", "--restore"),
        false => (Fact::Restored(hash.clone()), "counts again", "--withdraw"),
    };
    if withdrawn(record).contains(hash) != is_withdrawn {
        record.facts.push(fact);
    }
    Ok(match count {
        1 => format!("`{name}` {state}. `{undo}` with the same name undoes this."),
        _ => format!(
            "`{name}@{number}` {state}, and `{undo}` undoes this. {count} different files were given as `{name}`, of which `{name}@1` was the first."
        ),
    })
}
