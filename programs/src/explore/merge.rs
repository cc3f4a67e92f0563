//! Merging prime configurations into few executions that cover every event.
//!
//! The fewest are hard to find, so this is greedy: an execution takes in, task by task, the
//! history of an uncovered leaf that does not conflict with what it has.

use super::configuration::{Configuration, Walk};
use super::structure::{PointId, Structure};
use crate::Bound;
use crate::limits::Budget;

pub fn for_each_merged(
    structure: &Structure,
    configuration: &mut Configuration,
    budget: &Budget,
    mut visit: impl FnMut(&Configuration) -> Result<(), Bound>,
) -> Result<(), Bound> {
    let mut uncovered = structure.leaves();
    // For each point, the uncovered leaves of its task that end at it or beyond.
    let mut beyond = vec![0usize; structure.points.len()];
    for (event, &leaf) in structure.events.iter().zip(&uncovered).rev() {
        beyond[event.to.start] += usize::from(leaf);
        beyond[event.from] += beyond[event.to.start];
    }
    let mut seeds = 0..structure.events.len();
    let mut seed = seeds.find(|&event| uncovered[event]);
    loop {
        configuration.truncate(structure, 0);
        seed.inspect(|&seed| configuration.become_history(structure, seed));
        for task in 0..structure.births.len() {
            let mut walk = Walk::new(structure, configuration, task);
            while let Some(point) = walk.next(structure, configuration, |point| beyond[point] > 0) {
                if own_event(structure, point).is_some_and(|event| uncovered[event]) {
                    break;
                }
            }
            budget.work(configuration.take_work())?;
        }
        configuration.complete(structure);
        visit(configuration)?;
        for &leaf in configuration.events() {
            let mut point =
                std::mem::take(&mut uncovered[leaf]).then(|| structure.events[leaf].to.start);
            while let Some(here) = point {
                beyond[here] -= 1;
                point = own_event(structure, here).map(|event| structure.events[event].from);
            }
        }
        seed = seeds.find(|&event| uncovered[event]);
        if seed.is_none() {
            return Ok(());
        }
    }
}

/// The event before a point, unless that is the task's first point.
fn own_event(structure: &Structure, point: PointId) -> Option<usize> {
    structure.points[point].after.filter(|&event| structure.events[event].to.start == point)
}
