//! Formulas in conjunctive normal form, as their users number them.

use std::fmt;

use xilab_models::sat::Solver;
use xilab_models::{Deadline, StopReason};

use crate::Assignment;
use crate::cnf::Cnf;

/// A conjunction of clauses over DIMACS literals: `3` is a variable and `-3` its negation.
///
/// Read one with [`Dimacs`](crate::Dimacs); `Display` writes DIMACS.
///
/// ```
/// let formula = xilab_reductions::Formula::new([vec![1, 2], vec![-1]]);
/// assert_eq!(formula.to_string(), "p cnf 2 2\n1 2 0\n-1 0\n");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Formula {
    /// At least the largest variable that occurs.
    variables: u32,
    literals: Vec<i32>,
    /// Where each clause ends in `literals`.
    ends: Vec<usize>,
}

impl Formula {
    /// The formula of these clauses.
    ///
    /// # Panics
    /// On `0` and `i32::MIN`, which are not literals.
    pub fn new(clauses: impl IntoIterator<Item = impl AsRef<[i32]>>) -> Formula {
        let mut formula = Formula::default();
        clauses.into_iter().for_each(|clause| formula.push(clause.as_ref().iter().copied()));
        formula
    }

    /// Appends a clause.
    ///
    /// # Panics
    /// On `0` and `i32::MIN`, which are not literals.
    pub fn push(&mut self, clause: impl IntoIterator<Item = i32>) {
        for literal in clause {
            assert!(literal != 0 && literal != i32::MIN, "not a literal");
            self.variables = self.variables.max(literal.unsigned_abs());
            self.literals.push(literal);
        }
        self.ends.push(self.literals.len());
    }

    /// Declares the variables up to this one, whether they occur or not.
    pub fn declare(&mut self, variables: u32) {
        self.variables = self.variables.max(variables.min(i32::MAX as u32));
    }

    /// The largest variable that is declared or occurs.
    pub fn variable_count(&self) -> u32 {
        self.variables
    }

    /// How many clauses there are.
    pub fn clause_count(&self) -> usize {
        self.ends.len()
    }

    /// The clauses, as they were given.
    pub fn clauses(&self) -> impl ExactSizeIterator<Item = &[i32]> + Clone {
        let start = |clause: usize| clause.checked_sub(1).map_or(0, |before| self.ends[before]);
        (0..self.ends.len()).map(move |clause| &self.literals[start(clause)..self.ends[clause]])
    }

    /// Whether every clause has a literal that the assignment makes true.
    pub fn is_satisfied_by(&self, assignment: &Assignment) -> bool {
        self.clauses().all(|clause| clause.iter().any(|&literal| assignment.holds(literal)))
    }

    /// CaDiCaL's answer: a satisfying assignment, or `None` if there is none.
    pub fn solve(&self, deadline: Deadline) -> Result<Option<Assignment>, StopReason> {
        let cnf = Cnf::new(self);
        let mut solver = Solver::new();
        for clause in 0..cnf.clause_count() {
            if clause % 4096 == 0 {
                deadline.check()?;
            }
            solver.add(cnf.clause(clause).iter().map(|literal| literal.dense()));
        }
        Ok(solver.solve(deadline)?.map(|solution| {
            let values = cnf.variables().map(|x| solution.holds(x.positive().dense()));
            cnf.assignment(&values.collect::<Vec<_>>())
        }))
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "p cnf {} {}", self.variables, self.clause_count())?;
        for clause in self.clauses() {
            clause.iter().try_for_each(|literal| write!(f, "{literal} "))?;
            writeln!(f, "0")?;
        }
        Ok(())
    }
}
