//! The nondeterministic sequential version of a program.

use std::collections::BTreeMap;

use crate::language::code::Op;
use crate::limits::Budget;
use crate::machine::{Machine, Mode, State, Status, Step, TaskId};
use crate::outcome::shared_values;
use crate::space::{Next, Space};
use crate::{Bound, Program, Schedule};

/// Who may take the next step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Floor {
    Anyone,
    Task(TaskId),
    /// A thread that is in a `parallel for`, or any of its iterations.
    Loop(TaskId),
}

impl Floor {
    fn admits(self, machine: &Machine, task: TaskId) -> bool {
        match self {
            Self::Anyone => true,
            Self::Task(only) => task == only,
            Self::Loop(thread) => machine.thread(task) == thread,
        }
    }

    fn after(machine: &Machine, step: &Step) -> Self {
        let (local, thread) = (step.locals[0], machine.thread(step.task));
        match machine.local(local).status {
            Status::Done if thread == step.task => Self::Anyone,
            Status::Done => Self::Loop(thread),
            Status::Running if machine.next_op(local) == Op::Join => Self::Loop(thread),
            _ => Self::Task(step.task),
        }
    }
}

/// The outcomes when threads and iterations run whole, in any order, and every `*` is free.
pub struct Sequential {
    pub outcomes: BTreeMap<Vec<i64>, Schedule>,
    /// If there is one, there may be more outcomes.
    pub bound: Option<Bound>,
}

impl Sequential {
    pub fn of(program: &Program, budget: &Budget) -> Self {
        let mut outcomes = BTreeMap::new();
        let machine = &mut Machine::new(program, budget, Mode::Free);
        let end = State::initial(machine).and_then(|initial| {
            let space = Space::search(machine, (initial, Floor::Anyone), |machine, edge| {
                let admitted = edge.memo.admits(machine, edge.step.task);
                Ok(if admitted { Next::Take(Floor::after(machine, edge.step)) } else { Next::Skip })
            });
            collect_outcomes(machine, &space, &mut outcomes)?;
            space.failures.bound.map_or(Ok(()), Err)
        });
        Self { outcomes, bound: end.err() }
    }
}

/// Adds the shared values of finished runs, each with a schedule.
pub fn collect_outcomes<X: Clone + Eq + std::hash::Hash>(
    machine: &Machine,
    space: &Space<X>,
    outcomes: &mut BTreeMap<Vec<i64>, Schedule>,
) -> Result<(), Bound> {
    // The search may have used up its own memory.
    let budget = machine.budget.another(1);
    for (node, state) in space.finished(machine) {
        let mut bytes = 0;
        outcomes.entry(shared_values(machine.program, state)).or_insert_with(|| {
            let schedule = space.schedule_to(machine, node);
            bytes = 4 * (schedule.bytes() + state.bytes());
            schedule
        });
        budget.keep(bytes)?;
    }
    Ok(())
}
