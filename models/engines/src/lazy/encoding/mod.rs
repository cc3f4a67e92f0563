//! Step 4: a formula whose solutions are the choices of sources that are worth trying.
//!
//! Each candidate has an atom, and the edges that it would add become **links** with that atom as
//! their guard. No execution has a cycle, so the guards of a cycle never hold together. The
//! encoding lists such clashes before the solver starts, as far as that is cheap: `chains` covers a
//! graph with paths, `contract` removes most of them, and `crossings` compares the rest in pairs.
//! If the sources alone do not settle the order of the writes, `undecided` adds atoms for that.
//!
//! The encoding may leave out any cycle. Step 5 then finds it, and `selection` adds its clause. So
//! all that a verdict needs from this step is that every link is an edge of each execution that
//! meets its guard.

mod atoms;
mod bypass;
mod chains;
mod contract;
mod crossings;
mod formula;
mod guard;
mod implied;
mod joins;
mod links;
mod selection;
mod tidy;
mod undecided;

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use xilab_core::StopReason;

pub use self::atoms::Atoms;
use self::chains::Network;
pub use self::formula::Formula;
pub use self::guard::{Guard, Literal};
use self::implied::GuardedPair;
pub use self::links::Colour;
use self::links::Linker;
pub use self::selection::{Selection, Trust};
use self::undecided::Undecided;
use super::choices::Choices;
use super::graphs::{Common, Family, Follows, Graph, Layout};
use super::ids::{Atom, FamilyId, Id, IdVec, Op, Process, ids};
use super::known::Known;
use super::reachability::Reach;
use super::supply::Supply;

/// What the solver is asked to choose. All stages but the fourth work on the graphs' sketches.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// The sources. For many tests the order of the writes then follows.
    Sources,
    /// Also the order of the writes that could come between a read and its source.
    Pairs,
    /// Also the order of the writes that could carry a cycle through several graphs, where those
    /// must agree on it.
    SharedPairs,
    /// Also that of the other writes, and with all edges.
    Everything,
}

impl Stage {
    pub const ALL: [Stage; 4] =
        [Stage::Sources, Stage::Pairs, Stage::SharedPairs, Stage::Everything];
}

/// The sketches that inference has drawn already, so that the first stage need not.
pub type Drawn = Vec<Graph>;

/// What holds at the root, from which the formula is made.
pub struct Encoder<'a> {
    pub layouts: &'a IdVec<FamilyId, Layout<'a>>,
    pub supply: &'a Supply<'a>,
    pub known: &'a Known,
    pub choices: &'a Choices,
}

