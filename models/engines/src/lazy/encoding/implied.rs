//! The pairs of writes that hold under a guard.

use xilab_core::StopReason;

use super::atoms::Atoms;
use super::guard::Literal;
use crate::lazy::choices::{Choices, Subject};
use crate::lazy::graphs::{Graph, Layout};
use crate::lazy::ids::{CandidateId, Id};
use crate::lazy::inference::latest_before;
use crate::lazy::known::{Pair, WriteOrder};
use crate::lazy::reachability::Reach;
use crate::lazy::supply::Supply;

/// A pair that holds in some executions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GuardedPair {
    pub pair: Pair,
    /// It holds where this candidate is taken. Without one it has an atom of its own.
    pub candidate: Option<CandidateId>,
    /// Whether one of its writes is then a source, which makes it a pair of `so`.
    pub is_seen: bool,
}

impl GuardedPair {
    pub fn literal(self, atoms: &mut Atoms) -> Literal {
        match self.candidate {
            Some(candidate) => atoms.candidate(candidate),
            None => atoms.pair(self.pair),
        }
    }
}

/// A read's source overwrites the writes that lead to the read.
pub fn by_sources(
    layout: &Layout,
    graph: &Graph,
    reach: &Reach,
    choices: &Choices,
    pairs: &mut Vec<GuardedPair>,
) -> Result<(), StopReason> {
    let (order, mut latest) = (layout.write_order(graph.id.viewer), Vec::new());
    for read in layout.readers(graph.id.viewer).filter(|&read| choices.is_open(read)) {
        latest_before(layout, reach, read, &mut latest);
        let leads = latest.iter().map(|&block| (read, graph.blocks[block].write, graph.id));
        layout.problem.journal.note(|notes| notes.leads.extend(leads));
        for (candidate, source) in choices.of_read(read) {
            layout.problem.in_time(candidate.index())?;
            let Some(after) = source.write() else { continue };
            let earlier = latest.iter().map(|&block| graph.blocks[block].write);
            let pair = |before| GuardedPair {
                candidate: Some(candidate),
                pair: Pair { order, before, after },
                is_seen: true,
            };
            pairs.extend(earlier.filter(|&before| before != after).map(pair));
        }
    }
    Ok(())
}

/// The write that a final condition takes follows the others to its variable.
pub fn by_last_writes(choices: &Choices, supply: &Supply, pairs: &mut Vec<GuardedPair>) {
    for (choice, subject) in choices.open() {
        let Subject::Last(variable) = subject else { continue };
        let writes = &supply.writes[variable];
        if writes.len() > supply.problem.tuning.few_writes {
            continue;
        }
        for (candidate, source) in choices.of(choice) {
            let after = source.write().expect("the candidates for a last write are writes");
            let order = WriteOrder::Shared;
            let pair = |before| GuardedPair {
                candidate: Some(candidate),
                pair: Pair { order, before, after },
                is_seen: false,
            };
            pairs.extend(writes.iter().copied().filter(|&before| before != after).map(pair));
        }
    }
}
