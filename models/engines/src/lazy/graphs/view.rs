//! The graph of one process's view, cut down to what can matter to it.
//!
//! A view adds edges to the common graph only between its **terminals**: its own operations, and
//! their sources with their ends. So a new cycle or path stays on the way from one terminal to
//! another. The view's **window** has all such nodes: those that lead to a terminal and, in the
//! shared order, do not lie before the first one. A view with three operations thus costs little,
//! however large the test.

use std::cell::OnceCell;

use itertools::Either;
use rustc_hash::FxHashMap;
use xilab_core::{StopReason, Variable};

use super::graph::{Block, Edge, Graph, Part};
use super::layout::Layout;
use super::shared_order::SharedOrder;
use crate::lazy::cause::Cause;
use crate::lazy::choices::Choices;
use crate::lazy::ids::{Id, IdVec, Node, Op, Process, ids};
use crate::lazy::known::{Known, WriteOrder};

/// A window with more than one in so many of all nodes is quicker to build as the whole graph.
const WINDOW_SHARE: usize = 8;

/// A family's common graph, from which the graphs of its views are made.
pub struct Common<'a> {
    pub layout: &'a Layout<'a>,
    pub graph: Graph,
    order: OnceCell<SharedOrder>,
}

impl<'a> Common<'a> {
    pub fn new(layout: &'a Layout<'a>, known: &Known) -> Result<Common<'a>, StopReason> {
        Ok(Common::of(layout, layout.graph(known)?))
    }

    /// With the layout's graph at hand.
    pub fn of(layout: &'a Layout<'a>, graph: Graph) -> Common<'a> {
        Common { layout, graph, order: OnceCell::new() }
    }

    /// The graph must have no cycle.
    pub fn order(&self) -> &SharedOrder {
        self.order.get_or_init(|| SharedOrder::new(&self.graph))
    }

    /// The graph of a process's view: its window if that is small, or else all of it.
    pub fn view(
        &self,
        viewer: Process,
        known: &Known,
        choices: &Choices,
    ) -> Result<Graph, StopReason> {
        let part = self.window(viewer, known).unwrap_or(Part::All(self.layout.nodes));
        self.part_of_view(viewer, part, known, choices)
    }

    pub fn whole_view(
        &self,
        viewer: Process,
        known: &Known,
        choices: &Choices,
    ) -> Result<Graph, StopReason> {
        self.part_of_view(viewer, Part::All(self.layout.nodes), known, choices)
    }

    fn part_of_view(
        &self,
        viewer: Process,
        part: Part,
        known: &Known,
        choices: &Choices,
    ) -> Result<Graph, StopReason> {
        let (layout, problem) = (self.layout, self.layout.problem);
        problem.deadline.check()?;
        let nodes = ids::<Node>(0..part.node_count());
        let inside =
            |from, to, cause| Some(Edge { from: part.node(from)?, to: part.node(to)?, cause });
        let mut own = Vec::new();
        layout.own_edges(viewer, known, |from, to, cause| own.extend(inside(from, to, cause)));
        let common = nodes.clone().map(|node| part.origin(node)).flat_map(|to| {
            let seen = layout.as_seen_by(viewer, to);
            let into = self.graph.into[to].iter();
            into.filter_map(move |&(from, cause)| {
                inside(layout.as_seen_by(viewer, from), seen, cause)
            })
        });
        // A list of these edges would take more memory than the graph.
        let into = Graph::edges_into(nodes.len(), common.chain(own.iter().copied()));

        let mut is_read = IdVec::<Node, bool>::filled(false, nodes.len());
        for read in problem.ops_of(viewer) {
            let sources = match known.source(read) {
                Some(source) => Either::Left(std::iter::once(source)),
                None => Either::Right(choices.of_read(read).map(|(_, source)| source)),
            };
            let writes = sources.filter_map(|source| part.node(source.write()?.into()));
            writes.for_each(|node| is_read[node] = true);
        }
        let mut variables = FxHashMap::default();
        let block = |start: Node| {
            let write = layout.op(part.origin(start)).filter(|&op| problem.is_write(op))?;
            let mut variable = problem.variable(write);
            if let Part::Window { .. } = part {
                let next = Variable::new(variables.len());
                variable = *variables.entry(variable).or_insert(next);
            }
            let end = part.node(layout.end(write)).unwrap_or(start);
            Some(Block { write, variable, start, end, is_read: is_read[start] })
        };
        let blocks = nodes.filter_map(block).collect();
        let variables = match part {
            Part::All(_) => problem.test.variable_count(),
            Part::Window { .. } => variables.len(),
        };
        Ok(Graph::new(layout.graph_id(Some(viewer)), part, into, blocks, variables))
    }

    /// The window of a view whose sources are all known, if that is small.
    fn window(&self, viewer: Process, known: &Known) -> Option<Part> {
        let (layout, problem) = (self.layout, self.layout.problem);
        if problem.is_long(viewer) || self.graph.has_cycle() {
            return None;
        }
        let (mut origin, mut number) = (IdVec::<Node, Node>::new(), FxHashMap::default());
        let mut add = |origin: &mut IdVec<Node, Node>, node: Node| {
            number.entry(node).or_insert_with(|| origin.push(node));
        };
        for op in problem.ops_of(viewer) {
            add(&mut origin, op.into());
            if !problem.is_write(op) {
                layout.copies(op).for_each(|copy| add(&mut origin, copy));
                let source = known.source(op)?;
                add(&mut origin, layout.end_of_source(op, source));
                source.write().into_iter().for_each(|write| add(&mut origin, write.into()));
            }
        }
        layout.own_edges(viewer, known, |from, to, _| {
            [from, to].into_iter().for_each(|node| add(&mut origin, node));
        });
        for (_, pair) in known.facts_of(WriteOrder::Own(layout.graph_id(Some(viewer)))) {
            add(&mut origin, pair.before.into());
        }
        // The view's own reads have no edges in the common graph, so their positions mean nothing.
        let position = &self.order().position;
        let is_read = |node: Node| layout.op(node).is_some_and(|op| !problem.is_write(op));
        let first =
            origin.iter().filter(|&&node| !is_read(node)).map(|&node| position[node]).min()?;
        let mut done = 0;
        while let Some(&node) = origin.get(done) {
            let earlier = self.graph.before(node).filter(|&from| position[from] >= first);
            earlier.for_each(|from| add(&mut origin, from));
            done += 1;
            if origin.len() > layout.nodes / WINDOW_SHARE {
                return None;
            }
        }
        Some(Part::Window { origin, number })
    }
}

