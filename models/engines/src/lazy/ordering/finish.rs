//! Ordering all the graphs of a model, once every read has a source.

use xilab_check::{self as check, Witness};
use xilab_core::{Model, OpId, StopReason};

use super::linearise::{Ordered, linearise};
use super::placing::{Cuts, Difference, Placing};
use super::write_order;
use crate::grouping::{by_variable, has_write_order};
use crate::lazy::choices::Choices;
use crate::lazy::graphs::{Family, Follows, Layout, updates_with_one_source};
use crate::lazy::ids::{FamilyId, Id, IdVec, Node, Op, Process};
use crate::lazy::inference::{Graphs, Nogood, saturate, short_cycles};
use crate::lazy::journal::Site;
use crate::lazy::known::{Known, Source};
use crate::lazy::problem::Problem;
use crate::outcome::Halt;

/// A witness, or at least one reason why this attempt has none.
pub type Finished = Ordered<Witness>;

pub struct Finisher<'a> {
    pub problem: &'a Problem<'a>,
    pub model: &'a Model,
    pub layouts: &'a IdVec<FamilyId, Layout<'a>>,
    pub choices: &'a mut Choices,
}

/// The views of a witness.
#[derive(Default)]
struct Views {
    shared: Vec<OpId>,
    differences: Vec<(usize, Vec<Difference>)>,
}

impl<'a> Finisher<'a> {
    /// A witness, if a short search finds one. It takes no trouble to say why it fails.
    ///
    /// Ordering needs no derived pairs, only more steps without them, and those steps usually cost
    /// less than inference.
    pub fn guess(&mut self, mut known: Known) -> Result<Option<Witness>, Halt> {
        let (problem, effort) = (self.problem, self.problem.tuning.quick_effort);
        if !updates_with_one_source(problem, &known).is_empty() {
            return Ok(None);
        }
        if let Some(witness) = self.one_run(&mut known, 0, effort)? {
            return Ok(Some(witness));
        }
        let mut families = self.families();
        for family in &mut families {
            let graph = &family.common(&known)?.graph;
            if graph.has_cycle() {
                let no_order = || problem.journal.no_order(Site::Cycle(graph.id, None));
                return if known.is_root() { Err(no_order()) } else { Ok(None) };
            }
        }
        known.begin_guessing();
        Ok(self.attempt(&mut families, &mut known, effort)?.ok())
    }

    /// A witness, or the reasons why there is none. A quick attempt comes first. If that fails by a
    /// decision of its own, inference follows, and then a longer attempt.
    pub fn finish(&mut self, known: &mut Known) -> Result<Finished, Halt> {
        let (problem, tuning) = (self.problem, self.problem.tuning);
        let clash = |reads: [Op; 2]| {
            let causes = reads.map(|read| known.source_cause(read)).into_iter();
            let causes = causes.filter(|cause| !cause.is_root()).collect();
            Nogood { causes, pairs: Vec::new(), site: Site::Updates(reads) }
        };
        let clashes: Vec<_> =
            updates_with_one_source(problem, known).into_iter().map(clash).collect();
        if !clashes.is_empty() {
            return Ok(Err(clashes));
        }
        let mut families = self.families();
        for family in &mut families {
            let graph = &family.common(known)?.graph;
            if graph.has_cycle() {
                return Ok(Err(short_cycles(problem, graph, known)?));
            }
        }
        let mark = known.mark();
        match self.attempt(&mut families, known, tuning.quick_effort)? {
            Err(nogoods) if !nogoods.iter().any(Nogood::is_at_root) => {}
            finished => return Ok(finished),
        }
        if known.undo(mark) {
            families.iter_mut().for_each(Graphs::outdate);
        }
        let cycles = saturate(&mut families, known, self.choices, tuning.levels)?;
        if !cycles.is_empty() {
            return Ok(Err(cycles));
        }
        Ok(self.attempt(&mut families, known, tuning.full_effort)?)
    }

    pub fn has_views_of_processes(&self) -> bool {
        self.layouts.iter().any(|layout| layout.family.scope.per_process())
    }

    /// A guess that often spares the work on each process's view: the sources may fit one run on
    /// one memory. What fails here says nothing about the model.
    pub fn one_run(
        &mut self,
        known: &mut Known,
        levels: usize,
        effort: usize,
    ) -> Result<Option<Witness>, Halt> {
        if !self.has_views_of_processes() {
            return Ok(None);
        }
        let (problem, id) = (self.problem, FamilyId::new(self.layouts.len()));
        let layout = Layout::new(problem, Family::one_run(), id, self.choices);
        let mut family = [Graphs::new(&layout, Vec::new())];
        let mark = known.mark();
        known.begin_guessing();
        let mut order = None;
        if saturate(&mut family, known, self.choices, levels)?.is_empty() {
            order = linearise(&layout, &family[0].common(known)?.graph, known, effort)?.ok();
        }
        known.undo(mark);
        Ok(order.map(|order| {
            let run: Vec<OpId> = operations(&layout, &order).map(Op::id).collect();
            Witness::from_run(problem.test, self.model, &run)
        }))
    }

