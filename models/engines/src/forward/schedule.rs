//! A near-run: events at times that keep the machine's order, though reads may be wrong.

use std::ops::Range;

use super::content::Content;
use super::course::Course;
use super::events::Events;
use super::program::{Action, Program};
use xilab_core::OpId;

pub(super) type Time = u64;

/// The time of the final conditions, and of the events that have no place yet.
pub(super) const END: Time = 1 << 60;

/// An event in its variable's line.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub time: Time,
    pub number: u32,
    /// What it costs if it finds another content than it `needs`; nothing if any will do.
    pub weight: i32,
    /// The part of the weight that is not a penalty for having been wrong.
    pub base: i32,
    pub needs: Content,
    /// The write that gives it its value while in a buffer, or else the event of time 0.
    pub served_by: u32,
    pub is_write: bool,
    /// What memory holds after it. For a read that is as of the last [`Schedule::find_wrong`].
    pub leaves: Content,
}

impl Entry {
    /// A write at time 0, from which the other entries differ in some fields.
    fn initial(leaves: Content, number: u32) -> Entry {
        let (needs, served_by) = (Content::UNREAD, number);
        Entry { time: 0, number, weight: 0, base: 0, needs, served_by, is_write: true, leaves }
    }

    /// What it costs if memory holds this.
    #[inline]
    pub fn cost(&self, held: Content, times: &[Time]) -> i32 {
        let is_wrong = (self.needs != held) & (times[self.served_by as usize] < self.time);
        i32::from(is_wrong) * self.weight
    }
}

pub(super) struct Schedule {
    pub program: Program,
    pub events: Events,
    /// By event: its time, and its place in its line. One more event, the last, is at time 0.
    pub times: Vec<Time>,
    pub places: Vec<u32>,
    /// Each variable's events in the order of their times, after a write of its initial value.
    pub lines: Vec<Vec<Entry>>,
    /// Earlier events stay where they are, and later ones have no place yet.
    pub window: Range<Time>,
    /// By process: where its events begin that have no place yet.
    placed: Vec<u32>,
}

impl Schedule {
    /// With no event placed.
    pub fn new(program: Program) -> Schedule {
        let events = Events::new(&program);
        let count = events.variables.len();
        let line = |&content| vec![Entry::initial(content, count as u32)];
        Schedule {
            times: std::iter::repeat_n(END, count).chain([0]).collect(),
            places: vec![0; count],
            lines: program.initial.iter().map(line).collect(),
            window: 0..0,
            placed: program.processes.iter().map(|range| range.start).collect(),
            program,
            events,
        }
    }

    /// Moves the window. Events up to the time `kept` stay, and the course places those after them.
    pub fn lay_out(&mut self, window: Range<Time>, kept: Time, course: &Course) {
        let mut removed = Vec::new();
        for line in &mut self.lines {
            while let Some(entry) = line.pop_if(|entry| entry.time > kept) {
                self.times[entry.number as usize] = END;
                removed.push(entry.number);
            }
        }
        removed.sort_unstable();
        let mut added = Vec::new();
        for (process, range) in self.program.processes.iter().enumerate() {
            let placed = &mut self.placed[process];
            while *placed > range.start && self.times[*placed as usize - 1] == END {
                *placed -= 1;
            }
            let times = course.times(process, (*placed - range.start) as usize, kept..window.end);
            // Writes that were still in the buffers come before the first step.
            let before = |at| removed.partition_point(|&number| number < at);
            let buffered = &removed[before(range.start)..before(*placed)];
            let first_step = times.first().unwrap_or(&window.end) - kept;
            let short_step = first_step / (buffered.len() as Time + 1);
            added.extend((1..).zip(buffered).map(|(i, &write)| (kept + i * short_step, write)));
            added.extend(times.iter().copied().zip(*placed..));
            *placed += times.len() as u32;
        }
        if window.end == END {
            let finals = self.program.instructions.len()..self.places.len();
            added.extend(finals.map(|number| (END, number as u32)));
        }
        added.sort_unstable();
        added.into_iter().for_each(|(time, number)| self.append(time, number));
        self.window = window;
    }

    fn append(&mut self, time: Time, number: u32) {
        let (program, index) = (&self.program, number as usize);
        let line = &mut self.lines[self.events.variables[index].index()];
        let mut entry = Entry { time, number, is_write: false, ..line[0] };
        let needs = match program.instructions.get(index) {
            None => Some(program.finals[index - program.instructions.len()].1),
            Some(instruction) => {
                if instruction.action != Action::Read {
                    let write = &program.writes[instruction.writes_before as usize];
                    (entry.is_write, entry.leaves) = (true, write.content);
                }
                let server = program.newest(instruction, instruction.served_by);
                entry.served_by = server.unwrap_or(entry.served_by);
                instruction.needs
            }
        };
        if let Some(needs) = needs {
            (entry.needs, entry.base, entry.weight) = (needs, 1, 1);
        }
        (self.times[index], self.places[index]) = (time, line.len() as u32);
        line.push(entry);
    }

    /// The times between which an event may move.
    #[inline]
    pub fn leeway(&self, number: usize) -> Range<Time> {
        let time_of = |&other: &u32| self.times[other as usize];
        let start =
            self.events.earlier[number].iter().map(time_of).fold(self.window.start, Time::max);
        start..self.events.later[number].iter().map(time_of).fold(self.window.end, Time::min)
    }

    /// The entries in the window.
    pub fn entries(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.lines.iter_mut().flat_map(|line| {
            let start = line.partition_point(|entry| entry.time <= self.window.start);
            &mut line[start..]
        })
    }

    /// Gives `visit` each wrong read in the window.
    pub fn find_wrong(&mut self, mut visit: impl FnMut(&mut Entry)) {
        for line in &mut self.lines {
            let start = line.partition_point(|entry| entry.time <= self.window.start);
            let mut held = line[start - 1].leaves;
            for entry in &mut line[start..] {
                if entry.cost(held, &self.times) > 0 {
                    visit(entry);
                }
                held = if entry.is_write { entry.leaves } else { held };
                entry.leaves = held;
            }
        }
    }

    /// The operations in the order of their times.
    pub fn run(&self) -> Vec<OpId> {
        let mut order: Vec<u32> = self.program.processes.iter().cloned().flatten().collect();
        order.sort_by_key(|&at| (self.times[at as usize], self.places[at as usize]));
        self.program.operations(order)
    }
}
