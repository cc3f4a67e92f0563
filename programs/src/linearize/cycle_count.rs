//! CycleCount: a number of preemptions with which every history of the program can be had.

use super::cycles::Dependence;
use super::shapes::{Shape, shapes};
use crate::Bound;
use crate::language::code::Cell;
use crate::machine::{Machine, TaskId, dependent};

/// A thread, and the shape that it steps to.
type Move = (TaskId, usize);

/// A combination of shapes in which no two threads hold one lock.
#[derive(Clone, Default)]
struct Combination {
    trace: Vec<Move>,
    at: Vec<usize>,
    held: Vec<Cell>,
    /// Moves that would only repeat an equivalent combination.
    asleep: Vec<Move>,
}

/// The most cycles in any combination of the threads' shapes.
pub fn cycle_count(machine: &mut Machine) -> Result<usize, Bound> {
    let (tree, threads, budget) = (shapes(machine)?, machine.program.threads.len(), machine.budget);
    let mut pending = vec![Combination { at: (0..threads).collect(), ..Combination::default() }];
    let mut most = 0;
    while let Some(mut now) = pending.pop() {
        budget.visit("traces")?;
        budget.release(now.bytes());
        let blocked = |&next: &usize| tree[next].takes.is_some_and(|lock| now.held.contains(&lock));
        let may_wait = |shape: &Shape| shape.next.iter().any(blocked);
        let shapes = || now.at.iter().map(|&at| &tree[at]);
        if shapes().all(|shape| shape.may_end || may_wait(shape)) {
            budget.work(now.trace.len().pow(2))?;
            let trace = now.trace.iter().map(|&(thread, to)| (thread, &tree[to].footprint[..]));
            let cycles = Dependence::of(threads, &Vec::from_iter(trace)).cycles().len();
            // Leaving a thread that will wait for ever can be one more preemption.
            most = most.max(cycles + shapes().filter(|shape| may_wait(shape)).count());
        }
        for (thread, shape) in shapes().enumerate() {
            for &to in shape.next.iter().filter(|next| !blocked(next)) {
                if now.asleep.contains(&(thread, to)) {
                    continue;
                }
                let mut next = now.clone();
                next.trace.push((thread, to));
                next.at[thread] = to;
                next.held.retain(|&lock| Some(lock) != tree[to].frees);
                next.held.extend(tree[to].takes);
                next.asleep.retain(|&(other, its)| {
                    other != thread && !dependent(&tree[its].footprint, &tree[to].footprint)
                });
                budget.work(next.bytes() / 16)?;
                budget.keep(next.bytes())?;
                pending.push(next);
                now.asleep.push((thread, to));
            }
        }
    }
    Ok(most)
}

impl Combination {
    fn bytes(&self) -> usize {
        200 + 16 * (self.trace.len() + self.asleep.len() + self.at.len())
    }
}
