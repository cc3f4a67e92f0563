//! The actions of a program, who performs them, and under which locks.
//!
//! An action is a shared access or an atomic block with the rest of its statement, a lock
//! operation, or the start of iterations. Everything else is local and commutes with all.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use rustc_hash::FxHashSet;

use crate::language::code::{Cell, Instruction, Op, Pc, Place, Space};
use crate::limits::Budget;
use crate::{Bound, Program};

/// Code that tasks run: a `thread`, or the body of one of its `parallel for`s.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    thread: Pc,
    /// Whether `thread` is a family.
    many: bool,
    pub entry: Pc,
}

#[derive(Default)]
pub struct Action {
    owners: BTreeSet<Owner>,
    /// The locks that are held whenever it starts.
    locks: Option<BTreeSet<Cell>>,
    /// What it may access, and whether by writing.
    pub accesses: Vec<(Place, bool)>,
    pub spawns: bool,
}

impl Action {
    /// Whether two tasks can perform these one right after the other, on a common variable.
    pub fn may_clash(&self, other: &Self) -> bool {
        let concurrent = |a: &Owner, b: &Owner| {
            a.thread != b.thread || a.many || (a == b && a.entry != a.thread)
        };
        let clash = |&(a, writes): &(Place, bool), &(b, too): &(Place, bool)| {
            (writes || too) && a.base < b.addresses().end && b.base < a.addresses().end
        };
        itertools::iproduct!(&self.accesses, &other.accesses).any(|(a, b)| clash(a, b))
            && itertools::iproduct!(&self.owners, &other.owners).any(|(a, b)| concurrent(a, b))
            && self.locks.iter().zip(&other.locks).all(|(a, b)| a.is_disjoint(b))
    }
}

fn is_shared(op: Op) -> bool {
    match op {
        Op::Load(place) | Op::Store(place) => place.space == Space::Shared,
        Op::EnterAtomic | Op::Lock(_) | Op::Unlock(_) => true,
        _ => matches!(op, Op::Spawn(..) | Op::SpawnRange(_) | Op::Join),
    }
}

/// Where the action at `pc` starts: with its statement, if only plain operands come between.
pub fn action_start(program: &Program, pc: Pc) -> Pc {
    let plain = |op| {
        !is_shared(op)
            && matches!(
                op,
                Op::Push(_) | Op::Duplicate | Op::Load(_) | Op::Unary(_) | Op::Binary(_)
            )
    };
    let mut start = pc;
    while !program.code[start].starts {
        if !plain(program.code[start - 1].op) {
            return pc;
        }
        start -= 1;
    }
    start
}

/// Whether an action that has made its access stops before this instruction.
pub fn ends_action(Instruction { op, starts, .. }: Instruction) -> bool {
    starts || is_shared(op) || matches!(op, Op::Call(_) | Op::Return | Op::LeaveBlock(_))
}

/// Follows every path from `entry`, whatever the conditions say, with something remembered
/// along it. `visit` gets each shared instruction, and the action to which that belongs.
pub fn walk<X: Clone + Eq + Hash + Default>(
    program: &Program,
    budget: &Budget,
    entry: Pc,
    mut visit: impl FnMut(Pc, Pc, &mut X),
) -> Result<(), Bound> {
    let mut pending = vec![(entry, Vec::new(), Vec::new(), X::default())];
    let mut seen = FxHashSet::default();
    while let Some(point) = pending.pop() {
        if !seen.insert(point.clone()) {
            continue;
        }
        let (pc, mut callers, mut atomic, mut memo) = point;
        budget.visit("program points")?;
        let op = program.code[pc].op;
        if is_shared(op) {
            visit(pc, atomic.first().copied().unwrap_or(pc), &mut memo);
        }
        let mut next = Some(pc + 1);
        match op {
            Op::Jump(target) => next = Some(target),
            Op::JumpUnless(target) => {
                pending.push((target, callers.clone(), atomic.clone(), memo.clone()))
            }
            Op::Call(_) if callers.contains(&(pc + 1)) => return Err(Bound::Recursion),
            Op::Call(procedure) if reaches_shared(program, budget, procedure)? => {
                callers.push(pc + 1);
                next = Some(program.procedures[procedure].entry);
            }
            Op::Return => next = callers.pop(),
            Op::EnterAtomic => atomic.push(pc),
            Op::LeaveAtomic => _ = atomic.pop(),
            Op::Fail(_) | Op::End | Op::EndIteration => next = None,
            _ => {}
        }
        budget.keep(8 * callers.len())?;
        pending.extend(next.map(|next| (next, callers, atomic, memo)));
    }
    Ok(())
}

fn reaches_shared(program: &Program, budget: &Budget, procedure: usize) -> Result<bool, Bound> {
    let (mut pending, mut seen) = (vec![program.procedures[procedure].entry], FxHashSet::default());
    while let Some(pc) = pending.pop() {
        budget.work(1)?;
        match program.code[pc].op {
            _ if !seen.insert(pc) => {}
            op if is_shared(op) => return Ok(true),
            Op::Return | Op::Fail(_) => {}
            Op::Jump(target) => pending.push(target),
            Op::JumpUnless(target) => pending.extend([target, pc + 1]),
            Op::Call(callee) => pending.extend([program.procedures[callee].entry, pc + 1]),
            _ => pending.push(pc + 1),
        }
    }
    Ok(false)
}

/// The actions by their instruction, and the owners.
pub fn actions(
    program: &Program,
    budget: &Budget,
) -> Result<(BTreeMap<Pc, Action>, Vec<Owner>), Bound> {
    let families = program.threads.chunk_by(|a, b| a.entry == b.entry);
    let owner = |family: &[_]| {
        let crate::language::Thread { entry, .. } = family[0];
        Owner { thread: entry, many: family.len() > 1, entry }
    };
    let mut owners: Vec<Owner> = families.map(owner).collect();
    let (mut actions, mut done) = (BTreeMap::<Pc, Action>::new(), 0);
    while let Some(&owner) = owners.get(done) {
        done += 1;
        walk(program, budget, owner.entry, |pc, start, held: &mut BTreeSet<Cell>| {
            let action = actions.entry(start).or_default();
            action.owners.insert(owner);
            action.locks.get_or_insert_with(|| held.clone()).retain(|lock| held.contains(lock));
            match program.code[pc].op {
                Op::Load(place) => action.accesses.push((place, false)),
                Op::Store(place) => action.accesses.push((place, true)),
                Op::Lock(place) if !place.indexed => _ = held.insert(place.base),
                Op::Unlock(place) => held.retain(|lock| !place.addresses().contains(lock)),
                Op::Spawn(_, iteration) | Op::SpawnRange(iteration) => {
                    action.spawns = true;
                    let body = Owner { entry: iteration.entry, ..owner };
                    if !owners.contains(&body) {
                        owners.push(body);
                    }
                }
                _ => {}
            }
        })?;
    }
    for action in actions.values_mut() {
        action.accesses.sort_by_key(|&(place, writes)| (place.base, place.length, writes));
        action.accesses.dedup();
    }
    Ok((actions, owners))
}
