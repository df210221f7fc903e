//! The course checks itself. `LESSONS=5-8 cargo test -p author --test lessons` takes only those.

use std::{
    collections::{BTreeMap, BTreeSet},
    env, fs,
    path::Path,
    sync::LazyLock,
};

use author::{
    Studio,
    generate::{self, Kind},
    same_but_for_drift, scaffold,
    sheet::{IMPORTS, Sheet},
    wrong::Catalogue,
};
use checker::{
    Status, Verdict,
    build::{Profile, link},
    snapshot,
};
use course::{Course, Lesson, Part, Side, Tolerance};
use record::{MAIN, Request, Value};
use source::Outline;

static STUDIO: LazyLock<Studio> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(3)
        .unwrap();
    Studio::new(Course::open(root).unwrap()).unwrap()
});

const RENEW: &str = "is stale: run `cargo xtask renew`";

fn lessons() -> Vec<&'static Lesson> {
    STUDIO
        .course
        .select(&Vec::from_iter(env::var("LESSONS")))
        .unwrap()
}

fn check(lesson: &Lesson, source: &str) -> Verdict {
    check_with(lesson, source, Profile::Full)
}

fn check_with(lesson: &Lesson, source: &str, profile: Profile) -> Verdict {
    let answer = (Side::Exercises, source.as_bytes());
    let checked = checker::check::check(&STUDIO.harness, lesson, answer, profile, &|_| {});
    checked.unwrap().verdict
}

/// A terminal and a page both show these as they are, so Markdown's emphasis would stay asterisks.
#[test]
fn hints_and_messages_mark_only_code() {
    for lesson in &STUDIO.course.lessons {
        let hints = lesson.steps.iter().flat_map(|step| step.hints.clone());
        let mistakes = snapshot::fingerprints(lesson).unwrap().into_iter();
        for text in hints.chain(mistakes.map(|mistake| mistake.message)) {
            let words: String = text.split('`').step_by(2).collect();
            assert!(!words.contains(['*', '$']), "{}: {text}", lesson.id);
        }
    }
}

#[test]
fn every_lesson_has_all_its_parts() {
    let course = &STUDIO.course;
    for lesson in lessons() {
        let id = &lesson.id;
        for (part, _) in scaffold::PARTS {
            let is_optional = part == Part::Illustrations;
            let part = part.of(id);
            assert!(
                is_optional || course.root.join(&part).is_file(),
                "{part} is missing"
            );
        }
        let page = fs::read_to_string(lesson.path(Part::Page)).unwrap();
        let headings = [
            "The idea",
            "The maths",
            "The calls you need",
            "A worked example",
            "Predict",
            "Your task",
            "The target",
            "Questions",
            "Things to try",
        ];
        let found = page.lines().filter_map(|line| line.strip_prefix("## "));
        let found = Vec::from_iter(found.filter(|heading| headings.contains(heading)));
        assert_eq!(found, headings, "{id} needs these sections, in this order");
        let solution = lesson.read(Part::Answer(Side::Solutions)).unwrap();
        assert!(
            (1..=3).contains(&solution.matches("slider(\"").count()),
            "{id} needs one to three sliders"
        );
        for picture in generate::pictures(lesson).unwrap() {
            let name = picture.path.file_name().unwrap().to_str().unwrap();
            assert!(
                page.contains(&format!("](../crates/lessons/{id}/{name})")),
                "{id} does not show {name}"
            );
        }
        for step in &lesson.steps {
            assert!(
                step.hints.len() >= 3,
                "{id}: `{}` needs three hints",
                step.name
            );
            assert!(
                page.contains(&format!("`{}", step.name)),
                "{id} does not name `{}`",
                step.name
            );
        }
        let mut mistakes = Catalogue::load(lesson).unwrap().mistakes;
        mistakes.dedup_by(|a, b| a.id == b.id);
        assert!(mistakes.len() >= 3, "{id} needs three named mistakes");
    }
}

