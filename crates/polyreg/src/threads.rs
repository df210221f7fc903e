//! Shares long work between the cores.

use std::{
    ops::Range,
    sync::{LazyLock, OnceLock},
    thread,
};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// To wake a thread takes about as long as to go through half this many numbers.
const WORTH_A_THREAD: usize = 1 << 18;
const MOST_THREADS: usize = 8;

/// Not the global pool, since small tensors need `RAYON_NUM_THREADS=1`.
static HELPERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = thread::available_parallelism().ok()?.get();
    let helpers = Some(cores.min(MOST_THREADS) - 1).filter(|&count| count > 0)?;
    ThreadPoolBuilder::new().num_threads(helpers).build().ok()
});

/// `work` on consecutive parts of `0..count`, where an item is as much work as `each` numbers.
pub fn in_parts<T: Send + Sync>(
    count: usize,
    each: usize,
    work: impl Fn(Range<usize>) -> T + Sync,
) -> Vec<T> {
    let parts = match (count * each / WORTH_A_THREAD).min(count) {
        ..2 => 1,
        most => most.min(1 + HELPERS.as_ref().map_or(0, ThreadPool::current_num_threads)),
    };
    let results: Vec<OnceLock<T>> = (0..parts).map(|_| OnceLock::new()).collect();
    side_by_side(parts, &|i| {
        results[i].get_or_init(|| work(count * i / parts..count * (i + 1) / parts));
    });
    (results.into_iter().filter_map(OnceLock::into_inner)).collect()
}

/// Not generic, since threads take long to compile.
fn side_by_side(parts: usize, work: &(dyn Fn(usize) + Sync)) {
    match (parts > 1).then(|| HELPERS.as_ref()).flatten() {
        None => work(0),
        Some(helpers) => helpers.in_place_scope(|scope| {
            (1..parts).for_each(|i| scope.spawn(move |_| work(i)));
            work(0);
        }),
    }
}
