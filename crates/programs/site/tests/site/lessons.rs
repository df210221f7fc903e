//! A lesson's verdict, sliders and questions through the real server, and the report.

use fixture::TestCourse;
use serde_json::{Value, json};

use crate::running::{PROGRAM, Site, assert_says};

const FIRST: &str = "01_generate_data";
const ANSWER: &str = "exercises/01_generate_data.rs";

/// The solution, with a `main` of this body.
fn with_main(course: &TestCourse, body: &str) -> String {
    let solution =
        course.solution_with(FIRST, &[("fn main()", "#[allow(dead_code)]\nfn unused()")]);
    format!("{solution}\nfn main() -> Result<()> {{ {body} }}")
}

#[test]
fn sliders_run_the_learners_program_within_their_ranges_and_change_no_verdict() {
    let course = TestCourse::new(1);
    let main = r#"
        let rows: usize = figure::slider("rows", 2..=9, 3);
        let rate = figure::slider("<rate>", 1e-4..=0.1, 0.001);
        println!("<b>{rows} rows at {rate}");
        assert!(rows < 9, "<i>too many");
        let x = values(&grid(0.0, 1.0, rows)?)?;
        plot(&x, &x, &x)?.save("mine")"#;
    course.write(ANSWER, with_main(&course, main));
    let site = Site::start(course.command(PROGRAM), &[]);
    let ask = |action: &str, body| site.post(&format!("/lessons/1/{action}"), body);
    let run = |body| ask("run", body).map(|html| html.as_str().unwrap().to_string());
    let before = ask("verdict", json!({})).unwrap();
    assert_eq!(before["passed"], true);

    let sliders = &ask("sliders", json!({})).unwrap()["sliders"];
    let rows = json!({"name": "rows", "low": 2.0, "high": 9.0, "default": 3.0, "whole": true, "logarithmic": false});
    assert_eq!(
        (&sliders[0], &sliders[1]["logarithmic"]),
        (&rows, &json!(true))
    );
    let (usual, moved) = (
        run(json!({})).unwrap(),
        run(json!({"rows": 7, "<rate>": 0.1})).unwrap(),
    );
    assert_says(&usual, &["&lt;b&gt;3 rows at 0.001"]);
    assert_says(&moved, &["&lt;b&gt;7 rows at 0.1"]);
    assert_eq!(
        moved.matches("<circle").count(),
        usual.matches("<circle").count() + 4
    );
    assert_says(&run(json!({"rows": 9})).unwrap(), &["&lt;i&gt;too many"]);
    for (settings, reason) in [
        (json!({"rows": 10}), "a whole number from 2 to 9"),
        (json!({"rows": 2.5}), "a whole number from 2 to 9"),
        (json!({"<rate>": 0}), "from 0.0001 to 0.1"),
        (json!({"rows": "3"}), "expected f64"),
        (json!({"degree": 3}), "Try `rows`"),
    ] {
        assert_says(&run(settings).unwrap_err(), &[reason]);
    }
    assert_eq!(ask("verdict", json!({})).unwrap(), before);

    // As in version 1, with no slider.
    course.write(
        ANSWER,
        with_main(&course, r#"plot(&[1.0], &[1.0], &[1.0])?.save("old")"#),
    );
    assert_eq!(
        ask("sliders", json!({})).unwrap(),
        json!({"sliders": [], "ran": true})
    );
    assert_says(&run(json!({})).unwrap(), &["<svg", "<code>old</code>"]);
}

const PAGE: &str = "# Title

## Predict

**Question.** Up or down?

<details><summary>Up</summary>

No. Never.

</details>
<details><summary>Down</summary>

Yes. Always.

</details>

## Your task

Find out.

## The target

Down it goes.
";

#[test]
fn choices_outlast_the_server_and_a_missed_question_comes_again_until_it_is_right() {
    let course = TestCourse::new(1);
    course.write("exercises/01_generate_data.md", PAGE);
    let start = || Site::start(course.command(PROGRAM), &["--port", "0"]);
    let site = start();
    let page = site.get("/lessons/1");
    let id = page
        .split("data-question=\"")
        .nth(1)
        .unwrap()
        .split('"')
        .next()
        .unwrap();
    let unfolded = format!("data-after=\"{id}\" open");
    assert!(page.contains("class=\"target waiting\"") && !page.contains(&unfolded));
    let choose = |site: &Site, choice: usize, retry: bool| {
        site.post(
            "/lessons/1/choose",
            json!({"question": id, "choice": choice, "retry": retry}),
        )
    };
    assert_says(&choose(&site, 2, false).unwrap_err(), &["no such choice"]);
    choose(&site, 0, false).unwrap();
    choose(&site, 1, false).unwrap();

    let site = start();
    assert_says(
        &site.get("/lessons/1"),
        &[&unfolded, "class=\"target\"", "\"wrong tried\" open"],
    );
    let offered = || {
        site.post("/progress", Value::Null)
            .unwrap()
            .to_string()
            .contains("1 missed question")
    };
    assert!(offered());
    assert_says(
        &site.get("/review/1"),
        &["Up or down?", "<details class=\"wrong\">"],
    );
    choose(&site, 0, true).unwrap();
    assert!(offered());
    choose(&site, 1, true).unwrap();
    assert!(!offered() && !site.get("/review/1").contains("Up or down?"));

    course.write(".questions.json", "{ torn");
    assert_says(
        &choose(&site, 0, false).unwrap_err(),
        &[".questions.json is damaged"],
    );
    assert_eq!(course.read(".questions.json"), "{ torn");
    assert_says(
        &site.get("/lessons/1"),
        &["Up or down?", ".questions.json is damaged"],
    );
}

#[test]
fn the_appendices_are_listed_and_the_last_lesson_leads_to_the_ending() {
    let course = TestCourse::new(1);
    course.write(
        "docs/candle.md",
        "# Title\n\nSee [the first](../exercises/01_generate_data.md).",
    );
    course.write(
        "exercises/01_generate_data.md",
        "See [the sheet](../docs/candle.md#shapes).",
    );
    let site = Site::start(course.command(PROGRAM), &["--port", "0"]);
    let (to_sheet, to_ending) = ("<a href=\"/docs/candle\">", "<a href=\"/docs/ending\">");
    assert_says(&site.get("/lessons"), &[to_sheet, to_ending]);
    assert_says(
        &site.get("/lessons/1"),
        &[
            &format!("{to_sheet}the sheet"),
            &format!("Next: {to_ending}"),
        ],
    );
    assert_says(
        &site.get("/docs/candle"),
        &["/lessons/01_generate_data\">the first"],
    );
    assert_says(&site.get("/docs/ending"), &["<h2>Glossary</h2>", "<table>"]);
    assert_says(&site.get("/docs/authoring"), &["no such page"]);

    std::fs::remove_file(course.root.join("docs/ending.md")).unwrap();
    assert!(!site.get("/lessons/1").contains(to_ending));
    assert_says(&site.get("/docs/ending"), &["no such page"]);
}

#[test]
fn the_report_lays_a_wrong_plot_over_its_target_and_stands_alone() {
    let course = TestCourse::new(2);
    let edits = [
        ("iter()", "iter().rev()"),
        ("Noisy observations", "<script>alert(1)</script>"),
    ];
    course.write(ANSWER, course.solution_with(FIRST, &edits));
    course.write("exercises/01_generate_data.md", format!("{PAGE}\n$x^2$"));
    let output = course
        .command(PROGRAM)
        .args(["report", "--no-open"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let page = std::fs::read_to_string(String::from_utf8(output.stdout).unwrap().trim()).unwrap();
    let parts = [
        "0 of 2 lessons pass",
        "look reversed",
        "the target, where yours differs",
        "<h4>Target</h4><span",
        "<math",
        "<details class=\"right\"><summary>Down",
        "&lt;script&gt;alert(1)",
    ];
    assert_says(&page, &parts);
    for outside in ["<script", "src=\"", "href=\"/", "<img"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

/// The questions of format version 2, except eleven predictions that were replaced by other questions.
const RELEASED_QUESTIONS: &str = "\
    47d48b53017c afe77f6b5d8e 9aa50c947b8a 7a27e24ab39c 053f3745a9b3 6280def54ada cd542125d606 \
    9711b324fbe0 da7141bdcf73 7cee558fbc71 41f5bca43cc6 f950d0a78449 f372f9c136d8 f2e00c34d63f \
    28ad33d96a9a 884794723e98 26b2686f4c27 dc1c1e788eed 0ebfd0b75dc1 64f3a2a03fe0 4e11015f6950 \
    fb86685985bc 5aa9fd5df5fb 7c796d2e2cf7 1b1e5ce8ce92 ad7daa28d85e 58108e88a272 42bc10c4830b \
    95bee0144c73 d22a2a092072 49421f19b5e9 6b04a2c665cf 752f530f78e5 f7308f04eada fd17a1f0bb4f \
    a01ccb5256b1 5e747506f110 9bbcb6e161a2 73c3788e2dca 04b473ff59dc 7aa463cc2047 007e68efc4d5 \
    3d32934dbe21 17487e7fb952 c40810c7a973 96a37ef5b059 321cb9af6bc3 be6f54c1f2a0 e6764a569182 \
    1847f78c6902 8f643b7d452e 8826a4e1c0c0 602be1cfd10b 3a3cbe21f597 6240aa2178c9 13b096bac58a \
    c4b6c0d5e502 d14242e62cbe 836ecfd0aa79 46349c85c7fc c75c079d0256 7ca5cc7f70a0 b7ad7cf7ea87 \
    2e33813c0676 bcbc73243ea1 e623ca9b4057 8be4334e88e1";

#[test]
fn answers_to_released_questions_still_belong_to_a_question() {
    let course = TestCourse::new(usize::MAX);
    let site = Site::start(course.command(PROGRAM), &["--port", "0"]);
    let pages = String::from_iter((1..=26).map(|number| site.get(&format!("/lessons/{number}"))));
    for id in RELEASED_QUESTIONS.split(' ') {
        assert_eq!(
            pages.matches(&format!("data-question=\"{id}\"")).count(),
            1,
            "{id}"
        );
    }
    assert!(!pages.contains("&lt;!-- id"));
}