/// Each `rust` block is run as the body of the starter's `main`, and prints the `text` block after it.
#[test]
fn worked_examples_print_what_their_pages_say() {
    for lesson in lessons() {
        let (page, starter) = (
            lesson.read(Part::Page).unwrap(),
            lesson.read(Part::Starter).unwrap(),
        );
        let Some((_, section)) = page.split_once("\n## A worked example\n") else {
            continue;
        };
        let examples = section
            .split("\n## ")
            .next()
            .unwrap()
            .split("```rust\n")
            .skip(1);
        let imports = Vec::from_iter(
            starter
                .split_inclusive(";\n")
                .take_while(|it| !it.contains("fn ")),
        );
        for example in examples {
            let (code, rest) = example.split_once("```").unwrap();
            let printed = rest
                .split("```text\n")
                .nth(1)
                .unwrap()
                .split("```")
                .next()
                .unwrap();
            let source = format!(
                "{}fn main() -> Result<()> {{\n{code}Ok(())\n}}\n",
                imports.concat()
            );
            assert_eq!(
                output_of(lesson, &source).trim(),
                printed.trim(),
                "{}",
                lesson.id
            );
        }
    }
}

#[test]
fn every_row_of_the_sheet_gives_its_result() {
    let sheet = Sheet::load(&STUDIO.course).unwrap();
    let print = |row: &[String; 4]| {
        format!(
            "println!(\"{{}}\", probe::Recorded::record(&({})).preview());",
            row[2]
        )
    };
    // A run keeps only the first and the last lines of a long output.
    for rows in Vec::from_iter(sheet.rows()).chunks(20) {
        let code = String::from_iter(
            rows.iter()
                .map(|row| print(row))
                .map(|it| format!("{{ {} {it} }}", sheet.setup)),
        );
        let source = format!("{IMPORTS} fn main() -> anyhow::Result<()> {{ {code} Ok(()) }}");
        let results = Vec::from_iter(rows.iter().map(|row| &*row[3]));
        assert_eq!(
            Vec::from_iter(output_of(&STUDIO.course.lessons[0], &source).lines()),
            results
        );
    }
}

fn output_of(lesson: &Lesson, source: &str) -> String {
    let answer = ("exercises/example.rs", source);
    let compiled = link(&STUDIO.harness, lesson, answer, &[MAIN], Profile::Full)
        .unwrap()
        .compiled;
    let messages = Vec::from_iter(compiled.errors.iter().map(|it| &it.message));
    let program = compiled.program.as_ref();
    let program = program.unwrap_or_else(|| panic!("{}: {messages:#?}", lesson.id));
    checker::run(&STUDIO.harness, program, &Request::new(MAIN, None))
        .unwrap()
        .output
}

const END_OF_STEPS: &str = "\n\n// The steps end here.";
const MOST_GIVEN_LINES: usize = 35;

#[test]
fn an_exercise_ends_soon_after_its_last_step() {
    for lesson in lessons() {
        let (id, starter) = (&lesson.id, lesson.read(Part::Starter).unwrap());
        let outline = Outline::of(&starter);
        let end_of = |name: &str| outline.bytes_of(name).unwrap().end;
        let steps_end = lesson
            .steps
            .iter()
            .map(|step| end_of(&step.name))
            .max()
            .unwrap();
        assert!(
            starter[steps_end..].starts_with(END_OF_STEPS),
            "{id}: the last step must be followed by {END_OF_STEPS:?}"
        );
        // In lesson 25, reading the pipeline is part of the learner's work.
        let work_end = match id.as_str() {
            "25_find_the_leak" => end_of("pipeline"),
            _ => steps_end,
        };
        let given = starter[work_end..].lines().count() - 1;
        assert!(
            given <= MOST_GIVEN_LINES,
            "{id} has {given} lines after the learner's work: move some to {}",
            Part::Illustrations.of(id)
        );
    }
}

