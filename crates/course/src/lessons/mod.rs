//! For each lesson, one probe for each step, named as the step is.

// A probe spells out its step's signature, and is clearer without an alias for it.
#![allow(clippy::type_complexity)]

mod inputs;

// Renewed by `cargo xtask renew`, down to the next empty line.
pub mod l01_generate_data;
pub mod l02_fit_cubic;
pub mod l03_linear_vs_cubic;
pub mod l04_overfitting_sweep;
pub mod l05_gradient_by_hand;
pub mod l06_learning_rate;
pub mod l07_feature_scaling;
pub mod l08_minibatch_descent;
pub mod l09_normal_equations;
pub mod l10_stable_basis;
pub mod l11_train_vs_test;
pub mod l12_cross_validation;
pub mod l13_bias_variance;
pub mod l14_derived_features;
pub mod l15_early_stopping;
pub mod l16_ridge;
pub mod l17_lasso_elastic_net;
pub mod l18_feature_penalties;
pub mod l19_noise_augmentation;
pub mod l20_multiple_features;
pub mod l21_pca_view;
pub mod l22_explain_the_model;
pub mod l23_real_data;
