//! Answers that include a lesson's data file.
//!
//! These call the checker and not its commands. A command would build the libraries again for
//! each new data file, since a lesson's probes may include it too.

use std::time::Duration;

use checker::{
    Harness, Kit, Status, Verdict,
    build::Profile,
    cache::conditions,
    check::check,
    grading::{Reference, grade},
};
use course::{Course, Lesson, Part, Side};
use explain::Investigator;
use fixture::TestCourse;

use crate::{L1, L2, assert_has};

const DATA: &str = "crates/lessons/01_generate_data/data/ends of a grid.txt";

struct Setting {
    copy: TestCourse,
    course: Course,
    kit: Kit,
}

impl Setting {
    fn new() -> Self {
        let copy = TestCourse::new(2);
        copy.write(DATA, "1");
        Self {
            course: Course::open(&copy.root).unwrap(),
            kit: Kit::ready(&Course::find().unwrap()).unwrap(),
            copy,
        }
    }

    fn lesson(&self) -> &Lesson {
        self.course.lesson(L1).unwrap()
    }

    fn harness(&self) -> Harness {
        Harness::for_user(self.kit.clone(), &self.copy.root.join("scratch"))
    }

    /// An answer that is right if `file` holds one byte.
    fn answer_with(&self, file: &str) -> String {
        let gaps = self
            .copy
            .solution_with(L1, &[("(n - 1) as f64", "(n - ONE.len()) as f64")]);
        format!("{gaps}\nconst ONE: &str = include_str!({file:?});\n")
    }

    fn check(&self, source: &str) -> Verdict {
        let (answer, folder) = (
            (Side::Exercises, source.as_bytes()),
            self.copy.root.join("build"),
        );
        let profile = Profile::Incremental(&folder);
        check(&self.harness(), self.lesson(), answer, profile, &|_| {})
            .unwrap()
            .verdict
    }
}

#[test]
fn a_check_follows_the_file_and_so_does_every_cache() {
    let setting = Setting::new();
    let answer = setting.answer_with(&format!("../{DATA}"));
    let keys = || {
        let of_results = conditions(&setting.harness(), setting.lesson(), &[]).unwrap();
        (of_results, Kit::locate(&setting.course).unwrap().key)
    };
    assert!(setting.check(&answer).passed());
    let before = keys();
    setting.copy.write(DATA, "");
    assert_eq!(setting.check(&answer).status, Status::Failed);
    assert!(keys().0 != before.0 && keys().1 != before.1);
    std::fs::remove_file(setting.copy.root.join(DATA)).unwrap();
    assert_has(
        &setting.check(&answer).message(),
        "can include only the files in `../crates/lessons/01_generate_data/data/`",
    );
}

#[test]
fn the_advice_and_the_search_work_on_such_an_answer() {
    let setting = Setting::new();
    let (harness, lesson) = (setting.harness(), setting.lesson());
    let (right, investigator) = (
        setting.answer_with(&format!("../{DATA}")),
        Investigator::with_limit(Duration::from_secs(120)),
    );

    let broken = right.replace("ONE.len()) as f64", "ONE.len())");
    let findings =
        investigator.advise(&harness, lesson, broken.as_bytes(), &setting.check(&broken));
    let advice = Vec::from_iter(findings.unwrap().advice.iter().map(|it| it.text()));
    assert!(
        advice.len() == 1 && advice[0].contains("This compiles"),
        "{advice:?}"
    );

    let wrong = right.replace("n - ONE", "n + ONE");
    let verdict = setting.check(&wrong);
    let findings = investigator.investigate(
        &harness,
        lesson,
        wrong.as_bytes(),
        &verdict,
        Default::default(),
    );
    assert_has(&findings.unwrap().suspects("grid")[0].place.code, "n + ONE");
}

#[test]
fn the_graders_sandbox_shows_an_answer_its_own_lessons_data_and_nothing_else() {
    let setting = Setting::new();
    let (course, root) = (&setting.course, &setting.copy.root);
    let right = setting.answer_with(&format!("../{DATA}"));
    setting
        .copy
        .write(&Part::Answer(Side::Solutions).of(L1), &right);
    let of_another_lesson = format!("{}/one", Part::Data.of(L2));
    let hidden = [
        &of_another_lesson,
        "crates/lessons/01_generate_data/one",
        "solutions/one",
    ];
    hidden.iter().for_each(|file| setting.copy.write(file, "1"));

    let isolation = Some(sandbox::landlock().unwrap());
    let harness = Harness::for_grading(
        course,
        setting.kit.clone(),
        &root.join("scratch"),
        isolation,
    )
    .unwrap();
    let reference = Reference::new(&harness, setting.lesson(), 7).unwrap();
    let status = |source: &str| {
        grade(&harness, &[(&reference, source)])
            .remove(0)
            .unwrap()
            .verdict
            .status
    };
    assert_eq!(status(&right), Status::Passed);
    let relative = hidden.map(|file| format!("../{file}"));
    let absolute = [DATA, hidden[2]].map(|file| root.join(file).display().to_string());
    for file in relative.iter().chain(&absolute) {
        let source = right.replace(&format!("../{DATA}"), file);
        assert_eq!(status(&source), Status::CompileError, "{file}");
    }
}
