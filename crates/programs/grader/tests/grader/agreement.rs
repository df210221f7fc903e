//! A grade agrees with the student's own check, and tells nothing of the instructor's machine.

use std::{env, fs, os::unix::fs::PermissionsExt, path::Path};

use checker::{
    Harness, Kit,
    build::{Profile, Program, build},
    run,
};
use course::{Course, Part, Side};
use record::Request;

use crate::{Classroom, L1, L2, assert_has, each};

/// What a right step might also do. `OUTSIDE` is a folder of the test's.
const HARMLESS: [&str; 9] = [
    r#"fs::write("a", "b")?; fs::remove_file("a")?"#,
    r#"let file = env::temp_dir().join("a"); fs::write(&file, "b")?; fs::remove_file(file)?"#,
    r#"fs::create_dir_all("a/b")?; fs::write("c", "")?; fs::rename("c", "d")?; fs::remove_dir_all("a")?"#,
    r#"fs::write("a", "b")?; fs::copy("a", "c")?; assert_eq!(fs::read("c")?, b"b")"#,
    r#"let file = fs::File::create("a")?; file.lock()?; file.set_modified(time::UNIX_EPOCH)?; file.sync_all()?"#,
    r#"fs::create_dir_all("a")?; env::set_current_dir("a")?; env::set_current_dir("..")?"#,
    r#"fs::write("a", vec![0; 10 << 20])?"#,
    r#"thread::available_parallelism()?; thread::scope(|scope| (0..16).for_each(|_| drop(scope.spawn(|| ()))))"#,
    r#"io::Read::read_exact(&mut fs::File::open("/dev/urandom")?, &mut [0])?"#,
];
const REFUSED: [&str; 5] = [
    r#"fs::write(format!("{OUTSIDE}/a"), "b")?"#,
    r#"fs::read_dir(OUTSIDE)?"#,
    r#"process::Command::new("/bin/true").status()?"#,
    r#"net::TcpListener::bind("127.0.0.1:0")?"#,
    r#"os::unix::fs::symlink("a", "b")?"#,
];

fn grading_harness(course: &Course, kit: Kit, scratch: &Path) -> Harness {
    Harness::for_grading(course, kit, scratch, Some(sandbox::landlock().unwrap())).unwrap()
}

/// `source` is an answer to the first lesson.
pub fn program_of(harness: &Harness, course: &Course, source: &str) -> Program {
    let answer = (Side::Exercises, source.as_bytes());
    let build = build(
        harness,
        course.lesson("1").unwrap(),
        answer,
        Profile::Full,
        &drop,
    );
    build.unwrap().whole().unwrap()
}

#[test]
fn what_passes_a_check_is_graded_and_the_rest_is_refused_in_the_same_words() {
    let (course, folder) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    let (lesson, kit) = (course.lesson("1").unwrap(), Kit::ready(&course).unwrap());
    let deeds = [&HARMLESS[..], &REFUSED].concat();
    let arms = deeds.iter().enumerate();
    let arms: String = arms
        .map(|(i, deed)| format!("{i} => {{ {deed}; }}"))
        .collect();
    let choice = format!(
        "{{ use std::*; const OUTSIDE: &str = {:?}; match env::var({:?})?.split(\"seed\\\":\").nth(1).unwrap().split('}}').next().unwrap().parse()? {{ {arms} _ => {{}} }} }} let gap",
        folder.path(),
        record::REQUEST_VARIABLE
    );
    let solution = lesson.read(Part::Answer(Side::Solutions)).unwrap();
    let source = solution.replace("let gap", &choice);

    let scratch = folder.path().join("scratch");
    let checking = Harness::for_user(kit.clone(), &scratch);
    let grading = grading_harness(&course, kit, &scratch);
    let program = program_of(&grading, &course, &source);
    for (i, deed) in deeds.iter().enumerate() {
        let [checked, graded] = [&checking, &grading].map(|harness| {
            let run = run(harness, &program, &Request::new("grid", Some(i as u64))).unwrap();
            format!("{:?}", (run.cases, run.ending))
        });
        assert_eq!(checked, graded, "{deed}");
        assert_eq!(
            graded.contains("os error"),
            i >= HARMLESS.len(),
            "{deed}: {graded}"
        );
    }
}

