//! Local first search: every event, found by way of prime configurations alone.
//!
//! A configuration is prime if it has one last event. The search holds a configuration only
//! while a single further step can make it prime, and so never combines independent parts of a
//! program. Events take their turns in the order of their ids, and each finds the events in
//! whose history it is the youngest. That finds every event exactly once.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::configuration::{Configuration, Walk};
use super::structure::{EventId, PointId, Structure, VersionId};
use crate::Bound;
use crate::findings::Failures;
use crate::language::code::Cell;
use crate::machine::{Environment, Machine, Status, Step, TaskId};

pub fn unfold(
    machine: &mut Machine,
    structure: &mut Structure,
    configuration: &mut Configuration,
    failures: &mut Failures,
) -> Result<(), Bound> {
    let (watched, watchers) = Default::default();
    let mut search =
        Search { machine, structure, configuration, failures, watched, watchers, known: 0 };
    for point in 0..search.structure.points.len() {
        search.extend(point, None)?;
    }
    while search.known < search.structure.events.len() {
        search.known += 1;
        search.follow(search.known - 1)?;
    }
    search.configuration.truncate(search.structure, 0);
    Ok(())
}

struct Search<'a, 'p> {
    machine: &'a mut Machine<'p>,
    structure: &'a mut Structure,
    configuration: &'a mut Configuration,
    failures: &'a mut Failures,
    /// The cells that the step from a point has touched in any attempt, and whether by writing.
    /// An event can change that step only by being dependent on such an attempt.
    watched: FxHashMap<(PointId, Cell), bool>,
    watchers: FxHashMap<Cell, Vec<TaskId>>,
    /// The events that have had their turn. Only these may enter a history.
    known: usize,
}

/// A history that is still being chosen.
#[derive(Clone, Default)]
struct Draft {
    /// It is the first so many events of the configuration, and the history of `write`.
    length: usize,
    write: Option<EventId>,
    /// The cells for which the step's version is decided.
    settled: Vec<(Cell, VersionId)>,
    choices: Vec<bool>,
}

/// Answers a step from a configuration, and notes what it asks until the choices run out.
struct Probe<'a> {
    structure: &'a Structure,
    configuration: &'a Configuration,
    choices: std::slice::Iter<'a, bool>,
    undecided: bool,
    reads: Vec<Cell>,
}

impl Environment for Probe<'_> {
    fn read(&mut self, cell: Cell) -> i64 {
        if !self.undecided {
            self.reads.push(cell);
        }
        self.structure.versions[self.configuration.version(cell)].value
    }

    fn choose(&mut self) -> bool {
        let choice = self.choices.next();
        self.undecided |= choice.is_none();
        choice == Some(&true)
    }
}

impl Search<'_, '_> {
    /// Finds the events whose youngest cause is `id`.
    fn follow(&mut self, id: EventId) -> Result<(), Bound> {
        self.configuration.become_history(self.structure, id);
        let (step, own) =
            (self.structure.events[id].step.clone(), self.structure.events[id].to.clone());
        for point in own.clone() {
            self.extend(point, None)?;
        }
        let watchers = step.footprint.iter().filter_map(|touch| self.watchers.get(&touch.cell));
        let mut tasks: Vec<TaskId> = watchers.flatten().copied().collect();
        tasks.sort_unstable();
        tasks.dedup();
        for task in tasks {
            let mut walk = Walk::new(self.structure, self.configuration, task);
            // Points are numbered in the order of their events.
            while let Some(point) = walk.next(self.structure, self.configuration, |p| p < own.start)
            {
                let affected = step.footprint.iter().any(|touch| {
                    let watch = self.watched.get(&(point, touch.cell));
                    watch.is_some_and(|&writes| writes || touch.written.is_some())
                });
                if affected {
                    self.extend(point, Some(id))?;
                }
            }
            self.machine.budget.work(self.configuration.take_work())?;
        }
        Ok(())
    }

