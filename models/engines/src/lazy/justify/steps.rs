//! The steps of the journal that a proof needs. Those are few, and the others take much memory.

use crate::lazy::ids::{Id, IdVec, StepId};
use crate::lazy::journal::{How, Notes, Origin, Step};

impl Notes {
    /// The steps that a step is made of. They come before it.
    pub(super) fn parts_of(&self, step: StepId) -> impl Iterator<Item = StepId> {
        let (named, members) = match self.steps[step].how {
            How::Edge(..) => ([None, None], 0..0),
            How::Join(first, second) => ([Some(first), Some(second)], 0..0),
            How::Cycle(first, second) => ([Some(first), second], 0..0),
            How::Any(ref range) => ([None, None], range.start as usize..range.end as usize),
        };
        named.into_iter().flatten().chain(self.members[members].iter().copied())
    }

    /// Drops the steps that the clauses of these numbers do not rest on, and numbers the others
    /// anew, in those clauses' `origins` too. Returns how often each step is used.
    pub(super) fn keep_steps_of(
        &mut self,
        clauses: &[usize],
        origins: &mut [Origin],
    ) -> IdVec<StepId, u32> {
        let mut uses = IdVec::<StepId, u32>::filled(0, self.steps.len());
        for &clause in clauses {
            if let Origin::Clash(Some(step)) = origins[clause] {
                uses[step] += 1;
            }
        }
        for step in uses.ids().rev() {
            if uses[step] > 0 {
                self.parts_of(step).for_each(|part| uses[part] += 1);
            }
        }
        let kept: Vec<StepId> = uses.ids().filter(|&step| uses[step] > 0).collect();
        let kept_before = |index: usize| kept.partition_point(|step| step.index() < index);
        let renumber = |step: StepId| StepId::new(kept_before(step.index()));
        let mut members = Vec::new();
        let steps = kept.iter().map(|&step| {
            let how = match self.steps[step].how {
                How::Edge(from, to, colour) => How::Edge(from, to, colour),
                How::Join(first, second) => How::Join(renumber(first), renumber(second)),
                How::Cycle(first, second) => How::Cycle(renumber(first), second.map(renumber)),
                How::Any(_) => {
                    let first = members.len() as u32;
                    members.extend(self.parts_of(step).map(renumber));
                    How::Any(first..members.len() as u32)
                }
            };
            Step { guard: self.steps[step].guard, how }
        });
        self.steps = steps.collect();
        self.members = members;
        self.networks.iter_mut().for_each(|network| network.first = kept_before(network.first));
        for &clause in clauses {
            if let Origin::Clash(Some(step)) = &mut origins[clause] {
                *step = renumber(*step);
            }
        }
        kept.iter().map(|&step| uses[step]).collect()
    }
}
