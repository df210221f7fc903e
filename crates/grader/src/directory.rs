//! Finds a student by whatever a person or a spreadsheet calls them.

use std::collections::HashMap;

use crate::{
    spelling::{letters, same_name, words},
    students::Student,
};

#[derive(Default)]
pub struct Directory {
    ids: HashMap<String, usize>,
    /// Ids of every kind, in [`loosely`]'s form.
    other_ids: HashMap<String, Vec<usize>>,
    names: HashMap<Vec<u8>, Vec<(usize, String)>>,
    groups: HashMap<String, Vec<(usize, String)>>,
}

/// A spreadsheet drops an id's first zeros, and may add decimals.
fn loosely(id: &str) -> String {
    let id = id.trim().trim_start_matches(['#', '\'']).to_lowercase();
    let whole = id
        .strip_suffix(".00")
        .or(id.strip_suffix(".0"))
        .unwrap_or(&id);
    whole
        .parse::<u64>()
        .map_or(id.clone(), |number| number.to_string())
}

/// Those who are spelt just so, if any are.
fn closest(found: Vec<&(usize, String)>, text: &str) -> Vec<(usize, String)> {
    let has_exact = found.iter().any(|(_, name)| name == text);
    found
        .into_iter()
        .filter(|(_, name)| !has_exact || name == text)
        .cloned()
        .collect()
}

impl Directory {
    pub fn of(students: &[Student]) -> Self {
        let mut directory = Self::default();
        for (i, student) in students.iter().enumerate() {
            directory.ids.insert(student.id.clone(), i);
            for id in student.other_ids.iter().chain([&student.id]) {
                let holders = directory.other_ids.entry(loosely(id)).or_default();
                holders.extend((holders.last() != Some(&i)).then_some(i));
            }
            let namesakes = directory.names.entry(letters(&student.name)).or_default();
            namesakes.push((i, student.name.clone()));
            if let Some(group) = &student.group {
                let members = directory.groups.entry(words(group).concat()).or_default();
                members.push((i, group.clone()));
            }
        }
        directory
    }

    pub fn with_id(&self, id: &str) -> Option<usize> {
        let only = || match self.other_ids.get(&loosely(id))?[..] {
            [one] => Some(one),
            _ => None,
        };
        self.ids.get(id).copied().or_else(only)
    }

    pub fn with_name(&self, name: &str) -> Vec<usize> {
        let alike = self.names.get(&letters(name)).into_iter().flatten();
        let same = alike.filter(|(_, known)| same_name(known, name)).collect();
        closest(same, name).into_iter().map(|(i, _)| i).collect()
    }

    /// Nobody, if two groups could be meant.
    pub fn in_group(&self, name: &str) -> Vec<usize> {
        let alike = self.groups.get(&words(name).concat()).into_iter().flatten();
        let members = closest(alike.collect(), name);
        let is_one = members.windows(2).all(|pair| pair[0].1 == pair[1].1);
        members
            .into_iter()
            .filter(|_| is_one)
            .map(|(i, _)| i)
            .collect()
    }

    /// The student with this id or name, or the members of this group. Or else, why not.
    pub fn find(&self, text: &str) -> Result<Vec<usize>, &'static str> {
        if let Some(student) = self.with_id(text) {
            return Ok(vec![student]);
        }
        match (self.in_group(text), self.with_name(text)) {
            (members, _) if !members.is_empty() => Ok(members),
            (_, named) if named.len() == 1 => Ok(named),
            (_, named) if named.is_empty() => Err("is nobody's id, name or group"),
            _ => Err("is the name of more than one student"),
        }
    }
}
