//! The part of a proof that lies before the solver's own: from the given clauses to those handed over.

use xilab_core::{Deadline, StopReason};

use super::clauses::{ClauseId, Clauses, Origin};
use super::{Presolver, State};
use crate::refute::Trace;

/// Why a clause of the proof holds.
pub enum Because<T> {
    /// So many clauses were given before it.
    Given(usize),
    /// It is the resolvent of the clauses that these stand for.
    Resolvent([T; 2]),
}

/// Why a presolver's clauses have no solution.
pub struct Proof {
    pub trace: Trace,
    /// By the solver's variable, from 0: the presolver's.
    variables: Vec<i32>,
    clauses: Clauses,
    handed: Vec<ClauseId>,
}

impl Presolver {
    /// For one that is traced, and has found no solution.
    pub fn into_proof(self, deadline: Deadline) -> Result<Proof, StopReason> {
        let mut variables = Vec::new();
        for (&state, variable) in self.states.iter().zip(1..) {
            if let State::Handed(number) = state {
                variables.resize(variables.len().max(number as usize), 0);
                variables[number as usize - 1] = variable;
            }
        }
        let trace = Trace::of(self.solver, deadline)?;
        Ok(Proof { trace, variables, clauses: self.clauses, handed: self.handed })
    }
}

impl Proof {
    /// The presolver's literal for one in the trace.
    pub fn literal(&self, traced: i32) -> i32 {
        traced.signum() * self.variables[traced.unsigned_abs() as usize - 1]
    }

    /// Has `justify` see each clause that the proof needs, in the order of their making. Lists
    /// what it returned for those that the trace starts from, by their ids there.
    pub fn justify<T: Copy>(
        &self,
        mut justify: impl FnMut(&[i32], Because<T>) -> Result<T, StopReason>,
    ) -> Result<Vec<(u32, T)>, StopReason> {
        let origins = self.clauses.origins.as_deref().unwrap_or_default();
        let used = self.trace.justify(|number, _| Ok(self.handed[number] as usize))?;
        let mut is_needed = vec![false; origins.len()];
        used.iter().for_each(|&(_, clause)| is_needed[clause] = true);
        for (clause, origin) in origins.iter().enumerate().rev() {
            if let (true, &Origin::Resolvent(left, right)) = (is_needed[clause], origin) {
                (is_needed[left as usize], is_needed[right as usize]) = (true, true);
            }
        }
        let (mut results, mut literals) = (vec![None; origins.len()], Vec::new());
        let done = |result: Option<T>| result.expect("a needed clause comes before its uses");
        for (clause, &origin) in origins.iter().enumerate().filter(|one| is_needed[one.0]) {
            let because = match origin {
                Origin::Given(number) => Because::Given(number as usize),
                Origin::Resolvent(left, right) => {
                    Because::Resolvent([left, right].map(|parent| done(results[parent as usize])))
                }
            };
            literals.clear();
            literals.extend(self.clauses.get(clause as ClauseId).iter().map(|one| one.dimacs()));
            results[clause] = Some(justify(&literals, because)?);
        }
        Ok(used.into_iter().map(|(id, clause)| (id, done(results[clause]))).collect())
    }
}
