//! The linearisations of one history, straight from the definition.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::history::{Call, History, Mark};
use super::specification::{Ideal, Specification};
use crate::{Bound, Verdict};

const MAX_LISTED: usize = 100;

/// A history and its linearisations.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Linearisations {
    /// Whether it has one.
    pub verdict: Verdict,
    /// The bound that ended the list early. At most 100 are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Bound>,
    /// The history, as in `α:insert(1); β:delete(); α:=true; β:=true`.
    pub history: String,
    /// Each as in `α:insert(1)=true; β:delete()=true`.
    pub linearisations: Vec<String>,
}

struct Operation<'h> {
    thread: usize,
    call: &'h Call,
    called: usize,
    /// The position of its return, and its result.
    returned: Option<(usize, i64)>,
}

/// How many operations of each thread are placed, and the states that they can lead to.
type Position = (Vec<usize>, BTreeSet<Ideal>);

enum Todo {
    /// Go to a position by placing this after so many others.
    Enter(Position, usize, Option<String>),
    /// Leave it, when so many linearisations were known on entering.
    Leave(Position, usize),
}

pub fn linearisations(specification: &mut Specification, history: &History) -> Linearisations {
    let mut found = Vec::new();
    let reason = list(specification, history, &mut found).err();
    let verdict = match (found.is_empty(), reason) {
        (false, _) => Verdict::Holds,
        (true, None) => Verdict::Fails,
        (true, Some(_)) => Verdict::Unknown,
    };
    let history = history.show(specification.program);
    Linearisations { verdict, reason, history, linearisations: found }
}

fn list(
    specification: &mut Specification,
    history: &History,
    found: &mut Vec<String>,
) -> Result<(), Bound> {
    let (operations, budget) = (operations(history), specification.budget);
    let start = (vec![0; operations.len()], BTreeSet::from([0]));
    let mut todo = vec![Todo::Enter(start, 0, None)];
    let (mut order, mut dead_ends) = (Vec::new(), FxHashSet::default());
    while let Some(next) = todo.pop() {
        let position = match next {
            Todo::Leave(position, before) => {
                dead_ends.extend((found.len() == before).then_some(position));
                continue;
            }
            Todo::Enter(position, ..) if dead_ends.contains(&position) => continue,
            Todo::Enter(position, length, entry) => {
                order.truncate(length);
                order.extend(entry);
                position
            }
        };
        budget.visit("orders")?;
        let (placed, states) = &position;
        let heads = || operations.iter().zip(placed).filter_map(|(own, &placed)| own.get(placed));
        // An operation that never returns may be left out.
        let Some((first_return, _)) = heads().filter_map(|head| head.returned).min() else {
            if found.len() == MAX_LISTED {
                return Err(Bound::Listed(MAX_LISTED));
            }
            found.push(order.iter().join("; "));
            continue;
        };
        todo.push(Todo::Leave(position.clone(), found.len()));
        for head in heads().filter(|head| head.called < first_return).rev() {
            let mut by_result = BTreeMap::<i64, BTreeSet<Ideal>>::new();
            for &state in states {
                for &(next, result) in specification.apply(state, head.call)?.iter() {
                    by_result.entry(result).or_default().insert(next);
                }
            }
            by_result.retain(|&result, _| head.returned.is_none_or(|(_, real)| real == result));
            for (result, states) in by_result {
                budget.keep(200 + 8 * (placed.len() + states.len()))?;
                let mut placed = placed.clone();
                placed[head.thread] += 1;
                let (thread, program) = (&history.threads[head.thread], specification.program);
                let (call, result) =
                    (head.call.show(program), head.call.show_result(program, result));
                let entry = format!("{thread}:{call}={result}");
                todo.push(Todo::Enter((placed, states), order.len(), Some(entry)));
            }
        }
    }
    Ok(())
}

/// By thread.
fn operations(history: &History) -> Vec<Vec<Operation<'_>>> {
    let mut operations: Vec<Vec<Operation>> = history.threads.iter().map(|_| Vec::new()).collect();
    for (position, &(thread, ref mark)) in history.marks.iter().enumerate() {
        let own = &mut operations[thread];
        match mark {
            Mark::Call(call) => {
                own.push(Operation { thread, call, called: position, returned: None })
            }
            Mark::Return(result) => {
                own.last_mut().expect("a return follows its call").returned =
                    Some((position, *result));
            }
        }
    }
    operations
}