/// A generic function would be compiled again each time that a learner saves.
#[test]
fn no_illustration_is_generic() {
    for lesson in lessons() {
        let source = lesson.read(Part::Illustrations).unwrap_or_default();
        for function in Outline::of(&source).functions {
            let head = &source[function.head];
            assert!(
                head.starts_with(&format!("fn {}(", function.name)) && !head.contains("impl "),
                "{}: `{}` is generic: take a step as a `fn(…)` or a `&dyn Fn(…)`",
                lesson.id,
                function.name
            );
        }
    }
}

fn section<'a>(page: &'a str, heading: &str) -> &'a str {
    let (_, rest) = page
        .split_once(&format!("\n## {heading}\n"))
        .expect(heading);
    rest.split("\n## ").next().unwrap()
}

struct Question {
    prompt: String,
    /// The text of each, and whether it is right.
    choices: Vec<(String, bool)>,
}

fn questions(text: &str) -> Vec<Question> {
    let choice = |fold: &str| {
        let (summary, explanation) = fold.split_once("</summary>").unwrap();
        (summary.into(), explanation.trim_start().starts_with("Yes."))
    };
    let question = |text: &str| {
        let mut parts = text
            .split("\n## ")
            .next()
            .unwrap()
            .split("<details><summary>");
        Question {
            prompt: parts.next().unwrap().into(),
            choices: parts.map(choice).collect(),
        }
    };
    text.split("**Question.**").skip(1).map(question).collect()
}

#[test]
fn every_page_asks_three_questions_and_answers_its_things_to_try() {
    for lesson in lessons() {
        let (id, page) = (&lesson.id, lesson.read(Part::Page).unwrap());
        for (heading, count) in [("Predict", 1), ("Questions", 2)] {
            let asked = questions(section(&page, heading));
            assert_eq!(asked.len(), count, "{id}: the questions of “{heading}”");
            for Question { choices, .. } in asked {
                let right = choices.iter().filter(|(_, right)| *right).count();
                assert!(
                    (3..=4).contains(&choices.len()) && right == 1,
                    "{id}: a question needs three or four choices, one of them right"
                );
            }
        }
        for bullet in section(&page, "Things to try").split("\n- ").skip(1) {
            assert!(
                bullet.contains("<summary>Answer</summary>"),
                "{id} does not answer “{bullet:.60}”"
            );
        }
    }
}

const HEDGES: &str = "about almost can fairly hardly little may might mostly much nearly often \
                      perhaps probably roughly slightly some somewhat tend tends usually";
const ABSOLUTES: &str = "all always any every exactly must neither never no none nothing only";

fn shared_words(one: &str, other: &str) -> usize {
    let words = |text: &str| -> BTreeSet<String> {
        let words = text.split(|c: char| !c.is_alphanumeric());
        words
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect()
    };
    words(one).intersection(&words(other)).count()
}

/// A guesser takes the choice with the most of some cue, or the least, and draws lots in a tie.
/// Blind guessing scores about 30%.
#[test]
fn no_cue_of_form_finds_the_right_choices() {
    type Cue = fn(&Question, usize, &str) -> usize;
    let cues: [(&str, Cue); 9] = [
        ("lateness", |_, place, _| place),
        ("being second", |_, place, _| (place == 1).into()),
        ("being third", |_, place, _| (place == 2).into()),
        ("being at an end", |asked, place, _| {
            (place % (asked.choices.len() - 1) == 0).into()
        }),
        ("length", |_, _, text| text.chars().count()),
        ("hedges", |_, _, text| shared_words(text, HEDGES)),
        ("absolutes", |_, _, text| shared_words(text, ABSOLUTES)),
        ("words of the question", |asked, _, text| {
            shared_words(text, &asked.prompt)
        }),
        ("words of the other choices", |asked, _, text| {
            let others = asked.choices.iter().filter(|other| other.0 != text);
            others.map(|other| shared_words(text, &other.0)).sum()
        }),
    ];
    let pages = STUDIO
        .course
        .lessons
        .iter()
        .map(|it| it.read(Part::Page).unwrap());
    let asked: Vec<_> = pages.flat_map(|page| questions(&page)).collect();
    for (name, cue) in cues {
        for (end, sign) in [("most", 1), ("least", -1)] {
            let chance = |question: &Question| {
                let rank =
                    |place: usize| sign * cue(question, place, &question.choices[place].0) as i64;
                let places = 0..question.choices.len();
                let best = places.clone().map(rank).max();
                let tied: Vec<_> = places.filter(|&place| Some(rank(place)) == best).collect();
                f64::from(tied.iter().any(|&place| question.choices[place].1)) / tied.len() as f64
            };
            let share = asked.iter().map(chance).sum::<f64>() / asked.len() as f64;
            assert!(
                share <= 0.4,
                "guessing by the {end} {name} scores {share:.2}"
            );
        }
    }
}

