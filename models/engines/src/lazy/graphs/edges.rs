//! The edges that sources and pairs of writes add, and with them the common graph.

use xilab_core::StopReason;

use super::family::{Follows, Layered};
use super::graph::{Block, Edge, Graph, Part};
use super::layout::Layout;
use super::runs::Runs;
use crate::lazy::cause::{Because, Cause};
use crate::lazy::ids::{Node, Op};
use crate::lazy::known::{Fact, Known, Source, WriteOrder};

/// About what a graph takes for each node, with its edges and while it is built.
const BYTES_PER_NODE: usize = 80;

impl Layout<'_> {
    /// Whether `source ↦ read` is an edge of a graph that has the read.
    pub fn has_rf(&self, read: Op, source: Op) -> bool {
        let within = self.problem.same_process(read, source);
        if within { self.family.rf_within } else { self.family.rf_between }
    }

    /// The edges that a source adds at the read itself, in a graph that has the read.
    pub fn read_edges(&self, read: Op, source: Source, mut edge: impl FnMut(Node, Node)) {
        if let Some(write) = source.write().filter(|&write| self.has_rf(read, write)) {
            edge(write.into(), read.into());
        }
        if self.family.fr {
            edge(read.into(), self.end_of_source(read, source));
        }
    }

    /// The edges that a source adds to the layers, which all views have.
    pub fn layer_edges(&self, read: Op, source: Source, mut edge: impl FnMut(Node, Node)) {
        for &(relation, layer) in &self.layers {
            let node = layer.at(read);
            let from_source = source.write().map(Node::from);
            match relation {
                Layered::Po | Layered::PoLoc | Layered::Ppo => {}
                Layered::KeptTso | Layered::KeptPso => {}
                Layered::Wo | Layered::Do => from_source.into_iter().for_each(|w| edge(w, node)),
                Layered::Ao => {
                    from_source.into_iter().for_each(|write| edge(write, node));
                    // `read so b` holds just for the `b` after its source. The `do` cases of `ao`
                    // add nothing, because in a coherent execution `read do b` implies `read so b`.
                    edge(node, self.end_of_source(read, source));
                }
                Layered::Sem => {
                    let Some(layers) = &self.overwriting else { continue };
                    edge(
                        node,
                        self.at_source(layers.overwritten, self.problem.variable(read), source),
                    );
                    // `a rwb r` if `a po w ↦ r`.
                    let earlier = source.write().and_then(|write| layers.previous_write[write]);
                    earlier.into_iter().for_each(|write| edge(write.into(), node));
                }
            }
        }
    }

    /// The edges for "`before` is overwritten by `after`".
    pub fn pair_edges(&self, before: Op, after: Op, mut edge: impl FnMut(Node, Node)) {
        edge(self.end(before), after.into());
        if let Some(layers) = &self.overwriting {
            edge(layers.overwritten.at(before), layers.overwrites.at(after));
        }
    }

    /// The edge of rule 3 of `do` that this source adds whatever the other reads take.
    pub fn sure_rule_three(&self, read: Op, source: Op) -> Option<(Node, Node)> {
        let &(_, layer) = self.layers.iter().find(|(relation, _)| *relation == Layered::Do)?;
        let before = self.problem.previous_in_location(read).filter(|&before| before != source)?;
        let is_sure = self.problem.is_write(before) || self.problem.values_differ(before, read);
        is_sure.then(|| (self.copy(layer, before), source.into()))
    }

    /// Rule 3 of `do`, for the operation just before the read; closure gives the earlier ones.
    /// The family of coherence sees to the initial writes.
    fn rule_three(&self, read: Op, source: Op, known: &Known) -> Option<Edge> {
        let &(_, layer) = self.layers.iter().find(|(relation, _)| *relation == Layered::Do)?;
        let before = self.problem.previous_in_location(read).filter(|&before| before != source)?;
        let cause = if self.problem.is_write(before) || self.problem.values_differ(before, read) {
            known.source_cause(read)
        } else {
            known.source(before).filter(|&other| other != Source::Write(source))?;
            let is_root = known.chosen_by(read).is_none() && known.chosen_by(before).is_none();
            Cause::new(Because::Sources(read), is_root)
        };
        Some(Edge { from: self.copy(layer, before), to: source.into(), cause })
    }

    /// The pairs of writes that program order on one variable forces, among `ops`.
    ///
    /// A write lies in its own block and a read in its source's. Blocks do not overlap, so two
    /// operations that keep their order and lie in different blocks put those blocks in the same
    /// order. This needs no search, and on one variable it is all that can be inferred.
    pub fn neighbour_pairs(
        &self,
        ops: impl Iterator<Item = Op>,
        known: &Known,
        mut pair: impl FnMut([Op; 2], [Op; 2], Cause),
    ) {
        let problem = self.problem;
        let block =
            |op| if problem.is_write(op) { Some(Source::Write(op)) } else { known.source(op) };
        let is_root = |op| known.chosen_by(op).is_none() && block(op).is_some();
        for op in ops {
            let Some(Source::Write(after)) = block(op) else { continue };
            let mut with = |earlier: Op, is_root| {
                if let Some(Source::Write(before)) = block(earlier)
                    && before != after
                {
                    pair(
                        [before, after],
                        [earlier, op],
                        Cause::new(Because::Neighbours(op), is_root),
                    );
                }
            };
            let Some(previous) = problem.previous_in_location(op) else { continue };
            if !is_root(op) || !is_root(previous) {
                with(previous, false);
            }
            if is_root(op) {
                let mut earlier =
                    std::iter::successors(Some(previous), |&op| problem.previous_in_location(op));
                earlier.find(|&op| is_root(op)).into_iter().for_each(|earlier| with(earlier, true));
            }
        }
    }

    /// Whether the common graph has the pair that these two neighbours in a location force.
    pub fn has_neighbours(&self, ops: [Op; 2]) -> bool {
        let family = &self.family;
        let both_write = ops.iter().all(|&op| self.problem.is_write(op));
        let by_shared_order = match family.follows {
            Follows::Nothing => false,
            Follows::Sources => !both_write,
            Follows::Shared | Follows::Everything => true,
        };
        family.is_coherent()
            || family.is_in_coherent_model && by_shared_order
            || both_write && family.keeps_locations()
    }

    /// The pairs of writes that are edges of the common graph.
    fn pairs(&self, known: &Known, mut pair: impl FnMut(Op, Op, Cause)) {
        self.neighbour_pairs(self.problem.ops(), known, |[before, after], ops, cause| {
            if self.has_neighbours(ops) {
                pair(before, after, cause);
            }
        });
        let mut add = |fact, cause: Option<Cause>| {
            let fact: Fact = known.facts()[fact];
            cause.into_iter().for_each(|cause| pair(fact.pair.before, fact.pair.after, cause));
        };
        let order = self.write_order(None);
        match self.family.follows {
            Follows::Nothing | Follows::Shared => {
                known.facts_of(order).for_each(|(fact, _)| add(fact, Some(known.fact_cause(fact))));
            }
            Follows::Everything => {
                known.facts().ids().for_each(|fact| add(fact, Some(known.fact_cause(fact))));
            }
            Follows::Sources => {
                for (fact, pair) in known.facts_of(WriteOrder::Shared) {
                    let seen = |read| {
                        let is_root =
                            known.fact_cause(fact).is_root() && known.chosen_by(read).is_none();
                        Cause::new(Because::SeenFact(fact), is_root)
                    };
                    add(fact, known.seen_by(pair).map(seen));
                }
            }
        }
    }

    /// The family's graph or, where each process has a view, what those have in common.
    pub fn graph(&self, known: &Known) -> Result<Graph, StopReason> {
        let problem = self.problem;
        problem.deadline.check()?;
        problem.deadline.reserve(self.nodes * BYTES_PER_NODE)?;
        let mut edges = Vec::with_capacity(3 * self.nodes + known.facts().len());
        self.fixed_edges(&mut |from, to| edges.push(Edge { from, to, cause: Cause::FIXED }));
        for (read, source) in known.sources() {
            let cause = known.source_cause(read);
            self.layer_edges(read, source, |from, to| edges.push(Edge { from, to, cause }));
            if !self.family.scope.per_process() {
                self.read_edges(read, source, |from, to| edges.push(Edge { from, to, cause }));
            }
            edges.extend(source.write().and_then(|write| self.rule_three(read, write, known)));
        }
        let mut blocks = Vec::new();
        if self.family.orders_writes() {
            let runs = Runs::new(self, known, &mut edges);
            self.pairs(known, |before, after, cause| {
                self.pair_edges(before, after, |from, to| edges.push(Edge { from, to, cause }));
                edges.extend(runs.as_ref().and_then(|runs| runs.pair_edge(before, after, cause)));
            });
            let heads =
                problem.writes().filter(|&w| runs.as_ref().is_none_or(|runs| runs.is_head(w)));
            blocks.extend(heads.map(|write| {
                let (start, end) = (self.entry(write), self.exit(write));
                Block {
                    write,
                    variable: problem.variable(write),
                    start,
                    end,
                    is_read: start != end,
                }
            }));
        }
        let variables = problem.test.variable_count();
        let into = Graph::edges_into(self.nodes, edges.iter().copied());
        drop(edges);
        Ok(Graph::new(self.graph_id(None), Part::All(self.nodes), into, blocks, variables))
    }
}
