//! The cycles of a trace, and its reordering to at most one preemption for each.
//!
//! The threads are the vertices of a multigraph, with an arc for each pair of dependent steps
//! whose order no other pairs imply. The number of cycles is that of independent ones: arcs
//! minus vertices plus one, summed over the strongly connected components.
//! `docs/linearize.md` proves the bound.

use std::collections::VecDeque;

use itertools::Itertools;

use crate::machine::{TaskId, Touch, dependent};

/// Step `before` of thread `from` must stay before step `after` of thread `to`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Arc {
    pub before: usize,
    pub after: usize,
    from: TaskId,
    to: TaskId,
}

pub struct Dependence {
    threads: usize,
    /// The thread of each step.
    owners: Vec<TaskId>,
    arcs: Vec<Arc>,
}

impl Dependence {
    pub fn of(threads: usize, trace: &[(TaskId, &[Touch])]) -> Self {
        // For each step and thread: the steps of that thread before this position precede it.
        let mut clocks: Vec<Vec<usize>> = Vec::new();
        let mut arcs = Vec::new();
        for (after, &(to, footprint)) in trace.iter().enumerate() {
            let mut clock = vec![0; threads];
            for (before, &(from, earlier)) in trace[..after].iter().enumerate().rev() {
                if clock[from] <= before && (from == to || dependent(earlier, footprint)) {
                    clock.iter_mut().zip(&clocks[before]).for_each(|(a, &b)| *a = b.max(*a));
                    arcs.extend((from != to).then_some(Arc { before, after, from, to }));
                }
            }
            clock[to] = after + 1;
            clocks.push(clock);
        }
        Self { threads, owners: trace.iter().map(|step| step.0).collect(), arcs }
    }

    /// As many independent cycles as there are. Each is an ear, whose arcs are new, closed by
    /// arcs of earlier cycles.
    pub fn cycles(&self) -> Vec<Vec<Arc>> {
        let mut unused = self.on_cycles(&self.arcs);
        let (mut used, mut covered, mut cycles) =
            (Vec::new(), vec![false; self.threads], Vec::new());
        while let Some(&first) = unused.iter().find(|arc| covered[arc.from]).or(unused.first()) {
            covered[first.from] = true;
            let mut cycle = vec![first];
            cycle
                .extend(self.path(&unused, first.to, |thread| covered[thread]).unwrap_or_default());
            let back = self.path(&used, cycle[cycle.len() - 1].to, |thread| thread == first.from);
            unused.retain(|arc| !cycle.contains(arc));
            used.extend(&cycle);
            cycle.iter().for_each(|arc| covered[arc.to] = true);
            cycle.extend(back.unwrap_or_default());
            cycles.push(cycle);
        }
        cycles
    }

    /// The steps in an order that keeps every arc. A thread is left unfinished only if none can
    /// finish, and then only after a step that opens a cycle.
    pub fn reorder(&self) -> Vec<usize> {
        let mut left: Vec<VecDeque<usize>> = vec![VecDeque::new(); self.threads];
        self.owners.iter().enumerate().for_each(|(step, &thread)| left[thread].push_back(step));
        let (mut arcs, mut order) = (self.arcs.clone(), Vec::new());
        while order.len() < self.owners.len() {
            let mut waits_at = vec![usize::MAX; self.threads];
            arcs.iter().for_each(|arc| waits_at[arc.to] = arc.after.min(waits_at[arc.to]));
            let can_finish =
                |&thread: &usize| !left[thread].is_empty() && waits_at[thread] == usize::MAX;
            let opens_cycle = || {
                let arc =
                    self.on_cycles(&arcs).into_iter().find(|arc| arc.before < waits_at[arc.from]);
                arc.expect("the earliest arc of a first component can be reached").from
            };
            let thread = (0..self.threads).find(can_finish).unwrap_or_else(opens_cycle);
            let count = left[thread].partition_point(|&step| step < waits_at[thread]);
            order.extend(left[thread].drain(..count));
            arcs.retain(|arc| arc.from != thread || arc.before >= waits_at[thread]);
        }
        order
    }

    fn on_cycles(&self, arcs: &[Arc]) -> Vec<Arc> {
        let simple: Vec<Arc> = arcs.iter().copied().unique_by(|arc| (arc.from, arc.to)).collect();
        let closed =
            simple.iter().filter(|arc| self.path(&simple, arc.to, |t| t == arc.from).is_some());
        let closed: rustc_hash::FxHashSet<_> = closed.map(|arc| (arc.from, arc.to)).collect();
        arcs.iter().copied().filter(|arc| closed.contains(&(arc.from, arc.to))).collect()
    }

    /// A shortest path from a thread to a goal.
    fn path(&self, arcs: &[Arc], start: TaskId, goal: impl Fn(TaskId) -> bool) -> Option<Vec<Arc>> {
        let mut entered_by: Vec<Option<Arc>> = vec![None; self.threads];
        let mut queue = VecDeque::from([start]);
        while let Some(thread) = queue.pop_front() {
            if goal(thread) {
                let back = std::iter::successors(entered_by[thread], |arc| entered_by[arc.from]);
                return Some(back.collect_vec().into_iter().rev().collect());
            }
            for &arc in arcs.iter().filter(|arc| arc.from == thread && arc.to != start) {
                if entered_by[arc.to].is_none() {
                    entered_by[arc.to] = Some(arc);
                    queue.push_back(arc.to);
                }
            }
        }
        None
    }
}
