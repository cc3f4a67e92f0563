//! A configuration: a causally closed, conflict-free set of events that grows and shrinks.

use super::structure::{EventId, PointId, Structure, VersionId};
use crate::language::MAX_TASKS;
use crate::language::code::Cell;
use crate::machine::TaskId;

pub struct Configuration {
    /// In an order in which they can run.
    events: Vec<EventId>,
    contains: Vec<bool>,
    points: Vec<Option<PointId>>,
    cells: Vec<CellState>,
    /// The events and links looked at since `take_work`.
    work: usize,
}

struct CellState {
    version: VersionId,
    /// All events that read the cell; those from `since` on read the current version.
    readers: Vec<EventId>,
    since: usize,
}

impl Configuration {
    pub fn empty(threads: usize, cells: usize) -> Self {
        let cell = |version| CellState { version, readers: Vec::new(), since: 0 };
        Self {
            events: Vec::new(),
            contains: Vec::new(),
            points: (0..MAX_TASKS).map(|task| (task < threads).then_some(task)).collect(),
            cells: (0..cells).map(cell).collect(),
            work: 0,
        }
    }

    pub fn events(&self) -> &[EventId] {
        &self.events
    }

    pub fn len(&self) -> usize {
        self.events.len()
    }

    pub fn contains(&self, event: EventId) -> bool {
        self.contains.get(event) == Some(&true)
    }

    pub fn point(&self, task: TaskId) -> Option<PointId> {
        self.points[task]
    }

    pub fn version(&self, cell: Cell) -> VersionId {
        self.cells[cell].version
    }

    /// The events that read the cell's current version.
    pub fn readers(&self, cell: Cell) -> &[EventId] {
        &self.cells[cell].readers[self.cells[cell].since..]
    }

    pub fn take_work(&mut self) -> usize {
        1 + std::mem::take(&mut self.work)
    }

    /// Whether the event can be the next one.
    pub fn enables(&self, structure: &Structure, event: EventId) -> bool {
        let event = &structure.events[event];
        self.points[event.step.task] == Some(event.from)
            && event.links.iter().all(|link| {
                self.version(link.cell) == link.found
                    && link.left.is_none_or(|(_, reads)| self.readers(link.cell).len() == reads)
            })
            && event.causes.iter().all(|&cause| self.contains(cause))
    }

    /// The task's enabled events.
    pub fn enabled(&self, structure: &Structure, task: TaskId) -> impl Iterator<Item = EventId> {
        let next = self.points[task].map_or(&[][..], |point| &structure.points[point].next);
        next.iter().copied().filter(|&event| self.enables(structure, event))
    }

    /// Grows to a maximal configuration, staying with a task for as long as it can go on.
    pub fn complete(&mut self, structure: &Structure) {
        loop {
            let last = self.events.last().map(|&event| structure.events[event].step.task);
            let mut tasks = last.into_iter().chain(0..structure.births.len());
            match tasks.find_map(|task| self.enabled(structure, task).next()) {
                Some(event) => self.push(structure, event),
                None => return,
            }
        }
    }

    /// Adds an enabled event.
    pub fn push(&mut self, structure: &Structure, id: EventId) {
        let event = &structure.events[id];
        for point in event.to.clone() {
            self.points[structure.points[point].task] = Some(point);
        }
        for link in &event.links {
            let cell = &mut self.cells[link.cell];
            match link.left {
                Some((version, _)) => (cell.version, cell.since) = (version, cell.readers.len()),
                None => cell.readers.push(id),
            }
        }
        if self.contains.len() <= id {
            self.contains.resize(structure.events.len(), false);
        }
        self.contains[id] = true;
        self.events.push(id);
    }

    /// Keeps the first `length` events.
    pub fn truncate(&mut self, structure: &Structure, length: usize) {
        for id in self.events.drain(length..).rev() {
            let event = &structure.events[id];
            for point in event.to.clone() {
                self.points[structure.points[point].task] = None;
            }
            self.points[event.step.task] = Some(event.from);
            for link in &event.links {
                let cell = &mut self.cells[link.cell];
                match link.left {
                    Some((_, reads)) => {
                        (cell.version, cell.since) = (link.found, cell.since - reads)
                    }
                    None => _ = cell.readers.pop(),
                }
            }
            self.contains[id] = false;
        }
    }

    /// Adds an event with its history. If they conflict with what is here, nothing changes.
    pub fn include(&mut self, structure: &Structure, event: EventId) -> bool {
        let length = self.len();
        let mut pending = Vec::new();
        let mut current = Some(event).filter(|&event| !self.contains(event));
        while let Some(event) = current {
            self.work += 1 + structure.events[event].links.len();
            let mut causes = structure.events[event].causes.iter();
            if let Some(&missing) = causes.rfind(|&&cause| !self.contains(cause)) {
                pending.push(event);
                current = Some(missing);
            } else if self.enables(structure, event) {
                self.push(structure, event);
                current = pending.pop();
            } else {
                self.truncate(structure, length);
                return false;
            }
        }
        true
    }

    /// Becomes the history of an event, that event included.
    pub fn become_history(&mut self, structure: &Structure, event: EventId) {
        // Along one long thread, the previous history is most of this one.
        let causes = &structure.events[event].causes;
        let reusable = self.events.last().is_some_and(|last| causes.contains(last));
        self.truncate(structure, if reusable { self.len() } else { 0 });
        let included = self.include(structure, event);
        debug_assert!(included);
    }
}

/// Visits the points that one task can reach from a configuration, and moves it to each.
pub struct Walk {
    /// Points, and the length of the configuration that each one extends.
    pending: Vec<(PointId, usize)>,
    length: usize,
}

impl Walk {
    pub fn new(structure: &Structure, from: &Configuration, task: TaskId) -> Self {
        let length = from.len();
        let pending = match from.point(task) {
            Some(point) => vec![(point, length)],
            None => structure.births[task].iter().map(|&point| (point, length)).collect(),
        };
        Self { pending, length }
    }

    /// The next point that is `wanted`, and has only wanted points before it. After the last,
    /// the configuration is as it was.
    pub fn next(
        &mut self,
        structure: &Structure,
        configuration: &mut Configuration,
        wanted: impl Fn(PointId) -> bool,
    ) -> Option<PointId> {
        while let Some((id, length)) = self.pending.pop() {
            configuration.work += 1;
            if !wanted(id) {
                continue;
            }
            configuration.truncate(structure, length);
            let point = &structure.points[id];
            if point.after.is_none_or(|event| configuration.include(structure, event)) {
                let children = point.next.iter().rev().map(|&e| structure.events[e].to.start);
                self.pending.extend(children.map(|child| (child, configuration.len())));
                return Some(id);
            }
        }
        configuration.truncate(structure, self.length);
        None
    }
}
