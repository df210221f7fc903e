//! The bundle's `run_autograder`, on Gradescope's folder layout.

use std::{fs, process::Command, thread, time::Duration};

use checker::cargo;
use course::Course;
use plumbing::files;

use crate::{Classroom, GRADER, L1, L2, assert_has, each, printed, unzip};

/// The sum of the peaks of a process and of all its descendants that are running, in kB.
fn memory_of(process: &str) -> u64 {
    let read = |file: String| fs::read_to_string(format!("/proc/{file}")).unwrap_or_default();
    let field = |status: &str, name| {
        Some(
            status
                .split_once(name)?
                .1
                .split_whitespace()
                .next()?
                .to_string(),
        )
    };
    let all = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .map(|entry| entry.file_name().into_string().unwrap());
    let statuses: Vec<_> = all
        .filter(|id| id.parse::<u32>().is_ok())
        .map(|id| (read(format!("{id}/status")), id))
        .collect();
    let (mut waiting, mut sum) = (vec![process.to_string()], 0);
    while let Some(next) = waiting.pop() {
        for (status, id) in &statuses {
            if *id == next {
                sum += field(status, "VmHWM:").map_or(0, |peak| peak.parse().unwrap());
            } else if field(status, "PPid:").as_ref() == Some(&next) {
                waiting.push(id.clone());
            }
        }
    }
    sum
}

#[test]
fn a_submission_is_graded_within_768_mb() {
    let room = Classroom(Classroom::new().0.searching());
    room.run("gradescope --out bundle.zip --lessons 1-3 --points 2=1", 0);
    let source = room.path("autograder/source");
    unzip(&room.path("bundle.zip"), &source);
    assert_has(
        &room.0.read("autograder/source/setup.sh"),
        "--default-toolchain 1.",
    );
    let course = Course::open(&source.join("course")).unwrap();
    let tree = cargo(&course)
        .args(["tree", "--package=grader", "--locked", "--offline"])
        .output();
    printed(tree.unwrap(), 0);

    // In place of `setup.sh`: the grader and the libraries that are built already.
    room.0.write(
        "autograder/source/environment",
        format!("POLYLINGS_GRADER='{GRADER}'"),
    );
    let libraries = Course::open(&room.0.root).unwrap().library_sources();
    for sources in libraries.unwrap() {
        for file in files::below(&sources).unwrap() {
            let copy = course.root.join(file.strip_prefix(&room.0.root).unwrap());
            files::write(&copy, files::read(&file).unwrap()).unwrap();
        }
    }
    room.0.write(
        &format!("autograder/submission/work/{L1}.rs"),
        &room.right_and_wrong()[1],
    );
    room.0.write(
        &format!("autograder/submission/{L2} (1).rs"),
        room.0.solution_with(L2, &[("mean_all", "sum_all")]),
    );
    let autograder = || -> Command {
        let mut command = room.0.command(source.join("run_autograder"));
        command.env("AUTOGRADER", room.path("autograder"));
        command
    };
    let (mut running, mut peak) = (autograder().spawn().unwrap(), 0);
    while running.try_wait().unwrap().is_none() {
        peak = peak.max(memory_of(&running.id().to_string()));
        thread::sleep(Duration::from_millis(30));
    }
    assert!(running.wait().unwrap().success());
    println!("peak memory: {} MB", peak >> 10);
    assert!((1..768 << 10).contains(&peak), "{peak} kB");

    let tests = &room.json("autograder/results/results.json")["tests"];
    assert_eq!(
        each(tests, "score"),
        "0.0 2.5 2.5 2.5 0.25 0.0 0.25 0.25 0.0 0.0 0.0 0.0"
    );
    assert_eq!(
        [&tests[5]["name"], &tests[5]["number"], &tests[5]["status"]],
        ["02_fit_cubic: mse", "2.2", "failed"]
    );
    assert_has(tests[5]["output"].as_str().unwrap(), "summed");
    assert_has(tests[0]["output"].as_str().unwrap(), "look at line 13");
    assert_has(tests[8]["output"].as_str().unwrap(), "No file named");

    room.0.write(
        &format!("autograder/source/course/solutions/{L2}.rs"),
        "damaged",
    );
    printed(autograder().output().unwrap(), 2);
    let result = room.json("autograder/results/results.json");
    assert!(result["tests"].is_null() && result["score"].is_null());
}
