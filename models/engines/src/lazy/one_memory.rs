//! Looking for a run on one memory, which every model allows.
//!
//! A weak model leaves the solver many choices that fail only late, each after a costly round of
//! ordering every process's view. Under SC the encoding rules out most of them beforehand. So when
//! rounds fail, a short search under SC gets a turn. Only a run that it finds counts, and the
//! checker judges that by the model's own conditions.

use xilab_check::Witness;
use xilab_core::{Model, StopReason};

use super::problem::Problem;
use super::root::Root;
use super::rounds::Rounds;
use super::supply::Supply;
use super::tuning::Tuning;
use super::turns::Turns;
use crate::outcome::Halt;
use crate::stats::Stats;

/// The rounds and conflicts that even the first turn has.
const LEAST_ROUNDS: u64 = 8;
const LEAST_CONFLICTS: u64 = 1000;

/// For each failure, a round here gets one more conflict for every so many operations. So a turn
/// stays short where the test is hard under SC alone.
const OPERATIONS_PER_CONFLICT: u64 = 4;

/// How a turn ends.
pub enum Turn {
    Found(Witness),
    /// A longer one may find a run.
    TooShort,
    /// There is no run, or no memory for the search.
    InVain,
}

/// A turn to match so many failed rounds.
pub fn take_turn(problem: &Problem, model: &Model, failures: u64) -> Result<Turn, StopReason> {
    // A problem of its own keeps this search out of the journal.
    let tuning = Tuning { forward: false, ..problem.tuning };
    let problem = Problem::new(problem.test, tuning, problem.deadline);
    match search(&Supply::new(&problem), failures) {
        Ok(Some(run)) => {
            Ok(Turn::Found(Witness::from_run(problem.test, model, &run.views()[0].order)))
        }
        Ok(None) => Ok(Turn::TooShort),
        Err(Halt::Undecided(stop @ (StopReason::Timeout | StopReason::Fault(_)))) => Err(stop),
        Err(_) => Ok(Turn::InVain),
    }
}

fn search(supply: &Supply, failures: u64) -> Result<Option<Witness>, Halt> {
    let sc = Model::named("SC").expect("SC is built in");
    let mut root = Root::new(supply, sc, false)?;
    let (mut turns, mut stats) = (Turns::new(supply, sc), Stats::default());
    let mut rounds = Rounds::new(&mut root, &mut stats)?;
    let share = failures * supply.problem.size() as u64 / OPERATIONS_PER_CONFLICT;
    let conflicts = u32::try_from(LEAST_CONFLICTS + share).unwrap_or(u32::MAX);
    for _ in 0..LEAST_ROUNDS + failures {
        let Some(solution) = rounds.choose(Some(conflicts), &mut stats)? else { break };
        if let Some(witness) = rounds.try_solution(&solution, &mut turns, &mut stats)? {
            return Ok(Some(witness));
        }
    }
    Ok(None)
}
