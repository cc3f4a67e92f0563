//! An order of a graph's nodes as it is being built.
//!
//! A node is placed as soon as all that is before it has been, unless it starts a block. So the
//! only decision is which block to open next. It goes to the block whose end is due soonest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use xilab_core::Variable;

use super::knots::Knot;
use crate::lazy::graphs::Graph;
use crate::lazy::ids::{BlockId, Id, IdVec, Node, Position};
use crate::lazy::lists::Lists;

/// The lower, the sooner.
type Urgency = u32;
type Queue<T> = BinaryHeap<Reverse<(Urgency, T)>>;

pub struct Schedule<'a> {
    pub graph: &'a Graph,
    out: Lists<Node, Node>,
    /// The block that a node starts or ends.
    pub block_at: IdVec<Node, Option<BlockId>>,
    /// The longest path to a node, which estimates when it is due.
    pub depth: IdVec<Node, u32>,
    /// How many of a node's edges are from nodes that are not placed.
    waits_for: IdVec<Node, u32>,
    /// A node's index in `order`.
    pub position: IdVec<Node, Option<Position>>,
    pub order: Vec<Node>,
    /// The block that has started and not ended.
    pub open: IdVec<Variable, Option<BlockId>>,
    /// Each open block is in one of these two, beside some that have ended. Most schedules never
    /// stick, so blocks are sorted into the queue only when one does.
    newly_open: Vec<BlockId>,
    open_by_end: Queue<(Variable, BlockId)>,
    /// The blocks that could start. After going back, some entries are stale.
    ready: IdVec<Variable, Queue<BlockId>>,
    /// The variables that may have a block to open.
    offers: Queue<Variable>,
    /// The urgency of a variable's one entry in `offers` that is not stale.
    offered: IdVec<Variable, Option<Urgency>>,
    /// Ready blocks that a knot holds back.
    held: Vec<BlockId>,
    /// What was learnt, by the block whose opening would tie the knot again.
    pub knots: FxHashMap<BlockId, Vec<Knot>>,
    /// Nodes that need no decision.
    due: Vec<Node>,
}

