//! The operations that a family's relations put on one path, whatever the sources are.

use super::family::{Family, Layered};
use super::layout::Layout;
use crate::lazy::ids::{Op, Process};

/// Operations of one process that lie on one path, or on one path for each variable where the
/// scope is per variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Thread(Process, Members);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Members {
    Reads,
    Writes,
    All,
}

impl Layout<'_> {
    /// An operation's thread in the graph of `viewer`, or in the common graph.
    pub fn thread(&self, viewer: Option<Process>, op: Op) -> Option<Thread> {
        let (process, is_write) = (self.problem.process(op), self.problem.is_write(op));
        let (family, is_own) = (&self.family, viewer == Some(process));
        if family.scope.per_process() && !is_own && !is_write {
            return None;
        }
        let by_local_order = (family.local && is_own).then_some(Members::All);
        Some(Thread(process, self.members[usize::from(is_write)].max(by_local_order)?))
    }
}

impl Members {
    /// What a family's relations put on one path with a write, or with a read.
    pub fn of(family: &Family, is_write: bool) -> Option<Members> {
        let on_variable = family.scope.per_variable();
        let of_its_kind = if is_write { Members::Writes } else { Members::Reads };
        let by_relation = family.layered.iter().filter_map(|relation| match relation {
            Layered::Po => Some(Members::All),
            Layered::PoLoc | Layered::Do => on_variable.then_some(Members::All),
            Layered::Ppo | Layered::Sem if on_variable => Some(Members::All),
            Layered::Ppo | Layered::Sem | Layered::KeptTso => Some(of_its_kind),
            Layered::KeptPso => (on_variable || !is_write).then_some(of_its_kind),
            Layered::Wo | Layered::Ao => None,
        });
        by_relation.max()
    }
}
