use figure::{Figure, Role, Series};
use proptest::{prelude::*, test_runner::RngSeed};

fn texts(figure: &Figure) -> Vec<String> {
    let svg = figure.to_svg().unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = document
        .descendants()
        .filter(|node| node.has_tag_name("text"));
    texts
        .map(|node| node.text().unwrap_or("").trim().into())
        .collect()
}

fn shows(figure: &Figure, text: &str) -> bool {
    texts(figure).iter().any(|shown| shown == text)
}

#[test]
fn a_series_that_cannot_be_drawn_says_why() {
    let x = [1.0, 2.0];
    let figure = Figure::new("")
        .log_y()
        .y_range(1.0, 10.0)
        .with(Series::line(Role::Fit(1), &x, &[f64::NAN; 2]))
        .with(Series::line(Role::Fit(2), &x, &[2.0, f64::INFINITY]))
        .with(Series::line(Role::Fit(3), &[], &[]))
        .with(Series::line(Role::Fit(4), &x, &[1.0]))
        .with(Series::line(Role::Fit(5), &x, &[0.0, -1.0]))
        .with(Series::line(Role::Fit(6), &x, &[20.0, 30.0]))
        .with(Series::line(Role::Fit(7), &x, &[20.0, 0.0]));
    for text in [
        "degree 1 (not drawn: NaN or infinite)",
        "degree 2 (1 of 2 not drawn: NaN or infinite)",
        "degree 3 (not drawn: no points)",
        "degree 4 (not drawn: 2 x, 1 y)",
        "degree 5 (not drawn: not positive)",
        "degree 6 (2 of 2 outside the frame)",
        "degree 7 (1 of 2 not drawn: not positive; 1 of 2 outside the frame)",
    ] {
        assert!(shows(&figure, text), "{text} in {:?}", texts(&figure));
    }
}

#[test]
fn markup_in_a_title_stays_text() {
    let figure = Figure::new("<script>a & b</script>\u{0}!");
    assert!(shows(&figure, "<script>a & b</script> !"));
}

#[test]
fn ticks_are_round_numbers() {
    let line = |y: &[f64]| Figure::new("").with(Series::line(Role::Truth, &[0.0, 0.35], y));
    assert!(shows(&line(&[-10.0, 10.0]), "−5"));
    assert!(shows(&line(&[-10.0, 10.0]), "0.30"));
    assert!(shows(&line(&[1.0, 60.0]).log_y(), "20"));
    assert!(shows(&line(&[1e-12, 1.0]).log_y(), "10⁻⁸"));
}

#[test]
fn a_figure_takes_the_axes_of_another_unless_they_would_hide_its_points() {
    let up_to = |y| Figure::new("").with(Series::points(Role::Data, &[0.0, 1.0], &[0.0, y]));
    let target = up_to(10.0);
    assert_eq!(texts(&up_to(2.0).on_axes_of(&target)), texts(&target));
    assert_eq!(texts(&up_to(5e3).on_axes_of(&target)), texts(&up_to(5e3)));
}

#[test]
fn the_legend_counts_what_a_fixed_range_leaves_out() {
    let (x, y) = ([0.0, 1.0, 2.0], [1.0, 20.0, 30.0]);
    let figure = Figure::new("")
        .y_range(0.0, 10.0)
        .with(Series::points(Role::Data, &x, &y))
        .with(Series::points(Role::Note, &x, &y))
        .with(Series::line(Role::TestError, &x, &y).with_dots())
        .with(Series::bars(Role::TrainingError, &y))
        .with(Series::horizontal(Role::named("limit"), 11.0))
        .with(Series::line(Role::Fit(1), &x, &y))
        .with(Series::line(Role::Fit(2), &[0.0, 2.0], &[-5.0, 15.0]))
        .with(Series::line(Role::Note, &x, &[50.0; 3]));
    for text in [
        "data (2 of 3 outside the frame)",
        "no label (2 of 3 outside the frame)",
        "test error (2 of 3 outside the frame)",
        "training error (2 of 3 cut off)",
        "limit (1 of 1 outside the frame)",
        "degree 1",
        "degree 2",
        "7 points of curves are outside the frame.",
    ] {
        assert!(shows(&figure, text), "{text} in {:?}", texts(&figure));
    }
}

#[test]
fn a_point_of_a_line_with_nothing_to_join_is_a_dot() {
    let dots = |x: &[f64], y: &[f64]| {
        let figure = Figure::new("").with(Series::line(Role::Truth, x, y));
        figure.to_svg().unwrap().matches("<circle").count()
    };
    let x = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0];
    assert_eq!(dots(&x, &[1.0, f64::NAN, 2.0, f64::NAN, 3.0, 4.0]), 2);
    assert_eq!(dots(&[1.0; 6], &[2.0; 6]), 1);
    assert_eq!(dots(&x, &x), 0);
}

