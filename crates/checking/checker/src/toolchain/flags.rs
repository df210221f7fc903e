//! The user's `RUSTFLAGS`, from wherever cargo found them.

/// The flags as cargo encodes them, with [`SEPARATOR`] between the words.
pub const CONFIGURED: &str = env!("CONFIGURED_RUSTFLAGS");
const SEPARATOR: &str = "\x1f";

/// Short forms of the options whose value may be a word of its own, with their long forms.
const WITH_VALUES: [(&str, &str); 5] = [
    ("-C", "--codegen"),
    ("-L", "-L"),
    ("-l", "-l"),
    ("-Z", "-Z"),
    ("--sysroot=", "--sysroot"),
];
const TO_LINK: [&str; 9] = [
    "-Clink",
    "-Ctarget-",
    "-Crelocation-model",
    "-Ccode-model",
    "-Cdefault-linker-libraries",
    "-Cdlltool",
    "-L",
    "-l",
    "--sysroot",
];

/// The flags for building the libraries, without any that turns panics into aborts. If there is no
/// such flag, the text is returned unchanged, since any change makes cargo build candle again.
pub fn for_libraries(encoded: &str) -> String {
    let aborts = |flag: &String| flag.starts_with("-Cpanic=") && flag != "-Cpanic=unwind";
    let mut flags = normalised(encoded);
    if !flags.iter().any(aborts) {
        return encoded.into();
    }
    flags.retain(|flag| !aborts(flag));
    flags.join(SEPARATOR)
}

/// The flags for building an answer. Only those for linking are kept, since the others could
/// change a verdict, as `-Coverflow-checks=off` would.
pub fn for_answers(encoded: &str) -> Vec<String> {
    let mut flags = normalised(encoded);
    flags.retain(|flag| TO_LINK.iter().any(|start| flag.starts_with(start)));
    flags
}

/// Writes each flag as one word, so that `-C linker=cc` and `--codegen=linker=cc` are `-Clinker=cc`.
fn normalised(encoded: &str) -> Vec<String> {
    let mut words = encoded.split(SEPARATOR).filter(|word| !word.is_empty());
    let mut flags = Vec::new();
    while let Some(word) = words.next() {
        let option = WITH_VALUES
            .iter()
            .find(|&&(short, long)| word == short || word == long);
        flags.push(match (option, word.strip_prefix("--codegen=")) {
            (Some((short, _)), _) => format!("{short}{}", words.next().unwrap_or_default()),
            (_, Some(value)) => format!("-C{value}"),
            _ => word.into(),
        });
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encoded(flags: &str) -> String {
        flags.replace(' ', SEPARATOR)
    }

    #[test]
    fn libraries_get_every_flag_but_one_that_aborts() {
        for same in ["", "-C target-cpu=native -D warnings", "-Cpanic=unwind"].map(encoded) {
            assert_eq!(for_libraries(&same), same);
        }
        for abort in [
            "-Cpanic=abort",
            "-C panic=abort",
            "--codegen panic=abort",
            "--codegen=panic=abort",
        ] {
            let flags = encoded(&format!("--cfg x {abort} -g"));
            assert_eq!(for_libraries(&flags), encoded("--cfg x -g"));
        }
    }

    #[test]
    fn answers_get_only_those_for_linking() {
        let flags = "-C link-arg=-fuse-ld=mold -O -Cpanic=abort -C overflow-checks=off -L /opt \
                     -Cstrip=symbols --sysroot /rust --codegen linker=clang -D warnings";
        assert_eq!(
            for_answers(&encoded(flags)).join(" "),
            "-Clink-arg=-fuse-ld=mold -L/opt --sysroot=/rust -Clinker=clang"
        );
    }
}