#[test]
fn a_forbidden_function_is_one_that_polyreg_reports() {
    let sources = plumbing::files::below(&STUDIO.course.root.join("crates/polyreg/src")).unwrap();
    let polyreg: String = sources
        .iter()
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    for name in lessons()
        .iter()
        .flat_map(|lesson| &lesson.steps)
        .flat_map(|step| &step.forbids)
    {
        assert!(
            polyreg.contains(&format!("note({name:?})")),
            "nothing reports `{name}`"
        );
    }
}

struct Drift(Option<Tolerance>);

impl insta::Comparator for Drift {
    fn matches(&self, old: &insta::Snapshot, new: &insta::Snapshot) -> bool {
        let text = |snapshot: &insta::Snapshot| snapshot.as_text().unwrap().to_string();
        same_but_for_drift(&text(old), &text(new), self.0)
    }

    fn dyn_clone(&self) -> Box<dyn insta::Comparator> {
        Box::new(Self(self.0))
    }
}

/// Making the fingerprints also proves that each wrong answer fails, and is told from the others.
#[test]
fn generated_files_are_fresh() {
    let course = &STUDIO.course;
    for index in generate::indexes(course).unwrap() {
        assert!(index.is_fresh(), "{} {RENEW}", index.path.display());
    }
    for lesson in lessons() {
        let mut made = generate::snapshots(&STUDIO, lesson).unwrap();
        made.push(generate::starter_file(lesson).unwrap());
        made.extend(generate::pictures(lesson).unwrap());
        for file in &made {
            let Kind::Snapshot(drift) = file.kind else {
                assert!(file.is_fresh(), "{} {RENEW}", file.path.display());
                continue;
            };
            let mut settings = insta::Settings::clone_current();
            settings.set_snapshot_path(lesson.path(Part::Folder));
            settings.set_prepend_module_to_snapshot(false);
            settings.set_omit_expression(true);
            settings.set_comparator(Box::new(Drift(drift)));
            let name = file.path.file_stem().unwrap().to_str().unwrap();
            settings.bind(|| insta::assert_snapshot!(name, file.content));
        }
        let orphans = generate::orphans(lesson, &made).unwrap();
        assert!(orphans.is_empty(), "{orphans:?} {RENEW}");
    }
}

#[test]
fn every_step_of_a_starter_is_still_to_write_or_to_mend() {
    for lesson in lessons() {
        let verdict = check(lesson, &lesson.read(Part::Starter).unwrap());
        let catalogue = Catalogue::load(lesson).unwrap();
        for (step, judged) in lesson.steps.iter().zip(&verdict.steps) {
            let expected = match catalogue.in_starter(&step.name).unwrap() {
                Some(mistake) if mistake.compiles(lesson) => Status::Failed,
                Some(_) => Status::CompileError,
                None => Status::Todo,
            };
            assert_eq!(judged.status, expected, "{verdict:#?}");
        }
    }
}

