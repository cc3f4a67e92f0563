//! The constructions, one a file. A new one is a file here and a line in `ALL`.

mod cells;
mod draft;
mod echo;
mod guarded;
mod marker;
mod observers;
mod reader;
mod relay;
mod schedule;
mod xi;

use xilab_models::{OpId, Test};

pub(crate) use self::draft::Draft;
use self::schedule::Schedule;
use crate::cnf::Cnf;
use crate::{Reduction, Size};

pub(crate) static ALL: &[Reduction] = &[
    xi::XI,
    marker::MARKER,
    relay::RELAY,
    observers::OBSERVERS,
    reader::READER,
    guarded::GUARDED,
    echo::ECHO,
];

/// Everything after `rewrite` sees the rewritten formula.
#[derive(Debug)]
pub(crate) struct Construction {
    pub rewrite: fn(Cnf) -> Cnf,
    /// By counting, not by building.
    pub size: fn(&Cnf) -> Size,
    pub build: fn(&Cnf, &mut Draft),
    /// From values that satisfy the formula.
    pub forward: fn(&Cnf, &Test, &[bool]) -> Plan,
    pub backward: fn(&Cnf, &Test, Supplier) -> Vec<bool>,
}

/// The process that holds a read's source.
pub(crate) type Supplier<'a> = &'a dyn Fn(OpId) -> Option<usize>;

/// How a test runs.
pub(crate) enum Plan {
    /// All operations on one memory.
    Run(Vec<OpId>),
    /// Each process's view.
    Views(Vec<Vec<OpId>>),
}
