//! The pairs of writes that get atoms of their own, so that the solver chooses their order.
//!
//! One order of the two writes holds under the atom, and the other under its negation. Each atom
//! costs several links and clauses, so there are as few as may do, and only on the variables that
//! have few writes.

use itertools::Itertools;
use xilab_core::{StopReason, Variable};

use super::implied::GuardedPair;
use super::{Encoder, Stage};
use crate::lazy::graphs::{Follows, Graph, Layout};
use crate::lazy::ids::{Id, IdVec, Node, Op, ids};
use crate::lazy::known::{Pair, Source, WriteOrder};
use crate::lazy::reachability::{Nearby, Reach};

/// Finds such pairs in one graph without a cycle.
pub struct Undecided<'a> {
    root: &'a Encoder<'a>,
    layout: &'a Layout<'a>,
    paths: Nearby<'a>,
    depth: IdVec<Node, u32>,
}

impl<'a> Undecided<'a> {
    pub fn new(
        root: &'a Encoder,
        layout: &'a Layout,
        graph: &'a Graph,
        reach: Option<&'a Reach>,
    ) -> Undecided<'a> {
        Undecided { root, layout, paths: Nearby { graph, reach }, depth: graph.depths() }
    }

    /// The pairs without which this graph alone might have no order for these reads.
    ///
    /// A write that is not a read's source lies before that source or after the read. Where the
    /// graph leaves only one of the two, the candidate's own edges say so. And a read that waits for
    /// nothing but its source can follow it at once, so that no write comes between. All other
    /// cases need an atom.
    pub fn for_reads(&self, reads: &[Op], pairs: &mut Vec<GuardedPair>) -> Result<(), StopReason> {
        let (problem, paths) = (self.layout.problem, &self.paths);
        let (mut found, mut may_wait) = (Vec::new(), IdVec::filled(false, problem.size()));
        for (step, &read) in reads.iter().enumerate() {
            problem.in_time(step)?;
            let Some(writes) = self.few_writes(problem.variable(read)) else { continue };
            let is_prompt = |source: Op| {
                paths.graph.before(read.into()).all(|node| paths.leads(node, source.into()))
            };
            let is_placed = |write: Op| {
                problem.same_process(write, read)
                    || paths.leads(write.into(), read.into())
                    || paths.leads(read.into(), write.into())
            };
            let candidates = self.root.choices.of_read(read).map(|(_, source)| source);
            let sources = self.root.known.source(read).into_iter().chain(candidates);
            for source in sources.filter_map(Source::write).filter(|&source| !is_prompt(source)) {
                may_wait[source] = true;
                let is_free = |&&other: &&Op| !self.are_ordered(source, other) && !is_placed(other);
                found.extend(writes.iter().filter(is_free).map(|&other| [source, other]));
            }
        }
        for mut writes in found {
            writes.sort_by_key(|&write| (may_wait[write], self.rank(write)));
            self.add(writes, pairs);
        }
        Ok(())
    }

    /// The open pairs that matter to the other graphs which share this one's write order.
    ///
    /// A cycle that several views make together runs from variable to variable, mostly by program
    /// order between writes. A process's only write has none, so its pairs wait for the last stage.
    pub fn for_sharing(
        &self,
        stage: Stage,
        pairs: &mut Vec<GuardedPair>,
    ) -> Result<(), StopReason> {
        let problem = self.layout.problem;
        let mut is_due = IdVec::<Op, bool>::filled(stage == Stage::Everything, problem.size());
        for (write, next) in problem.writes().tuple_windows() {
            if problem.same_process(write, next) {
                (is_due[write], is_due[next]) = (true, true);
            }
        }
        let mut is_read = IdVec::<Op, bool>::filled(false, problem.size());
        self.paths.graph.blocks.iter().for_each(|block| is_read[block.write] = block.is_read);
        let is_shared = self.layout.family.follows == Follows::Shared;
        for variable in ids::<Variable>(0..problem.test.variable_count()) {
            problem.in_time(Id::index(variable))?;
            let writes = self.few_writes(variable).unwrap_or_default().iter().copied();
            for mut two @ [one, other] in writes.filter(|&write| is_due[write]).array_combinations()
            {
                if (is_shared || is_read[one] || is_read[other]) && !self.are_ordered(one, other) {
                    two.sort_by_key(|&write| self.rank(write));
                    self.add(two, pairs);
                }
            }
        }
        Ok(())
    }

    fn few_writes(&self, variable: Variable) -> Option<&'a [Op]> {
        let writes = &self.root.supply.writes[variable];
        (writes.len() <= self.layout.problem.tuning.few_writes).then_some(writes)
    }

    fn are_ordered(&self, one: Op, other: Op) -> bool {
        let leads = |from: Op, to: Op| self.paths.leads(from.into(), self.layout.end(to));
        one == other || leads(one, other) || leads(other, one)
    }

    /// The solver first tries the order in which the shorter block comes first, as that keeps the
    /// other waiting least. Where it is free to choose, it then makes few of the cycles that the
    /// encoding misses.
    fn rank(&self, write: Op) -> (u32, u32, Op) {
        let (start, end) = (self.depth[Node::from(write)], self.depth[self.layout.end(write)]);
        (end.saturating_sub(start), start, write)
    }

    /// The two writes are in their likely order.
    fn add(&self, [before, after]: [Op; 2], pairs: &mut Vec<GuardedPair>) {
        let (layout, graph) = (self.layout, self.paths.graph.id);
        let mut pair = Pair { order: layout.write_order(graph.viewer), before, after };
        let is_seen = self.root.known.seen_by(pair).is_some();
        if layout.family.follows == Follows::Sources && !is_seen {
            pair.order = WriteOrder::Own(graph);
        }
        let guarded = |pair| GuardedPair { pair, candidate: None, is_seen };
        pairs.extend([pair, pair.reversed()].map(guarded));
    }
}
