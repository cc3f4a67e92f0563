//! The local state of a thread or iteration, and the instructions that change nothing else.

use super::TaskId;
use crate::language::code::{Cell, Op, Pc, Place, Space};
use crate::{Bound, Fault, Program};

const MAX_STACK: usize = 1 << 16;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Status {
    #[default]
    Running,
    Done,
    Failed(Fault),
    /// Stopped by an `assume`.
    Discarded,
    Cut(Bound),
}

impl From<Fault> for Status {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Local {
    pub task: TaskId,
    pub status: Status,
    /// Where the next step begins, or where the task stopped.
    pub pc: Pc,
    /// Each frame's slots, followed by its operands.
    pub stack: Vec<i64>,
    /// Where the innermost frame begins.
    pub base: usize,
    /// The `pc` and `base` of each caller.
    pub callers: Vec<(Pc, usize)>,
    pub locks: Vec<Cell>,
    /// How many iterations it has started.
    pub spawned: usize,
    /// Inside an operation: the number of callers that its outermost frame has.
    pub operation: Option<usize>,
}

impl Local {
    pub fn pop(&mut self) -> i64 {
        self.stack.pop().expect("compiled code keeps its stack balanced")
    }

    pub fn pop_many(&mut self, count: usize) -> Vec<i64> {
        self.stack.split_off(self.stack.len() - count)
    }

    pub fn address(&mut self, place: Place) -> Result<usize, Fault> {
        if place.indexed { place.address(self.pop()) } else { Ok(place.base) }
    }

    pub fn bytes(&self) -> usize {
        200 + 8 * (self.stack.len() + 2 * self.callers.len() + self.locks.len())
    }

    /// Executes an instruction that needs nothing but this state, and returns the next `pc`.
    pub fn compute(&mut self, program: &Program, op: Op) -> Result<Pc, Status> {
        match op {
            Op::Push(value) => self.stack.push(value),
            Op::Pop => _ = self.pop(),
            Op::Duplicate => self.stack.extend_from_within(self.stack.len() - 1..),
            Op::Unary(operator) => {
                let a = self.pop();
                self.stack.push(operator.apply(a)?);
            }
            Op::Binary(operator) => {
                let (b, a) = (self.pop(), self.pop());
                self.stack.push(operator.apply(a, b)?);
            }
            Op::Load(place) => {
                let address = self.address(place)?;
                self.stack.push(match place.space {
                    Space::Constant => program.constants[address],
                    _ => self.stack[self.base + address],
                });
            }
            Op::Store(place) => {
                let (value, slot) = (self.pop(), self.address(place)?);
                self.stack[self.base + slot] = value;
            }
            Op::Fill(place) => {
                let value = self.pop();
                self.stack[self.base..][place.addresses()].fill(value);
            }
            Op::Jump(target) => return Ok(target),
            Op::JumpUnless(target) => {
                return Ok(if self.pop() == 0 { target } else { self.pc + 1 });
            }
            Op::Call(procedure) => {
                let procedure = &program.procedures[procedure];
                if self.stack.len() + self.callers.len() > MAX_STACK {
                    return Err(Status::Cut(Bound::Step(MAX_STACK, "values on the call stack")));
                }
                self.callers.push((self.pc + 1, self.base));
                self.base = self.stack.len() - procedure.parameters;
                self.stack.resize(self.base + procedure.slots, 0);
                return Ok(procedure.entry);
            }
            Op::Return => {
                let result = self.pop();
                self.stack.truncate(self.base);
                self.stack.push(result);
                let (pc, base) = self.callers.pop().expect("only procedures return");
                self.base = base;
                return Ok(pc);
            }
            Op::Assert | Op::Assume => match (self.pop(), op) {
                (0, Op::Assert) => return Err(Fault::Assertion.into()),
                (0, _) => return Err(Status::Discarded),
                _ => {}
            },
            Op::Fail(fault) => return Err(fault.into()),
            Op::End => return Err(Status::Done),
            _ => unreachable!("{op:?} is not local"),
        }
        Ok(self.pc + 1)
    }
}
