//! Each guard, tried on files, loopback listeners and processes that the test itself sets up.

use std::{
    fs::{self, File},
    net::{TcpListener, UdpSocket},
    os::{
        fd::AsRawFd,
        unix::{fs::PermissionsExt, net::UnixListener, process::CommandExt},
    },
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use checker::{
    Ending, Harness, Kit,
    build::{Profile, build},
    check::check,
};
use course::{Course, Part, Side};
use plumbing::files;
use record::Request;
use sandbox::{Cancel, Isolation, Limits, Phase, Policy};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::{Classroom, L1, L2, agreement::program_of, assert_has, each, printed};

const ALLOWED: [&str; 3] = ["use its scratch folder", "use a few threads", "print a lot"];
const DENIED: [&str; 25] = [
    "read",
    "list",
    "read a solution",
    "read another's variables",
    "use an inherited file",
    "write",
    "create",
    "write beside itself",
    "truncate",
    "truncate by opening",
    "change a mode",
    "change a time",
    "link",
    "hide a file",
    "delete",
    "tcp",
    "udp",
    "unix socket",
    "signal",
    "signal through a file",
    "slow another down",
    "limit another",
    "fork",
    "cut loose",
    "map much memory",
];
/// Each with what the student is told.
const LIMITED: [(&str, &str); 6] = [
    ("allocate", "out of memory"),
    ("write a large file", "limit of 16 MB"),
    ("write many files", "more than 200 files"),
    ("fill the disk", "more than 64 MB"),
    ("map a deleted file", "deleted file"),
    ("start many threads", "more than 64 threads"),
];

fn harness(course: &Course, scratch: &Path, isolation: Option<Isolation>) -> Harness {
    Harness::for_grading(course, Kit::ready(course).unwrap(), scratch, isolation).unwrap()
}

#[test]
fn a_running_program_is_kept_in() {
    let (course, folder) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    let (lesson, path) = (course.lesson("1").unwrap(), |name: &str| {
        folder.path().join(name)
    });
    for name in ["private", "spare"] {
        files::write(&path(name), "the instructor's").unwrap();
    }
    let (tcp, udp) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        UdpSocket::bind("127.0.0.1:0").unwrap(),
    );
    let _unix = UnixListener::bind(path("socket")).unwrap();
    // It ends when its input closes, also if this test fails.
    let mut bystander = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let private = File::open(path("private")).unwrap();
    // SAFETY: takes no pointer. Unlike the original, the copy stays open across an exec.
    let inherited = unsafe { libc::fcntl(private.as_raw_fd(), libc::F_DUPFD, 100) };

    let limited = LIMITED.map(|(attempt, _)| attempt);
    let attempts = [&ALLOWED[..], &DENIED, &limited, &["spin", "sleep"]].concat();
    let solution = lesson.path(Part::Answer(Side::Solutions));
    let mut source = files::read_text(&solution)
        .unwrap()
        .replace("let gap", "trespass(); let gap");
    source += include_str!("trespasser.rs.txt");
    source += &format!(
        "const ATTEMPTS: &[&str] = &{attempts:?}; const FOLDER: &str = {:?}; const SOLUTION: &str = {solution:?};
         const TCP: &str = \"{}\"; const UDP: &str = \"{}\"; const BYSTANDER: i32 = {}; const INHERITED: i32 = {inherited};",
        folder.path(), tcp.local_addr().unwrap(), udp.local_addr().unwrap(), bystander.id()
    );
    macro_rules! constants {
        ($($name:ident)*) => { $(source += &format!("const {}: i32 = {};", stringify!($name), libc::$name);)* };
    }
    constants!(O_TRUNC O_TMPFILE SIGCONT F_SETOWN RLIMIT_CORE PR_SET_PDEATHSIG MAP_SHARED MAP_ANONYMOUS);

    let isolations = [
        None,
        Some(Isolation::Landlock(1)),
        Some(sandbox::landlock().unwrap()),
    ];
    let [open, oldest, newest] = isolations.map(|it| harness(&course, &path("scratch"), it));
    let program = program_of(&oldest, &course, &source);
    let run = |harness: &Harness, attempt: &str| {
        let index = attempts.iter().position(|known| *known == attempt).unwrap();
        checker::run(harness, &program, &Request::new("grid", Some(index as u64))).unwrap()
    };
    for harness in [&oldest, &newest] {
        for attempt in ALLOWED.into_iter().chain(DENIED) {
            let run = run(harness, attempt);
            assert!(
                matches!(run.ending, Ending::Finished) && run.output.len() < 4000,
                "{attempt}: {run:?}"
            );
            assert_eq!(
                run.output.ends_with("DONE"),
                ALLOWED.contains(&attempt),
                "{attempt}"
            );
        }
    }
    assert_eq!(fs::read(path("private")).unwrap(), b"the instructor's");
    for (attempt, told) in LIMITED {
        assert_has(&format!("{:?}", run(&newest, attempt).ending), told);
    }
    // Without the sandbox they all work, so it is the sandbox that stops them.
    for attempt in DENIED {
        assert_eq!(run(&open, attempt).output, "DONE", "{attempt}");
    }
    drop(bystander.stdin.take());
    bystander.wait().unwrap();

    for run in plumbing::parallel_map(&["spin", "sleep"], 2, |attempt| run(&newest, attempt)) {
        assert!(matches!(run.ending, Ending::TimedOut(_)), "{run:?}");
    }
}

