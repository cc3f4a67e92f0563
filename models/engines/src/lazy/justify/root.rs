//! What holds at the root: sources, pairs, and the candidates that were dropped.
//!
//! Inference goes in **stages**, each of which ends by dropping candidates. A conclusion rests on
//! the graphs as they were in its stage, and drawing those takes time. So a conclusion is only
//! promised where it is used. The promises are kept at the end, from the last stage to the first.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::smallvec;
use xilab_check::refutation::{Atom, Literal, Node, Reason};
use xilab_core::{StopReason, Value, Variable};

use super::edges::no_reason;
use super::scene::Scene;
use super::walk::{Claim, Walk};
use super::{Justifier, source_atom};
use crate::lazy::graphs::{Follows, updates_with_one_source};
use crate::lazy::ids::{FactId, Id, Op};
use crate::lazy::journal::{Dropped, Notes};
use crate::lazy::known::{Fact, Known, Pair, Source, Why, WriteOrder};
use crate::lazy::supply::Supply;
use crate::refute::{Draft, Few, Premise};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Conclusion {
    Fact(FactId),
    /// By its place in the journal.
    Drop(usize),
}

#[derive(Default)]
pub struct Promises {
    /// The places of the drops in the journal, by read and then by source.
    drops: Vec<u32>,
    made: FxHashMap<Conclusion, Premise>,
    /// Those that are yet to be kept, by stage.
    open: BTreeMap<usize, Vec<Conclusion>>,
    sources: FxHashMap<Op, (Literal, Premise)>,
}

impl Promises {
    pub fn new(notes: &Notes) -> Promises {
        let mut drops: Vec<u32> = (0..notes.drops.len() as u32).collect();
        drops.sort_by_key(|&index| notes.drops[index as usize].read);
        Promises { drops, ..Promises::default() }
    }
}

/// The clause that a read has one of its candidates.
pub fn read_clause(draft: &mut Draft, supply: &Supply, read: Op) -> Premise {
    let literals = supply.sources(read).map(|source| draft.literal(source_atom(read, source)));
    let literals: Vec<Literal> = literals.collect();
    draft.give(literals, Reason::Read(read.id()))
}

/// The clause that one of the writes of this value is the last, as a final condition asks.
pub fn final_clause(draft: &mut Draft, supply: &Supply, cell: (Variable, Value)) -> Premise {
    let index = supply.problem.test.finals().iter().position(|&other| other == cell);
    let literals = supply.writes_of(cell.0, cell.1).map(|w| draft.literal(Atom::Last(w.id())));
    let literals: Vec<Literal> = literals.collect();
    draft.give(literals, Reason::Final(index.expect("it is a final condition") as u32))
}

