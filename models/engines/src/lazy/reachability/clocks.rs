//! Vector clocks on the long processes of a graph.
//!
//! A **thread** is a set of operations that lie on one path of the graph: a whole process under
//! SC, but only its reads under PSO. Each node has two clocks, with an entry for each thread that
//! is kept: the last time on the thread that leads to the node, and the first that the node leads
//! to. A path from `a` to `b` that touches a thread is then seen by one comparison. A path that
//! touches none is missed.

use std::ops::Range;

use itertools::Itertools;
use xilab_core::StopReason;

use crate::lazy::graphs::{Graph, Layout};
use crate::lazy::ids::{Id, Node, Op};

/// An operation's number plus one, which rises along a thread.
pub type Time = u32;

/// In a clock: no time on the thread leads to the node.
const NONE_BEFORE: Time = 0;
/// In a clock: the node leads to no time on the thread.
const NONE_AFTER: Time = Time::MAX;

/// So many entries of a clock, which the processor joins or compares in one step.
const GROUP: usize = 4;
type Group = [Time; GROUP];

pub struct Clocks {
    /// The groups of one clock. The last may have entries for no thread.
    width: usize,
    before: Vec<Group>,
    after: Vec<Group>,
}

impl Clocks {
    /// The clocks of a graph without a cycle. Short threads are kept only if `thorough`. So are
    /// those of a process that only writes, unless it is a long process.
    ///
    /// Where the scope is per variable, a thread is a path for each variable, and the paths share
    /// the entry. So ask only about nodes of one variable.
    pub fn new(layout: &Layout, graph: &Graph, thorough: bool) -> Result<Clocks, StopReason> {
        let (problem, nodes) = (layout.problem, graph.node_count());
        // A thread may be only part of its process, so half a long process's length will do.
        let is_long_thread =
            |length: usize| length * 2 * problem.tuning.long_share >= problem.size().min(nodes);
        // A thread is no longer than its process.
        let may_be_kept =
            |&op: &Op| thorough || is_long_thread(problem.ops_of(problem.process(op)).len());
        let on_thread = |node: Node| {
            let op = layout.op(graph.part.origin(node)).filter(may_be_kept)?;
            Some((layout.thread(graph.id.viewer, op)?, op, node))
        };
        let mut threads: Vec<(_, Op, Node)> = graph.nodes().filter_map(on_thread).collect();
        threads.sort_by_key(|&(thread, ..)| thread);
        let mut threads = threads.chunk_by(|a, b| a.0 == b.0).collect_vec();
        if !thorough || threads.len().saturating_mul(nodes) > problem.tuning.clock_entries {
            threads.retain(|thread| is_long_thread(thread.len()));
        }
        // Paths leave a process that only writes through its readers, whose sources are mostly
        // open when we are not thorough.
        if !thorough {
            threads.retain(|thread| {
                let process = problem.process(thread[0].1);
                problem.is_long(process) || problem.ops_of(process).any(|op| !problem.is_write(op))
            });
        }
        let width = threads.len().div_ceil(GROUP);
        problem.deadline.reserve(2 * nodes * width * size_of::<Group>())?;
        let mut before = vec![[NONE_BEFORE; GROUP]; nodes * width];
        let mut after = vec![[NONE_AFTER; GROUP]; nodes * width];
        for (entry, thread) in threads.into_iter().enumerate() {
            for &(_, op, node) in thread {
                let group = node.index() * width + entry / GROUP;
                before[group][entry % GROUP] = op.id() + 1;
                after[group][entry % GROUP] = op.id() + 1;
            }
        }
        let sorted = if width == 0 { &[] } else { graph.sorted() };
        for (step, &node) in sorted.iter().enumerate() {
            problem.in_time(step)?;
            for group in 0..width {
                let at = |node: Node| node.index() * width + group;
                let later = |times, from| join(times, before[at(from)], Time::max);
                before[at(node)] = graph.before(node).fold(before[at(node)], later);
            }
        }
        for (step, &node) in sorted.iter().rev().enumerate() {
            problem.in_time(step)?;
            for group in 0..width {
                let at = |node: Node| node.index() * width + group;
                let times = after[at(node)];
                for from in graph.before(node) {
                    after[at(from)] = join(after[at(from)], times, Time::min);
                }
            }
        }
        Ok(Clocks { width, before, after })
    }

    /// Whether no thread is kept, so that no path is known.
    pub fn is_empty(&self) -> bool {
        self.width == 0
    }

    /// For each thread, the last time on it that is `node` or leads to it.
    pub fn before(&self, node: Node) -> &[Time] {
        self.before[places(node, self.width)].as_flattened()
    }

    fn after(&self, node: Node) -> &[Time] {
        self.after[places(node, self.width)].as_flattened()
    }

    /// The threads that a node leads to, each with the first such time. For a node on a thread
    /// that is just its own place, since every path from it touches that.
    pub fn entries(&self, node: Node) -> impl Iterator<Item = (usize, Time)> + Clone {
        let own = self.after(node).iter().zip(self.before(node)).position(|(a, b)| a == b);
        let after = self.after(node);
        let threads = own.map_or(0..after.len(), |own| own..own + 1);
        threads.map(|thread| (thread, after[thread])).filter(|&(_, time)| time != NONE_AFTER)
    }

    /// Whether `from` is known to be `to` or to lead to it.
    #[inline]
    pub fn leads(&self, from: Node, to: Node) -> bool {
        let meet = |(first, last): (usize, usize)| {
            let entries = self.after[first].into_iter().zip(self.before[last]);
            entries.fold(false, |meet, (first, last)| meet | (first <= last))
        };
        from == to || places(from, self.width).zip(places(to, self.width)).any(meet)
    }
}

/// Where a node's clock is among those of all nodes.
fn places(node: Node, width: usize) -> Range<usize> {
    node.index() * width..(node.index() + 1) * width
}

fn join(a: Group, b: Group, pick: impl Fn(Time, Time) -> Time) -> Group {
    std::array::from_fn(|entry| pick(a[entry], b[entry]))
}
