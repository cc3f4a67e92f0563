//! CaDiCaL's trace, cut down to the steps that lead to the empty clause.
//!
//! A trace can be much larger than the solver's memory, so it stays in its file. It is binary FRAT:
//! a row of **records**, each a letter, some numbers and a zero byte. No number holds a zero byte,
//! so the file can be read from either end.
//!
//! ```text
//!   o id literals    a clause that was given
//!   a id literals    a clause that was derived,
//!   l ids            and its hints
//! ```

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};

use super::draft::Line;
use super::{fault, stopped};
use crate::sat::Solver;
use xilab_check::refutation::Literal;
use xilab_core::{Deadline, StopReason};

const BLOCK: usize = 1 << 16;

/// A line of deletions is written when it has this many clauses.
const DELETIONS: usize = 64;

pub(crate) struct Trace {
    file: File,
    deadline: Deadline,
    /// By id: the last needed clause that has it as a hint, or 0 if the proof does without it.
    last_use: Vec<u32>,
}

impl Trace {
    /// The proof of a tracing solver that has found its clauses unsatisfiable.
    pub fn of(solver: Solver, deadline: Deadline) -> Result<Trace, StopReason> {
        let file = solver.into_trace().map_err(stopped)?;
        let mut trace = Trace { file, deadline, last_use: Vec::new() };
        trace.mark().map_err(stopped)?;
        if trace.last_use.is_empty() {
            return Err(fault("the solver's trace has no empty clause"));
        }
        Ok(trace)
    }

    /// Goes back from the empty clause, so the first use that it meets of a clause is the last.
    fn mark(&mut self) -> io::Result<()> {
        let (last_use, mut hints) = (&mut self.last_use, Vec::new());
        backwards(&self.file, self.deadline, |letter, body| {
            let mut numbers = numbers(body);
            match (letter, numbers.next()) {
                (b'l', _) => body.clone_into(&mut hints),
                (b'a' | b'o', Some(id)) => {
                    if last_use.is_empty() && numbers.next().is_none() {
                        *last_use = vec![0; id as usize + 1];
                        last_use[id as usize] = id;
                    }
                    if letter == b'a' && is_needed(last_use, id) {
                        for hint in self::numbers(&hints) {
                            let used = &mut last_use[hint as usize / 2];
                            *used = if *used == 0 { id } else { *used };
                        }
                    }
                }
                _ => {}
            }
        })
    }

    /// Justifies the given clauses that the proof needs, and lists them by id. `justify` gets each
    /// one's number among the solver's clauses, from 0, and its literals.
    pub fn justify<T>(
        &self,
        mut justify: impl FnMut(usize, &[i32]) -> Result<T, StopReason>,
    ) -> Result<Vec<(u32, T)>, StopReason> {
        let (mut premises, mut given, mut latest) = (Vec::new(), 0, 0);
        forwards(&self.file, self.deadline, |letter, body| {
            let mut numbers = numbers(body);
            // A clause that the solver had eliminated and now restores comes with its old id.
            let is_new = |&id: &u32| matches!(letter, b'o' | b'a') && id > latest;
            let Some(id) = numbers.next().filter(is_new) else { return Ok(()) };
            latest = id;
            if letter == b'o' {
                if is_needed(&self.last_use, id) {
                    let literals: Vec<i32> = numbers.map(signed).collect();
                    let premise = justify(given, &literals);
                    premises.push((id, premise.map_err(io::Error::other)?));
                }
                given += 1;
            }
            Ok(())
        })
        .map_err(stopped)?;
        Ok(premises)
    }

    /// Writes the needed steps as LRAT, numbered on from `latest`, and deletes each after its last
    /// use. `given` has the numbers of the given clauses, by their ids, and `literal` the draft's
    /// literal for each of the solver's in them. No two of the solver's variables may share one.
    pub(super) fn write(
        &self,
        given: impl Iterator<Item = (u32, u32)>,
        mut latest: u32,
        literal: impl Fn(i32) -> Option<Literal>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut number = vec![0; self.last_use.len()];
        given.for_each(|(id, given)| number[id as usize] = given);
        let (mut line, mut spent, drafted) = (Line::default(), Vec::new(), latest);
        let (mut step, mut is_done) = (None, false);
        forwards(&self.file, self.deadline, |letter, body| {
            let mut numbers = numbers(body);
            if letter == b'a' {
                step = numbers.next().filter(|&id| is_needed(&self.last_use, id) && !is_done);
                let Some(id) = step else { return Ok(()) };
                if spent.len() >= DELETIONS {
                    line.put([latest]);
                    line.0.extend_from_slice(b"d ");
                    line.put(spent.drain(..));
                    line.end(out)?;
                }
                latest += 1;
                number[id as usize] = latest;
                line.put([latest]);
                let mut clause = numbers.filter_map(|code| literal(signed(code))).peekable();
                is_done = clause.peek().is_none();
                line.put(clause.chain([0]));
            } else if let (b'l', Some(id)) = (letter, step) {
                for hint in numbers.map(|code| code as usize / 2) {
                    line.put([number[hint]]);
                    if self.last_use[hint] == id && number[hint] > drafted {
                        spent.push(number[hint]);
                    }
                }
                line.end(out)?;
            }
            Ok(())
        })
    }
}

fn is_needed(last_use: &[u32], id: u32) -> bool {
    last_use.get(id as usize).is_some_and(|&user| user != 0)
}

/// The numbers of a record. Each has seven bits a byte, the lowest first, and a byte below 128 last.
fn numbers(body: &[u8]) -> impl Iterator<Item = u32> {
    let value =
        |bytes: &[u8]| bytes.iter().rfold(0, |high, &byte| high << 7 | u32::from(byte & 127));
    body.split_inclusive(|&byte| byte < 128).map(value)
}

/// A literal has its sign in the lowest bit. So has a hint, which is never negative.
fn signed(code: u32) -> i32 {
    (code >> 1) as i32 * if code & 1 == 0 { 1 } else { -1 }
}

fn forwards(
    mut file: &File,
    deadline: Deadline,
    mut take: impl FnMut(u8, &[u8]) -> io::Result<()>,
) -> io::Result<()> {
    file.rewind()?;
    let (mut file, mut record) = (BufReader::with_capacity(BLOCK, file), Vec::new());
    for count in 0usize.. {
        if count % 1024 == 0 {
            deadline.check().map_err(io::Error::other)?;
        }
        record.clear();
        file.read_until(0, &mut record)?;
        let [letter, body @ .., 0] = &record[..] else { break };
        take(*letter, body)?;
    }
    Ok(())
}

fn backwards(
    mut file: &File,
    deadline: Deadline,
    mut take: impl FnMut(u8, &[u8]),
) -> io::Result<()> {
    // `rest` is the part of a record that lies after `end`.
    let (mut end, mut rest) = (file.seek(SeekFrom::End(0))?, Vec::new());
    while end > 0 {
        deadline.check().map_err(io::Error::other)?;
        let start = file.seek(SeekFrom::Start(end.saturating_sub(BLOCK as u64)))?;
        let mut block = vec![0; (end - start) as usize];
        file.read_exact(&mut block)?;
        block.append(&mut rest);
        let mut records = block.split(|&byte| byte == 0);
        if start > 0 {
            rest.extend(records.next().unwrap_or_default());
        }
        records
            .rev()
            .filter_map(<[u8]>::split_first)
            .for_each(|(&letter, body)| take(letter, body));
        end = start;
    }
    Ok(())
}
