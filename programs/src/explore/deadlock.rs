//! Finding a deadlock without visiting the maximal configurations.
//!
//! A deadlock is no property of one event, so covering all events can miss it. It is a chain of
//! concurrent points, each waiting for the next, that closes on itself or ends in a finished task.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::configuration::Configuration;
use super::structure::{PointId, Structure};
use crate::Bound;
use crate::machine::{Machine, Status, Wait};

/// Moves to a configuration with a deadlock, if there is one.
pub fn find_deadlock(
    machine: &Machine,
    structure: &Structure,
    configuration: &mut Configuration,
) -> Result<bool, Bound> {
    let local = |point: PointId| machine.local(structure.points[point].local);
    let wait = |point: PointId| machine.awaits(local(point));
    let culprits = culprits(machine, structure);
    let risky = |&point: &PointId| wait(point).is_some_and(|wait| culprits.contains_key(&wait));
    let starts: Vec<PointId> = (0..structure.points.len()).filter(risky).collect();
    configuration.truncate(structure, 0);
    let (mut chain, mut levels) = (Vec::new(), vec![(0, starts.iter())]);
    while let Some(depth) = levels.len().checked_sub(1) {
        machine.budget.work(configuration.take_work())?;
        configuration.truncate(structure, levels[depth].0);
        chain.truncate(depth);
        let Some(&point) = levels[depth].1.next() else {
            levels.pop();
            continue;
        };
        chain.push(point);
        if !structure.points[point]
            .after
            .is_none_or(|event| configuration.include(structure, event))
            || chain.iter().any(|&point| configuration.point(local(point).task) != Some(point))
        {
            continue;
        }
        match wait(point) {
            Some(wait)
                if !chain.iter().any(|&link| machine.holds_up(local(link)).contains(&wait)) =>
            {
                levels.push((configuration.len(), culprits[&wait].iter()));
            }
            _ => return Ok(true),
        }
    }
    Ok(false)
}

/// For each wait, the points that might make it last for ever. With locks that are always taken
/// in one order and given back, there are none.
fn culprits(machine: &Machine, structure: &Structure) -> FxHashMap<Wait, Vec<PointId>> {
    let local = |point: PointId| machine.local(structure.points[point].local);
    let mut culprits = FxHashMap::<Wait, Vec<PointId>>::default();
    for point in 0..structure.points.len() {
        for wait in machine.holds_up(local(point)) {
            culprits.entry(wait).or_default().push(point);
        }
    }
    loop {
        let waits: FxHashSet<Wait> = culprits.keys().copied().collect();
        culprits.retain(|_, points| {
            points.retain(|&point| {
                let wait = machine.awaits(local(point));
                local(point).status == Status::Done
                    || wait.is_some_and(|wait| waits.contains(&wait))
            });
            !points.is_empty()
        });
        if culprits.len() == waits.len() {
            return culprits;
        }
    }
}
