//! The one door to CaDiCaL, which aborts the process when it is misused.

mod binding;

use std::fs::File;
use std::io;

use self::binding::{Cadical, Status};
use xilab_core::{Deadline, StopReason};

/// An incremental SAT solver over DIMACS literals.
///
/// CaDiCaL allocates for every variable up to the largest, so number them densely.
pub struct Solver {
    inner: Cadical,
    variables: i32,
    clauses: usize,
}

/// A satisfying assignment. It is a copy, because CaDiCaL's own ends with the next clause.
#[derive(Clone, Debug)]
pub struct Solution(Vec<bool>);

impl Solution {
    /// The values of the variables 1, 2, ….
    pub(crate) fn of(mut values: Vec<bool>) -> Solution {
        values.insert(0, false);
        Solution(values)
    }

    /// Whether a literal is true. A variable that the solver never saw is false.
    pub fn holds(&self, literal: i32) -> bool {
        let value = self.0.get(literal.unsigned_abs() as usize);
        value.copied().unwrap_or(false) == (literal > 0)
    }
}

/// How a limited search ends.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub enum Answer {
    Satisfiable(Solution),
    /// With the assumptions, if there were any.
    Unsatisfiable,
    /// The limit came first.
    Open,
}

impl Default for Solver {
    fn default() -> Solver {
        Solver { inner: Cadical::new(), variables: 0, clauses: 0 }
    }
}

impl Solver {
    /// A solver without clauses.
    pub fn new() -> Solver {
        Solver::default()
    }

    /// CaDiCaL's name and version.
    pub fn signature(&self) -> &str {
        binding::signature()
    }

    /// A variable above all that were used so far.
    pub fn fresh(&mut self) -> i32 {
        self.variables += 1;
        self.variables
    }

    /// Adds a clause.
    ///
    /// # Panics
    /// On `0` and `i32::MIN`, which are not literals.
    pub fn add(&mut self, clause: impl IntoIterator<Item = i32>) {
        let variables = &mut self.variables;
        self.inner.add(clause.into_iter().inspect(|literal| note(variables, *literal)));
        self.clauses += 1;
    }

    /// A solution of the clauses so far, or `None` if they have none.
    pub fn solve(&mut self, deadline: Deadline) -> Result<Option<Solution>, StopReason> {
        match self.solve_limited(&[], None, deadline)? {
            Answer::Satisfiable(solution) => Ok(Some(solution)),
            Answer::Unsatisfiable => Ok(None),
            Answer::Open => Err(StopReason::Timeout),
        }
    }
}

/// What the engines need beyond that.
#[doc(hidden)]
impl Solver {
    /// A solver that writes each clause that it is given or derives to a temporary file.
    pub fn tracing() -> io::Result<Solver> {
        let mut solver = Solver::new();
        solver.inner.trace_to(tempfile::tempfile()?)?;
        Ok(solver)
    }

    /// The trace of a solver that came from [`tracing`](Solver::tracing), in binary FRAT.
    pub fn into_trace(self) -> io::Result<File> {
        self.inner.into_trace()
    }

    /// Sets one of CaDiCaL's options. It ignores a name that it does not know.
    ///
    /// # Panics
    /// Once the solver has been used in any other way.
    pub fn set_option(&mut self, name: &str, value: i32) {
        self.inner.set_option(name, value);
    }

    /// How many clauses were added. That is the number of the next one, by which a trace names it.
    pub fn clauses_added(&self) -> usize {
        self.clauses
    }

    /// Searches with these literals taken as true, for at most this many conflicts.
    pub fn solve_limited(
        &mut self,
        assumptions: &[i32],
        conflicts: Option<u32>,
        deadline: Deadline,
    ) -> Result<Answer, StopReason> {
        deadline.check()?;
        assumptions.iter().for_each(|&literal| note(&mut self.variables, literal));
        let status = self.inner.solve(assumptions, conflicts, deadline);
        self.answer(status, deadline)
    }

    fn answer(&self, status: Status, deadline: Deadline) -> Result<Answer, StopReason> {
        match status {
            Status::Satisfiable => Ok(Answer::Satisfiable(Solution(self.inner.values()))),
            Status::Unsatisfiable => Ok(Answer::Unsatisfiable),
            Status::Open => deadline.check().map(|()| Answer::Open),
        }
    }
}

/// Keeps `variables` at the largest variable in use.
fn note(variables: &mut i32, literal: i32) {
    *variables = literal.saturating_abs().max(*variables);
}
