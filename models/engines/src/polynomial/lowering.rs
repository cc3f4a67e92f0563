//! Result 19: PRAM with two processes, by lowering.
//!
//! A view merges one process with the other's writes, so it is given by `seen(i)`: how many of
//! those come before the process's operation `i`. The counts start as high as they can be, and
//! must rise along the process. Take a read that gets a wrong value. Let `t` be the other's last
//! write to its variable among the first `seen(i)`, and `h` its own last write to it.
//!
//! - If the read gets `t`, it must come before `t`.
//! - Otherwise it gets `h` or the initial write, and needs one of the other's in between. So `h`
//!   must come before `t`, and without `t` there is no view.
//!
//! Each step is forced for every view that lies below the present counts. So this ends at the
//! greatest view or shows that there is none, after at most `n²` lowerings.

use std::ops::Range;

use super::dirty::Dirty;
use super::{Fit, Start, busy, scope_of};
use crate::grouping::by_variable;
use crate::outcome::Found;
use xilab_check::Witness;
use xilab_core::{Deadline, Model, OpId, Relation, Scope, Test, Value};

pub(super) fn fit(test: &Test, model: &Model) -> Fit {
    if scope_of(model, Relation::Po) != Some(Scope::Process) {
        return Fit::OtherModel;
    }
    Fit::when(busy(test).count() <= 2, || "2 processes".to_owned())
}

pub(super) fn decide(test: &Test, model: &Model, deadline: Deadline) -> Found {
    let mut starts = Vec::new();
    for own in busy(test) {
        let other = busy(test).find(|other| *other != own).unwrap_or_default();
        let Some(view) = greatest_view(test, own.clone(), other, deadline)? else {
            return Ok(None);
        };
        starts.push((Some(test.process_of(own.start)), view));
    }
    Ok(Some(Witness::from_starts(test, model, starts)))
}

fn greatest_view(test: &Test, own: Range<OpId>, other: Range<OpId>, deadline: Deadline) -> Start {
    let is_write = |id: &OpId| test.operation(*id).is_write();
    let foreign = by_variable(test, other.clone().filter(is_write));
    let operations = &test.operations()[own.start as usize..own.end as usize];
    // By place in the process: its last earlier write to the variable, and its next access to it.
    let (mut own_write, mut next) = (vec![None; own.len()], vec![None; own.len()]);
    let mut last: Vec<Option<usize>> = vec![None; test.variable_count()];
    for (i, operation) in operations.iter().enumerate() {
        if let Some(before) = last[operation.variable.index()].replace(i) {
            own_write[i] = operations[before].is_write().then_some(before).or(own_write[before]);
            next[before] = Some(i);
        }
    }

    // A count is kept as the first of the other's operations that is not seen. Its last entry
    // stands for the end of the view.
    let mut seen: Vec<OpId> = vec![other.end; own.len() + 1];
    // By place, the count that its neighbours last took account of.
    let mut told = seen.clone();
    let mut dirty = Dirty::all(own.len());
    for round in 0usize.. {
        let Some(i) = dirty.pop_highest() else { break };
        deadline.check_at(round)?;
        seen[i] = seen[i].min(seen[i + 1]);
        let operation = operations[i];
        if operation.is_read() {
            let writes = &foreign[operation.variable.index()];
            let h = own_write[i];
            let own_value = h.map_or(Value::INITIAL, |h| operations[h].value);
            let mut earlier = writes[..writes.partition_point(|&t| t < seen[i])].iter().copied();
            loop {
                let Some(t) = earlier.next_back() else {
                    if own_value == operation.value {
                        break;
                    }
                    return Ok(None);
                };
                if let Some(h) = h.filter(|&h| t < seen[h]) {
                    if own_value == operation.value {
                        break;
                    }
                    seen[h] = t;
                    dirty.insert(h);
                }
                if test.operation(t).value == operation.value {
                    break;
                }
                seen[i] = t;
            }
        }
        if std::mem::replace(&mut told[i], seen[i]) != seen[i] {
            i.checked_sub(1).into_iter().for_each(|earlier| dirty.insert(earlier));
            if operation.is_write() {
                // A write that has moved up may now be hidden from the reads that follow it.
                let later = std::iter::successors(next[i], |&j| next[j]);
                later.take_while(|&j| operations[j].is_read()).for_each(|j| dirty.insert(j));
            }
        }
    }

    let mut others = other.filter(is_write).peekable();
    let mut view = Vec::new();
    for (id, seen) in own.zip(seen) {
        view.extend(std::iter::from_fn(|| others.next_if(|&write| write < seen)));
        view.push(id);
    }
    Ok(Some(view))
}
