//! Movers, and the blocks that Lipton's reduction proves atomic.

mod circuit;
mod flow;
mod symbolic;
#[cfg(test)]
mod tests;
mod word;

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use crate::language::code::{Op, Pc};
use crate::limits::Budget;
use crate::{Bound, Program};
use flow::{Action, Owner};

/// The movers of a program in which every `*` is free, and what follows from them.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Reduction {
    /// The claims are for all states whose values fit in so many bits.
    pub bits: u32,
    /// Whether every reachable state is known to be among those.
    pub covers_all_runs: bool,
    /// Why there are no claims, if the code could not be followed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Bound>,
    /// The shared actions, in the order of the source.
    pub movers: Vec<Mover>,
    /// The procedures, the bodies of `parallel for`, and the threads without one.
    pub blocks: Vec<AtomicBlock>,
}

/// A shared action and the directions in which it commutes with those of other tasks.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Mover {
    /// The line of its statement.
    pub line: usize,
    /// What it does, such as `read best`.
    pub action: String,
    /// Whether it can always change places with the action after it.
    pub right: Moves,
    /// Whether it can always change places with the action before it.
    pub left: Moves,
}

/// Whether an action moves in one direction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "moves", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Moves {
    /// Past every action that can be next to it.
    Yes,
    /// Not in every state.
    No {
        /// The line of an action that it cannot pass, unless it is one that synchronises.
        past: Option<usize>,
    },
    /// A question was too large for the solver.
    Unknown,
}

/// A piece of code, and whether it is proved atomic.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct AtomicBlock {
    /// Such as `thread T`, `proc insert` or `iterations at line 9`.
    pub name: String,
    /// Whether each path through it is right movers, at most one other action, and left movers.
    pub atomic: bool,
    /// If not: the lines of an action that is no right mover, and of a later one that is no left
    /// mover.
    pub obstacle: Option<[usize; 2]>,
    #[serde(skip)]
    #[cfg(test)]
    entry: Pc,
}

pub fn reduce(program: &Program, budget: &Budget, bits: u32, covers_all_runs: bool) -> Reduction {
    let (movers, blocks) = Default::default();
    let mut reduction = Reduction { bits, covers_all_runs, reason: None, movers, blocks };
    reduction.reason = flow::actions(program, budget)
        .and_then(|(actions, owners)| {
            let movers = classify(program, budget, bits, &actions)?;
            reduction.blocks = prove(program, budget, &movers, &owners)?;
            reduction.movers = movers.into_values().collect();
            Ok(())
        })
        .err();
    reduction
}

fn classify(
    program: &Program,
    budget: &Budget,
    bits: u32,
    actions: &BTreeMap<Pc, Action>,
) -> Result<BTreeMap<Pc, Mover>, Bound> {
    const NEVER: Moves = Moves::No { past: None };
    let mut answers = BTreeMap::new();
    let mut commutes = |a, b| {
        *answers.entry((a, b)).or_insert_with(|| symbolic::commutes(program, budget, bits, a, b))
    };
    let mut movers = BTreeMap::new();
    for (&pc, action) in actions {
        budget.work(actions.len())?;
        let mut moves = |right: bool| {
            let mut moves = Moves::Yes;
            for (&other, _) in actions.iter().filter(|(_, other)| action.may_clash(other)) {
                match if right { commutes(pc, other) } else { commutes(other, pc) } {
                    Some(true) => {}
                    Some(false) => return Moves::No { past: Some(program.line(other)) },
                    None => moves = Moves::Unknown,
                }
            }
            moves
        };
        let (right, left) = match program.code[pc].op {
            Op::Join => continue,
            Op::Lock(_) => (Moves::Yes, NEVER),
            Op::Unlock(_) => (NEVER, Moves::Yes),
            // What it starts cannot run before it.
            _ if action.spawns => (NEVER, moves(false)),
            _ => (moves(true), moves(false)),
        };
        movers.insert(
            pc,
            Mover { line: program.line(pc), action: describe(program, pc, action), right, left },
        );
    }
    Ok(movers)
}

fn describe(program: &Program, pc: Pc, action: &Action) -> String {
    let name = |place: crate::language::code::Place| match place.indexed {
        true => format!("{}[…]", program.variable(place.base).name),
        false => program.cell_name(place.base),
    };
    match program.code[pc].op {
        Op::Load(place) => format!("read {}", name(place)),
        Op::Store(place) => format!("write {}", name(place)),
        Op::Lock(place) => format!("lock {}", name(place)),
        Op::Unlock(place) => format!("unlock {}", name(place)),
        Op::EnterAtomic => {
            let names = action.accesses.iter().map(|(place, _)| &program.variable(place.base).name);
            format!("atomic {{ {} }}", names.dedup().join(", "))
        }
        _ => "start iterations".to_owned(),
    }
}

fn prove(
    program: &Program,
    budget: &Budget,
    movers: &BTreeMap<Pc, Mover>,
    owners: &[Owner],
) -> Result<Vec<AtomicBlock>, Bound> {
    let procedures = program.procedures.iter().map(|p| (p.entry, format!("proc {}", p.name)));
    let tasks = owners.iter().map(|&Owner { entry, .. }| {
        let threads = program.threads.iter().filter(|thread| thread.entry == entry).collect_vec();
        let name = match threads[..] {
            [] => format!("iterations at line {}", program.line(entry - 1)),
            [only] => format!("thread {}", only.name),
            [first, .., last] => format!("threads {} to {}", first.name, last.name),
        };
        (entry, name)
    });
    let mut blocks = Vec::new();
    for (entry, name) in procedures.chain(tasks).sorted() {
        let (mut obstacle, mut acts, mut classified) = (None, false, true);
        flow::walk(program, budget, entry, |pc, action, commit: &mut Option<usize>| {
            let Some(mover) = movers.get(&action) else { return classified = false };
            acts = true;
            match *commit {
                _ if pc != action => {}
                None if mover.right != Moves::Yes => *commit = Some(mover.line),
                Some(line) if mover.left != Moves::Yes => {
                    _ = obstacle.get_or_insert([line, mover.line])
                }
                _ => {}
            }
        })?;
        // That leaves out threads with a `parallel for`, and procedures that nobody calls.
        if acts && classified {
            let atomic = obstacle.is_none();
            blocks.push(AtomicBlock {
                name,
                atomic,
                obstacle,
                #[cfg(test)]
                entry,
            });
        }
    }
    Ok(blocks)
}