    fn families(&self) -> Vec<Graphs<'a>> {
        self.layouts.iter().map(|layout| Graphs::new(layout, Vec::new())).collect()
    }

    /// Orders the family that leads, assumes its order of the writes, and orders the others.
    fn attempt(
        &self,
        families: &mut [Graphs],
        known: &mut Known,
        effort: usize,
    ) -> Result<Finished, StopReason> {
        let (mut views, mut writes) = (Views::default(), Vec::new());
        let mut is_settled = vec![false; families.len()];
        if let Some(lead) = write_order::lead(self.layouts.iter().map(|layout| &layout.family)) {
            let layout = families[lead].layout;
            // The lead has all the pairs that coherence asks for, so its order is a coherent one.
            for (index, family) in self.layouts.iter().map(|layout| &layout.family).enumerate() {
                is_settled[index] = match index == lead {
                    true => !family.needs_every_pair(),
                    false => {
                        family.is_only_coherence()
                            && family.follows == Follows::Shared
                            && !family.is_views
                    }
                };
                // Ordering takes the most memory, so the graphs that it does not need go first.
                if index != lead && is_settled[index] {
                    families[index].outdate();
                }
            }
            let order = match self.order_of_lead(&mut families[lead], known, effort)? {
                Ok(order) => order,
                Err(nogoods) => return Ok(Err(nogoods)),
            };
            writes.extend(operations(layout, &order).filter(|&op| self.problem.is_write(op)));
            if layout.family.is_views && is_settled[lead] {
                views.shared = operations(layout, &order).map(Op::id).collect();
            }
            if is_settled.contains(&false) {
                families[lead].outdate();
                let with_sources =
                    self.layouts.iter().any(|l| l.family.follows == Follows::Sources);
                write_order::assume(self.problem, known, &writes, with_sources);
            }
        }
        let mut nogoods = Vec::new();
        for (family, _) in families.iter_mut().zip(is_settled).filter(|(_, is_settled)| !is_settled)
        {
            let (layout, graph) = (family.layout, &family.common(known)?.graph);
            let ordered = if graph.has_cycle() {
                Err(short_cycles(self.problem, graph, known)?)
            } else if layout.family.scope.per_process() {
                self.views_of_processes(family, known, effort)?.map(|found| views = found)
            } else if layout.family.is_views {
                let order = linearise(layout, graph, known, effort)?;
                order.map(|order| views.shared = operations(layout, &order).map(Op::id).collect())
            } else {
                Ok(())
            };
            nogoods.extend(ordered.err().into_iter().flatten());
            if !nogoods.is_empty() && known.is_root() {
                break;
            }
        }
        Ok(if nogoods.is_empty() { Ok(self.witness(known, views, &writes)) } else { Err(nogoods) })
    }

    /// An order of all the lead's nodes. Where each process has a view, it is the longest one's.
    fn order_of_lead(
        &self,
        lead: &mut Graphs,
        known: &Known,
        effort: usize,
    ) -> Result<Ordered<Vec<Node>>, StopReason> {
        let (layout, common) = (lead.layout, lead.common(known)?);
        let length = |&viewer: &Process| self.problem.ops_of(viewer).len();
        let Some(longest) = layout.viewers().into_iter().max_by_key(length) else {
            return linearise(layout, &common.graph, known, effort);
        };
        let view = common.whole_view(longest, known, self.choices)?;
        // The order of the writes will change the common graph, so it can go now.
        lead.outdate();
        linearise(layout, &view, known, effort)
    }

    /// A view for each process. Those that need a search of their own are left in `family.viewers`,
    /// for inference to look at if this attempt fails.
    fn views_of_processes(
        &self,
        family: &mut Graphs,
        known: &Known,
        effort: usize,
    ) -> Result<Ordered<Views>, StopReason> {
        let (layout, common) = (family.layout, family.common(known)?);
        let placing = Placing::new(common);
        let (mut differences, mut nogoods, mut searched) = (Vec::new(), Vec::new(), Vec::new());
        let cuts = Cuts::new(&placing, common);
        for viewer in layout.viewers() {
            self.problem.in_time(viewer.index())?;
            match cuts.without_moving(viewer, known) {
                Some(found) => differences.push((viewer.index(), found)),
                None => searched.push(viewer),
            }
        }
        drop(cuts);

        // Once a view has failed, the others are searched only as long as that is cheap.
        let mut patience = self.problem.tuning.cycle_effort * common.graph.size();
        for &viewer in &searched {
            if patience == 0 {
                break;
            }
            let view = family.common(known)?.view(viewer, known, self.choices)?;
            // With remote edges, two such graphs and a search would be the engine's largest load.
            if layout.has_remote_edges() && self.problem.is_long(viewer) {
                family.outdate();
            }
            match linearise(layout, &view, known, effort)? {
                Ok(order) => {
                    differences.push((viewer.index(), vec![placing.moved(viewer, &view, &order)]))
                }
                Err(found) if known.is_root() || found.iter().any(Nogood::is_at_root) => {
                    return Ok(Err(found));
                }
                Err(found) => nogoods.extend(found),
            }
            if !nogoods.is_empty() {
                patience = patience.saturating_sub(view.size());
            }
        }
        differences.sort_by_key(|&(viewer, _)| viewer);
        let shared = placing.writes.into_iter().map(Op::id).collect();
        family.look_at(searched);
        Ok(if nogoods.is_empty() { Ok(Views { shared, differences }) } else { Err(nogoods) })
    }

    fn witness(&self, known: &Known, views: Views, writes: &[Op]) -> Witness {
        let (test, model) = (self.problem.test, self.model);
        let source = |op| match known.source(op)? {
            Source::Initial => Some(check::Source::Initial),
            Source::Write(write) => Some(check::Source::Write(write.id())),
        };
        let sources = self.problem.ops().map(source).collect();
        let write_order = match has_write_order(model) {
            true => by_variable(test, writes.iter().map(|write| write.id())),
            false => Vec::new(),
        };
        Witness::from_shared(test, model, sources, views.shared, views.differences, write_order)
    }
}

/// The operations among the nodes of a graph that is not a window.
fn operations(layout: &Layout, order: &[Node]) -> impl Iterator<Item = Op> {
    order.iter().filter_map(|&node| layout.op(node))
}
