//! One process's view, where each read's source is known.
//!
//! One rule is applied until nothing changes: if another write to a read's variable precedes the
//! read, it precedes the source. A cycle, or a write before an initial write, refutes. Otherwise
//! the view takes the owner's operations in turn, each after all that precedes it.
//!
//! The owner's operations form a chain, so no transitive closure is needed. It is enough to know
//! for each node the `first` of them that it precedes, and that only ever falls. A write then needs
//! one edge, to the source of the next read of its variable that has another source: from there
//! the same rule leads on to the sources of the later reads.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::Sources;
use super::graph::{Graph, Node};
use crate::polynomial::Start;
use xilab_check::Source;
use xilab_core::{Deadline, OpId, StopReason, Test, Variable};

/// The `first` of a node that precedes none of the owner's operations.
const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    New,
    Open,
    Placed,
}

/// Room that serves one view after another. Each pays only for the nodes that it reaches.
pub(super) struct Viewer<'a> {
    test: &'a Test,
    sources: &'a Sources,
    graph: &'a Graph,
    first: Vec<u32>,
    marks: Vec<Mark>,
    /// By write: where the rule has its one edge lead, and the writes whose edge has led here.
    target: Vec<Option<OpId>>,
    derived: Vec<Vec<OpId>>,
    reached: Vec<Node>,
}

impl<'a> Viewer<'a> {
    pub fn new(test: &'a Test, sources: &'a Sources, graph: &'a Graph) -> Viewer<'a> {
        let nodes = graph.node_count();
        let (first, marks) = (vec![NEVER; nodes], vec![Mark::New; nodes]);
        let (target, derived) = (vec![None; nodes], vec![Vec::new(); nodes]);
        Viewer { test, sources, graph, first, marks, target, derived, reached: Vec::new() }
    }

    /// The view up to the last of `own`, the owner's operations in it.
    pub fn start(&mut self, own: &[OpId], deadline: Deadline) -> Start {
        let start = if self.saturate(own, deadline)? { self.place(own) } else { None };
        for node in self.reached.drain(..).map(|node| node as usize) {
            (self.first[node], self.marks[node], self.target[node]) = (NEVER, Mark::New, None);
            self.derived[node].clear();
        }
        Ok(start)
    }

    /// False if a write must come before an initial write, or an own operation before an earlier.
    fn saturate(&mut self, own: &[OpId], deadline: Deadline) -> Result<bool, StopReason> {
        // By variable, each run of reads with one source, as its last place and that source.
        let mut reads = FxHashMap::<Variable, Vec<(u32, Source)>>::default();
        for (place, &id) in (0..).zip(own) {
            if let Some(source) = self.sources[id as usize] {
                let runs = reads.entry(self.test.operation(id).variable).or_default();
                runs.pop_if(|&mut (_, earlier)| earlier == source);
                runs.push((place, source));
            }
        }
        let mut lowered = BinaryHeap::new();
        let mut rounds = 0usize;
        for (place, &id) in (0..).zip(own) {
            if self.first[id as usize] < place {
                return Ok(false);
            }
            self.lower(id, place, &mut lowered);
            while let Some(Reverse((first, node))) = lowered.pop() {
                deadline.check_at(rounds)?;
                rounds += 1;
                if first != self.first[node as usize] {
                    continue;
                }
                for at in 0.. {
                    let Some(before) = self.predecessor(node, at) else { break };
                    self.lower(before, first, &mut lowered);
                }
                if self.sources.get(node as usize) != Some(&None) {
                    continue;
                }
                let runs = reads.get(&self.test.operation(node).variable).map_or(&[][..], |r| r);
                let later = &runs[runs.partition_point(|&(last, _)| last < first)..];
                match later.iter().find(|&&(_, source)| source != Source::Write(node)) {
                    None => {}
                    Some((_, Source::Initial)) => return Ok(false),
                    Some(&(_, Source::Write(source))) => {
                        if self.target[node as usize].replace(source) != Some(source) {
                            self.derived[source as usize].push(node);
                        }
                        self.lower(node, self.first[source as usize], &mut lowered);
                    }
                }
            }
        }
        Ok((0..).zip(own).all(|(place, &id)| self.first[id as usize] == place))
    }

    fn lower(&mut self, node: Node, to: u32, lowered: &mut BinaryHeap<Reverse<(u32, Node)>>) {
        let first = &mut self.first[node as usize];
        if to < *first {
            if std::mem::replace(first, to) == NEVER {
                self.reached.push(node);
            }
            lowered.push(Reverse((to, node)));
        }
    }

    /// A node's predecessors one by one: those in the graph, and then the derived ones.
    fn predecessor(&self, node: Node, at: usize) -> Option<Node> {
        let fixed = self.graph.predecessors(node);
        fixed.get(at).or_else(|| self.derived[node as usize].get(at - fixed.len())).copied()
    }

    /// Each own operation after what precedes it; `None` if that has a cycle.
    fn place(&mut self, own: &[OpId]) -> Option<Vec<OpId>> {
        let mut order = Vec::new();
        for &id in own {
            let mut path = vec![(id, 0)];
            self.marks[id as usize] = Mark::Open;
            while let Some((node, at)) = path.pop() {
                let Some(before) = self.predecessor(node, at) else {
                    self.marks[node as usize] = Mark::Placed;
                    if node == id || self.sources.get(node as usize) == Some(&None) {
                        order.push(node);
                    }
                    continue;
                };
                path.push((node, at + 1));
                match self.marks[before as usize] {
                    Mark::Placed => {}
                    Mark::Open => return None,
                    Mark::New => {
                        self.marks[before as usize] = Mark::Open;
                        path.push((before, 0));
                    }
                }
            }
        }
        Some(order)
    }
}