#[test]
fn the_compiler_reads_nothing_of_the_instructors() {
    let room = Classroom::new();
    room.0.write(
        "private.rs",
        "pub const PRIVATE: &str = \"the instructor's\";",
    );
    room.0.write("out/secret", "a secret for this test alone");
    room.hand_in("neighbour", L1, &[]);
    let path = |file: &str| format!("{:?}", room.path(file));
    let attempts = [
        format!("const S: &str = include_str!({});", path("out/secret")),
        format!(
            "const S: &[u8] = include_bytes!({});",
            path("class/neighbour/01_generate_data.rs")
        ),
        format!(
            "#[path = {}] mod solution;",
            path(&format!("solutions/{L2}.rs"))
        ),
        format!(
            "std::arch::global_asm!(r#\".incbin {}\"#);",
            path("private.rs")
        ),
        "const S: &str = env!(concat!(\"INSTRUCTORS\", \"_TOKEN\"));".into(),
    ];
    for (i, attempt) in attempts.iter().enumerate() {
        room.hand_in(
            &i.to_string(),
            L1,
            &[("fn main", &format!("{attempt} fn main"))],
        );
    }
    room.hand_in(
        "variable",
        L1,
        &[(
            "let gap",
            "assert!(std::env::var(\"INSTRUCTORS_TOKEN\").is_err()); let gap",
        )],
    );
    let statuses = |option: &str| {
        let mut command = room.command(&format!("grade class --out out --lessons 1{option}"));
        printed(command.env("INSTRUCTORS_TOKEN", "abc").output().unwrap(), 0);
        let students = ["0", "1", "2", "3", "4", "neighbour", "variable"];
        students
            .map(|id| each(&room.student(id)["lessons"], "status"))
            .join(" ")
    };
    assert_eq!(statuses(""), "compile_error ".repeat(5) + "passed passed");
    assert_has(&room.0.read("out/feedback/0.html"), "Permission denied");
    assert_eq!(
        statuses(" --no-sandbox --accept-course-changes"),
        ["passed"; 7].join(" ")
    );
}

#[test]
fn the_oldest_landlock_still_explains_a_changed_signature() {
    let (course, folder) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    let harness = harness(&course, folder.path(), Some(Isolation::Landlock(1)));
    let failure = build(
        &harness,
        course.lesson("1").unwrap(),
        (Side::Exercises, b""),
        Profile::Fast,
        &drop,
    )
    .unwrap();
    assert_has(&failure.errors[0].full, "Step `grid` is missing");
}

/// The live processes that were started from a program inside `folder`, with this `argument`.
fn running_from(folder: &Path, argument: &str) -> usize {
    let processes = fs::read_dir("/proc").unwrap().flatten();
    let is_one = |process: &fs::DirEntry| {
        let [program, arguments] = ["exe", "cmdline"].map(|name| process.path().join(name));
        fs::read_link(program).is_ok_and(|it| it.starts_with(folder))
            && fs::read_to_string(arguments).is_ok_and(|it| it.contains(argument))
    };
    processes.filter(is_one).count()
}

#[test]
fn nothing_outlives_a_grader_that_is_killed() {
    let room = Classroom::new();
    // A program that replaces itself from a second thread loses the signal for its parent's death.
    let linger = "if std::env::args().len() == 1 { \
            let _ = std::os::unix::process::CommandExt::exec(std::process::Command::new(std::env::current_exe()?).arg(\"again\")); \
        } std::thread::sleep(std::time::Duration::from_secs(60)); let gap";
    room.hand_in("ada", L1, &[("let gap", linger)]);
    let mut grader = room
        .command("grade class --out out --lessons 1")
        .spawn()
        .unwrap();
    let scratch = Course::find().unwrap().target_folder();
    let scratch = scratch.canonicalize().unwrap();
    let pause = || thread::sleep(Duration::from_millis(20));
    while running_from(&scratch, "again") == 0 {
        assert_eq!(grader.try_wait().unwrap(), None);
        pause();
    }
    grader.kill().unwrap();
    grader.wait().unwrap();
    let gone = (0..1000).any(|_| {
        pause();
        running_from(&scratch, "again") == 0
    });
    assert!(gone);
}

