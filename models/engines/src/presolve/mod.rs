//! A solver that first eliminates the variables which only pass a value on.
//!
//! An encoding has about ten clauses for each one that makes its test hard. CaDiCaL can eliminate
//! the rest itself, but it takes several times the time and memory, as it first prepares each
//! clause for a search. So clauses wait here, and only what a `pass` over them leaves is handed over.
//!
//! The methods are bounded variable elimination, subsumption and self-subsuming resolution. Each
//! new clause is a resolvent of two others, so clauses without a solution stay without one, and a
//! refutation can follow each step.

mod clauses;
mod eliminate;
mod pass;
mod prefer;
mod proof;
mod subsume;
#[cfg(test)]
mod tests;

use std::io;
use std::ops::Range;

use xilab_core::{Deadline, StopReason};

use self::clauses::{ClauseId, Clauses, Literal, Origin};
use self::pass::Pass;
pub use self::proof::Because;
use crate::sat::{Answer, Solution, Solver};

/// About what a pass takes for a variable and for a clause.
const BYTES_PER_VARIABLE: usize = 100;
const BYTES_PER_CLAUSE: usize = 60;

#[derive(Clone, Copy)]
enum State {
    /// The solver does not have it, and it is not eliminated.
    Free,
    /// The solver has it under this number. It is then never eliminated here.
    Handed(i32),
    /// This entry of `Presolver::eliminations` has its clauses.
    Eliminated(u32),
}

struct Elimination {
    variable: u32,
    /// Its clauses are these entries of `Presolver::set_aside`.
    clauses: Range<u32>,
}

pub struct Presolver {
    pub solver: Solver,
    clauses: Clauses,
    /// By variable.
    states: Vec<State>,
    /// How many clauses were given.
    given: u32,
    /// The clauses that no pass has seen.
    waiting: Vec<ClauseId>,
    /// The clauses that the solver has, in its order.
    handed: Vec<ClauseId>,
    eliminations: Vec<Elimination>,
    set_aside: Vec<ClauseId>,
    /// Room for the clause that is being added.
    clause: Vec<Literal>,
}

impl Presolver {
    /// If it `is_traced`, it can give a proof.
    pub fn new(is_traced: bool) -> io::Result<Presolver> {
        Ok(Presolver {
            solver: if is_traced { Solver::tracing()? } else { Solver::new() },
            clauses: Clauses::new(is_traced),
            states: Vec::new(),
            given: 0,
            waiting: Vec::new(),
            handed: Vec::new(),
            eliminations: Vec::new(),
            set_aside: Vec::new(),
            clause: Vec::new(),
        })
    }

    /// A new variable. Clauses may have no others.
    pub fn fresh(&mut self) -> i32 {
        self.states.push(State::Free);
        self.states.len() as i32
    }

    pub fn add(&mut self, clause: impl IntoIterator<Item = i32>) {
        let literals = &mut self.clause;
        literals.clear();
        literals.extend(clause.into_iter().map(Literal::from_dimacs));
        literals.sort_unstable();
        literals.dedup();
        if !literals.windows(2).any(|pair| pair[0] == !pair[1]) {
            self.waiting.push(self.clauses.push(literals, Origin::Given(self.given)));
        }
        self.given += 1;
    }

    pub fn clauses_added(&self) -> usize {
        self.given as usize
    }

    /// Gives the solver what a pass leaves of the waiting clauses. The pass takes about `effort`
    /// steps for each of them at most.
    pub fn hand_over(&mut self, effort: usize, deadline: Deadline) -> Result<(), StopReason> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        self.restore();
        if effort > 0 {
            self.simplify(effort, deadline)?;
        }
        for (step, clause) in std::mem::take(&mut self.waiting).into_iter().enumerate() {
            deadline.check_at(step)?;
            self.hand(clause);
        }
        Ok(())
    }

    /// Without the memory for a pass, the clauses stay as they are.
    fn simplify(&mut self, effort: usize, deadline: Deadline) -> Result<(), StopReason> {
        let (count, variables) = (self.waiting.len(), self.states.len());
        if deadline.reserve(variables * BYTES_PER_VARIABLE + count * BYTES_PER_CLAUSE).is_err() {
            return Ok(());
        }
        let first = self.eliminations.len();
        let mut pass = Pass::new(&mut self.clauses, &self.waiting, variables);
        let may_go = |variable: usize| matches!(self.states[variable], State::Free);
        pass.run(effort.saturating_mul(count), deadline, may_go, |variable, clauses| {
            let first = self.set_aside.len() as u32;
            self.set_aside.extend(clauses);
            let clauses = first..self.set_aside.len() as u32;
            self.eliminations.push(Elimination { variable: variable as u32, clauses });
        })?;
        self.waiting = (0..).zip(&pass.is_live).filter(|one| *one.1).map(|one| one.0).collect();
        for (index, elimination) in self.eliminations.iter().enumerate().skip(first) {
            self.states[elimination.variable as usize] = State::Eliminated(index as u32);
        }
        Ok(())
    }

    /// An eliminated variable that a new clause speaks of gets its clauses back. Those may in turn
    /// speak of variables that were eliminated after it.
    fn restore(&mut self) {
        let mut next = 0;
        while let Some(&clause) = self.waiting.get(next) {
            for literal in self.clauses.get(clause) {
                if let State::Eliminated(index) = self.states[literal.variable()] {
                    self.states[literal.variable()] = State::Free;
                    let entries = std::mem::take(&mut self.eliminations[index as usize].clauses);
                    self.waiting.extend(entries.map(|entry| self.set_aside[entry as usize]));
                }
            }
            next += 1;
        }
    }

    fn hand(&mut self, clause: ClauseId) {
        for literal in self.clauses.get(clause) {
            if let state @ State::Free = &mut self.states[literal.variable()] {
                *state = State::Handed(self.solver.fresh());
            }
        }
        self.solver.add(self.clauses.get(clause).iter().map(|literal| {
            let State::Handed(number) = self.states[literal.variable()] else {
                unreachable!("a live clause has no eliminated variable")
            };
            if literal.is_positive() { number } else { -number }
        }));
        self.handed.push(clause);
    }

    /// Searches for at most this many conflicts. No clause may be waiting.
    pub fn solve(
        &mut self,
        conflicts: Option<u32>,
        deadline: Deadline,
    ) -> Result<Answer, StopReason> {
        Ok(match self.solver.solve_limited(&[], conflicts, deadline)? {
            Answer::Satisfiable(solution) => Answer::Satisfiable(self.extend(&solution)),
            answer => answer,
        })
    }

    /// Gives the eliminated variables values, the last one first. Each is false unless one of its
    /// clauses needs it. No other clause then needs it false, or their resolvent would not hold.
    /// A variable that was restored has no clauses left here, and keeps its value.
    fn extend(&self, solution: &Solution) -> Solution {
        let value = |state: &State| matches!(*state, State::Handed(one) if solution.holds(one));
        let mut values: Vec<bool> = self.states.iter().map(value).collect();
        for Elimination { variable, clauses } in self.eliminations.iter().rev() {
            let holds = |literal: &Literal| values[literal.variable()] == literal.is_positive();
            let mut clauses = clauses.clone().map(|entry| self.set_aside[entry as usize]);
            if clauses.any(|clause| !self.clauses.get(clause).iter().any(holds)) {
                values[*variable as usize] = true;
            }
        }
        Solution::of(values)
    }
}
