//! Changing a solution so that more of some variables are false.

use xilab_core::{Deadline, StopReason};

use super::Presolver;
use super::clauses::Literal;
use crate::sat::{Answer, Solution, Solver};

/// The search is expected to need few conflicts, and is given up after so many.
const MOST_CONFLICTS: u32 = 1000;

/// About what a variable or a clause takes there. Without that much memory there is no search.
const BYTES_IN_SOLVER: usize = 100;

impl Presolver {
    /// A solution in which the `preferred` variables that this one has false stay so, and the others
    /// of them are false where the clauses let them be. No clause may be waiting.
    ///
    /// The search gives no such thing by itself: it keeps the values of its earlier tries, and sets
    /// helper variables before those that they stand for. A new solver has no earlier tries, and
    /// decides the variables with the highest numbers first.
    pub fn with_more_false(
        &self,
        solution: &Solution,
        preferred: &[i32],
        deadline: Deadline,
    ) -> Result<Option<Solution>, StopReason> {
        let (count, clauses) = (self.states.len(), self.handed.len() + self.set_aside.len());
        if deadline.reserve((count + clauses) * BYTES_IN_SOLVER).is_err() {
            return Ok(None);
        }
        let (mut numbers, mut is_fixed) = (vec![0; count], vec![false; count]);
        let mut solver = Solver::new();
        solver.set_option("phase", 0);
        solver.set_option("lucky", 0);
        preferred.iter().for_each(|&one| is_fixed[Literal::from_dimacs(one).variable()] = true);
        for variable in (0..count).filter(|&variable| !is_fixed[variable]) {
            numbers[variable] = solver.fresh();
        }
        for &one in preferred.iter().filter(|&&one| solution.holds(one)) {
            let variable = Literal::from_dimacs(one).variable();
            (numbers[variable], is_fixed[variable]) = (solver.fresh(), false);
        }

        let set_aside = self.eliminations.iter().flat_map(|one| one.clauses.clone());
        let set_aside = set_aside.map(|entry| &self.set_aside[entry as usize]);
        for (step, &clause) in self.handed.iter().chain(set_aside).enumerate() {
            deadline.check_at(step)?;
            let literals = self.clauses.get(clause);
            if literals.iter().any(|one| is_fixed[one.variable()] && !one.is_positive()) {
                continue;
            }
            let open = literals.iter().filter(|one| !is_fixed[one.variable()]);
            solver.add(open.map(|one| one.dimacs().signum() * numbers[one.variable()]));
        }
        let Answer::Satisfiable(found) =
            solver.solve_limited(&[], Some(MOST_CONFLICTS), deadline)?
        else {
            return Ok(None);
        };
        let values = numbers.into_iter().map(|number| number != 0 && found.holds(number));
        Ok(Some(Solution::of(values.collect())))
    }
}
