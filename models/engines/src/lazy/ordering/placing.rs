//! Views as differences from the shared order of the writes.
//!
//! A **cut** is a place in that order: cut `i` lies just before its `i`-th write. Most short views
//! need no write moved. Each of their reads just goes to a cut at which its source is the latest
//! write, and finding the earliest such cut takes one look.

use std::ops::RangeInclusive;

use xilab_core::{OpId, Variable};

use crate::lazy::graphs::{Common, Graph, Layout};
use crate::lazy::ids::{IdVec, Node, Op, Process};
use crate::lazy::known::{Known, Source};

/// Operations that stand just before a cut, in this order.
pub type Difference = (usize, Vec<OpId>);

pub struct Placing<'a> {
    layout: &'a Layout<'a>,
    /// The shared order of the writes.
    pub writes: Vec<Op>,
    /// How many writes the shared order has before a node.
    rank: IdVec<Node, u32>,
}

/// The cuts that the relations and the values leave to a read.
pub struct Cuts<'a> {
    placing: &'a Placing<'a>,
    /// The first cut after all the writes that lead to a node.
    earliest: IdVec<Node, u32>,
    /// The last cut before all the writes that a node leads to.
    latest: IdVec<Node, u32>,
    /// The last cut at which a write is the latest of its variable.
    lasts_until: IdVec<Op, u32>,
    initial_lasts_until: IdVec<Variable, u32>,
}

impl<'a> Placing<'a> {
    /// The common graph must have no cycle.
    pub fn new(common: &Common<'a>) -> Placing<'a> {
        let layout = common.layout;
        let (mut writes, mut rank) = (Vec::new(), IdVec::filled(0, layout.nodes));
        for &node in &common.order().nodes {
            rank[node] = writes.len() as u32;
            writes.extend(write_at(layout, node));
        }
        Placing { layout, writes, rank }
    }

    /// The view in which the nodes of its graph have this order. A window has all that leads to its
    /// nodes from its first write on, so it can stand in one piece at that write's place.
    pub fn moved(&self, viewer: Process, view: &Graph, order: &[Node]) -> Difference {
        let problem = self.layout.problem;
        let ops = order.iter().filter_map(|&node| self.layout.op(view.part.origin(node)));
        let ops = ops.filter(|&op| problem.is_write(op) || problem.process(op) == viewer);
        let is_read = |node| self.layout.op(node).is_some_and(|op| !problem.is_write(op));
        let nodes = order.iter().map(|&node| view.part.origin(node)).filter(|&node| !is_read(node));
        let cut = nodes.map(|node| self.rank[node]).min().unwrap_or(0);
        (cut as usize, ops.map(Op::id).collect())
    }
}

impl<'a> Cuts<'a> {
    pub fn new(placing: &'a Placing<'a>, common: &Common) -> Cuts<'a> {
        let Placing { layout, writes, rank } = placing;
        let (problem, graph, order) = (layout.problem, &common.graph, &common.order().nodes);
        let mut earliest = IdVec::filled(0, layout.nodes);
        for &node in order {
            earliest[node] = match write_at(layout, node) {
                Some(_) => rank[node] + 1,
                None => graph.before(node).map(|from| earliest[from]).max().unwrap_or(0),
            };
        }
        let end = writes.len() as u32;
        let mut latest = IdVec::filled(end, layout.nodes);
        let mut lasts_until = IdVec::filled(end, problem.size());
        let mut next_write = IdVec::filled(end, problem.test.variable_count());
        for &node in order.iter().rev() {
            if let Some(write) = write_at(layout, node) {
                latest[node] = rank[node];
                let next = &mut next_write[problem.variable(write)];
                lasts_until[write] = std::mem::replace(next, rank[node]);
            }
            graph.before(node).for_each(|from| latest[from] = latest[from].min(latest[node]));
        }
        let initial_lasts_until = next_write;
        Cuts { placing, earliest, latest, lasts_until, initial_lasts_until }
    }

    /// The view that keeps the process's order and moves no write, if there is one.
    pub fn without_moving(&self, viewer: Process, known: &Known) -> Option<Vec<Difference>> {
        let Placing { layout, rank, .. } = self.placing;
        let problem = layout.problem;
        let mut differences: Vec<Difference> = Vec::new();
        // For each operation so far, the first cut at which the next one may stand.
        let mut next_from: Vec<u32> = Vec::new();
        let first = problem.ops_of(viewer).next()?;
        for op in problem.ops_of(viewer) {
            let previous = problem.previous(op, layout.family.scope.per_variable());
            let from = previous.map_or(0, |op| next_from[(op.id() - first.id()) as usize]);
            let cuts = match known.source(op) {
                Some(source) => self.cuts_of_read(op, source),
                None => rank[op.into()]..=rank[op.into()],
            };
            let cut = Some(from.max(*cuts.start())).filter(|cut| cuts.contains(cut))?;
            next_from.push(cut + u32::from(problem.is_write(op)));
            match differences.last_mut() {
                _ if problem.is_write(op) => {}
                Some((last, reads)) if *last == cut as usize => reads.push(op.id()),
                _ => differences.push((cut as usize, vec![op.id()])),
            }
        }
        differences.sort_by_key(|&(cut, _)| cut);
        Some(differences)
    }

    /// Where a read sees its source, and keeps to the relations that pass through it.
    fn cuts_of_read(&self, read: Op, source: Source) -> RangeInclusive<u32> {
        let Placing { layout, rank, .. } = self.placing;
        let (from, to) = match source {
            Source::Initial => (0, self.initial_lasts_until[layout.problem.variable(read)]),
            Source::Write(write) => (rank[write.into()] + 1, self.lasts_until[write]),
        };
        let copies = || layout.copies(read);
        let from = copies().map(|copy| self.earliest[copy]).fold(from, u32::max);
        from..=copies().map(|copy| self.latest[copy]).fold(to, u32::min)
    }
}

fn write_at(layout: &Layout, node: Node) -> Option<Op> {
    layout.op(node).filter(|&op| layout.problem.is_write(op))
}
