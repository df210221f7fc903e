//! Counts calls, so that the course's checker can see a step hand its job to this crate.
//!
//! Counts only ever grow: code under check has no way to erase one.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

static CALLS: Mutex<BTreeMap<&str, u64>> = Mutex::new(BTreeMap::new());

pub(crate) fn note(function: &'static str) {
    let mut calls = CALLS.lock().unwrap_or_else(PoisonError::into_inner);
    *calls.entry(function).or_default() += 1;
}

/// How often each function has been called in this process.
pub fn counts() -> BTreeMap<&'static str, u64> {
    CALLS.lock().unwrap_or_else(PoisonError::into_inner).clone()
}
