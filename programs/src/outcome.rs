//! The final values of a run.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::Program;
use crate::machine::{Machine, State};

/// Final values by name: `x`, `a[2]`, and `T1.b` for the local `b` of thread `T1`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Values {
    names: Names,
    values: Vec<i64>,
}

type Names = std::sync::Arc<[String]>;

/// An outcome, and how many runs ended in it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The final values.
    pub values: Values,
    /// The number of runs.
    pub count: u64,
}

impl Values {
    /// Each name with its value, in the order of their declarations and locals last.
    pub fn iter(&self) -> impl Iterator<Item = (&str, i64)> {
        self.names.iter().map(String::as_str).zip(self.values.iter().copied())
    }

    /// Names rows of values from [`final_values`], which must all be equally long.
    pub(crate) fn namer(program: &Program) -> impl FnMut(Vec<i64>) -> Self {
        let mut all: Option<Names> = None;
        move |values| {
            let names = all.get_or_insert_with(|| names(program).take(values.len()).collect());
            Self { names: names.clone(), values }
        }
    }
}

fn names(program: &Program) -> impl Iterator<Item = String> {
    let shared = shared_cells(program).map(|cell| program.cell_name(cell));
    let locals = program.threads.iter().flat_map(|thread| {
        thread.locals.iter().flat_map(move |local| {
            local
                .place
                .addresses()
                .map(move |a| format!("{}.{}", thread.name, local.element_name(a)))
        })
    });
    shared.chain(locals)
}

fn shared_cells(program: &Program) -> impl Iterator<Item = usize> {
    program.shared.iter().filter(|v| !v.lock).flat_map(|v| v.place.addresses())
}

pub fn shared_values(program: &Program, state: &State) -> Vec<i64> {
    shared_cells(program).map(|cell| state.memory[cell]).collect()
}

/// The shared variables, then the locals of each thread.
pub fn final_values(machine: &Machine, state: &State) -> Vec<i64> {
    let mut values = shared_values(machine.program, state);
    for (thread, id) in machine.program.threads.iter().zip(state.locals()) {
        for local in thread.locals.iter() {
            values.extend(&machine.local(id).stack[local.place.addresses()]);
        }
    }
    values
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.iter().format_with(" ", |(x, v), f| f(&format_args!("{x}={v}")));
        if self.values.is_empty() { f.write_str("(no variables)") } else { write!(f, "{pairs}") }
    }
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
