//! Uploads that are refused, for their own student alone.

use std::{io::Cursor, path::Path};

use plumbing::files;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use super::world::{Run, World, answer, assert_has, zip_of};

const FILE: &str = "02_fit_cubic.rs";

fn graded(export: &Path) -> Run {
    World::new("", "2 = 10").export_at(export).run()
}

fn reason<'a>(run: &'a Run, student: &str) -> &'a str {
    run.student(student).lessons[1]
        .reason
        .as_deref()
        .unwrap_or_default()
}

/// Checks that lesson 2 of the student `bad` is refused, and that a neighbour's is read.
#[track_caller]
fn assert_refused(name: &str, content: &[u8], why: &str) {
    let folder = tempfile::tempdir().unwrap();
    let export = folder.path().join("export.zip");
    files::write(
        &export,
        zip_of(&[
            (name, content),
            ("good/02_fit_cubic.rs", answer(2, "1111").as_bytes()),
        ]),
    )
    .unwrap();
    let run = graded(&export);
    assert_eq!(run.totals(), "bad=0 good=10");
    assert_has(reason(&run, "bad"), why);
    assert_eq!(files::entries(folder.path()).unwrap(), [export]);
}

/// Sets the size that each entry claims in the zip's table of contents.
fn claiming(mut zip: Vec<u8>, bytes: u32) -> Vec<u8> {
    for at in 0..zip.len() {
        if zip[at..].starts_with(b"PK\x01\x02") {
            zip[at + 24..at + 28].copy_from_slice(&bytes.to_le_bytes());
        }
    }
    zip
}

#[test]
fn entries_that_escape() {
    assert_refused(
        "bad/../good/02_fit_cubic.rs",
        b"",
        "leads out of its folder",
    );
    for path in ["../x.rs", "target/../../x", "/x.rs", "..\\x.rs", "C:\\x.rs"] {
        assert_refused(
            "bad.zip",
            &zip_of(&[(FILE, ""), (path, "")]),
            "leads out of its folder",
        );
    }
}

#[test]
fn links_in_a_zip() {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.add_symlink(
        FILE,
        "../good/02_fit_cubic.rs",
        SimpleFileOptions::default(),
    )
    .unwrap();
    assert_refused("bad.zip", zip.finish().unwrap().get_ref(), "is a link");
}

#[cfg(unix)]
#[test]
fn links_on_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    files::write(&path("good/02_fit_cubic.rs"), answer(2, "1111")).unwrap();
    files::create_folder(&path("file")).unwrap();
    for (link, target) in [
        ("file/02_fit_cubic.rs", "../good/02_fit_cubic.rs"),
        ("folder", "good"),
        ("good/target", ".."),
    ] {
        std::os::unix::fs::symlink(target, path(link)).unwrap();
    }
    let run = graded(folder.path());
    assert_eq!(run.totals(), "file=0 folder=0 good=10");
    assert_has(reason(&run, "file"), "is a link");
    assert_has(reason(&run, "folder"), "is a link");
}

#[test]
fn sizes() {
    assert_refused("bad/02_fit_cubic.rs", &[b' '; 300 << 10], "limit of 256 kB");
    let two = zip_of(&[(FILE, "some text"), ("b", "")]);
    assert_refused("bad.zip", &claiming(two.clone(), 3 << 30), "limit of 4 GB");
    assert_refused("bad.zip", &claiming(two, 2), "larger than it claims");
    assert_refused(
        "bad.zip",
        &claiming(zip_of(&[("a.zip", "")]), 2 << 30),
        "1 GB of them",
    );
}

#[test]
fn counts() {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    (0..=50_000).for_each(|i| zip.start_file(i, stored).unwrap());
    let folder = tempfile::tempdir().unwrap();
    files::write(
        &folder.path().join("bad.zip"),
        zip.finish().unwrap().get_ref(),
    )
    .unwrap();
    files::write(&folder.path().join("good").join(FILE), answer(2, "1111")).unwrap();
    assert_eq!(
        reason(&graded(folder.path()), "bad"),
        "`bad.zip` is over the limit of 50000 files"
    );

    let copies: Vec<_> = (0..201).map(|i| (format!("{i}/{FILE}"), "")).collect();
    assert_refused("bad.zip", &zip_of(&copies), "limit of 200 files");
    let zips: Vec<_> = (0..100)
        .map(|i| (format!("{i}.zip"), zip_of(&[("a", "")])))
        .collect();
    assert_refused("bad.zip", &zip_of(&zips), "limit of 100 zips");
}

#[test]
fn nesting() {
    let four_deep = (0..3).fold(zip_of(&[(FILE, "")]), |inner, _| {
        zip_of(&[("a.zip", inner)])
    });
    assert_refused("bad.zip", &four_deep, "limit of 3 zips");
    assert_refused(
        &format!("bad/{}{FILE}", "a/".repeat(40)),
        b"",
        "nested past the limit of 32",
    );
}

#[test]
fn what_cannot_be_read() {
    assert_refused(
        "bad.zip",
        b"an interrupted upload",
        "not a zip that can be read",
    );
    assert_refused("bad/work.rar", b"Rar!", "only zips");
    assert_refused("bad/02_fit_cubic.rs", b"\x7fELF\x02\0\0", "not a text file");
}