    /// Adds the events from a point whose history contains the configuration, and is no larger
    /// than their step needs. They must depend on `cause`.
    fn extend(&mut self, point: PointId, cause: Option<EventId>) -> Result<(), Bound> {
        let local = self.structure.points[point].local;
        if self.machine.local(local).status != Status::Running {
            return Ok(());
        }
        let length = self.configuration.len();
        let mut drafts = vec![Draft { length, ..Draft::default() }];
        while let Some(draft) = drafts.pop() {
            self.configuration.truncate(self.structure, draft.length);
            if draft.write.is_some_and(|write| !self.admit(write, point, &draft.settled)) {
                continue;
            }
            let draft = Draft { length: self.configuration.len(), write: None, ..draft };
            let (structure, configuration) = (&*self.structure, &*self.configuration);
            let choices = draft.choices.iter();
            let mut probe =
                Probe { structure, configuration, choices, undecided: false, reads: Vec::new() };
            let step = self.machine.step(local, &mut probe)?;
            let Probe { undecided, reads, .. } = probe;
            let step = step.filter(|_| !undecided);
            // Reads come first, because what they see decides which cells are written.
            let writes = step.iter().flat_map(Step::writes).map(|(cell, _)| (cell, true));
            let touched: Vec<_> =
                reads.into_iter().map(|cell| (cell, false)).chain(writes).collect();
            self.watch(point, &touched)?;
            let settled: FxHashSet<Cell> = draft.settled.iter().map(|&(cell, _)| cell).collect();
            let open = (touched.iter().map(|&(cell, _)| cell))
                .find(|cell| !settled.contains(cell) && !self.overwriters(*cell).is_empty());
            if let Some(cell) = open {
                let mut present = draft.clone();
                present.settled.push((cell, self.configuration.version(cell)));
                drafts.push(present);
                let later = self.overwriters(cell).iter().rev();
                drafts.extend(later.map(|&write| Draft { write: Some(write), ..draft.clone() }));
            } else if undecided {
                for choice in [true, false] {
                    let choices = [&draft.choices[..], &[choice]].concat();
                    drafts.push(Draft { choices, ..draft.clone() });
                }
            } else if let Some(step) = step {
                self.add_after_readers(point, Rc::new(step), cause)?;
            }
        }
        self.configuration.truncate(self.structure, length);
        Ok(())
    }

    /// Adds one event for each set of concurrent reads that can precede the step's writes.
    fn add_after_readers(
        &mut self,
        point: PointId,
        step: Rc<Step>,
        cause: Option<EventId>,
    ) -> Result<(), Bound> {
        if let Some(cause) = cause
            && !crate::machine::dependent(
                &self.structure.events[cause].step.footprint,
                &step.footprint,
            )
        {
            return Ok(());
        }
        let version = |cell| self.configuration.version(cell);
        let settled: Vec<_> = step.footprint.iter().map(|t| (t.cell, version(t.cell))).collect();
        let readers = |(cell, _)| self.known(&self.structure.versions[version(cell)].readers);
        let mut candidates: Vec<EventId> = step.writes().flat_map(readers).copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        // Readers join from the youngest down, so each set arises once, by its maximal events.
        let mut levels = vec![(self.configuration.len(), candidates)];
        self.add(step.clone())?;
        while let Some((length, candidates)) = levels.last_mut() {
            self.configuration.truncate(self.structure, *length);
            self.machine.budget.work(self.configuration.take_work())?;
            let Some(reader) = candidates.pop() else {
                levels.pop();
                continue;
            };
            if !self.configuration.contains(reader) && self.admit(reader, point, &settled) {
                let older = candidates.clone();
                levels.push((self.configuration.len(), older));
                self.add(step.clone())?;
            }
        }
        Ok(())
    }

    fn add(&mut self, step: Rc<Step>) -> Result<(), Bound> {
        let (machine, bound) = (&*self.machine, self.machine.budget.steps());
        if self.configuration.len() >= bound {
            self.failures.cut(Bound::Steps(bound));
            return Ok(());
        }
        machine.budget.visit("events")?;
        let run = || {
            machine.schedule(self.structure.steps(self.configuration).into_iter().chain([&*step]))
        };
        self.failures.check_locals(machine, step.locals.iter().copied(), run)?;
        self.structure.add(machine, self.configuration, step).map(drop)
    }

    /// Includes an event, and says whether the point and the settled versions are still current.
    fn admit(&mut self, event: EventId, point: PointId, settled: &[(Cell, VersionId)]) -> bool {
        self.configuration.include(self.structure, event)
            && self.configuration.point(self.structure.points[point].task) == Some(point)
            && settled.iter().all(|&(cell, version)| self.configuration.version(cell) == version)
    }

    fn watch(&mut self, point: PointId, touched: &[(Cell, bool)]) -> Result<(), Bound> {
        let (task, before) = (self.structure.points[point].task, self.watched.len());
        for &(cell, writes) in touched {
            *self.watched.entry((point, cell)).or_default() |= writes;
            let watchers = self.watchers.entry(cell).or_default();
            if let Err(position) = watchers.binary_search(&task) {
                watchers.insert(position, task);
            }
        }
        self.machine.budget.work(self.configuration.take_work())?;
        self.machine.budget.keep(64 * (self.watched.len() - before))
    }

    fn overwriters(&self, cell: Cell) -> &[EventId] {
        self.known(&self.structure.versions[self.configuration.version(cell)].overwriters)
    }

    fn known<'e>(&self, events: &'e [EventId]) -> &'e [EventId] {
        &events[..events.partition_point(|&event| event < self.known)]
    }
}
