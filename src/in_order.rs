//! Work on all threads whose results arrive in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::Result;

/// Results are collected this often. Waking for each would cost more than a small test does.
const PAUSE: Duration = Duration::from_millis(20);

/// Hands `take` the results of `work(0..count)`, in order, in batches as they become ready. If
/// `take` fails, this returns at once and does not wait for work that has begun.
pub fn in_order<T: Send + 'static>(
    count: usize,
    work: impl Fn(usize) -> T + Send + Sync + 'static,
    mut take: impl FnMut(Vec<T>) -> Result<()>,
) -> Result<()> {
    let shared = Arc::new((work, AtomicUsize::new(0), AtomicUsize::new(0), thread::current()));
    let (sender, receiver) = mpsc::channel();
    for _ in 0..rayon::current_num_threads().min(count) {
        let (shared, sender) = (shared.clone(), sender.clone());
        rayon::spawn(move || {
            let (work, started, finished, collector) = &*shared;
            loop {
                let index = started.fetch_add(1, Ordering::Relaxed);
                if index >= count || sender.send((index, work(index))).is_err() {
                    return;
                }
                if finished.fetch_add(1, Ordering::AcqRel) + 1 == count {
                    collector.unpark();
                }
            }
        });
    }
    let (mut waiting, mut next) = (BTreeMap::new(), 0);
    while next < count {
        thread::park_timeout(PAUSE);
        waiting.extend(receiver.try_iter());
        let ready: Vec<T> = (next..).map_while(|index| waiting.remove(&index)).collect();
        next += ready.len();
        take(ready)?;
    }
    Ok(())
}
