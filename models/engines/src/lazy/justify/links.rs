//! Why the guards of a clash never hold together.
//!
//! Each link has a **lemma**: where its guard holds, its start is before its end. The lemma of an
//! edge is a short walk, and that of a join is the walks of its parts with a piece of chain between.
//! Parallel links have different walks, so their lemma is one `before` atom that each implies. A
//! walk that grows long is also replaced by such an atom, so a proof is linear in the steps it uses.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use xilab_check::refutation::{self as check, Atom, Order};
use xilab_core::StopReason;

use super::Justifier;
use super::scene::{Picture, Scene};
use super::walk::{Claim, Rules, Walk};
use crate::lazy::encoding::{Guard, Literal};
use crate::lazy::ids::{Id, IdVec, Node, Point, Process, StepId};
use crate::lazy::journal::{How, Step};
use crate::lazy::known::GraphId;
use crate::refute::{Few, Premise, fault};

/// A walk with more nodes or premises is replaced by an atom.
const LONG: usize = 12;

/// Where a lemma holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// In the network's graph, and so in each view if that is a common one.
    Graph,
    View(Process),
    /// In some view. The walk then has no edge, and uses only that not every view has the reverse.
    SomeView,
}

impl Reach {
    fn with(self, other: Reach) -> Reach {
        match (self, other) {
            (Reach::Graph, one) | (one, Reach::Graph) => one,
            _ if self == other => self,
            _ => Reach::SomeView,
        }
    }
}

struct Lemma {
    from: Point,
    to: Point,
    reach: Reach,
    walk: Walk,
}

#[derive(Default)]
pub struct Links {
    lemmas: FxHashMap<StepId, Rc<Lemma>>,
    /// How often each step is still to be used. After that its lemma is dropped. Parallel links
    /// count as a use of each of them, even of one whose lemma is not needed.
    uses: IdVec<StepId, u32>,
    /// By network, and the places of two nodes on one chain.
    pub pieces: FxHashMap<(usize, usize, usize), Rc<Walk>>,
}

impl Links {
    pub fn new(uses: IdVec<StepId, u32>) -> Links {
        Links { uses, ..Links::default() }
    }

    /// Counts one use of a step, and says whether it was the last.
    fn release(&mut self, step: StepId) -> bool {
        self.uses[step] -= 1;
        if self.uses[step] == 0 {
            self.lemmas.remove(&step);
        }
        self.uses[step] == 0
    }
}

/// A network, and its graph at the root.
pub(super) struct Net<'a> {
    pub index: usize,
    pub nodes: &'a [Node],
    pub picture: Picture<'a>,
}

impl Net<'_> {
    fn node(&self, point: Point) -> Node {
        self.nodes[point.index() / 2]
    }

    fn graph(&self, reach: Reach) -> GraphId {
        match reach {
            Reach::View(viewer) => GraphId { viewer: Some(viewer), ..self.picture.id },
            Reach::Graph | Reach::SomeView => self.picture.id,
        }
    }

    fn rules(&self, reach: Reach) -> Rules<'_> {
        self.picture.scene.names.rules(self.graph(reach))
    }
}

