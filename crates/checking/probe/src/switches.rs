//! Which edits of the step are switched on.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use record::Trial;

static SWITCHED_ON: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];

/// The one of the sorted `numbers` that is switched on, or 0.
pub fn edit(numbers: &[usize]) -> usize {
    let (lowest, highest) = (numbers[0], numbers[numbers.len() - 1]);
    // An iterator would be slow here, since this runs very often and is not optimised.
    let mut i = 0;
    while i < SWITCHED_ON.len() {
        let on = SWITCHED_ON[i].load(Relaxed);
        if lowest <= on && on <= highest && numbers.binary_search(&on).is_ok() {
            return on;
        }
        i += 1;
    }
    0
}

pub(crate) fn set(trial: Trial) {
    for (switch, number) in SWITCHED_ON.iter().zip(trial) {
        switch.store(number, Relaxed);
    }
}
