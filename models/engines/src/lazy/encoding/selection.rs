//! Asking the solver for a choice of sources, and telling it why one fails.

use rustc_hash::FxHashSet;
use xilab_core::StopReason;

use super::formula::Formula;
use super::implied::GuardedPair;
use super::{Drawn, Encoder, Stage};
use crate::lazy::choices::{Subject, put_last};
use crate::lazy::ids::{Atom, Id, IdVec};
use crate::lazy::inference::Conflict;
use crate::lazy::journal::Origin;
use crate::lazy::known::{Known, Pair, Source, Why};
use crate::presolve::Presolver;
use crate::sat::Solution;

/// Which of a solution's pairs of writes are taken over, beyond those that keep learnt conflicts
/// from coming again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// Those that its candidates imply.
    Sources,
    /// Also those that the solver chose freely. That is the quickest way to a witness if the
    /// encoding had all cycles, but otherwise they may be at fault where the sources are fine.
    Pairs,
}

pub struct Selection {
    pub formula: Formula,
    /// The pairs that the encoding speaks of.
    encoded: Vec<GuardedPair>,
    /// The first atom that it does not know of. Learnt conflicts bring further ones.
    first_new: Atom,
    learnt: FxHashSet<Conflict>,
    /// The learnt conflicts that have pairs, in the order of their finding.
    with_pairs: Vec<Conflict>,
}

impl Selection {
    pub fn new(encoder: &Encoder) -> Result<Selection, StopReason> {
        let formula = Formula::new(encoder.supply.problem, encoder.choices)?;
        Ok(Selection {
            first_new: Atom::new(formula.atoms.count()),
            formula,
            encoded: Vec::new(),
            learnt: FxHashSet::default(),
            with_pairs: Vec::new(),
        })
    }

    /// Adds the clauses of a stage, and says whether it had anything to add.
    pub fn encode(
        &mut self,
        encoder: &Encoder,
        stage: Stage,
        drawn: Drawn,
    ) -> Result<bool, StopReason> {
        let Some(pairs) = encoder.encode(&mut self.formula, stage, self.first_new, drawn)? else {
            return Ok(false);
        };
        (self.encoded, self.first_new) = (pairs, Atom::new(self.formula.atoms.count()));
        Ok(true)
    }

    pub fn solver(&mut self) -> &mut Presolver {
        &mut self.formula.solver
    }

    /// Whether the encoding lets the solver choose any pair freely.
    pub fn has_free_pairs(&self) -> bool {
        self.encoded.iter().any(|pair| pair.candidate.is_none())
    }

    /// Forbids the conflicts, and returns how many of them are new.
    pub fn learn(&mut self, conflicts: Vec<Conflict>) -> usize {
        let (before, mut literals) = (self.learnt.len(), Vec::new());
        for conflict in conflicts {
            if !self.learnt.insert(Conflict { note: None, ..conflict.clone() }) {
                continue;
            }
            let atoms = &mut self.formula.atoms;
            literals.clear();
            literals
                .extend(conflict.candidates.iter().map(|&candidate| atoms.candidate(candidate)));
            literals.extend(conflict.pairs.iter().map(|&pair| atoms.pair(pair)));
            self.formula.forbid(&literals, Origin::Conflict(conflict.note));
            if !conflict.pairs.is_empty() {
                self.with_pairs.push(conflict);
            }
        }
        self.learnt.len() - before
    }

    /// What holds at the root, together with the choices of a solution.
    pub fn assume(&mut self, root: &Encoder, solution: &Solution, trust: Trust) -> Known {
        let (formula, mut known) = (&mut self.formula, root.known.clone());
        if root.choices.open().next().is_some() || formula.solver.clauses_added() > 0 {
            known.begin_assuming();
        }
        let mut is_taken = IdVec::filled(false, root.choices.candidates().len());
        for (choice, subject) in root.choices.open() {
            let mut candidates = root.choices.of(choice);
            let taken =
                candidates.find(|&(id, _)| formula.holds(solution, formula.atoms.candidate(id)));
            let (candidate, source) = taken.expect("a clause asks for some candidate");
            is_taken[candidate] = true;
            match (subject, source) {
                (Subject::Source(read), source) => known.set_source(read, source, Some(candidate)),
                (Subject::Last(variable), Source::Write(last)) => {
                    put_last(
                        &mut known,
                        last,
                        &root.supply.writes[variable],
                        Why::Chosen(candidate),
                    );
                }
                (Subject::Last(_), Source::Initial) => {}
            }
        }
        let mut assumed = FxHashSet::default();
        for &GuardedPair { pair, candidate, .. } in &self.encoded {
            match candidate {
                Some(candidate) if is_taken[candidate] => known.add(pair, Why::Chosen(candidate)),
                None if trust == Trust::Pairs => {
                    let literal = formula.atoms.pair(pair);
                    let is_chosen =
                        formula.value(solution, literal.atom()) == Some(literal.is_positive());
                    if is_chosen && assumed.insert(pair) {
                        known.add(pair, Why::Assumed);
                    }
                }
                Some(_) | None => {}
            }
        }
        // The solution meets each conflict's clause. If it has the conflict's candidates, it
        // reverses one of its pairs, and assuming that one keeps the conflict from coming again.
        for conflict in &self.with_pairs {
            let has_candidates = conflict.candidates.iter().all(|&candidate| is_taken[candidate]);
            if !has_candidates
                || conflict.pairs.iter().any(|pair| assumed.contains(&pair.reversed()))
            {
                continue;
            }
            let is_reversed = |&&pair: &&Pair| {
                let literal = formula.atoms.pair(pair);
                !formula.holds(solution, literal)
            };
            let pair =
                conflict.pairs.iter().find(is_reversed).expect("the solution meets the clause");
            assumed.insert(pair.reversed());
            known.add(pair.reversed(), Why::Assumed);
        }
        known
    }
}