impl Justifier<'_> {
    fn drops_of(&self, read: Op) -> impl Iterator<Item = usize> {
        let (drops, read_of) =
            (&self.promises.drops, |&index: &u32| self.notes.drops[index as usize].read);
        let from_here = drops[drops.partition_point(|index| read_of(index) < read)..].iter();
        from_here.take_while(move |index| read_of(index) == read).map(|&index| index as usize)
    }

    /// The premises by which a read has one of the candidates that were not dropped.
    pub(super) fn candidates_left(&mut self, read: Op) -> Few<Premise> {
        let mut premises = Few::new();
        for index in Vec::from_iter(self.drops_of(read)) {
            let literal = self.draft.literal(source_atom(read, self.notes.drops[index].source));
            premises.push(self.promise(Conclusion::Drop(index), -literal));
        }
        premises.push(read_clause(&mut self.draft, self.names.root.supply, read));
        premises
    }

    /// A read that has lost all its candidates.
    pub(super) fn starved_read(&self) -> Option<Op> {
        let supply = self.names.root.supply;
        let mut reads = itertools::Itertools::dedup(self.notes.drops.iter().map(|drop| drop.read));
        reads.find(|&read| self.drops_of(read).count() == supply.sources(read).count())
    }

    pub(super) fn root_source(&mut self, read: Op, source: Source) -> Result<Claim, StopReason> {
        let (literal, premise) = match self.promises.sources.get(&read) {
            Some(&known) => known,
            None => {
                let literal = self.draft.literal(source_atom(read, source));
                let premises = self.candidates_left(read);
                let found = (literal, self.draft.derive([literal], &premises)?);
                *self.promises.sources.entry(read).or_insert(found)
            }
        };
        Ok(Claim { literal, premises: smallvec![premise] })
    }

    pub(super) fn root_fact(&mut self, fact: FactId, literal: Literal) -> Claim {
        Claim { literal, premises: smallvec![self.promise(Conclusion::Fact(fact), literal)] }
    }

    fn promise(&mut self, conclusion: Conclusion, literal: Literal) -> Premise {
        let stage = self.stage_of(conclusion);
        *self.promises.made.entry(conclusion).or_insert_with(|| {
            self.promises.open.entry(stage).or_default().push(conclusion);
            self.draft.promise(literal)
        })
    }

    fn stage_of(&self, conclusion: Conclusion) -> usize {
        self.notes.stages.partition_point(|&(drops, facts)| match conclusion {
            Conclusion::Fact(fact) => facts <= fact.index(),
            Conclusion::Drop(index) => drops <= index,
        })
    }

    /// The scene is the one at the end of inference.
    pub(super) fn keep_promises<'s>(&mut self, mut scene: Scene<'s>) -> Result<(), StopReason> {
        let mut source_count = scene.known.sources().count();
        while let Some((&stage, _)) = self.promises.open.last_key_value() {
            // The graphs of a later stage will do if they have the same sources.
            if stage < self.notes.stages.len() {
                let known = self.known_in(stage);
                let count = known.sources().count();
                if std::mem::replace(&mut source_count, count) != count {
                    scene = Scene::new(scene.names, Cow::Owned(known));
                }
            }
            while let Some(conclusion) = self.promises.open.get_mut(&stage).and_then(Vec::pop) {
                self.names.root.supply.problem.deadline.check()?;
                let premises = match conclusion {
                    Conclusion::Fact(fact) => self.why_fact(&scene, fact)?.premises,
                    Conclusion::Drop(index) => self.why_dropped(&scene, stage, index)?,
                };
                self.draft.keep(self.promises.made[&conclusion], &premises)?;
            }
            self.promises.open.remove(&stage);
        }
        Ok(())
    }

    /// The first two updates that got one source. What was inferred after that takes it for
    /// granted that there are no such two, so it is of no use.
    pub(super) fn first_rivals(&self) -> Option<[Op; 2]> {
        let root = &self.names.root;
        let rivals = |known: &Known| updates_with_one_source(root.supply.problem, known).pop();
        let last = rivals(root.known)?;
        (0..self.notes.stages.len()).find_map(|stage| rivals(&self.known_in(stage))).or(Some(last))
    }

    /// What was known just before a stage dropped its candidates.
    fn known_in(&self, stage: usize) -> Known {
        let (root, (_, facts)) = (&self.names.root, self.notes.stages[stage]);
        let drops = stage.checked_sub(1).map_or(0, |before| self.notes.stages[before].0);
        let mut known = Known::nothing(root.supply.problem.size());
        for (read, source) in root.known.sources() {
            if self.drops_of(read).all(|index| index < drops) {
                known.set_source(read, source, None);
            }
        }
        root.known.facts().iter().take(facts).for_each(|fact| known.add(fact.pair, fact.why));
        known
    }

    fn why_fact(&mut self, scene: &Scene, fact: FactId) -> Result<Claim, StopReason> {
        let Fact { pair, why } = scene.known.facts()[fact];
        match why {
            Why::Derived(graph) => {
                let mut picture = scene.picture(graph)?;
                picture.facts = fact.index();
                self.derived(&picture, pair)
            }
            Why::Last => {
                let (supply, literal) =
                    (self.names.root.supply, self.draft.literal(Atom::Last(pair.after.id())));
                let last = supply.problem.operation(pair.after);
                let premises =
                    smallvec![final_clause(&mut self.draft, supply, (last.variable, last.value))];
                Ok(self.co(pair.before, pair.after, [Claim { literal, premises }]))
            }
            Why::Chosen(_) | Why::Assumed => Err(no_reason()),
        }
    }

    /// The read leads to its source, or the end of that source leads to the read.
    fn why_dropped(
        &mut self,
        scene: &Scene,
        stage: usize,
        index: usize,
    ) -> Result<Few<Premise>, StopReason> {
        let Dropped { read, source, overwriter, graph } = self.notes.drops[index];
        let mut picture = scene.picture(graph)?;
        picture.facts = self.notes.stages.get(stage).map_or(usize::MAX, |&(_, facts)| facts);
        let walk = match (source, overwriter) {
            (Source::Write(write), None) => {
                self.walk_between(&picture, read.into(), write.into())?
            }
            (Source::Initial, None) => return Err(no_reason()),
            (_, Some(after)) => {
                let order = match picture.layout.family.follows {
                    Follows::Shared => WriteOrder::Shared,
                    _ => WriteOrder::Own(graph),
                };
                let pair = source.write().map(|before| Pair { order, before, after });
                let pair = pair.map(|pair| self.derived(&picture, pair)).transpose()?;
                let end = self.names.end(picture.layout.problem.variable(read), source);
                let walk = Walk::at(end).to(Node::op(after.id())).given(pair);
                walk.then(&self.walk_between(&picture, after.into(), read.into())?)
            }
        };
        let taken = self.draft.literal(source_atom(read, source));
        Ok(self.draft.close(picture.rules.order, walk.given([taken.into()])))
    }
}
