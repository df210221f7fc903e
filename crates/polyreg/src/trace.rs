//! Counts calls, so that the course's checker can see a step hand its job to this crate.
//!
//! Counts only ever grow, so the code that is being checked cannot erase one.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use anyhow::Result;
use candle_core::{CpuStorage, CustomOp1, Layout, Shape, Tensor, Var};

static CALLS: Mutex<BTreeMap<&str, u64>> = Mutex::new(BTreeMap::new());

pub(crate) fn note(function: &'static str) {
    let mut calls = CALLS.lock().unwrap_or_else(PoisonError::into_inner);
    *calls.entry(function).or_default() += 1;
}

/// How often each function has been called in this process.
pub fn counts() -> BTreeMap<&'static str, u64> {
    CALLS.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

/// A copy of `tensor` that counts each `backward` on a result that was computed from it.
///
/// Such results keep the history of how they were computed, so do not use it in long loops.
pub fn noticing_backward(tensor: &Tensor) -> Result<Tensor> {
    Ok(Var::from_tensor(tensor)?.apply_op1(NoticeBackward)?)
}

struct NoticeBackward;

impl CustomOp1 for NoticeBackward {
    fn name(&self) -> &'static str {
        "identity"
    }

    // A new `Var` is contiguous, so its storage is its values.
    fn cpu_fwd(&self, all: &CpuStorage, at: &Layout) -> candle_core::Result<(CpuStorage, Shape)> {
        Ok((all.clone(), at.shape().clone()))
    }

    fn bwd(&self, _: &Tensor, _: &Tensor, slopes: &Tensor) -> candle_core::Result<Option<Tensor>> {
        note("Tensor::backward");
        Ok(Some(slopes.clone()))
    }
}
