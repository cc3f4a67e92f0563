//! The forward search: running a test on the store-buffer machine. `docs/forward.md` explains it.
//!
//! Where values repeat often, a read has thousands of candidate sources, nearly all of them far
//! from where its process can be. Running the test forwards meets only the near ones.

mod attempt;
mod band;
mod beam;
mod clues;
mod content;
mod course;
mod events;
mod guide;
mod level;
mod machine;
mod mover;
mod outlook;
mod program;
mod progress;
mod repair;
mod run;
mod schedule;
mod supply;
#[cfg(test)]
mod tests;

use self::attempt::{Attempt, Method, Ran};
use crate::outcome::{Outcome, Refuted};
use xilab_check::Witness;
use xilab_core::{Buffers, Deadline, Model, Relation, Scope, Test};

/// A state holds every process and variable, and each move copies it.
const MAX_PROCESSES: usize = 256;
const MAX_VARIABLES: usize = 1024;

/// Without buffers and on at most so many processes, the local search only holds the beam up.
const BEAM_PROCESSES: usize = 4;

/// The most effort that an attempt gets before the next is chosen.
const SLICE: i64 = 50_000;

/// So many times another's effort goes to the attempt that has come furthest.
const LEADERS_SHARE: i64 = 8;

/// A search for a run that shows a test executable under a model. It works in turns, so that it
/// can share the time with a search that is better at refuting.
pub(crate) struct Forward<'a> {
    test: &'a Test,
    model: &'a Model,
    /// Those that may still find a run.
    attempts: Vec<Attempt>,
    /// The effort that they may still spend; below zero after an overrun.
    credit: i64,
}

impl<'a> Forward<'a> {
    /// `None` if the test is too wide for the search.
    pub fn new(test: &'a Test, model: &'a Model) -> Option<Forward<'a>> {
        if test.process_count() > MAX_PROCESSES || test.variable_count() > MAX_VARIABLES {
            return None;
        }
        let buffers = buffers_for(model);
        let mut attempts = vec![Attempt::new(Method::Beam, None)];
        if buffers.is_some() || test.process_count() > BEAM_PROCESSES {
            attempts.push(Attempt::new(Method::Repair, buffers));
        }
        if buffers.is_some() {
            attempts.push(Attempt::new(Method::Beam, buffers));
        }
        Some(Forward { test, model, attempts, credit: 0 })
    }

    /// The effort of a first turn: enough for a test that the search finds easy.
    pub fn first_effort(&self) -> u64 {
        let processes = self.test.process_count() as u64;
        self.test.operations().len() as u64 * (processes + 4) * 100
    }

    /// Whether further turns would be in vain.
    pub fn has_given_up(&self) -> bool {
        self.attempts.is_empty()
    }

    /// Searches for about `effort` steps of 10 ns. `None` means no answer yet; a search that has
    /// given up says so at once on every turn. The witness is not checked.
    pub fn take_turn(&mut self, effort: u64, deadline: &Deadline) -> Option<Outcome<Witness>> {
        let (test, model) = (self.test, self.model);
        self.credit = self.credit.saturating_add_unsigned(effort);
        while self.credit > 0 {
            let index = self.next_attempt()?;
            let attempt = &mut self.attempts[index];
            let (buffers, slice) = (attempt.buffers, self.credit.min(SLICE));
            let mut left = slice;
            let ran = attempt.take_turn(test, &mut left, deadline);
            self.credit -= slice - left;
            match ran {
                Err(stop) => return Some(Outcome::Undecided(stop)),
                Ok(Ran::ToTheEnd(order)) => {
                    return Some(Outcome::Found(match buffers {
                        None => Witness::from_run(test, model, &order),
                        Some(_) => run::buffered_witness(test, model, &order),
                    }));
                }
                Ok(Ran::Never) if defines(buffers, model) => {
                    return Some(Outcome::Refuted(Refuted::Exhausted));
                }
                Ok(Ran::Never) => self.attempts.retain(|other| other.buffers != buffers),
                Ok(Ran::GaveUp) => drop(self.attempts.remove(index)),
                Ok(Ran::NotYet) => {}
            }
        }
        None
    }

    /// An attempt that keeps getting further keeps the time. Those that are stuck share it, and the
    /// one that has come furthest gets the most.
    fn next_attempt(&self) -> Option<usize> {
        let lead = self.attempts.iter().map(|attempt| attempt.furthest).fold(0.0, f64::max);
        (0..self.attempts.len()).min_by_key(|&index| {
            let attempt = &self.attempts[index];
            attempt.stuck_for * if attempt.furthest < lead { LEADERS_SHARE } else { 1 }
        })
    }
}

/// The buffers of the weakest machine whose runs give witnesses under this model.
fn buffers_for(model: &Model) -> Option<Buffers> {
    let per_variable = model.views().is_some_and(|views| views.scope.per_variable());
    let below_pso = per_variable && Model::named("PSO").is_some_and(|pso| pso.implies(model));
    model.machine().or(below_pso.then_some(Buffers::PerProcessAndVariable))
}

/// Whether the model allows only the runs of the machine with these buffers.
fn defines(buffers: Option<Buffers>, model: &Model) -> bool {
    match buffers {
        Some(_) => model.machine() == buffers,
        None => model.views().is_some_and(|views| {
            views.scope == Scope::All && views.respects.contains(&Relation::Po)
        }),
    }
}
