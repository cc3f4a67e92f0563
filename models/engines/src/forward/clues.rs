//! What the values say about time: a read is most likely near a write of its value.

use super::band::WIDTH;
use super::content::Content;
use super::program::{Action, Program, members};

/// A write is taken to stay in its buffer for this share of the operations that it could stay for,
/// but for no more than so many.
const STAY_SHARE: f32 = 0.6;
const LONGEST_STAY: f32 = 10.0;

/// How far a read is trusted to have a write of another process nearby, and a write to have a read.
const READ_TRUST: f32 = 0.95;
const WRITE_TRUST: f32 = 0.2;

/// With more partners than this nearby, one time is about as good as another.
const MAX_PARTNERS: usize = 256;

/// A sign that memory held some content.
#[derive(Clone, Copy)]
struct Clue {
    content: Content,
    /// By how many operations of its process it shows in memory later than it is issued.
    delay: u8,
}

/// A clue at the time that is guessed for it.
#[derive(Clone, Copy)]
struct Sighting {
    time: f32,
    process: usize,
}

/// The clues of the reads, or those of the writes.
struct Side {
    /// By instruction.
    clues: Vec<Option<Clue>>,
    /// By content, in the order of their times.
    sightings: Vec<Vec<Sighting>>,
}

/// The times that are tried for an instruction: [`WIDTH`] of them, a `notch` apart.
pub(super) struct Trial {
    pub at: usize,
    pub process: usize,
    pub earliest: f32,
    pub notch: f32,
    /// How far from a clue a partner still counts.
    pub reach: f32,
}

pub(super) struct Clues {
    reads: Side,
    writes: Side,
    /// The time of the whole run.
    duration: f32,
    /// The mean delay of a write.
    pub mean_delay: f32,
}

impl Clues {
    pub fn new(program: &Program, duration: f32) -> Clues {
        let side = || Side {
            clues: vec![None; program.instructions.len()],
            sightings: vec![Vec::new(); program.contents.count()],
        };
        let (mut reads, mut writes, stays) = (side(), side(), longest_stays(program));
        for range in &program.processes {
            // By variable: what the process last read or wrote. Reading that again says nothing.
            let mut known = vec![None; program.initial.len()];
            for at in range.start as usize..range.end as usize {
                let instruction = &program.instructions[at];
                let known = &mut known[instruction.variable.index()];
                if let Some(content) = instruction.needs
                    && known.replace(content) != Some(content)
                {
                    reads.clues[at] = Some(Clue { content, delay: 0 });
                }
                if instruction.action != Action::Read {
                    let write = instruction.writes_before as usize;
                    let content = program.writes[write].content;
                    let delay = 1 + (stays[write] as f32 * STAY_SHARE).min(LONGEST_STAY) as u8;
                    writes.clues[at] = Some(Clue { content, delay });
                    *known = Some(content);
                }
            }
        }
        let delays: usize = writes.clues.iter().flatten().map(|clue| usize::from(clue.delay)).sum();
        let mean_delay = delays as f32 / program.writes.len().max(1) as f32;
        Clues { reads, writes, duration, mean_delay }
    }

    /// Takes these times, by instruction, as those at which partners are looked for.
    pub fn place(&mut self, program: &Program, times: &[f32]) {
        for Side { clues, sightings } in [&mut self.reads, &mut self.writes] {
            sightings.iter_mut().for_each(Vec::clear);
            for (process, range) in program.processes.iter().enumerate() {
                for at in range.start as usize..range.end as usize {
                    if let Some(Clue { content, delay }) = clues[at] {
                        let time = times[at] + f32::from(delay);
                        sightings[content.index()].push(Sighting { time, process });
                    }
                }
            }
            sightings.iter_mut().for_each(|list| list.sort_by(|a, b| a.time.total_cmp(&b.time)));
        }
    }

    /// Multiplies the odds of each tried time by how well the instruction's values fit there. Says
    /// how many partners it has looked at.
    ///
    /// A read's partners are other processes' writes of its content, and a write's are their reads.
    /// A time is the likelier, the more of them are close to it, beside what chance would put there.
    pub fn weigh(&self, trial: &Trial, odds: &mut [f32; WIDTH]) -> usize {
        let Trial { at, process, earliest, notch, reach } = *trial;
        let mut looked_at = 0;
        for (own, other, trust) in
            [(&self.reads, &self.writes, READ_TRUST), (&self.writes, &self.reads, WRITE_TRUST)]
        {
            let Some(clue) = own.clues[at] else { continue };
            let times: [f32; WIDTH] = std::array::from_fn(|index| {
                earliest + f32::from(clue.delay) + index as f32 * notch
            });
            let all = &other.sightings[clue.content.index()];
            let near = &all[all.partition_point(|partner| partner.time < times[0] - reach)..];
            let near = &near[..near.partition_point(|other| other.time < times[WIDTH - 1] + reach)];
            if near.is_empty() || near.len() > MAX_PARTNERS {
                continue;
            }
            let mut closeness = [0.0; WIDTH];
            for partner in near.iter().filter(|partner| partner.process != process) {
                for (sum, time) in closeness.iter_mut().zip(times) {
                    *sum += (reach - (partner.time - time).abs()).max(0.0);
                }
            }
            let by_chance = all.len() as f32 / self.duration * reach * reach;
            for (odds, closeness) in odds.iter_mut().zip(closeness) {
                *odds *= 1.0 - trust + trust / by_chance * closeness;
            }
            looked_at += near.len();
        }
        looked_at
    }
}

/// By write: the operations that its process can do before one has to wait for it.
fn longest_stays(program: &Program) -> Vec<u32> {
    let mut stays = vec![0; program.writes.len()];
    for (process, range) in (0..).zip(&program.processes) {
        // Backwards, so that the first to wait has the last word.
        for at in (range.start..=range.end).rev() {
            let instruction = &program.instructions[at as usize];
            let awaited = members(instruction.waits_for)
                .filter_map(|bit| (instruction.writes_before as usize).checked_sub(bit + 1));
            for number in awaited {
                let write = &program.writes[number];
                if write.process == process
                    && program.instructions[write.at as usize].action == Action::Write
                {
                    stays[number] = at - write.at - 1;
                }
            }
        }
    }
    stays
}
