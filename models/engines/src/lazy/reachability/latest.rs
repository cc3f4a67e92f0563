//! The latest writes to a variable that lead to a node.

use xilab_core::{StopReason, Variable};

use super::clocks::{Clocks, Time};
use crate::lazy::graphs::{Graph, Layout};
use crate::lazy::ids::{BlockId, IdVec, Node, Op, ids};
use crate::lazy::lists::Lists;

/// A write, at the first time of a thread that it leads to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    thread: u32,
    time: Time,
    block: BlockId,
    /// In the first entry of a variable and thread: how many they have.
    count: u32,
}

/// What is known of the paths of one graph without a cycle.
pub struct Reach<'a> {
    graph: &'a Graph,
    clocks: Clocks,
    /// The node of each block's write.
    writes: IdVec<BlockId, Node>,
    /// The block of each of those nodes.
    block_at: IdVec<Node, Option<BlockId>>,
    blocks: Lists<Variable, BlockId>,
    /// Sorted, and only for the variables that have too many blocks to try them all.
    entries: Lists<Variable, Entry>,
    few_writes: usize,
}

impl<'a> Reach<'a> {
    /// `None` where the clocks keep no thread, and so know no path.
    pub fn new(
        layout: &Layout,
        graph: &'a Graph,
        thorough: bool,
    ) -> Result<Option<Self>, StopReason> {
        let clocks = Clocks::new(layout, graph, thorough)?;
        if clocks.is_empty() {
            return Ok(None);
        }
        let node = |write: Op| graph.part.node(write.into()).expect("a block has its write");
        let writes: IdVec<BlockId, Node> =
            graph.blocks.iter().map(|block| node(block.write)).collect();
        let mut block_at = IdVec::filled(None, graph.node_count());
        writes.entries().for_each(|(block, &node)| block_at[node] = Some(block));
        let by_variable = graph.blocks.entries().map(|(id, block)| (block.variable, id));
        let blocks = Lists::new(graph.variables, by_variable.clone());
        let few_writes = layout.problem.tuning.few_writes;
        let of_many = by_variable.filter(|&(variable, _)| blocks[variable].len() > few_writes);
        let entries = of_many.flat_map(|(variable, block)| {
            clocks.entries(writes[block]).map(move |(thread, time)| {
                (variable, Entry { thread: thread as u32, time, block, count: 0 })
            })
        });
        let mut entries = Lists::new(graph.variables, entries);
        for variable in ids::<Variable>(0..graph.variables) {
            entries[variable].sort_unstable();
            for on_thread in entries[variable].chunk_by_mut(|a, b| a.thread == b.thread) {
                on_thread[0].count = on_thread.len() as u32;
            }
        }
        Ok(Some(Reach { graph, clocks, writes, block_at, blocks, entries, few_writes }))
    }

    /// Whether `from` is known to be `to` or to lead to it. Both are nodes of this graph.
    pub fn leads(&self, from: Node, to: Node) -> bool {
        self.clocks.leads(from, to)
    }

    /// Whether the write of `earlier` is known to lead into the block `later`.
    pub fn leads_into(&self, earlier: BlockId, later: BlockId) -> bool {
        self.leads(self.writes[earlier], self.graph.blocks[later].end)
    }

    /// The block that starts with this write, if this graph has one.
    pub fn block_of(&self, write: Op) -> Option<BlockId> {
        self.block_at[self.graph.part.node(write.into())?]
    }

    /// Blocks of a variable, other than `except`, whose writes lead to `node` and not to one
    /// another. The earlier ones lead to these, so whatever follows these follows them too.
    pub fn latest(
        &self,
        variable: Variable,
        node: Node,
        except: Option<BlockId>,
        found: &mut Vec<BlockId>,
    ) {
        found.clear();
        if self.blocks[variable].len() <= self.few_writes {
            for &block in self.blocks[variable].iter().filter(|&&block| Some(block) != except) {
                if self.leads(self.writes[block], node) {
                    self.keep_latest(block, found);
                }
            }
            return;
        }
        let (mut entries, before) = (&self.entries[variable], self.clocks.before(node));
        while let Some(first) = entries.first() {
            let (on_thread, rest) = entries.split_at(first.count as usize);
            let clock = before[first.thread as usize];
            entries = rest;
            if clock < first.time {
                continue;
            }
            let reached = &on_thread[..on_thread.partition_point(|entry| entry.time <= clock)];
            if let Some(entry) = reached.iter().rfind(|entry| Some(entry.block) != except) {
                self.keep_latest(entry.block, found);
            }
        }
    }

    fn keep_latest(&self, block: BlockId, found: &mut Vec<BlockId>) {
        let leads = |a, b| self.leads(self.writes[a], self.writes[b]);
        if !found.iter().any(|&other| leads(block, other)) {
            found.retain(|&other| !leads(other, block));
            found.push(block);
        }
    }
}
