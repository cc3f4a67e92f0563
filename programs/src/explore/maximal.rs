//! Every maximal configuration, exactly once.
//!
//! This is the binary search tree of unfolding-based partial-order reduction. After the
//! configurations that contain an event come those that exclude it, but only if an alternative
//! shows that there is one: a way on that conflicts with every excluded event. So no branch of
//! the search is in vain.

use super::configuration::Configuration;
use super::structure::{EventId, Structure};
use crate::Bound;
use crate::limits::Budget;

/// Starts from the empty configuration.
pub fn for_each_maximal(
    structure: &Structure,
    configuration: &mut Configuration,
    budget: &Budget,
    mut visit: impl FnMut(&Configuration) -> Result<(), Bound>,
) -> Result<(), Bound> {
    // Each excluded event, with the length of the configuration at which it was excluded.
    let mut excluded: Vec<(usize, EventId)> = Vec::new();
    loop {
        configuration.complete(structure);
        visit(configuration)?;
        loop {
            let Some(&last) = configuration.events().last() else { return Ok(()) };
            let length = configuration.len() - 1;
            configuration.truncate(structure, length);
            excluded.truncate(excluded.partition_point(|&(since, _)| since <= length));
            excluded.push((length, last));
            let open = excluded.iter().rev().map(|&(_, event)| event);
            let open: Vec<_> =
                open.filter(|&event| configuration.enables(structure, event)).collect();
            if add_alternative(structure, configuration, &open, budget)? {
                break;
            }
        }
    }
}

/// Extends the configuration until it conflicts with all of `excluded`, if that is possible.
fn add_alternative(
    structure: &Structure,
    configuration: &mut Configuration,
    excluded: &[EventId],
    budget: &Budget,
) -> Result<bool, Bound> {
    let mut levels = Vec::new();
    while let Some(&open) = excluded.iter().find(|&&event| configuration.enables(structure, event))
    {
        levels.push((configuration.len(), rivals(structure, open)));
        loop {
            budget.work(configuration.take_work())?;
            let Some((length, rivals)) = levels.last_mut() else { return Ok(false) };
            configuration.truncate(structure, *length);
            let Some(rival) = rivals.next() else {
                levels.pop();
                continue;
            };
            if !configuration.contains(rival)
                && configuration.include(structure, rival)
                && !excluded.iter().any(|&event| configuration.contains(event))
            {
                break;
            }
        }
    }
    Ok(true)
}

/// Whatever first disables an enabled event is one of these.
fn rivals(structure: &Structure, event: EventId) -> impl Iterator<Item = EventId> {
    let event = &structure.events[event];
    let on_cells = event.links.iter().flat_map(|link| {
        let found = &structure.versions[link.found];
        let readers = if link.left.is_some() { &found.readers[..] } else { &[] };
        found.overwriters.iter().chain(readers)
    });
    // Another event of the same task differs in a choice, or follows one of the above.
    let chooses = !event.step.choices().is_empty();
    let siblings = if chooses { &structure.points[event.from].next[..] } else { &[] };
    on_cells.chain(siblings).copied()
}