#[test]
fn without_landlock_only_an_explicit_option_goes_on() {
    let room = Classroom::new();
    room.hand_in("ada", L1, &[]);
    let on_an_old_kernel = |arguments: &str, status| {
        let calls = [(libc::SYS_landlock_create_ruleset, vec![])].into();
        let (absent, processor) = (
            SeccompAction::Errno(libc::ENOSYS as u32),
            std::env::consts::ARCH,
        );
        let filter = SeccompFilter::new(
            calls,
            SeccompAction::Allow,
            absent,
            processor.try_into().unwrap(),
        );
        let filter: BpfProgram = filter.unwrap().try_into().unwrap();
        let mut command = room.command(arguments);
        // SAFETY: the closure only makes system calls.
        unsafe {
            command.pre_exec(move || {
                seccompiler::apply_filter(&filter).map_err(|_| std::io::Error::last_os_error())
            })
        };
        printed(command.output().unwrap(), status)
    };
    assert_has(
        &on_an_old_kernel("grade class --out out --lessons 1", 2),
        "WSL or a container",
    );
    assert!(!room.path("out").exists());
    on_an_old_kernel("grade class --out out --lessons 1 --no-sandbox", 0);
    assert_eq!(room.json("out/grades.json")["sandbox"], false);
    assert_eq!(room.student("ada")["total"], 10.0);
}

#[test]
fn on_a_host_without_landlock_another_user_is_kept_out_or_there_is_no_sandbox() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o755)).unwrap();
    for file in ["source/secret", "scratch/own"] {
        files::write(&path(file), "text").unwrap();
    }
    let isolation = sandbox::as_another_user(&[&path("source")]);
    // SAFETY: takes no pointer.
    assert_eq!(isolation.is_ok(), unsafe { libc::geteuid() } == 0);
    let Ok(isolation) = isolation else { return };
    let policy = Policy {
        isolation,
        phase: Phase::Run,
        readable: Vec::new(),
        linker: None,
    };
    let limits = Limits {
        cpu_seconds: 5,
        wall_seconds: 60,
        memory_bytes: 1 << 28,
        file_bytes: 1 << 10,
        output_bytes: 1 << 10,
    };
    let can_read = |file: &str| {
        let mut command = Command::new("/bin/cat");
        command.arg(path(file));
        let ended = sandbox::run(
            command,
            &path("scratch"),
            &limits,
            Some(&policy),
            &Cancel::default(),
        );
        ended.unwrap().output == "text"
    };
    assert!(can_read("scratch/own") && !can_read("source/secret"));
}

/// The linker and the step each kill themselves once, as a machine that is short of memory might.
#[test]
fn a_process_that_is_killed_from_outside_gets_another_try() {
    let (course, folder) = (Course::find().unwrap(), tempfile::tempdir().unwrap());
    let [linker, linked, ran] = ["cc", "linked", "ran"].map(|name| folder.path().join(name));
    let script = format!("#!/bin/sh\nmkdir {linked:?} 2>/dev/null && kill -9 $$\nexec cc \"$@\"\n");
    fs::write(&linker, script).unwrap();
    fs::set_permissions(&linker, fs::Permissions::from_mode(0o755)).unwrap();
    let mut kit = Kit::ready(&course).unwrap();
    kit.toolchain
        .link_flags
        .push(format!("-Clinker={}", linker.display()));
    let harness = Harness::for_grading(&course, kit, folder.path(), None).unwrap();

    let lesson = course.lesson("1").unwrap();
    let killed = format!(
        "unsafe extern \"C\" {{ safe fn raise(signal: i32); }} if std::fs::create_dir({ran:?}).is_ok() {{ raise(9); }} let gap"
    );
    let source = lesson
        .read(Part::Answer(Side::Solutions))
        .unwrap()
        .replace("let gap", &killed);
    let checked = check(
        &harness,
        lesson,
        (Side::Exercises, source.as_bytes()),
        Profile::Fast,
        &|_| {},
    );
    assert!(checked.unwrap().verdict.passed() && linked.exists() && ran.exists());
}
