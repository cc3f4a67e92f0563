//! Runs as tests.

use indexmap::IndexSet;
use xilab_models::{Kind, Test, TestBuilder};

use crate::Bound;
use crate::language::code::Cell;
use crate::machine::{Effect, Machine, Step, TaskId};

/// The reads and writes of a run, task by task.
type Accesses = Vec<(TaskId, Kind, Cell, i64)>;

/// The tests of some runs. Runs in which every task read and wrote the same share one.
#[derive(Default)]
pub struct Tests(IndexSet<Accesses>);

impl Tests {
    pub fn add(&mut self, machine: &Machine, run: &[&Step]) -> Result<(), Bound> {
        let mut accesses = Accesses::new();
        for step in run {
            accesses.extend(step.effects.iter().filter_map(|effect| match *effect {
                Effect::Read(cell, value) => Some((step.task, Kind::Read, cell, value)),
                Effect::Write(cell, value) => Some((step.task, Kind::Write, cell, value)),
                _ => None,
            }));
        }
        accesses.sort_by_key(|access| access.0);
        // Enough for the test too, with its three tables of names.
        let bytes = 1500 + 80 * accesses.len();
        if !self.0.contains(&accesses) {
            machine.budget.keep(bytes)?;
            self.0.insert(accesses);
        }
        Ok(())
    }

    pub fn finish(self, machine: &Machine) -> Vec<Test> {
        self.0.into_iter().zip(1..).map(|(run, number)| test(machine, &run, number)).collect()
    }
}

fn test(machine: &Machine, accesses: &Accesses, number: usize) -> Test {
    let program = machine.program;
    let mut builder = TestBuilder::new(format!("{}-{number}", program.name));
    for process in accesses.chunk_by(|a, b| a.0 == b.0) {
        builder.process(machine.name(process[0].0));
        for &(_, kind, cell, value) in process {
            // A test's variables start at 0, so another initial value takes that name.
            let value = builder.value(&match value {
                _ if value == program.memory[cell] => "0".to_owned(),
                0 => "zero".to_owned(),
                _ => value.to_string(),
            });
            let variable = builder.variable(&program.cell_name(cell));
            builder.push(kind, variable, value);
        }
    }
    builder.finish()
}
