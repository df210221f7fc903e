//! Imports run one way, and only `lms` knows one platform from another.

use std::{collections::BTreeMap, path::Path};

use plumbing::files;

/// The text of each source file without its tests, by its path below `src/` without the ending.
fn sources() -> BTreeMap<String, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |path: &Path| {
        let name = path.strip_prefix(&root).unwrap().with_extension("");
        let text = files::read_text(path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        (name.to_str().unwrap().replace('\\', "/"), code.into())
    };
    let all = files::below(&root).unwrap().into_iter().map(|it| read(&it));
    all.filter(|(name, _)| !name.starts_with("tests/"))
        .collect()
}

/// The first name of each path in the statements that start with `start`.
fn imported<'a>(text: &'a str, start: &str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for statement in text
        .split(start)
        .skip(1)
        .filter_map(|it| it.split(';').next())
    {
        let mut depth = 0;
        let is_between = |c: char| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 1 && c == ',' && statement.starts_with('{')
        };
        let paths = statement
            .split(is_between)
            .map(|it| it.trim_matches(['{', '}', ' ', '\n']));
        names.extend(
            paths
                .filter_map(|it| it.split("::").next())
                .filter(|it| !it.is_empty()),
        );
    }
    names
}

#[test]
fn no_module_imports_itself_through_others() {
    let mut imports: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (name, text) in sources() {
        let top = name.split('/').next().unwrap();
        let others = imported(&text, "use crate::").into_iter().map(String::from);
        imports.entry(top.into()).or_default().extend(others);
        let siblings = imported(&text, "use super::")
            .into_iter()
            .map(|it| format!("{top}/{it}"));
        imports.entry(name.clone()).or_default().extend(siblings);
    }
    assert!(
        imports["score"].contains(&"class".into())
            && imports["lms/canvas"].contains(&"lms/people".into())
    );
    let unknown = imports
        .values()
        .flatten()
        .find(|it| !imports.contains_key(*it));
    assert_eq!(
        unknown, None,
        "import from a module, and not from its parent"
    );
    while let Some(leaf) = imports
        .iter()
        .find(|it| it.1.iter().all(|it| !imports.contains_key(it)))
    {
        imports.remove(&leaf.0.clone());
    }
    assert_eq!(imports, BTreeMap::new());
}

#[test]
fn no_code_outside_lms_names_a_platform() {
    for (name, text) in sources()
        .iter()
        .filter(|it| !it.0.starts_with("lms/") && it.0 != "record/migrate")
    {
        for line in text.lines().filter(|line| !line.trim().starts_with("//")) {
            let names_one = ["canvas", "moodle", "blackboard", "brightspace"]
                .iter()
                .any(|it| line.to_lowercase().contains(it));
            assert!(!names_one, "{name}: {line}");
        }
    }
}
