//! Each lesson's claim, tested on its solution, so that the text and the numbers stay together.

// Every module takes in a whole solution, whose `main` and plots it may not call.
#![allow(dead_code)]

// Renewed by `cargo xtask renew`, down to the next empty line.
mod l01_generate_data;
mod l02_fit_cubic;
mod l03_linear_vs_cubic;
mod l04_overfitting_sweep;
mod l05_gradient_by_hand;
mod l06_learning_rate;
mod l07_feature_scaling;
mod l08_minibatch_descent;
mod l09_normal_equations;
mod l10_stable_basis;
mod l11_train_vs_test;
mod l12_cross_validation;
mod l13_bias_variance;
mod l14_derived_features;
mod l15_early_stopping;
mod l16_ridge;
mod l17_lasso_elastic_net;
mod l18_feature_penalties;
mod l19_noise_augmentation;
mod l20_multiple_features;
mod l21_pca_view;
mod l22_explain_the_model;
mod l23_real_data;

/// Fails unless the lesson's page has these words, which a test makes from a number it computed.
#[track_caller]
fn page_says(lesson: &str, words: &str) {
    let path = format!("{}/../../exercises/{lesson}.md", env!("CARGO_MANIFEST_DIR"));
    let page = std::fs::read_to_string(path).unwrap();
    let page = page.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        page.contains(words),
        "the page of {lesson} does not say {words:?}"
    );
}
