//! The event structure of a program.
//!
//! An event is a step together with its history, the least run after which it can happen just
//! so. Causality is stored; conflict is whatever keeps events out of one `Configuration`.

use std::ops::Range;
use std::rc::Rc;

use super::configuration::Configuration;
use crate::Bound;
use crate::language::code::Cell;
use crate::machine::{LocalId, Machine, State, Step, TaskId};

/// Causes have smaller ids than their effects.
pub type EventId = usize;
pub type PointId = usize;
pub type VersionId = usize;

pub struct Event {
    pub step: Rc<Step>,
    pub from: PointId,
    /// Its own task's next point, then the first points of the iterations that it starts.
    pub to: Range<PointId>,
    pub links: Vec<Link>,
    /// Its history is the union of theirs.
    pub causes: Vec<EventId>,
}

/// An event's use of one cell.
pub struct Link {
    pub cell: Cell,
    pub found: VersionId,
    /// If it writes: the version that it leaves, and how many reads of the old one precede it.
    pub left: Option<(VersionId, usize)>,
}

/// A place between two events of a task. The points of a task form a forest.
pub struct Point {
    pub task: TaskId,
    pub local: LocalId,
    pub after: Option<EventId>,
    pub next: Vec<EventId>,
}

/// A cell between two writes. The versions of a cell form a tree, whose root has the cell's id.
#[derive(Default)]
pub struct Version {
    pub value: i64,
    pub writer: Option<EventId>,
    /// The events that read it and leave it.
    pub readers: Vec<EventId>,
    pub overwriters: Vec<EventId>,
}

#[derive(Default)]
pub struct Structure {
    pub events: Vec<Event>,
    pub points: Vec<Point>,
    pub versions: Vec<Version>,
    /// For each task, the roots of its forest.
    pub births: Vec<Vec<PointId>>,
}

impl Structure {
    /// The structure without events, and its one configuration.
    pub fn root(machine: &Machine, initial: &State) -> (Self, Configuration) {
        let version = |cell| Version { value: machine.initial_value(cell), ..Version::default() };
        let versions = (0..machine.cell_count()).map(version).collect();
        let mut structure = Self { versions, ..Self::default() };
        initial.locals().for_each(|local| structure.add_point(machine, local, None));
        let empty = Configuration::empty(structure.points.len(), structure.versions.len());
        (structure, empty)
    }

    fn add_point(&mut self, machine: &Machine, local: LocalId, after: Option<&Step>) {
        let task = machine.local(local).task;
        if after.is_none_or(|step| step.task != task) {
            self.births.resize(self.births.len().max(task + 1), Vec::new());
            self.births[task].push(self.points.len());
        }
        let after = after.map(|_| self.events.len());
        self.points.push(Point { task, local, after, next: Vec::new() });
    }

    /// Adds the event that `step` is when it follows `before`.
    pub fn add(
        &mut self,
        machine: &Machine,
        before: &Configuration,
        step: Rc<Step>,
    ) -> Result<EventId, Bound> {
        let id = self.events.len();
        let from = before.point(step.task).expect("a task that steps was started");
        let mut causes = Vec::from_iter(self.points[from].after);
        let mut links = Vec::with_capacity(step.footprint.len());
        for touch in &step.footprint {
            let (cell, found) = (touch.cell, before.version(touch.cell));
            causes.extend(self.versions[found].writer);
            let left = touch.written.map(|value| {
                causes.extend(before.readers(cell));
                self.versions.push(Version { value, writer: Some(id), ..Version::default() });
                (self.versions.len() - 1, before.readers(cell).len())
            });
            match left {
                Some(_) => self.versions[found].overwriters.push(id),
                None => self.versions[found].readers.push(id),
            }
            links.push(Link { cell, found, left });
        }
        causes.sort_unstable();
        causes.dedup();
        self.points[from].next.push(id);
        let to = self.points.len()..self.points.len() + step.locals.len();
        step.locals.iter().for_each(|&local| self.add_point(machine, local, Some(&step)));
        let bytes = step.bytes() + 200 + 8 * causes.len() + 160 * links.len() + 100 * to.len();
        self.events.push(Event { step, from, to, links, causes });
        machine.budget.keep(bytes).map(|()| id)
    }

    /// For each event, whether it causes no other. Their histories cover all events.
    pub fn leaves(&self) -> Vec<bool> {
        let mut leaves = vec![true; self.events.len()];
        self.events.iter().flat_map(|event| &event.causes).for_each(|&cause| leaves[cause] = false);
        leaves
    }

    pub fn steps(&self, configuration: &Configuration) -> Vec<&Step> {
        configuration.events().iter().map(|&id| &*self.events[id].step).collect()
    }
}
