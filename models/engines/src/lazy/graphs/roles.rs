//! What each node of a layout stands for, in the terms of a refutation.

use xilab_check::refutation::Point;
use xilab_core::Variable;

use super::family::Layered;
use super::layout::{Layer, Layout};
use crate::lazy::ids::{IdVec, Node, Op, ids};
use crate::lazy::known::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The operation, or a point of a relation along its process.
    Along(Point, Op),
    /// Another point that is named after the operation.
    Beside(Point, Op),
    /// Such a point of a variable's initial write.
    Initial(Point, Variable),
    /// The doors of a write's run, and the exit of the run that starts with an initial write.
    Entry(Op),
    Exit(Op),
    InitialExit(Variable),
}

impl Layout<'_> {
    pub fn roles(&self) -> IdVec<Node, Role> {
        let problem = self.problem;
        let Some(any) = problem.ops().next() else { return IdVec::new() };
        let mut roles = IdVec::filled(Role::Along(Point::Op, any), self.nodes);
        let mut fill = |layer: Layer, role: &dyn Fn(Op) -> Role| {
            problem.ops().for_each(|op| roles[layer.at(op)] = role(op));
        };
        for &(relation, layer) in &self.layers {
            fill(layer, &|op| Role::Along(point_of(relation), op));
        }
        if let Some(doors) = self.doors {
            fill(doors.entry, &Role::Entry);
            fill(doors.exit, &Role::Exit);
        }
        if let Some(fences) = self.fences {
            fill(fences, &|op| Role::Beside(Point::Fence, op));
        }
        if let Some(layers) = &self.overwriting {
            fill(layers.overwritten, &|op| Role::Beside(Point::Overwritten, op));
            for write in problem.writes() {
                roles[layers.overwrites.at(write)] = Role::Beside(Point::Overwrites, write);
            }
        }
        // A write without an end, and a layer without copies, are the operations themselves.
        problem.writes().for_each(|write| roles[self.end(write)] = Role::Beside(Point::End, write));
        problem.ops().for_each(|op| roles[op.into()] = Role::Along(Point::Op, op));
        for variable in ids::<Variable>(0..problem.test.variable_count()) {
            let initial = |layer| self.at_source(layer, variable, Source::Initial);
            if let Some(end) = self.initial_end(variable) {
                roles[end] = Role::Initial(Point::End, variable);
            }
            if let Some(layers) = &self.overwriting {
                roles[initial(layers.overwritten)] = Role::Initial(Point::Overwritten, variable);
            }
            if let Some(doors) = self.doors {
                roles[initial(doors.exit)] = Role::InitialExit(variable);
            }
        }
        roles
    }
}

fn point_of(relation: Layered) -> Point {
    match relation {
        Layered::Po => Point::Po,
        Layered::PoLoc => Point::PoLoc,
        Layered::KeptTso => Point::KeptTso,
        Layered::KeptPso => Point::KeptPso,
        Layered::Ppo => Point::Ppo,
        Layered::Sem => Point::Sem,
        Layered::Do => Point::Do,
        Layered::Wo => Point::Wo,
        Layered::Ao => Point::Ao,
    }
}
