//! The nodes of a family's graphs.
//!
//! Node `i` is operation `i`. Many relations have quadratically many pairs, so they are drawn as
//! paths through a **layer** of further nodes, one for each operation. This is `wo` for a process
//! `r₁ . r₂ . w₁ . w₂`, whose reads have the sources `a` and `b`:
//!
//! ```text
//!   writes     a       b      w₁      w₂
//!              ↓       ↓      ↑       ↑
//!   layer      r₁' →  r₂' →   w₁' →   w₂'
//! ```
//!
//! Each source leads to each later write, with three edges at most for an operation.
//!
//! A write that may be read also has an **end** node, which follows the write and all its readers.
//! "`a` is overwritten by `b`" is then one edge, from the end of `a` to `b`, and it stands for the
//! `co` pair and for all the `fr` pairs at once:
//!
//! ```text
//!   a → r₁ ↘
//!   a → r₂ → end(a) → b
//! ```

use std::borrow::Cow;

use xilab_core::Variable;

use super::family::{Family, Follows, Layered};
use super::threads::Members;
use crate::lazy::choices::Choices;
use crate::lazy::ids::{FamilyId, Id, IdVec, Node, Op, Process};
use crate::lazy::known::{GraphId, Source, WriteOrder};
use crate::lazy::problem::Problem;

/// A row of nodes: one for each operation, and in some layers one more for each variable.
#[derive(Clone, Copy)]
pub struct Layer(usize);

impl Layer {
    pub fn at(self, op: Op) -> Node {
        Node::new(self.0 + op.index())
    }
}

/// The layers of `sem` that lead from a read along `co` to later writes of the overwriters.
#[derive(Clone)]
pub struct Overwriting {
    /// A source, on the way to the writes that overwrite it.
    pub overwritten: Layer,
    /// A write that has overwritten the source.
    pub overwrites: Layer,
    pub previous_write: IdVec<Op, Option<Op>>,
}

/// Where a test has updates, each write lies between two more nodes; see `runs`.
#[derive(Clone, Copy)]
pub struct Doors {
    pub entry: Layer,
    pub exit: Layer,
}

#[derive(Clone)]
pub struct Layout<'a> {
    pub problem: &'a Problem<'a>,
    pub family: Family,
    pub id: FamilyId,
    pub nodes: usize,
    pub(super) layers: Vec<(Layered, Layer)>,
    /// A view lacks the reads of other processes, but a closed relation passes through them, and
    /// must not change to another relation there. So where each process has a view, each closed
    /// relation has its own copies of the reads. They are the nodes below this number. Only
    /// reads have copies, and `sem` uses the places of the writes for `Overwriting::overwrites`.
    copies_end: usize,
    /// The nodes below this number are the operations and the layers of the relations.
    layers_end: usize,
    /// The thread of a read, and that of a write.
    pub(super) members: [Option<Members>; 2],
    pub(super) overwriting: Option<Overwriting>,
    pub(super) doors: Option<Doors>,
    /// The node of each fence, by the operation after it.
    pub(super) fences: Option<Layer>,
    ends: IdVec<Op, Option<Node>>,
    initial_ends: IdVec<Variable, Option<Node>>,
}

impl<'a> Layout<'a> {
    pub fn new(problem: &'a Problem, family: Family, id: FamilyId, choices: &Choices) -> Self {
        let (size, variables) = (problem.size(), problem.test.variable_count());
        let mut nodes = size;
        let mut take = |count: usize| {
            nodes += count;
            nodes - count
        };
        let mut layers = Vec::new();
        for &relation in family.layered.iter().filter(|relation| relation.is_closed()) {
            layers.push((relation, Layer(if family.scope.per_process() { take(size) } else { 0 })));
        }
        let copies_end = take(0);
        for &relation in family.layered.iter().filter(|relation| !relation.is_closed()) {
            layers.push((relation, Layer(take(size))));
        }
        let layers_end = take(0);
        let doors = (problem.test.has_updates() && family.orders_writes())
            .then(|| Doors { entry: Layer(take(size)), exit: Layer(take(size + variables)) });
        let waits = family.has(Layered::KeptTso) || family.has(Layered::KeptPso);
        let has_barriers = problem.test.has_fences() || problem.test.has_updates();
        let fences = (waits && has_barriers).then(|| Layer(take(size)));
        let mut end =
            |&is_read: &bool| (is_read && family.orders_writes()).then(|| Node::new(take(1)));
        let ends = choices.may_be_read.iter().map(&mut end).collect();
        let initial_ends = choices.initial_may_be_read.iter().map(&mut end).collect();
        // These add their nodes last, so that a sketch has the same numbers.
        let sem = layers.iter().find(|(relation, _)| *relation == Layered::Sem);
        let overwriting = sem.map(|&(_, copies)| Overwriting {
            overwritten: Layer(take(size + variables)),
            overwrites: if family.scope.per_process() { copies } else { Layer(take(size)) },
            previous_write: problem.nearest_earlier(false, |op| problem.is_write(op)),
        });
        Layout {
            problem,
            members: [false, true].map(|is_write| Members::of(&family, is_write)),
            family,
            id,
            nodes,
            layers,
            copies_end,
            layers_end,
            overwriting,
            doors,
            fences,
            ends,
            initial_ends,
        }
    }

