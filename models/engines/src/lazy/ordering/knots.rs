//! Why a schedule is stuck.
//!
//! When no node can be placed, each one left waits for another: for a node with an edge to it, for
//! the end of the open block of its variable, or for one of the blocks that an earlier knot wants
//! before it. Following the waits leads to a set of nodes that wait only for one another. None of
//! them can be the first, so the reasons for their waits never hold together. That is a **knot**.

use std::ops::ControlFlow;

use super::schedule::Schedule;
use crate::lazy::cause::Cause;
use crate::lazy::graphs::Components;
use crate::lazy::ids::{BlockId, Node};

/// With the edges of these causes, no order has all these pairs of blocks, each first one first.
#[derive(Clone, Default)]
pub struct Knot {
    pub causes: Vec<Cause>,
    pub pairs: Vec<(BlockId, BlockId)>,
    /// Whether it rests on an earlier knot. If not, it is one cycle.
    pub is_compound: bool,
}

/// A node's reason for waiting.
enum Wait<'a> {
    Edge(Node, Cause),
    /// It starts this block, and another of its variable is open.
    Open {
        block: BlockId,
        open: BlockId,
    },
    /// It starts this block, and opening that now would tie this knot.
    Knot(BlockId, &'a Knot),
}

impl Schedule<'_> {
    /// A knot whose pairs would all hold if this block were opened now.
    pub fn tied_by(&self, block: BlockId) -> Option<&Knot> {
        let holds =
            |&(first, second): &(BlockId, BlockId)| match (self.opened(first), self.opened(second))
            {
                (Some(first), Some(second)) => first < second,
                (Some(_), None) => true,
                (None, second) => first == block && second.is_none(),
            };
        self.knots.get(&block)?.iter().find(|knot| knot.pairs.iter().all(holds))
    }

    /// The knot of a schedule that is stuck.
    pub fn knot(&mut self, components: &mut Components) -> Knot {
        let start = self.most_overdue().expect("something is waited for");
        let blocks = &self.graph.blocks;
        let waits_for = |node, index| match self.wait(node) {
            Wait::Edge(from, _) => (index == 0).then_some(from),
            Wait::Open { open, .. } => (index == 0).then_some(blocks[open].end),
            Wait::Knot(block, knot) => {
                let mut pairs = knot.pairs.iter().filter(|pair| pair.0 == block);
                pairs.nth(index).map(|&(_, second)| blocks[second].start)
            }
        };
        let mut knot = Knot::default();
        components.search(start, waits_for, |nodes| {
            for &node in nodes {
                match self.wait(node) {
                    Wait::Edge(_, cause) => knot.causes.extend((!cause.is_root()).then_some(cause)),
                    Wait::Open { block, open } => knot.pairs.push((open, block)),
                    Wait::Knot(block, earlier) => {
                        knot.is_compound = true;
                        knot.causes.extend(&earlier.causes);
                        knot.pairs.extend(earlier.pairs.iter().filter(|pair| pair.0 != block));
                    }
                }
            }
            ControlFlow::Break(())
        });
        knot.causes.sort_unstable();
        knot.causes.dedup();
        knot.pairs.sort_unstable();
        knot.pairs.dedup();
        knot
    }

    fn wait(&self, node: Node) -> Wait<'_> {
        let edges = self.graph.into[node].iter().filter(|edge| self.position[edge.0].is_none());
        // An edge of the root costs the knot nothing.
        let cost = |&&(from, cause): &&(Node, Cause)| (!cause.is_root(), self.depth[from]);
        if let Some(&(from, cause)) = edges.min_by_key(cost) {
            return Wait::Edge(from, cause);
        }
        let block = self.started_by(node).expect("any other node would have been placed");
        match self.open[self.graph.blocks[block].variable] {
            Some(open) => Wait::Open { block, open },
            None => Wait::Knot(block, self.tied_by(block).expect("it would have been opened")),
        }
    }
}