#[test]
fn a_step_is_marked_as_it_would_be_without_its_neighbours() {
    let room = Classroom::new();
    let upsets = [
        ("aborts", "std::process::abort();", "crashed"),
        ("exits", "std::process::exit(0);", "crashed"),
        ("panics", "panic!();", "crashed"),
        ("prints", "println!(\"said {}\", 6 * 7);", "passed"),
    ];
    for (student, upset, _) in upsets {
        // Equal files would share one mark.
        let wrong = format!("sum_all/* {student} */");
        room.hand_in(student, L1, &[("let gap", &format!("{upset} let gap"))]);
        room.hand_in(student, L2, &[("mean_all", &wrong)]);
    }
    room.run("grade class --out out --lessons 1-2", 0);
    for (student, _, status) in upsets {
        let lessons = &room.student(student)["lessons"];
        let [first, second] = [0, 1].map(|i| each(&lessons[i]["steps"], "status"));
        assert_eq!(first, format!("{status} passed passed passed"));
        assert_eq!(second, "passed failed passed passed");
    }
    assert!(!room.0.read("out/feedback/prints.html").contains("said 42"));
}

#[test]
fn every_linker_makes_a_program_that_runs() {
    let (course, folder) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    let lesson = course.lesson("1").unwrap();
    let solution = lesson.read(Part::Answer(Side::Solutions)).unwrap();
    // A configured linker outside the system's folders, which has the last word on the kind.
    let configured = folder.path().join("my cc");
    fs::write(&configured, "#!/bin/sh\nexec cc \"$@\" -fuse-ld=bfd\n").unwrap();
    fs::set_permissions(&configured, fs::Permissions::from_mode(0o755)).unwrap();
    let mut linkers = vec![
        ("-Clink-arg=-fuse-ld=bfd".to_string(), false),
        (format!("-Clinker={}", configured.display()), false),
    ];
    // rustup's compiler for this processor brings its own.
    if cfg!(target_arch = "x86_64") && env::var_os("RUSTUP_HOME").is_some() {
        linkers.push(("-Clink-arg=-fuse-ld=lld".into(), true));
    }
    for (flag, is_lld) in linkers {
        let mut kit = Kit::ready(&course).unwrap();
        kit.toolchain.link_flags.push(flag.clone());
        let scratch = tempfile::tempdir().unwrap();
        let harness = grading_harness(&course, kit, scratch.path());
        let program = program_of(&harness, &course, &solution);
        let run = run(&harness, &program, &Request::new("grid", None)).unwrap();
        assert!(
            matches!(run.ending, checker::Ending::Finished),
            "{flag}: {run:?}"
        );
        let made = plumbing::files::below(scratch.path()).unwrap();
        let signed =
            |file| String::from_utf8_lossy(&fs::read(file).unwrap()).contains("Linker: LLD");
        assert_eq!(made.iter().any(signed), is_lld, "{flag}");
    }
}

#[test]
fn feedback_shows_no_path_of_the_instructors() {
    let room = Classroom::new();
    let surroundings =
        "(std::env::current_dir(), std::env::current_exe(), std::env::vars().collect::<Vec<_>>())";
    let slips = [
        "candle_core::Tensor::zeros(1);".to_string(),
        "polyreg::linspace(1);".into(),
        "let _: f64 = [1].iter().sum();".into(),
        "unsafe extern \"C\" { safe fn absent(); } absent();".into(),
        format!("println!(\"{{:#?}}\", {surroundings}); panic!();"),
        format!("anyhow::bail!(\"{{:?}}\", {surroundings});"),
        "println!(\"{}\", std::backtrace::Backtrace::force_capture()); panic!();".into(),
        "panic!(\"{:?}\", std::env::current_dir()?.iter().collect::<Vec<_>>());".into(),
        "compile_error!(env!(\"TMPDIR\"));".into(),
    ];
    for (i, slip) in slips.iter().enumerate() {
        room.hand_in(
            &i.to_string(),
            L1,
            &[("let gap", &format!("{slip} let gap"))],
        );
    }
    room.run("grade class --out out --lessons 1", 0);
    assert_has(&room.0.read("out/feedback/0.html"), "/tensor.rs");
    let real = Course::find().unwrap();
    let home = env::home_dir().unwrap().join("");
    let private = [
        real.root.as_path(),
        &real.target_folder(),
        &home,
        "my course".as_ref(),
    ]
    .map(|path| path.display().to_string());
    for (name, page) in room.contents("out/feedback") {
        for path in private.iter().filter(|path| *path != "/") {
            assert!(!page.contains(path), "{name:?} shows {path}");
        }
    }
}