impl Justifier<'_> {
    /// The premises that refute the negation of a clause that was made from this clash.
    pub(super) fn clash(
        &mut self,
        scene: &Scene,
        step: StepId,
        clause: &[Literal],
    ) -> Result<Few<Premise>, StopReason> {
        let notes = self.notes;
        let How::Cycle(first, second) = notes.steps[step].how else {
            return Err(fault("a clash has no cycle"));
        };
        let index = notes.networks.partition_point(|network| network.first <= step.index()) - 1;
        let network = &notes.networks[index];
        let net = &Net { index, nodes: &network.nodes, picture: scene.picture(network.graph)? };

        // The clause may have an input of a gate in that gate's place.
        let mut premises = Few::new();
        for literal in
            [first].into_iter().chain(second).flat_map(|s| notes.steps[s].guard.literals())
        {
            if !clause.contains(&!literal) {
                premises.extend(self.by_input(literal.atom(), clause));
            }
        }
        let mut first = self.lemma(net, first)?;
        let (reach, back) = match second.map(|second| self.lemma(net, second)).transpose()? {
            None => (Reach::Graph, (*self.chain(net, first.to, first.from)?).clone()),
            Some(mut second) => {
                if second.reach == Reach::SomeView {
                    std::mem::swap(&mut first, &mut second);
                }
                (second.reach, self.widened(net, &second, first.to, first.from, second.reach)?)
            }
        };
        premises.extend(self.against(net, &first, reach, back));
        if self.links.release(step) {
            notes.parts_of(step).for_each(|part| _ = self.links.release(part));
        }
        Ok(premises)
    }

    /// The conflict of a lemma with a walk from its end back to its start.
    fn against(&mut self, net: &Net, lemma: &Lemma, reach: Reach, back: Walk) -> Few<Premise> {
        if lemma.reach == Reach::SomeView {
            let reverse = self.draft.ends(Order::EveryView, back);
            return lemma.walk.premises.iter().copied().chain(reverse.premises).collect();
        }
        let rules = net.rules(lemma.reach.with(reach));
        self.draft.close(rules.order, rules.placed(lemma.walk.clone().then(&back)))
    }

    /// A lemma's walk, from an earlier point of its first chain to a later one of its last.
    fn widened(
        &mut self,
        net: &Net,
        lemma: &Lemma,
        from: Point,
        to: Point,
        reach: Reach,
    ) -> Result<Walk, StopReason> {
        let (before, after) = (self.chain(net, from, lemma.from)?, self.chain(net, lemma.to, to)?);
        let walk = (*before).clone().then(&lemma.walk).then(&after);
        Ok(if reach == Reach::Graph { walk } else { net.rules(reach).placed(walk) })
    }

    /// The lemma of a step, after those of its parts. A row of gates is as long as its chain, so
    /// this does not recurse.
    fn lemma(&mut self, net: &Net, wanted: StepId) -> Result<Rc<Lemma>, StopReason> {
        let mut waiting = vec![wanted];
        while let Some(&step) = waiting.last() {
            if self.links.lemmas.contains_key(&step) {
                waiting.pop();
                continue;
            }
            net.picture.layout.problem.in_time(step.index())?;
            let (steps, lemmas) = (self.parts(step), &self.links.lemmas);
            let parts: Option<Vec<_>> =
                steps.iter().map(|part| lemmas.get(part).cloned()).collect();
            let Some(parts) = parts else {
                waiting.extend(steps);
                continue;
            };
            let Step { guard, ref how } = self.notes.steps[step];
            let guards = steps.iter().map(|&part| self.notes.steps[part].guard).collect_vec();
            let lemma = match (how, &parts[..]) {
                (&How::Edge(from, to, colour), _) => {
                    let reach = colour.map_or(Reach::Graph, Reach::View);
                    let picture = net.picture.scene.picture(net.graph(reach))?;
                    let ends = [from, to].map(|point| picture.seen(net.node(point)));
                    let walk = match guard.single() {
                        Some(literal) => self.guarded_edge(&picture, ends, literal)?,
                        None => self.root_edge(&picture, ends)?,
                    };
                    Rc::new(Lemma { from, to, reach, walk })
                }
                (_, [only]) => only.clone(),
                (How::Join(..), [first, second]) => {
                    let (from, to, reach) = (first.from, second.to, first.reach.with(second.reach));
                    let mut walk =
                        self.widened(net, first, from, second.from, reach)?.then(&second.walk);
                    walk.premises.insert_many(0, self.unwrapped(guard, [guards[0], guards[1]]));
                    let rules = net.rules(reach);
                    let walk = self.shortened(&rules, guard, rules.placed(walk))?;
                    Rc::new(Lemma { from, to, reach, walk })
                }
                _ => Rc::new(self.any(net, guard, &parts, &guards)?),
            };
            self.links.lemmas.insert(step, lemma);
            self.notes.parts_of(step).for_each(|part| _ = self.links.release(part));
            waiting.pop();
        }
        Ok(self.links.lemmas[&wanted].clone())
    }

    /// The steps that a step needs. Of parallel links those are one for each input of the gate.
    fn parts(&self, step: StepId) -> Vec<StepId> {
        let guard_of = |step: StepId| self.notes.steps[step].guard;
        let parts = || self.notes.parts_of(step);
        if !matches!(self.notes.steps[step].how, How::Any(_)) {
            return parts().collect();
        }
        if let Some(enough) = parts().find(|&one| guard_of(one) == guard_of(step)) {
            return vec![enough];
        }
        // Without a gate, two of the members have a literal and its negation.
        let inputs = guard_of(step).single().map(|gate| self.literals.atoms.inputs(gate.atom()));
        let is_input = |&member: &StepId| {
            inputs.is_none_or(|inputs| inputs.binary_search(&guard_of(member)).is_ok())
        };
        parts().filter(is_input).unique_by(|&one| guard_of(one)).collect()
    }

    /// The lemma of parallel links: the earliest of their starts is before the latest of their ends.
    fn any(
        &mut self,
        net: &Net,
        guard: Guard,
        parts: &[Rc<Lemma>],
        guards: &[Guard],
    ) -> Result<Lemma, StopReason> {
        let (mut from, mut to, mut reach) = (parts[0].from, parts[0].to, Reach::Graph);
        for part in parts {
            (from, to, reach) = (from.min(part.from), to.max(part.to), reach.with(part.reach));
        }
        let rules = net.rules(reach);
        let [first, last] =
            [from, to].map(|at| rules.conditions.place(net.picture.name(net.node(at))));
        let literal = match reach {
            Reach::SomeView => -self.draft.literal(Atom::Before(rules.order, last, first)),
            _ => self.draft.literal(Atom::Before(rules.order, first, last)),
        };
        let mut cases = Few::new();
        for (part, &input) in parts.iter().zip(guards) {
            let mut premises = self.split(input);
            premises.extend(if reach == Reach::SomeView {
                let (after, before) =
                    (self.chain(net, part.to, to)?, self.chain(net, from, part.from)?);
                let back = (*after).clone().to(first).given([(-literal).into()]).then(&before);
                let is_same =
                    part.reach == reach && (part.walk.first(), part.walk.last()) == (first, last);
                if is_same {
                    part.walk.premises.clone()
                } else {
                    self.against(net, part, Reach::Graph, back)
                }
            } else {
                let walk = self.widened(net, part, from, to, reach)?;
                self.claim_ends(rules.order, walk).premises
            });
            let input = self.conjunction(input);
            cases.extend(self.implied(&[input], Claim { literal, premises })?.premises);
        }
        cases.extend(guard.single().map(|gate| self.some_input(gate.atom())));
        let guard = self.literals_of(guard);
        let claim = self.implied(&guard, Claim { literal, premises: cases })?;
        Ok(Lemma { from, to, reach, walk: Walk::at(first).to(last).given([claim]) })
    }

    /// That a walk's first node is before its last, unless the walk says just that.
    fn claim_ends(&mut self, order: Order, walk: Walk) -> Claim {
        let literal = self.draft.literal(Atom::Before(order, walk.first(), walk.last()));
        if walk.uses.contains(&literal) {
            return Claim { literal, premises: walk.premises };
        }
        self.draft.ends(order, walk)
    }

    /// The same claim from one clause: that these literals imply it.
    pub(super) fn implied(
        &mut self,
        by: &[check::Literal],
        claim: Claim,
    ) -> Result<Claim, StopReason> {
        let Claim { literal, premises } = claim;
        if by.contains(&literal) {
            return Ok(literal.into());
        }
        let clause = by.iter().map(|given| -given).chain([literal]);
        Ok(Claim { literal, premises: smallvec![self.draft.derive(clause, &premises)?] })
    }

    pub(super) fn shortened(
        &mut self,
        rules: &Rules,
        guard: Guard,
        walk: Walk,
    ) -> Result<Walk, StopReason> {
        let (first, last) = (walk.first(), walk.last());
        if walk.size() <= LONG || first == last {
            return Ok(walk);
        }
        let (guard, claim) = (self.literals_of(guard), self.claim_ends(rules.order, walk));
        Ok(Walk::at(first).to(last).given([self.implied(&guard, claim)?]))
    }
}
