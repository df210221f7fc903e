//! Whatever the code, its edits are well formed.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use proptest::prelude::*;
use source::{Slip, Tree};

const STATEMENTS: [&str; 12] = [
    "let mut sum = 0.0;",
    "let n = x.len() - 1;",
    "sum += x[n / 2] * (rate - 1.0).abs();",
    "for i in 0..n { sum = sum + x[i] / i as f64; if sum < rate { break; } }",
    "let t = (a.matmul(&a.t()?)? * 2.0)?;",
    "let best = x.iter().copied().fold(0.0, f64::max);",
    "while sum > 1.0 && n != 0 { sum /= 2.0 }",
    "if n > 2 { return Ok(-sum); } else if n == 0 { sum = 1.0; } else { sum = rate }",
    "let mut rows = vec![vec![0.0; n]; n]; rows[0][n] = -rate; // π",
    "let Some(&last) = x.last() else { return Ok(0.0) };",
    "let half = match n { 0 => 0.5, _ => (n / 2) as f64 };",
    "ensure!(n > 0, \"empty\");",
];

fn function(body: &str) -> String {
    format!("fn f(x: &[f64], a: &Tensor, rate: f64) -> Result<f64> {{\n{body}\nOk(rate)\n}}")
}

fn tree(source: &str) -> Tree {
    Tree::of(source, &["f".into()], &|| false).expect(source)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_edit_changes_the_code_and_all_of_them_together_parse(
        chosen in prop::sample::subsequence(STATEMENTS.to_vec(), 1..6),
    ) {
        let source = function(&format!("let (mut sum, n) = (0.0, 3);\n{}", chosen.join("\n")));
        let (tree, mut numbered) = (tree(&source), Vec::new());
        let edits = tree.edits(&|| false);
        prop_assert!(edits.is_sorted_by_key(|edit| edit.cost));
        for (i, edit) in edits.iter().enumerate() {
            prop_assert_ne!(&edit.applied_to(&source), &source);
            numbered.push((i + 1, edit));
        }
        let text = tree.with_switches(&numbered).text;
        if let Err(error) = syn::parse_file(&text) {
            panic!("{error}: {:?}", text.lines().nth(error.span().start().line - 1));
        }
    }
}

#[test]
fn everyday_slips_are_undone_by_an_edit_of_their_kind() {
    let right = "let mut best = 0.0;\nfor i in 0..x.len() {\nlet mut gap = 0.0;\n\
                 gap += (x[i] - rate) / 2.0;\nif gap > best {\nbest = gap;\n}\n}";
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    for (old, new, slip) in [
        ("(x[i] - rate)", "x[i] - rate", Slip::Brackets),
        ("x[i] - rate", "rate - x[i]", Slip::Order),
        ("x[i] - rate", "x[i]", Slip::MissingTerm),
        ("0..x", "1..x", Slip::Bounds),
        ("x[i]", "i as f64", Slip::Value),
        ("best = gap;", "", Slip::MissingStatement),
        ("best = gap;", "let best = gap;", Slip::Shadowing),
        (
            "for i in 0..x.len() {\nlet mut gap = 0.0;",
            "let mut gap = 0.0;\nfor i in 0..x.len() {",
            Slip::Placement,
        ),
    ] {
        let wrong = function(&right.replace(old, new));
        let mut edits = tree(&wrong).edits(&|| false).into_iter();
        let mend =
            edits.find(|edit| squeezed(&edit.applied_to(&wrong)) == squeezed(&function(right)));
        assert_eq!(mend.map(|edit| edit.slip), Some(slip), "{new}");
    }
}

#[test]
fn a_slice_can_be_taken_from_its_other_end() {
    let wrong = function("let (k, n) = (2, x.len()); let rest = &x[..n - k];");
    let edits = tree(&wrong).edits(&|| false);
    assert!(
        edits
            .iter()
            .any(|edit| edit.applied_to(&wrong).contains("&x[k..]"))
    );
}

/// Work is counted in calls of the function that says when to stop, so no time is measured.
#[test]
fn listing_the_edits_of_a_huge_function_ends_soon_after_it_is_told_to() {
    let line = |i| format!("let mut v{i} = rate * {i}.0; v{i} += x[0];\n");
    let tree = tree(&function(&String::from_iter((0..300).map(line))));
    for allowed in [0, 5_000, 12_000, 30_000] {
        let asked = AtomicUsize::new(0);
        let edits = tree.edits(&|| asked.fetch_add(1, Relaxed) >= allowed);
        assert!(edits.len() < 65_000 && (allowed > 0 || edits.is_empty()));
        assert!(asked.into_inner() < allowed + 20_000);
    }
}

#[test]
fn styling_is_left_alone() {
    let source = function(
        "let g = Figure::new(\"\").y_range(0.0, 9.0).with(Series::vertical(Role::Note, 3.0));",
    );
    for edit in tree(&source)
        .edits(&|| false)
        .iter()
        .filter(|edit| edit.slip != Slip::Surplus)
    {
        let edited = edit.applied_to(&source);
        assert!(
            edited.contains("(0.0, 9.0)") && edited.contains("Note, 3.0"),
            "{edited}"
        );
    }
}
