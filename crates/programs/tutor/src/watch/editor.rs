//! From the value of `$EDITOR` to a command.

use std::{env, ffi::OsStr, path::PathBuf, process::Command};

/// The endings to try after a program's name. Windows itself tries only `.exe`, but the command
/// of VS Code is `code.cmd` there.
const ENDINGS: &[&str] = match cfg!(windows) {
    true => &[".exe", ".cmd", ".bat", ""],
    false => &[""],
};

/// The user's editor, with its options, if one is set.
pub fn editor() -> Option<Command> {
    let search = env::var_os("PATH").unwrap_or_default();
    let mut settings = ["VISUAL", "EDITOR"].into_iter().flat_map(env::var);
    settings.find_map(|setting| command(&setting, &search, ENDINGS))
}

/// Splits `setting` into a program and its options.
///
/// People often leave out the quotes around a path that has spaces. So this first tries all the
/// words as the program's name, and then one word fewer each time, until it finds a file.
fn command(setting: &str, search: &OsStr, endings: &[&str]) -> Option<Command> {
    let words = words(setting);
    let find = |name: String| {
        let mut files = env::split_paths(search).flat_map(|folder| {
            let name = &name;
            endings
                .iter()
                .map(move |end| folder.join(format!("{name}{end}")))
        });
        files.find(|file| file.is_file())
    };
    let mut counts = (1..=words.len()).rev();
    let found = counts.find_map(|count| Some((find(words[..count].join(" "))?, count)));
    let (program, count) = found.or(words.first().map(|name| (PathBuf::from(name), 1)))?;
    let mut command = Command::new(program);
    command.args(&words[count..]);
    Some(command)
}

/// Splits `setting` at the spaces outside quotes. A backslash escapes only a space, since paths on
/// Windows contain backslashes.
fn words(setting: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut letters = setting.chars().peekable();
    while let Some(letter) = letters.next() {
        match (letter, quote) {
            ('"' | '\'', None) if word.is_none() || setting.matches(letter).count() > 1 => {
                quote = Some(letter);
                word.get_or_insert_default();
            }
            _ if quote == Some(letter) => quote = None,
            ('\\', None) if letters.next_if_eq(&' ').is_some() => {
                word.get_or_insert_default().push(' ')
            }
            (' ' | '\t', None) => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.into_iter().chain(word).collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use plumbing::files;

    use super::*;

    #[test]
    fn an_editor_is_found_however_it_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let [spaced, script] =
            ["O'Neil/My Editor/edit", "code.cmd"].map(|it| folder.path().join(it));
        for file in [&spaced, &script, &script.with_extension("")] {
            files::write(file, "").unwrap();
        }
        let path = spaced.display().to_string();
        for (setting, program, options) in [
            (path.clone(), spaced.as_path(), vec![]),
            (format!("{path} -w"), &spaced, vec!["-w"]),
            (
                format!("\"{path}\"  -c 'set nu'"),
                &spaced,
                vec!["-c", "set nu"],
            ),
            (path.replace(' ', "\\ "), &spaced, vec![]),
            ("code --wait".into(), &script, vec!["--wait"]),
            ("code.cmd".into(), &script, vec![]),
            ("absent -a ''".into(), Path::new("absent"), vec!["-a", ""]),
        ] {
            let command = command(&setting, folder.path().as_os_str(), &[".cmd", ""]).unwrap();
            assert_eq!(command.get_program(), program, "{setting}");
            assert_eq!(command.get_args().collect::<Vec<_>>(), options, "{setting}");
        }
        assert!(command(" ", "".as_ref(), &[""]).is_none());
    }
}
