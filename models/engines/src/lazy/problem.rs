//! The test as the engine looks at it, with the limits of the run.

use xilab_core::{Deadline, Operation, StopReason, Test, Variable};

use super::ids::{Id, IdVec, Op, Process, ids};
use super::journal::Journal;
use super::tuning::Tuning;

/// A **location** is the operations of one process on one variable.
pub struct Problem<'a> {
    pub test: &'a Test,
    pub tuning: Tuning,
    pub deadline: Deadline,
    pub journal: Journal,
    process: IdVec<Op, Process>,
    previous_in_location: IdVec<Op, Option<Op>>,
}

impl<'a> Problem<'a> {
    pub fn new(test: &'a Test, tuning: Tuning, deadline: Deadline) -> Problem<'a> {
        let processes = ids(0..test.process_count()).zip(test.processes());
        let process: IdVec<Op, Process> =
            processes.flat_map(|(process, own)| own.map(move |_| process)).collect();
        let mut last = IdVec::<Variable, Option<Op>>::filled(None, test.variable_count());
        let previous = process.ids().zip(test.operations()).map(|(op, operation)| {
            let before = last[operation.variable].replace(op);
            before.filter(|&before| process[before] == process[op])
        });
        let journal = Journal::new(false);
        Problem {
            test,
            tuning,
            deadline,
            journal,
            previous_in_location: previous.collect(),
            process,
        }
    }

    /// Looks at the limits on every few thousandth step of a tight loop. A short loop, of which
    /// there are many, never looks.
    pub fn in_time(&self, step: usize) -> Result<(), StopReason> {
        self.deadline.check_at(step + 1)
    }

    /// The number of operations.
    pub fn size(&self) -> usize {
        self.process.len()
    }

    pub fn ops(&self) -> impl DoubleEndedIterator<Item = Op> + ExactSizeIterator + Clone + use<> {
        ids(0..self.size())
    }

    pub fn processes(&self) -> impl Iterator<Item = Process> + use<> {
        ids(0..self.test.process_count())
    }

    /// A process's operations, in local order.
    pub fn ops_of(
        &self,
        process: Process,
    ) -> impl ExactSizeIterator<Item = Op> + DoubleEndedIterator + Clone + use<> {
        self.test.process(process.index()).map(Op::of)
    }

    pub fn writes(&self) -> impl DoubleEndedIterator<Item = Op> + Clone {
        self.ops().filter(|&op| self.is_write(op))
    }

    pub fn reads(&self) -> impl Iterator<Item = Op> + Clone {
        self.ops().filter(|&op| !self.is_write(op))
    }

    pub fn operation(&self, op: Op) -> Operation {
        self.test.operation(op.id())
    }

    pub fn is_write(&self, op: Op) -> bool {
        self.operation(op).is_write()
    }

    pub fn variable(&self, op: Op) -> Variable {
        self.operation(op).variable
    }

    pub fn process(&self, op: Op) -> Process {
        self.process[op]
    }

    pub fn same_process(&self, a: Op, b: Op) -> bool {
        self.process[a] == self.process[b]
    }

    /// Whether their values show that two operations cannot belong to one write's block.
    pub fn values_differ(&self, a: Op, b: Op) -> bool {
        let is_free = |op: Op| self.test.is_free(op.id());
        self.operation(a).value != self.operation(b).value && !is_free(a) && !is_free(b)
    }

    pub fn is_long(&self, process: Process) -> bool {
        self.ops_of(process).len().saturating_mul(self.tuning.long_share) >= self.size()
    }

    pub fn previous_in_process(&self, op: Op) -> Option<Op> {
        let before = op.index().checked_sub(1).map(Op::new);
        before.filter(|&before| self.same_process(before, op))
    }

    pub fn previous_in_location(&self, op: Op) -> Option<Op> {
        self.previous_in_location[op]
    }

    /// The operation before this one: in its location with `on_variable`, or else in its process.
    pub fn previous(&self, op: Op, on_variable: bool) -> Option<Op> {
        if on_variable { self.previous_in_location(op) } else { self.previous_in_process(op) }
    }

    /// For each operation, the nearest earlier one that is `wanted`.
    pub fn nearest_earlier(
        &self,
        on_variable: bool,
        wanted: impl Fn(Op) -> bool,
    ) -> IdVec<Op, Option<Op>> {
        let mut nearest = IdVec::filled(None, self.size());
        for op in self.ops() {
            if let Some(before) = self.previous(op, on_variable) {
                nearest[op] = if wanted(before) { Some(before) } else { nearest[before] };
            }
        }
        nearest
    }
}
