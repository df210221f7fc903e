//! The lessons' pages as HTML.

use std::collections::BTreeSet;

use course::{Appendix, Course, Part};
use roxmltree::{Document, Node};
use site::text::{Place, Question, Text};

use crate::running::assert_says;

fn html(markdown: &str, place: Place) -> String {
    let course = Course::find().unwrap();
    let text = Text::parse(&course, course.lesson("1").unwrap(), markdown, place).unwrap();
    text.html(&Default::default())
}

/// A browser sets an element with the wrong number of children as garbage, without a word.
fn assert_well_formed(formula: &str) {
    let formula = formula.replace("&nbsp;", " ");
    let document = Document::parse(&formula).expect(&formula);
    for node in document.descendants().filter(Node::is_element) {
        let children = node.children().filter(Node::is_element).count();
        let wanted = match node.tag_name().name() {
            "mi" | "mn" | "mo" | "mtext" | "mspace" => 0,
            "mfrac" | "mroot" | "msub" | "msup" | "munder" | "mover" => 2,
            "msubsup" | "munderover" => 3,
            "math" | "mrow" | "msqrt" | "mstyle" | "mpadded" | "mphantom" | "mtable" | "mtr"
            | "mtd" => children,
            other => panic!("<{other}> is not set alike by all browsers: {formula}"),
        };
        assert_eq!(children, wanted, "{:?} in {formula}", node.tag_name());
    }
}

fn formulas(html: &str) -> Vec<&str> {
    let formula = |(at, _)| &html[at..at + html[at..].find("</math>").unwrap() + "</math>".len()];
    html.match_indices("<math").map(formula).collect()
}

#[test]
fn every_lesson_has_its_maths_well_formed_and_its_pictures_inside() {
    let course = Course::find().unwrap();
    for lesson in &course.lessons {
        let markdown = lesson.read(Part::Page).unwrap();
        let html = Text::read(&course, lesson, Place::Site)
            .unwrap()
            .html(&Default::default());
        for untypeset in ["bad-maths", "$", "&lt;details", "&lt;/details"] {
            let place = html
                .find(untypeset)
                .map(|at| format!("{:.200}", &html[at..]));
            assert_eq!(place, None, "{}", lesson.id);
        }
        formulas(&html).into_iter().for_each(assert_well_formed);
        let brackets = |text: &str, bracket: char| text.matches(bracket).count();
        let written: String = markdown
            .split('$')
            .skip(1)
            .step_by(2)
            .chain(markdown.split("$$").skip(1).step_by(2))
            .collect();
        for bracket in ['(', ')'] {
            assert!(
                brackets(&formulas(&html).concat(), bracket) >= brackets(&written, bracket),
                "{}",
                lesson.id
            );
        }
        assert_eq!(
            html.matches("class=\"plot\"").count(),
            markdown.matches(".svg)").count(),
            "{}",
            lesson.id
        );
    }
}

#[test]
fn the_ending_has_its_maths_set_and_every_link_leads_somewhere() {
    let course = Course::find().unwrap();
    let markdown = std::fs::read_to_string(course.root.join(Appendix::ENDING.page())).unwrap();
    let text = Text::of_appendix(&course, Appendix::ENDING).unwrap();
    let html = text.html(&Default::default());
    assert!(!html.contains("bad-maths") && !html.contains('$'));
    formulas(&html).into_iter().for_each(assert_well_formed);
    assert_eq!(
        html.matches("<a href").count(),
        markdown.matches("](").count()
    );
}

#[test]
fn limits_rules_and_big_brackets_are_set() {
    let tex = r"$$\frac{2}{\rho} \, \max_{j \ge 1} |z_j| \Big( r \Big)^2 \begin{array}{c|c} 1 & 3 \end{array}$$";
    let html = html(tex, Place::Site);
    assert_well_formed(formulas(&html)[0]);
    assert_says(&html, &["<munder>", ">(</mo>", ">)</mo>", "border-right"]);
}

#[test]
fn only_folds_stay_markup_and_they_always_close() {
    for (markdown, expected) in [
        (
            "a <script>b</script>",
            "<p>a &lt;script&gt;b&lt;/script&gt;</p>",
        ),
        (
            "<details open><summary>a</summary>",
            "&lt;details open&gt;&lt;summary&gt;a&lt;/summary&gt;",
        ),
        ("</details>", "&lt;/details&gt;"),
        (
            "a <b title='<!-- id 12 -->'>",
            "<p>a &lt;b title='&lt;!-- id 12 --&gt;'&gt;</p>",
        ),
        (
            "<details><summary><b>&lt;</summary>\n\nc",
            "<details><summary>&lt;b&gt;&lt;</summary><p>c</p></details>",
        ),
        (
            "- a\r\n\r\n  <details><summary>Answer</summary>\r\n\r\n  b\r\n\r\n- c",
            "<ul><li><p>a</p><details><summary>Answer</summary><p>b</p></details></li><li><p>c</p></li></ul>",
        ),
    ] {
        assert_eq!(html(markdown, Place::Site).replace('\n', ""), expected);
    }
}

#[test]
fn links_lead_to_the_playground_and_to_lessons_or_become_text() {
    let markdown = "[a](../docs/lab.md?data=co2&degree=2) [b](02_fit_cubic.md) [c](../README.md)";
    assert_eq!(
        html(markdown, Place::Site).trim(),
        r#"<p><a href="/playground?data=co2&amp;degree=2">a</a> <a href="/lessons/02_fit_cubic">b</a> c</p>"#
    );
    assert_eq!(
        html(markdown, Place::Report).trim(),
        r##"<p>a <a href="#02_fit_cubic">b</a> c</p>"##
    );
}

#[test]
fn every_lesson_has_a_prediction_two_questions_and_one_to_three_sliders() {
    let course = Course::find().unwrap();
    for lesson in &course.lessons {
        let (id, text) = (
            &lesson.id,
            Text::read(&course, lesson, Place::Site).unwrap(),
        );
        let counts = text
            .sections
            .iter()
            .map(|it| (it.title.as_str(), it.questions().count()));
        let asked: Vec<_> = counts
            .filter(|it| it.1 > 0 || it.0 == "The target")
            .collect();
        assert_eq!(
            asked,
            [("Predict", 1), ("The target", 0), ("Questions", 2)],
            "{id}"
        );
        assert_eq!(
            text.questions()
                .map(Question::id)
                .collect::<BTreeSet<_>>()
                .len(),
            3,
            "{id}"
        );
        for Question { prompt, choices } in text.questions() {
            let wrong = choices
                .iter()
                .filter(|it| it.explanation.starts_with("<p>No."));
            let right = choices.iter().filter(|it| it.is_right());
            assert!(choices.len() > 1, "{id}: {prompt}");
            assert_eq!(
                (right.count(), wrong.count()),
                (1, choices.len() - 1),
                "{id}: {prompt}"
            );
            // GitHub would show Markdown or TeX here as it was typed.
            assert!(
                !choices
                    .iter()
                    .any(|it| it.summary.contains(['`', '$', '\\'])),
                "{id}: {prompt}"
            );
        }
        let starter = lesson.read(Part::Starter).unwrap();
        let (_, main) = starter.split_once("fn main()").unwrap();
        let sliders = starter.matches("slider(").count();
        assert!(
            (1..=3).contains(&sliders) && main.matches("slider(").count() == sliders,
            "{id}"
        );
    }
}
