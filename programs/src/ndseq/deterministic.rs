//! Deterministic specifications: two executions of a block that start alike must end alike.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::language::Condition;
use crate::machine::{Effect, Machine, Status};
use crate::space::{Arrival, Edge, Space};
use crate::{Bound, Schedule, Verdict};

/// The result for one `deterministic` block.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Determinism {
    /// The block's line.
    pub line: usize,
    /// Whether every two executions that meet its `assume` also meet its `assert`.
    pub verdict: Verdict,
    /// How many executions there are that its conditions can tell apart.
    pub executions: usize,
    /// Two that do not: first the one of the plain variables, then the one of the primed.
    pub counterexample: Option<[BlockExecution; 2]>,
}

/// An execution of a `deterministic` block.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct BlockExecution {
    /// The variables of the `assume` at its start, as text.
    pub before: String,
    /// The variables of the `assert` at its end, as text.
    pub after: String,
    /// A run that ends with it.
    pub schedule: Schedule,
}

/// By block, the values at its start and end, and a step that ended it so.
pub struct Executions(Vec<BTreeMap<[Vec<i64>; 2], Arrival>>);

impl Executions {
    pub fn new(machine: &Machine) -> Self {
        Self(vec![BTreeMap::new(); machine.program.blocks.len()])
    }

    pub fn observe(&mut self, machine: &Machine, edge: &Edge<()>) -> Result<(), Bound> {
        for effect in &edge.step.effects {
            if let Effect::Block(block, values) = effect
                && !self.0[*block].contains_key(&**values)
            {
                self.0[*block].insert((**values).clone(), edge.arrival());
                machine.budget.keep(200 + 8 * (values[0].len() + values[1].len()))?;
            }
        }
        Ok(())
    }

    /// Compares all pairs, and notes in the space's failures if it cannot.
    pub fn check(&self, machine: &mut Machine, space: &mut Space<()>) -> Vec<Determinism> {
        let (program, mut results) = (machine.program, Vec::new());
        let budget = machine.budget.another(1);
        let evaluator = &mut Machine::new(program, &budget, crate::machine::Mode::Parallel);
        for (block, executions) in program.blocks.iter().zip(&self.0) {
            let mut counterexample = None;
            for (a, b) in itertools::iproduct!(executions, executions) {
                // A condition that faults has not been met, nor shown not to apply.
                let mut broken = || {
                    Ok(match evaluate(evaluator, &block.pre, &a.0[0], &b.0[0])? {
                        Some(true) => {
                            evaluate(evaluator, &block.post, &a.0[1], &b.0[1])? != Some(true)
                        }
                        applies => applies.is_none(),
                    })
                };
                match broken() {
                    Ok(false) => continue,
                    Ok(true) => counterexample = Some([a, b]),
                    Err(bound) => space.failures.cut(bound),
                }
                break;
            }
            let show = |([before, after], last): (&[Vec<i64>; 2], &Arrival)| BlockExecution {
                before: block.pre.show(before),
                after: block.post.show(after),
                schedule: space.schedule(machine, Some(last)),
            };
            results.push(Determinism {
                line: program.source.line(block.at),
                verdict: Verdict::of(counterexample.is_some(), space.failures.bound),
                executions: executions.len(),
                counterexample: counterexample.map(|pair| pair.map(show)),
            });
        }
        results
    }
}

/// `None` if it faults.
fn evaluate(
    machine: &mut Machine,
    condition: &Condition,
    plain: &[i64],
    primed: &[i64],
) -> Result<Option<bool>, Bound> {
    let (mut arguments, mut start) = (Vec::new(), 0);
    for variable in &condition.variables {
        let own = start..start + variable.place.length;
        start = own.end;
        arguments.extend(plain[own.clone()].iter().chain(&primed[own]));
    }
    machine.forget_locals(0);
    let end = machine.start(0, machine.program.procedures[condition.procedure].stub, arguments)?;
    match machine.local(end).status {
        Status::Done => Ok(Some(machine.local(end).stack[0] != 0)),
        Status::Cut(bound) => Err(bound),
        _ => Ok(None),
    }
}
