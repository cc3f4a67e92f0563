//! One search on one machine.

use super::beam::Beam;
use super::machine::Machine;
use super::outlook::Outlook;
use super::program::Program;
use super::repair::Repair;
use xilab_core::{Buffers, Deadline, OpId, StopReason, Test};

/// About the memory that a search takes for each operation at its start, and the most in all.
const BYTES_PER_OPERATION: usize = 256;
const MAX_BYTES: usize = 1 << 29;

/// Setting up so many bytes takes about one step.
const BYTES_PER_STEP: usize = 16;

/// A search that prepares gets no further, but it is not stuck either. However long that takes, it
/// counts as stuck for so many steps for each operation: only a search that does well goes first.
const PREPARING_STEPS: i64 = 2;

/// What a turn has shown.
pub(super) enum Ran {
    /// The operations in the order of a run.
    ToTheEnd(Vec<OpId>),
    /// The machine has no run.
    Never,
    /// This search finds none, though there may be one.
    GaveUp,
    NotYet,
}

#[derive(Clone, Copy)]
pub(super) enum Method {
    Beam,
    Repair,
}

enum Search {
    /// Not set up yet.
    Planned(Method),
    Beam(Box<Beam>),
    Repair(Box<Repair>),
}

pub(super) struct Attempt {
    pub buffers: Option<Buffers>,
    /// The effort spent since it last got further than before.
    pub stuck_for: i64,
    /// The share of the run that it has reached.
    pub furthest: f64,
    search: Search,
}

impl Attempt {
    pub fn new(method: Method, buffers: Option<Buffers>) -> Attempt {
        Attempt { buffers, stuck_for: 0, furthest: 0.0, search: Search::Planned(method) }
    }

    /// Searches until about `effort` is used up, and takes what it has used from it.
    pub fn take_turn(
        &mut self,
        test: &Test,
        effort: &mut i64,
        deadline: &Deadline,
    ) -> Result<Ran, StopReason> {
        let before = *effort;
        let (ran, furthest) = match &mut self.search {
            &mut Search::Planned(method) => return Ok(self.set_up(method, test, effort, deadline)),
            Search::Beam(beam) => (beam.take_turn(effort, deadline)?, beam.furthest()),
            Search::Repair(repair) => (repair.take_turn(effort, deadline)?, repair.furthest()),
        };
        self.stuck_for += before - *effort;
        if furthest > self.furthest {
            (self.furthest, self.stuck_for) = (furthest, 0);
        }
        self.allow_for_preparing(test);
        Ok(ran)
    }

    /// Saves up the effort first, so that a short turn never pays for a large table.
    fn set_up(
        &mut self,
        method: Method,
        test: &Test,
        effort: &mut i64,
        deadline: &Deadline,
    ) -> Ran {
        let table = match method {
            Method::Beam => Outlook::BYTES * test.variable_count(),
            Method::Repair => 0,
        };
        let bytes = test.operations().len().saturating_mul(BYTES_PER_OPERATION + table);
        let paid = (*effort).min((bytes / BYTES_PER_STEP) as i64 - self.stuck_for);
        (*effort, self.stuck_for) = (*effort - paid, self.stuck_for + paid);
        if self.stuck_for < (bytes / BYTES_PER_STEP) as i64 {
            return Ran::NotYet;
        }
        if bytes > MAX_BYTES || deadline.reserve(bytes).is_err() {
            return Ran::GaveUp;
        }
        let program = Program::new(test, self.buffers);
        self.search = match method {
            Method::Beam => Search::Beam(Box::new(Beam::new(Machine::new(program)))),
            Method::Repair => Search::Repair(Box::new(Repair::new(program))),
        };
        self.stuck_for = 0;
        self.allow_for_preparing(test);
        Ran::NotYet
    }

    fn allow_for_preparing(&mut self, test: &Test) {
        if matches!(&self.search, Search::Repair(repair) if repair.is_preparing()) {
            self.stuck_for = PREPARING_STEPS * test.operations().len() as i64;
        }
    }
}