impl Layout<'_> {
    /// The processes whose views add something to the common graph.
    pub fn viewers(&self) -> Vec<Process> {
        let problem = self.problem;
        let adds = |&process: &Process| {
            let mut own = problem.ops_of(process);
            self.family.local && own.len() > 1 || own.any(|op| !problem.is_write(op))
        };
        problem.processes().take_while(|_| self.family.scope.per_process()).filter(adds).collect()
    }

    /// The long processes that read. There are few, and each is worth a graph of its own.
    pub fn long_viewers(&self) -> Vec<Process> {
        let problem = self.problem;
        let reads = |viewer: Process| problem.ops_of(viewer).any(|op| !problem.is_write(op));
        let processes = problem.processes().take_while(|_| self.family.scope.per_process());
        processes.filter(|&viewer| problem.is_long(viewer) && reads(viewer)).collect()
    }

    /// The operations of the graph of `viewer`, or of the common graph, whose reads are in it.
    pub fn readers(&self, viewer: Option<Process>) -> impl Iterator<Item = Op> + Clone + use<> {
        let test = self.problem.test;
        let range = match viewer {
            Some(viewer) => test.process(viewer.index()),
            None if self.family.scope.per_process() => 0..0,
            None => test.ids(),
        };
        range.map(Op::of)
    }

    /// The edges that a view has beyond the common graph's.
    pub fn own_edges(
        &self,
        viewer: Process,
        known: &Known,
        mut edge: impl FnMut(Node, Node, Cause),
    ) {
        let (problem, family) = (self.problem, &self.family);
        for op in problem.ops_of(viewer) {
            if let Some(source) = known.source(op) {
                self.read_edges(op, source, |from, to| edge(from, to, known.source_cause(op)));
            }
            if let Some(before) = problem.previous(op, family.scope.per_variable())
                && family.local
            {
                edge(before.into(), op.into(), Cause::FIXED);
            }
        }
        if family.local || family.keeps_locations() {
            self.neighbour_pairs(problem.ops_of(viewer), known, |[before, after], ops, cause| {
                if !self.has_neighbours(ops) {
                    edge(self.end(before), after.into(), cause);
                }
            });
        }
        for (fact, pair) in known.facts_of(WriteOrder::Own(self.graph_id(Some(viewer)))) {
            edge(self.end(pair.before), pair.after.into(), known.fact_cause(fact));
        }
    }
}
