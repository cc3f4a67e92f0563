//! Boolean gates as clauses, with constants folded and equal gates shared.

use rustc_hash::FxHashMap;
use xilab_models::sat::Solver;
use xilab_models::{Deadline, StopReason};

/// A DIMACS literal.
pub type Bit = i32;
pub const TRUE: Bit = 1;
pub const FALSE: Bit = -1;

pub struct Circuit {
    solver: Solver,
    /// By inputs, and whether the gate is an exclusive or.
    gates: FxHashMap<(Bit, Bit, bool), Bit>,
}

impl Circuit {
    pub fn new() -> Self {
        let mut solver = Solver::new();
        solver.add([TRUE]);
        Self { solver, gates: FxHashMap::default() }
    }

    pub fn size(&self) -> usize {
        self.gates.len()
    }

    pub fn input(&mut self) -> Bit {
        self.solver.fresh()
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match (a, b) {
            (TRUE, other) | (other, TRUE) => other,
            _ if a == FALSE || b == FALSE || a == -b => FALSE,
            _ if a == b => a,
            _ => *self.gates.entry((a.min(b), a.max(b), false)).or_insert_with(|| {
                let out = self.solver.fresh();
                self.solver.add([-out, a]);
                self.solver.add([-out, b]);
                self.solver.add([out, -a, -b]);
                out
            }),
        }
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let sign = a.signum() * b.signum();
        let (a, b) = (a.abs().min(b.abs()), a.abs().max(b.abs()));
        sign * match a {
            _ if a == b => FALSE,
            TRUE => -b,
            _ => *self.gates.entry((a, b, true)).or_insert_with(|| {
                let out = self.solver.fresh();
                for clause in [[-out, a, b], [-out, -a, -b], [out, -a, b], [out, a, -b]] {
                    self.solver.add(clause);
                }
                out
            }),
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        -self.and(-a, -b)
    }

    pub fn select(&mut self, condition: Bit, then: Bit, otherwise: Bit) -> Bit {
        if then == otherwise {
            return then;
        }
        let (then, otherwise) = (self.and(condition, then), self.and(-condition, otherwise));
        self.or(then, otherwise)
    }

    pub fn can_hold(mut self, bit: Bit, deadline: Deadline) -> Result<bool, StopReason> {
        self.solver.add([bit]);
        Ok(self.solver.solve(deadline)?.is_some())
    }
}
