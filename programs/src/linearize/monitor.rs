//! Deciding linearizability as a history grows.
//!
//! The monitor remembers every way in which the history so far can be explained: the state of
//! the specification, and which open calls have already taken effect. Histories that leave the
//! same explanations have the same futures, so the search can treat them as one.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::history::Mark;
use super::specification::{Ideal, Specification};
use crate::Bound;

/// A set of explanations. That of the empty history is 0.
pub type Knowledge = usize;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Explanation {
    state: Ideal,
    /// By thread: its open call, or the result once that has taken effect.
    open: BTreeMap<usize, Mark>,
}

pub struct Monitor {
    sets: IndexSet<BTreeSet<Explanation>, FxBuildHasher>,
    known: FxHashMap<(Knowledge, usize, Mark), Option<Knowledge>>,
}

impl Monitor {
    pub fn new() -> Self {
        let sets = IndexSet::from_iter([BTreeSet::from([Explanation::default()])]);
        Self { sets, known: FxHashMap::default() }
    }

    pub fn was_used(&self) -> bool {
        !self.known.is_empty()
    }

    /// `None` if the history with this mark has no linearisation.
    pub fn advance(
        &mut self,
        specification: &mut Specification,
        from: Knowledge,
        thread: usize,
        mark: Mark,
    ) -> Result<Option<Knowledge>, Bound> {
        let key = (from, thread, mark.clone());
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let mut pending = Vec::from_iter(self.sets[from].iter().cloned());
        let (mut next, mut seen, mut bytes) = (BTreeSet::new(), BTreeSet::new(), 0);
        while let Some(mut explanation) = pending.pop() {
            match explanation.open.get(&thread) {
                None => _ = explanation.open.insert(thread, mark.clone()),
                Some(effect) if *effect == mark => _ = explanation.open.remove(&thread),
                Some(Mark::Return(_)) => continue,
                // The returning call must take effect now, perhaps after other open ones.
                Some(Mark::Call(_)) => {
                    for later in explanation.successors(specification)? {
                        if seen.insert(later.clone()) {
                            bytes += later.bytes();
                            specification.budget.keep(later.bytes())?;
                            pending.push(later);
                        }
                    }
                    continue;
                }
            }
            next.insert(explanation);
        }
        specification.budget.release(bytes);
        let size: usize = next.iter().map(Explanation::bytes).sum();
        let added = (!next.is_empty()).then(|| self.sets.insert_full(next));
        specification.budget.keep(100 + if matches!(added, Some((_, true))) { size } else { 0 })?;
        Ok(*self.known.entry(key).or_insert(added.map(|(id, _)| id)))
    }
}

impl Explanation {
    fn successors(&self, specification: &mut Specification) -> Result<Vec<Self>, Bound> {
        let mut successors = Vec::new();
        for (&thread, mark) in &self.open {
            let Mark::Call(call) = mark else { continue };
            for &(state, result) in specification.apply(self.state, call)?.iter() {
                let mut open = self.open.clone();
                open.insert(thread, Mark::Return(result));
                successors.push(Self { state, open });
            }
        }
        Ok(successors)
    }

    fn bytes(&self) -> usize {
        450 + 80 * self.open.len()
    }
}
