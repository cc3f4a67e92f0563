//! Sharing the time with the forward search, which finds runs but seldom refutes.
//!
//! Shares are counted in steps of about 10 ns and not by the clock, so that a test always gets the
//! same witness.

use xilab_check::Witness;
use xilab_core::Model;

use super::supply::Supply;
use crate::forward::Forward;
use crate::outcome::{Halt, Outcome};

/// About the steps that encoding takes for a candidate, ordering for an operation, and the solver
/// for a conflict.
const STEPS_PER_CANDIDATE: u64 = 300;
const STEPS_PER_OPERATION: u64 = 300;
const STEPS_PER_CONFLICT: u64 = 10_000;

/// Where reads have many candidates, the forward search gets so many times the solver's share.
const DENSE_SHARE: u64 = 4;

/// With at most so many processes times variables the solver seldom ends sooner, so the first turn
/// is so many times longer.
const NARROW: usize = 64;
const NARROW_SHARE: u64 = 16;

pub struct Turns<'a> {
    supply: &'a Supply<'a>,
    forward: Option<Forward<'a>>,
    /// Whether reads have so many candidates that the forward search is the likelier to end.
    pub is_dense: bool,
}

impl<'a> Turns<'a> {
    pub fn new(supply: &'a Supply<'a>, model: &'a Model) -> Turns<'a> {
        let problem = supply.problem;
        let forward = problem.tuning.forward.then(|| Forward::new(problem.test, model)).flatten();
        let reads = problem.size() - supply.writes.all().len();
        let is_dense = supply.candidates > problem.tuning.dense_candidates * reads;
        Turns { supply, forward, is_dense }
    }

    /// Whether the forward search may still find a run.
    pub fn is_running(&self) -> bool {
        self.forward.as_ref().is_some_and(|forward| !forward.has_given_up())
    }

    /// A turn to match the encoding.
    pub fn before_encoding(&mut self) -> Result<Option<Witness>, Halt> {
        let first = self.forward.as_ref().map_or(0, Forward::first_effort);
        let test = self.supply.problem.test;
        let is_narrow = test.process_count().saturating_mul(test.variable_count()) <= NARROW;
        let steps = STEPS_PER_CANDIDATE * if is_narrow { NARROW_SHARE } else { 1 };
        self.take(first.max(steps.saturating_mul(self.supply.candidates as u64)))
    }

    /// A turn to match a round in which ordering failed.
    pub fn after_ordering(&mut self) -> Result<Option<Witness>, Halt> {
        self.after(STEPS_PER_OPERATION * self.supply.problem.size() as u64)
    }

    /// A turn to match so many conflicts of the solver.
    pub fn after_conflicts(&mut self, conflicts: u32) -> Result<Option<Witness>, Halt> {
        self.after(STEPS_PER_CONFLICT * u64::from(conflicts))
    }

    fn after(&mut self, steps: u64) -> Result<Option<Witness>, Halt> {
        self.take(if self.is_dense { DENSE_SHARE * steps } else { steps })
    }

    fn take(&mut self, steps: u64) -> Result<Option<Witness>, Halt> {
        let deadline = &self.supply.problem.deadline;
        match self.forward.as_mut().and_then(|forward| forward.take_turn(steps, deadline)) {
            None => Ok(None),
            Some(Outcome::Found(witness)) => Ok(Some(witness)),
            // That it has seen all states gives no refutation, so the solver goes on alone.
            Some(Outcome::Refuted(_)) if self.supply.problem.journal.is_kept() => {
                self.forward = None;
                Ok(None)
            }
            Some(Outcome::Refuted(cause)) => Err(cause.into()),
            Some(Outcome::Undecided(stop)) => Err(stop.into()),
        }
    }
}
