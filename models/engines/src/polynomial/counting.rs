//! Result 2: LOCAL, by counting.
//!
//! A view keeps only its own process's order, so another process's write can stand anywhere, once.
//! A read that finds another value in its variable uses up one such write. The test is executable
//! exactly if no process runs out.

use rustc_hash::FxHashMap;

use super::{Fit, Supply, scope_of};
use crate::outcome::Found;
use xilab_check::Witness;
use xilab_core::{Deadline, Model, Relation, Scope, Test, Value};

pub(super) fn fit(model: &Model) -> Fit {
    match scope_of(model, Relation::Local) {
        Some(Scope::Process) => Fit::Takes,
        _ => Fit::OtherModel,
    }
}

pub(super) fn decide(test: &Test, model: &Model, deadline: Deadline) -> Found {
    let supply = Supply::new(test);
    let mut starts = Vec::new();
    let mut memory = vec![Value::INITIAL; test.variable_count()];
    for (process, own) in test.processes().enumerate() {
        let mut unused = FxHashMap::default();
        let mut order = Vec::new();
        for id in own.clone() {
            deadline.check_at(id as usize)?;
            let operation = test.operation(id);
            let found = std::mem::replace(&mut memory[operation.variable.index()], operation.value);
            if operation.is_read() && found != operation.value {
                let writes = unused
                    .entry((operation.variable, operation.value))
                    .or_insert_with(|| supply.foreign(operation, &own).into_iter().flatten());
                let Some(&write) = writes.next() else { return Ok(None) };
                order.push(write);
            }
            order.push(id);
        }
        own.for_each(|id| memory[test.operation(id).variable.index()] = Value::INITIAL);
        starts.push((Some(process), order));
    }
    Ok(Some(Witness::from_starts(test, model, starts)))
}
