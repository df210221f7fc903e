//! Canvas's import file where there is no roster to fill in, and the headings that it takes.

use std::collections::HashMap;

use anyhow::Result;

use super::{Import, file_name};
use crate::{
    cases::Case,
    grades::{Concern, Flag, Gradebook, score},
    intake::Platform,
    settings::Settings,
    table::{Table, heading},
};

/// A heading that Canvas does not take for one of its own, which it would drop.
pub fn canvas_heading(title: &str, notices: &mut Vec<String>) -> String {
    let lower = title.to_ascii_lowercase();
    let after = |starts: &[&str], ends: &[&'static str]| {
        let start = starts.iter().filter_map(|word| lower.find(word)).min()?;
        ends.iter()
            .find_map(|end| Some((start + lower[start..].find(end)?, end.len())))
    };
    let total = || after(&["current", "final"], &["score", "points", "grade"]);
    let own = [
        "student",
        "id",
        "section",
        "sis user id",
        "sis login id",
        "integration id",
        "root account",
        "notes",
    ];
    let safe = match total().or_else(|| after(&["override"], &["score", "grade", "status"])) {
        Some((at, length)) => canvas_heading(
            &format!("{}Result{}", &title[..at], &title[at + length..]),
            &mut Vec::new(),
        ),
        None if own.contains(&&*heading(title)) => format!("{title} result"),
        None => return title.into(),
    };
    notices.push(format!(
        "Canvas drops a column called `{title}`, so the import file calls it `{safe}`"
    ));
    safe
}

/// Canvas needs only its user ids, which the export has.
pub fn for_canvas(
    book: &mut Gradebook,
    cases: &[Case],
    settings: &Settings,
) -> Result<Option<Import>> {
    let students = || cases.iter().map(|case| &case.student);
    let owners =
        || students().flat_map(|student| student.owners.iter().map(move |owner| (student, owner)));
    let owners = || owners().filter(|(_, owner)| owner.platform == Platform::Canvas);
    if owners().next().is_none() {
        return Ok(None);
    }
    if owners().all(|(_, owner)| owner.is_anonymous()) {
        book.notices
            .push("an anonymous export lacks Canvas's user ids, so there is no canvas.csv".into());
        return Ok(None);
    }
    // Then the members of a group, who have no upload of their own, are listed by Canvas's ids too.
    let groups: HashMap<_, _> = students()
        .map(|student| (&student.id, &student.group))
        .collect();
    let has_canvas_ids =
        owners().all(|(student, owner)| groups.get(&owner.id) == Some(&&student.group));
    let title = canvas_heading(&book.title, &mut book.notices);
    let mut rows = vec![
        ["Student", "ID", "Section", &title].map(String::from),
        ["Points Possible", "", "", &book.max.to_string()].map(String::from),
    ];
    for (grade, student) in book.students.iter_mut().zip(students()) {
        let is_listed = has_canvas_ids && student.id.parse::<u64>().is_ok();
        match student
            .canvas_id
            .as_ref()
            .or(is_listed.then_some(&student.id))
        {
            _ if !grade.has_grounds() && !settings.zero_for_missing => {}
            Some(id) => rows.push([
                grade.name.clone(),
                id.clone(),
                String::new(),
                score(grade.total),
            ]),
            None => grade.flags.push(Flag::new(
                Concern::Import,
                "not in canvas.csv, for want of their id on Canvas",
            )),
        }
    }
    let content = Table::of(rows.into_iter().map(Vec::from)).bytes()?;
    Ok(Some(Import {
        name: file_name(Platform::Canvas),
        content,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_heading_is_one_that_canvas_drops() {
        for (title, safe) in [
            ("Final Score", "Final Result"),
            ("Lab: current points (77)", "Lab: current Result (77)"),
            (
                "Final project grade, final score",
                "Final project Result, final Result",
            ),
            ("Override Grade", "Override Result"),
            ("Section", "Section result"),
            ("Score of the final", "Score of the final"),
        ] {
            assert_eq!(canvas_heading(title, &mut Vec::new()), safe);
        }
    }
}
