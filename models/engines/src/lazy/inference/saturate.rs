//! Deriving level by level, until nothing changes or a graph has a cycle.

use xilab_core::StopReason;

use super::conflict::Nogood;
use super::derive::{impossible_candidates, new_pairs};
use super::paths::short_cycles;
use crate::lazy::cause::Cause;
use crate::lazy::choices::{Choices, Subject};
use crate::lazy::graphs::{Common, Follows, Graph, Layout};
use crate::lazy::ids::{CandidateId, Process};
use crate::lazy::known::{GraphId, Known, Pair, Why, WriteOrder};
use crate::lazy::reachability::Reach;
use crate::outcome::Halt;

/// A family's graphs, and how up to date they are.
pub struct Graphs<'a> {
    pub layout: &'a Layout<'a>,
    /// The views that inference looks at.
    viewers: Vec<Process>,
    /// The common graph, with the number of shared facts that it was drawn from.
    common: Option<(Common<'a>, usize)>,
    /// Whether the common graph is new since inference last looked, and with it every view.
    all_are_due: bool,
    /// The views that have got facts of their own since then.
    due: Vec<Process>,
}

/// What a look at some graphs found.
#[derive(Default)]
struct Level {
    cycles: Vec<Nogood>,
    pairs: Vec<(Pair, GraphId)>,
    impossible: Vec<CandidateId>,
}

impl<'a> Graphs<'a> {
    pub fn new(layout: &'a Layout<'a>, viewers: Vec<Process>) -> Graphs<'a> {
        Graphs { layout, viewers, common: None, all_are_due: true, due: Vec::new() }
    }

    /// The common graph for what is known now.
    pub fn common(&mut self, known: &Known) -> Result<&Common<'a>, StopReason> {
        let shared_facts = self.shared_facts(known);
        self.common.take_if(|(_, drawn_from)| *drawn_from != shared_facts);
        if self.common.is_none() {
            self.common = Some((Common::new(self.layout, known)?, shared_facts));
            self.all_are_due = true;
        }
        Ok(&self.common.as_ref().expect("it was just drawn").0)
    }

    /// The common graph, if it was drawn for what is known now. Counting the shared facts is enough
    /// to tell, because every other change calls [`Graphs::outdate`].
    pub fn into_graph(self, known: &Known) -> Option<Graph> {
        let shared_facts = self.shared_facts(known);
        let (common, drawn_from) = self.common?;
        (drawn_from == shared_facts).then_some(common.graph)
    }

    fn shared_facts(&self, known: &Known) -> usize {
        match self.layout.family.follows {
            Follows::Nothing => 0,
            _ => known.facts_of(WriteOrder::Shared).len(),
        }
    }

    /// Has inference look at these views from now on.
    pub fn look_at(&mut self, viewers: Vec<Process>) {
        (self.viewers, self.all_are_due) = (viewers, true);
    }

    /// Drops the common graph, as when a source is fixed or facts are taken back, or to free its
    /// memory. It is drawn again when it is next asked for.
    pub fn outdate(&mut self) {
        self.common = None;
    }

    /// Looks at the graphs that have changed.
    fn level(&mut self, known: &Known, choices: &Choices) -> Result<Level, StopReason> {
        self.common(known)?;
        let (layout, mut level) = (self.layout, Level::default());
        let all_are_due = std::mem::take(&mut self.all_are_due);
        let due = std::mem::take(&mut self.due);
        let (common, _) = self.common.as_ref().expect("it was just drawn");
        if all_are_due {
            level.look_at(layout, &common.graph, known, choices)?;
        }
        let mut effort = layout.problem.tuning.cycle_effort * common.graph.size();
        for &viewer in if all_are_due { &self.viewers } else { &due } {
            // At the root one cycle refutes the test, so the other views need no look.
            let has_enough = !level.cycles.is_empty() && (known.is_root() || effort == 0);
            if common.graph.has_cycle() || has_enough {
                break;
            }
            let view = common.view(viewer, known, choices)?;
            effort = effort.saturating_sub(view.size());
            level.look_at(layout, &view, known, choices)?;
        }
        Ok(level)
    }

    fn add(&mut self, mut pairs: Vec<(Pair, GraphId)>, known: &mut Known) {
        // Several views may have found the same shared pair.
        if self.viewers.len() > 1 {
            pairs.sort_unstable();
            pairs.dedup_by_key(|&mut (pair, _)| pair);
        }
        for (pair, found_in) in pairs {
            known.add(pair, Why::Derived(found_in));
            match pair.order {
                WriteOrder::Shared => {}
                WriteOrder::Own(GraphId { viewer: None, .. }) => self.outdate(),
                WriteOrder::Own(GraphId { viewer: Some(viewer), .. }) => self.due.push(viewer),
            }
        }
        self.due.dedup();
    }
}

impl Level {
    fn look_at(
        &mut self,
        layout: &Layout,
        graph: &Graph,
        known: &Known,
        choices: &Choices,
    ) -> Result<(), StopReason> {
        if graph.has_cycle() {
            self.cycles.extend(short_cycles(layout.problem, graph, known)?);
            return Ok(());
        }
        let (family, mut readers) = (&layout.family, layout.readers(graph.id.viewer));
        // On one variable, neighbours in a location give all pairs, and the graph has those.
        let derives = family.orders_writes()
            && !family.is_only_coherence()
            && (family.follows == Follows::Shared || readers.clone().next().is_some());
        let has_open_reads =
            readers.any(|read| choices.is_open(read) && known.source(read).is_none());
        if !derives && !has_open_reads {
            return Ok(());
        }
        // Clocks for short processes are costly, and pay only once the sources are chosen. That
        // happens for all reads at once, so the first tells.
        let is_chosen = choices.open().next().is_none_or(|(_, subject)| match subject {
            Subject::Source(read) => known.source(read).is_some(),
            Subject::Last(_) => !has_open_reads,
        });
        let Some(reach) = Reach::new(layout, graph, is_chosen)? else { return Ok(()) };
        if derives {
            let pairs = new_pairs(layout, graph, &reach, known)?;
            self.pairs.extend(pairs.into_iter().map(|pair| (pair, graph.id)));
        }
        if has_open_reads {
            self.impossible.extend(impossible_candidates(layout, graph, &reach, choices)?);
        }
        Ok(())
    }
}

/// Adds what follows to `known`, for at most this many levels, and returns the cycles of the first
/// level that has any. At the root it also drops impossible candidates, except on the last level:
/// that could fix a source, whose pairs no further level would derive.
pub fn saturate(
    families: &mut [Graphs],
    known: &mut Known,
    choices: &mut Choices,
    levels: usize,
) -> Result<Vec<Nogood>, Halt> {
    for levels_left in (0..levels).rev() {
        let mut changed = false;
        for index in 0..families.len() {
            let mut level = families[index].level(known, choices)?;
            if !level.cycles.is_empty() {
                return Ok(level.cycles);
            }
            let limit = Cause::MAX_FACTS / 2;
            if known.facts().len() + level.pairs.len() > limit {
                return Err(StopReason::TooLarge(format!("over {limit} pairs of writes")).into());
            }
            changed |= !level.pairs.is_empty();
            families[index].add(level.pairs, known);
            level.impossible.sort_unstable();
            let journal = &families[index].layout.problem.journal;
            journal.end_stage(levels_left > 0, known.facts().len());
            if levels_left > 0 && choices.drop(&level.impossible, known)? {
                changed = true;
                families.iter_mut().for_each(Graphs::outdate);
            }
        }
        if !changed {
            break;
        }
    }
    Ok(Vec::new())
}
