//! The lazy engine: a SAT solver chooses the sources, and graphs do the ordering.
//!
//! 1. `graphs`: each condition of the model becomes a graph that must have no cycle.
//! 2. `reachability`: which of its nodes lead to which.
//! 3. `inference`: the pairs of writes that follow, and the sources that cannot be.
//! 4. `encoding`: a formula that forbids most cycles, from which the solver chooses sources.
//! 5. `ordering`: a witness with those sources, or clauses that say why there is none.
//!
//! `root` takes the first three, and `rounds` repeats the last two. `docs/engines.md` follows one
//! test through them all. For a refutation the steps keep a `journal`, from which `justify` writes it.

mod cause;
mod choices;
mod encoding;
mod graphs;
mod ids;
mod inference;
mod journal;
mod justify;
mod known;
mod lists;
mod one_memory;
mod ordering;
mod problem;
mod reachability;
mod root;
mod rounds;
mod supply;
#[cfg(test)]
mod tests;
mod tuning;
mod turns;

use xilab_check::{Refutation, Witness};
use xilab_core::{Deadline, Model, StopReason, Test};

use self::journal::Journal;
use self::problem::Problem;
use self::root::Root;
use self::rounds::Rounds;
use self::supply::Supply;
pub(crate) use self::tuning::Tuning;
use self::turns::Turns;
use crate::outcome::{Halt, Outcome};
use crate::stats::{Stats, timed};

/// About what a candidate takes on its way to the solver, and in it.
const BYTES_PER_CANDIDATE: usize = 250;

pub(crate) fn decide(
    test: &Test,
    model: &Model,
    tuning: Tuning,
    deadline: Deadline,
    stats: &mut Stats,
) -> Outcome<Witness> {
    let problem = timed(&mut stats.probing, || Problem::new(test, tuning, deadline));
    let supply = timed(&mut stats.probing, || Supply::new(&problem));
    search(&supply, model, &mut None, stats).into()
}

/// Decides as [`decide`] does. Where the test is refuted, there is also a refutation, which is yet
/// to be checked, or the reason why there is none.
pub(crate) fn prove(
    test: &Test,
    model: &Model,
    tuning: Tuning,
    deadline: Deadline,
    stats: &mut Stats,
) -> (Outcome<Witness>, Option<Result<Refutation, StopReason>>) {
    let mut problem = timed(&mut stats.probing, || Problem::new(test, tuning, deadline));
    problem.journal = Journal::new(true);
    let (supply, mut root) = (timed(&mut stats.probing, || Supply::new(&problem)), None);
    let result = search(&supply, model, &mut root, stats);
    let refutation = matches!(result, Err(Halt::Refuted(_)))
        .then(|| timed(&mut stats.certifying, || justify::refutation(&supply, model, root)));
    (result.into(), refutation)
}

/// Leaves the root that it has last worked from in `last`.
fn search<'a>(
    supply: &'a Supply<'a>,
    model: &'a Model,
    last: &mut Option<Root<'a>>,
    stats: &mut Stats,
) -> Result<Witness, Halt> {
    let mut turns = Turns::new(supply, model);
    let room =
        supply.problem.deadline.reserve(supply.candidates.saturating_mul(BYTES_PER_CANDIDATE));
    // Listing many candidates is costly, so the two ways that need no list come first.
    if turns.is_dense {
        timed(&mut stats.probing, || last.insert(Root::new(supply, model, true)?).infer())?;
        *last = None;
        loop {
            if let Some(witness) = timed(&mut stats.solving, || turns.before_encoding())? {
                return Ok(witness);
            }
            if room.is_ok() || !turns.is_running() {
                break;
            }
        }
    }
    room?;

    let root = last.insert(timed(&mut stats.probing, || Root::new(supply, model, false))?);
    if root.choices.open().next().is_none() {
        let known = root.known.clone();
        if let Some(witness) = timed(&mut stats.refining, || root.finisher().guess(known))? {
            return Ok(witness);
        }
    }
    Rounds::new(root, stats)?.run(&mut turns, stats)
}