impl Encoder<'_> {
    /// Whether a stage may have anything to add.
    pub fn has_work(&self, stage: Stage) -> bool {
        let problem = self.supply.problem;
        let has_few_writes = |variable| {
            (2..=problem.tuning.few_writes).contains(&self.supply.writes[variable].len())
        };
        let has_pairs = || ids(0..problem.test.variable_count()).any(has_few_writes);
        match stage {
            Stage::Sources => self.choices.open().next().is_some(),
            Stage::Pairs => has_pairs(),
            Stage::SharedPairs => {
                let families = self.layouts.iter().map(|layout| &layout.family);
                Family::must_agree(families) && has_pairs()
            }
            Stage::Everything => {
                self.has_work(Stage::SharedPairs)
                    || self.has_work(Stage::Sources)
                        && self.layouts.iter().any(Layout::has_remote_edges)
            }
        }
    }

    /// Adds the clauses of a stage, and returns the pairs that they speak of. `None` if the stage
    /// has nothing to add. The earlier stages had the atoms before `first_new`.
    fn encode(
        &self,
        formula: &mut Formula,
        stage: Stage,
        first_new: Atom,
        mut drawn: Drawn,
    ) -> Result<Option<Vec<GuardedPair>>, StopReason> {
        let (problem, known, choices) = (self.supply.problem, self.known, self.choices);
        let layouts = self.layouts.iter().map(|layout| match stage {
            Stage::Everything => Cow::Borrowed(layout),
            _ => layout.sketch(),
        });
        let layouts = layouts.collect_vec();
        let commons = layouts.iter().map(|layout| {
            match drawn.extract_if(.., |graph| graph.id.family == layout.id).next() {
                Some(graph) => Ok(Common::of(layout, graph)),
                None => Common::new(layout, known),
            }
        });
        let commons = commons.collect::<Result<Vec<_>, _>>()?;
        // Inference at the root stops early. A cycle that it left is found once sources are chosen.
        if commons.iter().any(|common| common.graph.has_cycle()) {
            return Ok(None);
        }
        let pairs = self.pairs(&commons, stage)?;
        pairs.iter().for_each(|pair| _ = pair.literal(&mut formula.atoms));

        // A graph that an earlier stage had can bring only the clashes of the new pairs. One with
        // remote edges is no sketch, so no earlier stage had it.
        let is_new = |layout: &Layout| stage == Stage::Sources || layout.has_remote_edges();
        let has_new_pairs = formula.atoms.count() > first_new.index();
        let due = commons.iter().filter(|common| has_new_pairs || is_new(common.layout));
        if due.clone().next().is_none() {
            return Ok(None);
        }
        let mut clashes = Vec::new();
        self.for_each_graph(due, |layout, graph| {
            let (atoms, first) = (&mut formula.atoms, clashes.len());
            let linker = Linker { layout, graph, known, choices, atoms, links: Vec::new() };
            let mut network = Network::new(layout, graph, &linker.collect(&pairs)?);
            network.contract(problem, atoms, &mut clashes)?;
            network.cross(problem, atoms, &mut clashes)?;
            if !is_new(layout) {
                let is_old = |&guard: &Guard| atoms.newest_pair(guard) < Some(first_new);
                clashes.extract_if(first.., |(guards, _)| guards.iter().all(is_old)).for_each(drop);
            }
            Ok(())
        })?;
        formula.forbid_all(clashes, problem)?;
        Ok(Some(pairs))
    }

    fn pairs(&self, commons: &[Common], stage: Stage) -> Result<Vec<GuardedPair>, StopReason> {
        let (mut pairs, choices) = (Vec::new(), self.choices);
        implied::by_last_writes(choices, self.supply, &mut pairs);
        // A read gets its atoms from one graph: of those that have it, the one that constrains most.
        let mut has_atoms = IdVec::<Op, bool>::filled(false, self.supply.problem.size());
        self.for_each_graph(commons.iter().rev(), |layout, graph| {
            let mut readers = layout.readers(graph.id.viewer);
            let needs_atoms = |&op: &Op| {
                stage != Stage::Sources
                    && layout.family.fr
                    && !layout.problem.is_write(op)
                    && !std::mem::replace(&mut has_atoms[op], true)
            };
            let needy = readers.clone().filter(needs_atoms).collect_vec();
            let shares = stage >= Stage::SharedPairs
                && layout.family.follows != Follows::Nothing
                && readers.clone().next().is_some();
            if needy.is_empty() && !shares && !readers.any(|read| choices.is_open(read)) {
                return Ok(());
            }
            let reach = Reach::new(layout, graph, false)?;
            if let Some(reach) = &reach {
                implied::by_sources(layout, graph, reach, choices, &mut pairs)?;
            }
            if shares || !needy.is_empty() {
                let undecided = Undecided::new(self, layout, graph, reach.as_ref());
                undecided.for_reads(&needy, &mut pairs)?;
                if shares {
                    undecided.for_sharing(stage, &mut pairs)?;
                }
            }
            Ok(())
        })?;
        Ok(pairs.into_iter().unique_with_hasher(FxBuildHasher).collect())
    }

    /// The graphs that have no cycle: each family's common one, and the views of long processes.
    fn for_each_graph<'c>(
        &self,
        commons: impl Iterator<Item = &'c Common<'c>>,
        mut work: impl FnMut(&Layout, &Graph) -> Result<(), StopReason>,
    ) -> Result<(), StopReason> {
        for common in commons {
            let layout = common.layout;
            let long: Vec<Process> = layout.long_viewers();
            // A long view has all the cycles of the common graph, except those of short views.
            if long.is_empty()
                || layout.viewers().iter().any(|&viewer| !layout.problem.is_long(viewer))
            {
                work(layout, &common.graph)?;
            }
            for viewer in long {
                let view = common.whole_view(viewer, self.known, self.choices)?;
                if !view.has_cycle() {
                    work(layout, &view)?;
                }
            }
        }
        Ok(())
    }
}
