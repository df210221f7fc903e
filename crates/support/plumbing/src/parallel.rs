//! Work shared between threads. rayon is no use here: the course sets `RAYON_NUM_THREADS=1`.

use std::{
    num::NonZero,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// `work` on each item, at most `jobs` at a time, with the results in the items' order.
pub fn parallel_map<'a, T: Sync, R: Send>(
    items: &'a [T],
    jobs: usize,
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let results = claims.map_while(|i| Some((i, work(items.get(i)?))));
        results.collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        // Short of memory for a thread, the others do its share.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, worker).ok();
        let helpers = (1..jobs.min(items.len())).filter_map(spawn);
        let helpers: Vec<_> = helpers.collect();
        let mut results = worker();
        for helper in helpers {
            let joined = helper.join();
            results.extend(joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(i, _)| *i);
    results.into_iter().map(|(_, result)| result).collect()
}