    /// Whether its graphs have `rwb` and `rrb`, the **remote** parts of `sem`.
    pub fn has_remote_edges(&self) -> bool {
        self.overwriting.is_some()
    }

    /// The layout without remote edges, which double a graph and tie its chains together. What a
    /// **sketch** rules out, the whole graph rules out too, and that is often enough.
    pub fn sketch(&self) -> Cow<'_, Layout<'a>> {
        match &self.overwriting {
            None => Cow::Borrowed(self),
            Some(layers) => {
                let nodes = layers.overwritten.0;
                Cow::Owned(Layout { nodes, overwriting: None, ..self.clone() })
            }
        }
    }

    pub fn graph_id(&self, viewer: Option<Process>) -> GraphId {
        GraphId { family: self.id, viewer }
    }

    /// The write order of a graph's pairs in which a write is a source.
    pub fn write_order(&self, viewer: Option<Process>) -> WriteOrder {
        match self.family.follows {
            Follows::Nothing => WriteOrder::Own(self.graph_id(viewer)),
            Follows::Sources | Follows::Shared | Follows::Everything => WriteOrder::Shared,
        }
    }

    /// The operation that a node is, unless it is a helper.
    pub fn op(&self, node: Node) -> Option<Op> {
        (node.index() < self.problem.size()).then(|| Op::new(node.index()))
    }

    /// The operation that a node is, or stands for in the layer of a relation.
    pub fn op_behind(&self, node: Node) -> Option<Op> {
        if node.index() < self.copies_end {
            return self.op(node).or_else(|| self.copied_read(node));
        }
        (node.index() < self.layers_end).then(|| Op::new(node.index() % self.problem.size()))
    }

    /// The node of an operation in the layer of a closed relation.
    pub(super) fn copy(&self, layer: Layer, op: Op) -> Node {
        if self.problem.is_write(op) { op.into() } else { layer.at(op) }
    }

    /// The read that a node is a copy of.
    pub fn copied_read(&self, node: Node) -> Option<Op> {
        let size = self.problem.size();
        let op =
            (size..self.copies_end).contains(&node.index()).then(|| Op::new(node.index() % size));
        op.filter(|&op| !self.problem.is_write(op))
    }

    pub fn copies(&self, read: Op) -> impl Iterator<Item = Node> + use<> {
        (read.index()..self.copies_end).step_by(self.problem.size()).skip(1).map(Node::new)
    }

    /// A view joins the copies of its own reads with those reads.
    pub fn as_seen_by(&self, viewer: Process, node: Node) -> Node {
        let own = self.copied_read(node).filter(|&read| self.problem.process(read) == viewer);
        own.map_or(node, Node::from)
    }

    /// Whether a view has a node's paths even without it. A view that keeps its process's order has
    /// all of `wo` and `ao` that passes through that process.
    pub fn is_spare(&self, viewer: Process, node: Node) -> bool {
        let own = self.problem.ops_of(viewer);
        let is_own = |layer: Layer| {
            let mut nodes = own.clone().map(|op| layer.at(op));
            nodes.clone().next().is_some_and(|first| first <= node)
                && Some(node) <= nodes.next_back()
        };
        (self.family.local || self.family.has(Layered::Po))
            && self.layers.iter().any(|&(relation, layer)| !relation.is_closed() && is_own(layer))
    }

    /// The end of a write's block. Where nothing can read the write, that is the write itself.
    pub fn end(&self, write: Op) -> Node {
        self.ends[write].unwrap_or(write.into())
    }

    pub fn initial_end(&self, variable: Variable) -> Option<Node> {
        self.initial_ends[variable]
    }

    /// The end of the block that a read lies in if it has this source.
    pub fn end_of_source(&self, read: Op, source: Source) -> Node {
        match source {
            Source::Write(write) => self.end(write),
            Source::Initial => {
                self.initial_end(self.problem.variable(read)).expect("the read may read it")
            }
        }
    }

    /// The node of a source, initial or not, in a layer that has nodes for the variables.
    pub(super) fn at_source(&self, layer: Layer, variable: Variable, source: Source) -> Node {
        match source {
            Source::Write(write) => layer.at(write),
            Source::Initial => Node::new(layer.0 + self.problem.size() + variable.index()),
        }
    }

    /// Where a write's block starts, with the updates that follow it directly.
    pub fn entry(&self, write: Op) -> Node {
        self.doors.map_or(write.into(), |doors| doors.entry.at(write))
    }

    /// Where a write's block ends, with the updates that follow it directly.
    pub fn exit(&self, write: Op) -> Node {
        self.doors.map_or_else(|| self.end(write), |doors| doors.exit.at(write))
    }
}