#[test]
fn both_solutions_pass() {
    for lesson in lessons() {
        let second = fs::read_to_string(lesson.path(Part::Second)).unwrap();
        for source in [lesson.read(Part::Answer(Side::Solutions)).unwrap(), second] {
            let verdict = check(lesson, &source);
            assert!(verdict.passed(), "{verdict:#?}");
        }
    }
}

#[test]
fn both_solutions_keep_every_law() {
    for lesson in lessons() {
        let steps: Vec<&str> = lesson.steps.iter().map(|it| it.name.as_str()).collect();
        for part in [Part::Answer(Side::Solutions), Part::Second] {
            let source = lesson.read(part).unwrap();
            let runs = explain::try_laws(&STUDIO.harness, lesson, &source, &steps).unwrap();
            assert_eq!(runs.len(), steps.len(), "{}: a step has no laws", lesson.id);
            for (run, step) in runs.iter().zip(&steps) {
                let (law, ending) = (&run.broken_law, &run.ending);
                assert!(
                    run.finished(),
                    "{} {part:?} {step}: {law:?} {ending:?}",
                    lesson.id
                );
            }
        }
    }
}

#[test]
fn some_wrong_answers_fail_under_their_own_names() {
    check_wrong_answers(10);
}

#[test]
#[ignore = "compiles each of some 600 wrong answers by itself"]
fn every_wrong_answer_fails_under_its_own_name() {
    check_wrong_answers(1);
}

fn check_wrong_answers(one_in: usize) {
    for lesson in lessons() {
        let solution = lesson.read(Part::Answer(Side::Solutions)).unwrap();
        let mut mistakes = Catalogue::load(lesson).unwrap().mistakes;
        mistakes.retain(|mistake| mistake.compiles(lesson));
        let chosen: Vec<_> = mistakes.into_iter().step_by(one_in).collect();
        plumbing::parallel_map(&chosen, plumbing::cores(), |mistake| {
            let mut only_its_step = lesson.clone();
            only_its_step.steps.retain(|step| step.name == mistake.step);
            let source = mistake.applied_to(&solution).unwrap();
            let verdict = check_with(&only_its_step, &source, Profile::Fast);
            assert!(!verdict.passed());
            assert_eq!(
                verdict.steps[0].mistake(),
                Some(&*mistake.id),
                "{verdict:#?}"
            );
        });
    }
}

/// A value in row order, as the oracle script spells it.
fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Nothing => vec!["None".into()],
        Value::Exact(text) => vec![text.clone()],
        Value::Numbers { values, .. } => values.iter().map(|value| format!("{value:?}")).collect(),
        Value::Indices(indices) => indices.iter().map(usize::to_string).collect(),
        Value::List(items) => items.iter().flat_map(words).collect(),
        Value::Fields(fields) => fields.iter().flat_map(|(_, value)| words(value)).collect(),
        Value::Figure(_) | Value::Generator(_) => vec![],
    }
}

#[test]
fn the_reference_numbers_agree_with_the_oracle() {
    for lesson in lessons() {
        let path = lesson.path(Part::OracleValues);
        let oracle: BTreeMap<String, Vec<String>> =
            serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        for step in &lesson.steps {
            let cases = snapshot::cases(lesson, &step.name).unwrap();
            let ours: Vec<String> = cases
                .iter()
                .map(|case| words(&case.value).join(" "))
                .collect();
            let theirs = oracle.get(&step.name).cloned().unwrap_or_default();
            assert!(
                same_but_for_drift(&theirs.join("\n"), &ours.join("\n"), Some(step.tolerance)),
                "{}: `{}` differs from the oracle. If its inputs changed, run \
                 crates/programs/author/oracle/run.py.\nours:   {:.400}\noracle: {:.400}",
                lesson.id,
                step.name,
                ours.join(" | "),
                theirs.join(" | ")
            );
        }
    }
}
