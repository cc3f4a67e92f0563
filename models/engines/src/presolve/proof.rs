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
    /// Only those that the proof needs.
    clauses: Clauses,
    /// The clauses that the trace starts from, by their ids there.
    starts: Vec<(u32, ClauseId)>,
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
        let mut starts = trace.justify(|number, _| Ok(self.handed[number]))?;
        let clauses = cut_down(&self.clauses, &mut starts);
        Ok(Proof { trace, variables, clauses, starts })
    }
}

/// The clauses that lead to the `starts`. All are numbered anew.
fn cut_down(all: &Clauses, starts: &mut [(u32, ClauseId)]) -> Clauses {
    let mut is_needed = vec![false; all.count()];
    starts.iter().for_each(|&(_, clause)| is_needed[clause as usize] = true);
    for (clause, origin) in all.origins().iter().enumerate().rev() {
        if let (true, &Origin::Resolvent(left, right)) = (is_needed[clause], origin) {
            (is_needed[left as usize], is_needed[right as usize]) = (true, true);
        }
    }
    let (mut needed, mut numbers) = (Clauses::new(true), vec![0; all.count()]);
    for (clause, &origin) in all.origins().iter().enumerate().filter(|one| is_needed[one.0]) {
        let origin = match origin {
            Origin::Given(_) => origin,
            Origin::Resolvent(left, right) => {
                Origin::Resolvent(numbers[left as usize], numbers[right as usize])
            }
        };
        numbers[clause] = needed.push(all.get(clause as ClauseId), origin);
    }
    starts.iter_mut().for_each(|(_, clause)| *clause = numbers[*clause as usize]);
    needed
}

impl Proof {
    /// The presolver's literal for one in the trace.
    pub fn literal(&self, traced: i32) -> i32 {
        traced.signum() * self.variables[traced.unsigned_abs() as usize - 1]
    }

    /// The given clauses that it needs, by how many were given before each.
    pub fn given(&self) -> impl Iterator<Item = usize> {
        self.clauses.origins().iter().filter_map(|origin| match *origin {
            Origin::Given(number) => Some(number as usize),
            Origin::Resolvent(..) => None,
        })
    }

    /// Has `justify` see each clause that the proof needs, in the order of their making. Lists
    /// what it returned for those that the trace starts from, by their ids there.
    pub fn justify<T: Copy>(
        &self,
        mut justify: impl FnMut(&[i32], Because<T>) -> Result<T, StopReason>,
    ) -> Result<Vec<(u32, T)>, StopReason> {
        let (mut results, mut literals) = (Vec::<T>::new(), Vec::new());
        for (&origin, clause) in self.clauses.origins().iter().zip(0..) {
            let because = match origin {
                Origin::Given(number) => Because::Given(number as usize),
                Origin::Resolvent(left, right) => {
                    Because::Resolvent([left, right].map(|parent| results[parent as usize]))
                }
            };
            literals.clear();
            literals.extend(self.clauses.get(clause).iter().map(|one| one.dimacs()));
            results.push(justify(&literals, because)?);
        }
        Ok(self.starts.iter().map(|&(id, clause)| (id, results[clause as usize])).collect())
    }
}
