//! Turns the folder of an earlier release into the first facts of a record. Its files stay as they are.
//!
//! Version 1 kept only `grades.json` and `sources/`. Version 2 kept `attempts/`, `rosters/` and
//! `.polylings/history.json`. Their formats can no longer change, so they are read without types.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result};
use plumbing::files;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    log::{Fact, Record, Sent},
    memory::Memory,
    settings::Settings,
    tasks::Task,
};
use crate::{
    base::{hash::sha256, points::Points, table, text::zip_stem},
    intake::{Export, File, Inherited, Texts, Upload},
    lms,
};

/// `Null` if the file is not there.
fn read_json(path: &Path) -> Result<Value> {
    let text = path.exists().then(|| files::read_text(path)).transpose()?;
    serde_json::from_str(text.as_deref().unwrap_or("null"))
        .with_context(|| format!("{} is damaged", path.display()))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The record has to be empty. In a new folder, this adds nothing.
pub fn migrate(folder: &Path, record: &mut Record, settings: &mut Settings) -> Result<()> {
    // A gradebook that is not the grader's own is reported later, as any such file is.
    let book = read_json(&folder.join("grades.json")).unwrap_or_default();
    let history = read_json(&folder.join(".polylings/history.json"))?;
    let students = list(&book["students"]);
    let mut exported = history["exported"].as_object().cloned().unwrap_or_default();
    let is_version_1 =
        students.first().is_some_and(|it| it["marks"].is_null()) && history.is_null();
    // Version 1 left the worksheet that it was given, with the grades in it.
    let latest = settings
        .roster
        .as_deref()
        .filter(|it| it.starts_with("rosters/"));
    let latest = latest
        .or(is_version_1.then_some("moodle.csv"))
        .map(|it| folder.join(it));
    let add_roster = |record: &mut Record, settings: &Settings, path: &Path| {
        let (text, mark) = table::read_text(path).ok()?;
        lms::read_roster(&text, mark, settings.wanted_column()).ok()?;
        record.add_roster(path.display().to_string(), text, mark);
        Some(())
    };

    let latest_bytes = latest.as_ref().and_then(|path| files::read(path).ok());
    for path in files::below(&folder.join("rosters"))? {
        if files::read(&path).ok() != latest_bytes {
            add_roster(record, settings, &path);
        }
    }
    let listings = (1..).map(|number| folder.join(format!("attempts/export-{number:04}.json")));
    for path in listings.take_while(|path| path.exists()) {
        add_export_of_version_2(&read_json(&path)?, folder, record)?;
    }
    if is_version_1 {
        if settings.tasks.is_empty() {
            for old in list(&students[0]["lessons"]) {
                let mut task = Task::new(settings.course.lesson(text(&old["id"]))?);
                task.max = Points::deserialize(&old["max"])?;
                settings.tasks.push(task);
            }
            settings.title = text(&book["title"]).into();
        }
        add_export_of_version_1(students, folder, record)?;
        let totals = |old: &Value| {
            (
                text(&old["student"]).into(),
                json!({"totals": [old["total"]]}),
            )
        };
        exported = students.iter().map(totals).collect();
    }

    let (mut sent, mut by_hand) = (Vec::<BTreeMap<_, _>>::new(), BTreeMap::new());
    for (id, old) in exported {
        let count = list(&old["totals"]).len().max(list(&old["comments"]).len());
        sent.resize_with(sent.len().max(count), BTreeMap::new);
        for (i, all) in sent.iter_mut().enumerate().take(count) {
            let grade = Option::deserialize(&old["totals"][i])?;
            let comment = text(&old["comments"][i]).into();
            all.insert(id.clone(), Sent { grade, comment });
        }
        by_hand.extend(Points::deserialize(&old["by_hand"]).map(|it| (id, it)));
    }
    record.facts.extend(sent.into_iter().map(Fact::Sent));
    if !history.is_null() {
        record.facts.push(Fact::Inherited(by_hand));
    }
    latest.and_then(|path| add_roster(record, settings, &path));
    if !students.is_empty() {
        // Version 2's history has the fields for the marks and the changes under their present names.
        let mut memory = Option::<Memory>::deserialize(&history)?.unwrap_or_default();
        for old in students {
            memory
                .standings
                .insert(text(&old["student"]).into(), Option::deserialize(old)?);
        }
        record.facts.push(Fact::Graded(memory));
    }
    Ok(())
}

fn add_export_of_version_2(old: &Value, folder: &Path, record: &mut Record) -> Result<()> {
    let (mut export, mut texts) = (Export::default(), Texts::new());
    export.strays = Vec::deserialize(&old["strays"])?;
    for old in list(&old["uploads"]) {
        let (found, label) = (&old["found"], &old["label"]);
        if !found["failure"].is_null() {
            export.strays.push(text(&old["name"]).into());
            continue;
        }
        let (mut upload, content) = (Upload::deserialize(old)?, Upload::deserialize(found)?);
        (upload.files, upload.others) = (content.files, content.others);
        upload.unopened = content.unopened;
        upload
            .unopened
            .extend(found["refusal"].as_str().map(Into::into));
        upload.inherited = Some(Inherited {
            owner: label["id"]
                .as_str()
                .map(|id| (id.into(), text(&label["name"]).into())),
            stamp: Option::deserialize(&old["stamp"])?,
            notes: Vec::deserialize(&found["notes"])?,
        });
        for hash in upload.files.iter().flat_map(|file| &file.sha256) {
            let path = folder.join("attempts/files").join(hash);
            let damaged = || {
                format!(
                    "{} is missing or changed: restore it from a backup",
                    path.display()
                )
            };
            let text = files::read_text(&path)
                .ok()
                .filter(|it| sha256(it) == *hash);
            texts.insert(hash.clone(), text.with_context(damaged)?);
        }
        export.platform.extend(
            label["platform"]
                .as_str()
                .filter(|_| export.platform.is_empty()),
        );
        export.uploads.push(upload);
    }
    if export.platform.is_empty() {
        let entries: Vec<_> = export.uploads.iter().map(Upload::entry).collect();
        export.platform = lms::of_export(&entries, None).id();
    }
    let path = Some(text(&old["path"])).filter(|it| !it.is_empty());
    record.add_export(path.unwrap_or("sources").into(), &export, texts)
}

fn add_export_of_version_1(students: &[Value], folder: &Path, record: &mut Record) -> Result<()> {
    let (mut export, mut texts) = (Export::default(), Texts::new());
    for old in students {
        let (id, stem) = (
            text(&old["student"]),
            Path::new(text(&old["feedback"])).file_stem(),
        );
        let sources = folder.join("sources").join(stem.unwrap_or_default());
        // A file's path starts with its upload's name, which has the attempt's number or time.
        let (mut uploads, mut reasons) = (BTreeMap::<&str, Upload>::new(), Vec::new());
        for lesson in list(&old["lessons"]) {
            let Some(path) = lesson["file"].as_str() else {
                reasons.extend(lesson["reason"].as_str().map(String::from));
                continue;
            };
            let source = files::read_text(&sources.join(format!("{}.rs", text(&lesson["id"]))));
            let lost = |_| format!("`{path}` is no longer in sources/: give its export again");
            let sha256 = source.as_ref().map(sha256).map_err(lost);
            texts.extend(sha256.clone().ok().zip(source.ok()));
            let (name, inside) = path.split_once('/').unwrap_or((path, ""));
            let (upload, path) = (uploads.entry(name).or_default(), path.into());
            upload.is_folder = !inside.is_empty() && zip_stem(name).is_none();
            upload.files.push(File { path, sha256 });
        }
        if uploads.is_empty() {
            uploads.insert(id, Upload::default());
        }
        let owner = (id.split('/').next(), &old["name"]);
        let stamp = (old["late"] == true).then(|| json!({"late": true}));
        let inherited = json!({"owner": owner, "stamp": stamp, "notes": old["notes"]});
        for (name, mut upload) in uploads {
            (upload.name, upload.unopened) = (name.into(), reasons.clone());
            upload.inherited = Option::deserialize(&inherited)?;
            export.uploads.push(upload);
        }
        if export.platform.is_empty() || old["platform"] != lms::BY_HAND.id() {
            export.platform = text(&old["platform"]).into();
        }
    }
    record.add_export("sources".into(), &export, texts)
}
