//! The conflicts that the solver has learnt: each is a cycle, with the paths behind its pairs.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use xilab_core::StopReason;

use super::Justifier;
use super::scene::{Assumptions, Names, Scene};
use crate::lazy::choices::Subject;
use crate::lazy::ids::{FactId, Id};
use crate::lazy::journal::Site;
use crate::lazy::known::{Fact, Pair, Why};
use crate::refute::{Few, Premise};

/// One scene for some conflicts that were found together. It has the assumptions of them all, and
/// each conflict looks only at the edges of its own.
pub struct Batch<'a> {
    pub conflicts: std::ops::Range<usize>,
    scene: Scene<'a>,
    /// The scene's numbers for the engine's facts, and for the pairs that the lineariser decided.
    facts: FxHashMap<FactId, FactId>,
    decided: FxHashMap<Pair, FactId>,
}

impl<'a> Justifier<'a> {
    /// The batch of a conflict. Runs of updates depend on all sources, so there each is alone.
    pub(super) fn batch(&self, names: &'a Names<'a>, index: usize) -> Batch<'a> {
        let all = &self.notes.conflicts;
        let conflicts = match (names.root.supply.problem.test.has_updates(), all[index].batch) {
            (true, _) => index..index + 1,
            (false, first) => first..all.partition_point(|conflict| conflict.batch <= first),
        };
        let (noted, mut known) = (&all[conflicts.clone()], names.root.known.clone());
        known.begin_assuming();
        for &candidate in noted.iter().flat_map(|conflict| &conflict.candidates) {
            if let (Subject::Source(read), source) = self.candidate(candidate) {
                known.set_source(read, source, Some(candidate));
            }
        }
        let mut add = |pair, why| {
            known.add(pair, why);
            FactId::new(known.facts().len() - 1)
        };
        let facts = noted.iter().flat_map(|conflict| &conflict.facts);
        let facts = facts.sorted_unstable_by_key(|(id, _)| *id).dedup_by(|a, b| a.0 == b.0);
        let facts = facts.map(|&(id, Fact { pair, why })| (id, add(pair, why))).collect();
        let decided = noted.iter().flat_map(|conflict| &conflict.decided).unique();
        let decided = decided.map(|&pair| (pair, add(pair, Why::Assumed))).collect();
        Batch { conflicts, scene: Scene::new(names, Cow::Owned(known)), facts, decided }
    }

    /// The premises that refute a conflict's candidates and pairs.
    pub(super) fn conflict(
        &mut self,
        root: &Scene,
        batch: &Batch,
        index: usize,
    ) -> Result<Few<Premise>, StopReason> {
        let (noted, scene) = (&self.notes.conflicts[index], &batch.scene);
        let (mut premises, mut sources) = (Few::new(), Vec::new());
        for &candidate in &noted.candidates {
            premises.extend(self.taken(candidate)?.premises);
            if let (Subject::Source(read), source) = self.candidate(candidate) {
                sources.push((read, source));
            }
        }
        sources.sort_unstable();
        let facts = noted
            .facts
            .iter()
            .map(|(id, _)| batch.facts[id])
            .sorted_unstable()
            .dedup()
            .collect_vec();
        let decided = noted.decided.iter().map(|pair| batch.decided[pair]);
        let assumed =
            Assumptions { sources, facts: facts.iter().copied().chain(decided).collect() };
        for fact in facts {
            let Fact { pair, why } = scene.known.facts()[fact];
            match why {
                Why::Derived(graph) => {
                    let mut picture = scene.picture(graph)?;
                    (picture.facts, picture.assumptions) = (fact.index(), Some(&assumed));
                    premises.extend(self.derived(&picture, pair)?.premises);
                }
                Why::Chosen(candidate) => {
                    let taken = self.taken(candidate)?.literal.into();
                    let claim = match self.candidate(candidate).0 {
                        Subject::Last(_) => self.co(pair.before, pair.after, [taken]),
                        Subject::Source(read) => {
                            let later = (read, pair.after, taken);
                            self.by_path(root, pair.before, later, |order| order == pair.order)?
                        }
                    };
                    premises.extend(claim.premises);
                }
                Why::Last | Why::Assumed => {}
            }
        }
        premises.extend(self.cycle(scene, noted.site, Some(&assumed))?);
        Ok(premises)
    }

    pub(super) fn cycle(
        &mut self,
        scene: &Scene,
        site: Site,
        assumptions: Option<&Assumptions>,
    ) -> Result<Few<Premise>, StopReason> {
        match site {
            Site::Updates(reads) => self.rival_updates(scene, reads),
            Site::Cycle(..) if let Some(write) = scene.runs.stray => self.circle(scene, write),
            Site::Cycle(graph, through) => {
                let mut picture = scene.picture(graph)?;
                picture.assumptions = assumptions;
                let cycle = picture.cycle(through)?;
                let walk = self.walk(&picture, cycle[0].from, &cycle)?;
                Ok(self.draft.close(picture.rules.order, walk))
            }
        }
    }
}