#[test]
fn a_long_legend_entry_has_one_sample_and_keeps_its_count() {
    let series = Series::points(Role::Data, &[0.0], &[5.0]).label("many words ".repeat(40));
    let figure = Figure::new("").y_range(0.0, 1.0).with(series);
    for svg in [figure.to_svg(), figure.to_small_svg(&[])] {
        assert_eq!(svg.unwrap().matches("<circle").count(), 1);
    }
    let texts = texts(&figure);
    assert!(texts.iter().all(|line| line.chars().count() < 90));
    assert!(texts.join(" ").ends_with("(1 of 1 outside the frame)"));
}

#[test]
fn a_small_drawing_loses_no_word_and_no_name() {
    let title = "A title that is far too long to stand on one line of a small drawing";
    let names = [
        "floor area",
        "distance to town",
        "ceiling height",
        "age in years",
        "rooms",
    ];
    let figure = Figure::new(title)
        .x_names(&names)
        .with(Series::bars(Role::Data, &[1.0; 5]));
    let svg = figure.to_small_svg(&[]).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let nodes = document
        .descendants()
        .filter(|node| node.has_tag_name("text"));
    let placed: Vec<_> = nodes
        .map(|it| (it.text().unwrap().trim(), it.attribute("y")))
        .collect();
    let height_of = |name| placed.iter().find(|text| text.0 == name).unwrap().1;
    assert!(
        names
            .windows(2)
            .all(|pair| height_of(pair[0]) != height_of(pair[1]))
    );
    let lines: Vec<&str> = placed.iter().map(|text| text.0).collect();
    assert!(lines.join(" ").contains(title) && !lines.contains(&title));
}

fn awkward() -> impl Strategy<Value = f64> {
    let special = [
        f64::NAN,
        f64::INFINITY,
        f64::MAX,
        f64::MIN,
        5e-324,
        0.0,
        1.0,
        1.0 + 2e-16,
    ];
    prop_oneof![
        any::<f64>(),
        -5.0..5.0,
        prop::sample::select(special.to_vec())
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn each_point_is_drawn_or_counted(
        points in prop::collection::vec((-9.0..9.0, -9.0..9.0), 1..40),
        limit in prop::option::of(0.1..9.0f64),
        target_size in 0.1..20.0f64,
    ) {
        let (x, y): (Vec<f64>, Vec<f64>) = points.into_iter().unzip();
        let mut figure = Figure::new("").with(Series::points(Role::Data, &x, &y));
        if let Some(limit) = limit {
            figure = figure.y_range(-limit, limit);
        }
        let hidden_alone = y.iter().filter(|y| limit.is_some_and(|limit| y.abs() > limit)).count();
        let corners = [-target_size, target_size];
        let target = Figure::new("").with(Series::points(Role::Data, &corners, &corners));
        for (figure, is_alone) in [(figure.clone(), true), (figure.on_axes_of(&target), false)] {
            // One circle is the legend's.
            let hidden = x.len() + 1 - figure.to_svg().unwrap().matches("<circle").count();
            prop_assert!(hidden == hidden_alone || (!is_alone && hidden < hidden_alone));
            let entry = format!("data ({hidden} of {} outside the frame)", x.len());
            let entry = if hidden == 0 { "data" } else { &entry };
            prop_assert!(shows(&figure, entry));
        }
    }

    #[test]
    fn any_numbers_draw_inside_the_page(
        points in prop::collection::vec((awkward(), awkward()), 0..6),
        range in prop::option::of((awkward(), awkward())),
        log: bool,
    ) {
        let (x, y): (Vec<f64>, Vec<f64>) = points.into_iter().unzip();
        let mut figure = Figure::new("t")
            .with(Series::points(Role::Data, &x, &y))
            .with(Series::line(Role::Truth, &x, &y))
            .with(Series::bars(Role::TestError, &y));
        if let Some((low, high)) = range {
            figure = figure.y_range(low, high).with(Series::vertical(Role::Note, low));
        }
        if log {
            figure = figure.log_x().log_y();
        }
        let svg = figure.to_svg().unwrap();
        for (svg, width) in [(&svg, 6800), (&figure.to_small_svg(&figure.series).unwrap(), 4200)] {
            let document = roxmltree::Document::parse(svg).unwrap();
            for list in document.descendants().filter_map(|node| node.attribute("points")) {
                for number in list.split([' ', ',']).filter(|word| !word.is_empty()) {
                    prop_assert!((0..=width).contains(&number.parse::<i32>().unwrap()));
                }
            }
        }
        let read: Figure = serde_json::from_str(&serde_json::to_string(&figure).unwrap()).unwrap();
        prop_assert_eq!(read.to_svg().unwrap(), svg);
    }
}