impl<'a> Schedule<'a> {
    pub fn new(graph: &'a Graph) -> Schedule<'a> {
        let nodes = graph.node_count();
        let mut block_at = IdVec::filled(None, nodes);
        for (id, block) in graph.blocks.entries() {
            (block_at[block.start], block_at[block.end]) = (Some(id), Some(id));
        }
        let mut schedule = Schedule {
            graph,
            out: Lists::new(nodes, graph.edges().map(|edge| (edge.from, edge.to))),
            block_at,
            depth: graph.depths(),
            waits_for: graph.nodes().map(|node| graph.into[node].len() as u32).collect(),
            position: IdVec::filled(None, nodes),
            order: Vec::with_capacity(nodes),
            open: IdVec::filled(None, graph.variables),
            newly_open: Vec::new(),
            open_by_end: Queue::new(),
            ready: IdVec::filled(Queue::new(), graph.variables),
            offers: Queue::new(),
            offered: IdVec::filled(None, graph.variables),
            held: Vec::new(),
            knots: FxHashMap::default(),
            due: Vec::new(),
        };
        let first = graph.nodes().filter(|&node| graph.into[node].is_empty());
        first.for_each(|node| schedule.wake(node));
        schedule
    }

    /// The block that this node starts.
    pub fn started_by(&self, node: Node) -> Option<BlockId> {
        self.block_at[node].filter(|&block| self.graph.blocks[block].start == node)
    }

    /// When a block was opened.
    pub fn opened(&self, block: BlockId) -> Option<Position> {
        self.position[self.graph.blocks[block].start]
    }

    /// Places one node, if any can be placed.
    pub fn step(&mut self) -> bool {
        if let Some(node) = self.due.pop() {
            self.place(node);
            return true;
        }
        while let Some(Reverse((offered, variable))) = self.offers.pop() {
            if self.offered[variable].take_if(|&mut current| current == offered).is_none() {
                continue;
            }
            let Some((urgency, block)) = self.most_urgent(variable) else { continue };
            if urgency <= offered {
                self.ready[variable].pop();
                if self.tied_by(block).is_none() {
                    self.place(self.graph.blocks[block].start);
                    self.release(|held| held == variable);
                    return true;
                }
                self.held.push(block);
            }
            self.offer(variable);
        }
        false
    }

    /// Goes back to just before a block was opened, which is a moment when no other node was due.
    pub fn undo(&mut self, keep: usize) {
        let undone = self.order.split_off(keep);
        for &node in undone.iter().rev() {
            self.position[node] = None;
            self.out[node].iter().for_each(|&next| self.waits_for[next] += 1);
            if let Some(id) = self.block_at[node] {
                let block = self.graph.blocks[id];
                self.set_open(block.variable, (node != block.start).then_some(id));
            }
        }
        self.release(|_| true);
        for node in undone {
            if self.waits_for[node] == 0 {
                self.wake(node);
            }
            if let Some(block) = self.block_at[node] {
                self.offer(self.graph.blocks[block].variable);
            }
        }
    }

    /// Of the nodes that keep a schedule waiting, the one that is due soonest: the end of an open
    /// block, or the start of a held one.
    pub fn most_overdue(&mut self) -> Option<Node> {
        let (blocks, open) = (&self.graph.blocks, &self.open);
        let is_open = |&id: &BlockId| open[blocks[id].variable] == Some(id);
        let entry = |id: BlockId| Reverse((self.depth[blocks[id].end], (blocks[id].variable, id)));
        self.open_by_end.extend(self.newly_open.drain(..).filter(is_open).map(entry));
        while self.open_by_end.peek().is_some_and(|Reverse((_, (_, id)))| !is_open(id)) {
            self.open_by_end.pop();
        }
        let end = self.open_by_end.peek().map(|&Reverse((_, (_, id)))| blocks[id].end);
        let starts = self.held.iter().map(|&id| blocks[id].start);
        end.into_iter().chain(starts).min_by_key(|&node| self.depth[node])
    }

    fn set_open(&mut self, variable: Variable, block: Option<BlockId>) {
        self.open[variable] = block;
        self.newly_open.extend(block);
    }

    /// For a node all of whose edges are from placed nodes.
    fn wake(&mut self, node: Node) {
        let Some(id) = self.started_by(node) else { return self.due.push(node) };
        let block = self.graph.blocks[id];
        // A block that ends at once keeps nobody waiting.
        let urgency = if block.is_read { self.depth[block.end] } else { 0 };
        self.ready[block.variable].push(Reverse((urgency, id)));
        if self.open[block.variable].is_none() {
            self.offer_at(urgency, block.variable);
        }
    }

    fn place(&mut self, node: Node) {
        self.position[node] = Some(Position::new(self.order.len()));
        self.order.push(node);
        if let Some(id) = self.block_at[node] {
            let block = self.graph.blocks[id];
            self.set_open(block.variable, (node != block.end).then_some(id));
            self.offer(block.variable);
        }
        for edge in 0..self.out[node].len() {
            let next = self.out[node][edge];
            self.waits_for[next] -= 1;
            if self.waits_for[next] == 0 {
                self.wake(next);
            }
        }
    }

    /// The block to open next on a variable, if none is open there.
    fn most_urgent(&mut self, variable: Variable) -> Option<(Urgency, BlockId)> {
        while self.open[variable].is_none() {
            let &Reverse((urgency, block)) = self.ready[variable].peek()?;
            let start = self.graph.blocks[block].start;
            if self.position[start].is_none() && self.waits_for[start] == 0 {
                return Some((urgency, block));
            }
            self.ready[variable].pop();
        }
        None
    }

    fn offer(&mut self, variable: Variable) {
        if let Some((urgency, _)) = self.most_urgent(variable) {
            self.offer_at(urgency, variable);
        }
    }

    fn offer_at(&mut self, urgency: Urgency, variable: Variable) {
        if self.offered[variable].is_none_or(|offered| urgency < offered) {
            self.offered[variable] = Some(urgency);
            self.offers.push(Reverse((urgency, variable)));
        }
    }

    /// Gives the held blocks of these variables another try.
    fn release(&mut self, variables: impl Fn(Variable) -> bool) {
        for id in std::mem::take(&mut self.held) {
            let block = self.graph.blocks[id];
            if variables(block.variable) { self.wake(block.start) } else { self.held.push(id) }
        }
    }
}
