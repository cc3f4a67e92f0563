//! A refutation while it is written.

use std::hash::{BuildHasher, Hash};
use std::io::{self, Write};
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::trace::Trace;
use super::{fault, stopped};
use xilab_check::Refutation;
use xilab_check::refutation::{Atom, Literal, Lrat, Order, Reason};
use xilab_core::StopReason;

/// A clause of a draft. It gets its number only when the draft is finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Premise {
    Given(u32),
    Derived(u32),
}

/// A list that is mostly short, and then needs no allocation.
pub(crate) type Few<T> = SmallVec<[T; 8]>;

/// Atoms, the clauses that have reasons, and some that follow from those.
///
/// A draft can take more memory than the search that it comes from. So the atoms and the given
/// clauses are kept just as the refutation will hold them, and all else is numbers in flat arrays.
#[derive(Default)]
pub(crate) struct Draft {
    atoms: Vec<Atom>,
    given: Vec<(Vec<Literal>, Reason)>,
    /// The places of the atoms and of the given clauses, so that each is made once.
    atom_places: HashTable<u32>,
    given_places: HashTable<u32>,
    derived: Vec<Derived>,
    literals: Vec<Literal>,
    hints: Vec<Premise>,
    /// By variable: its literal that is false in the propagation at hand, or 0.
    falsified: Vec<Literal>,
}

/// A clause and its hints, as entries of the draft's arrays. One that is only promised has no hints yet.
struct Derived {
    literals: Range<u32>,
    hints: Range<u32>,
}

/// The derived clauses that are needed, each after its hints.
struct Numbering {
    given: u32,
    sequence: Vec<u32>,
    /// By derived clause; 0 for one that is not needed.
    numbers: Vec<u32>,
}

impl Numbering {
    fn of(&self, premise: Premise) -> u32 {
        match premise {
            Premise::Given(index) => index + 1,
            Premise::Derived(index) => self.numbers[index as usize],
        }
    }

    fn latest(&self) -> u32 {
        self.given + self.sequence.len() as u32
    }
}

impl Draft {
    /// The literal that says this. An order of two nodes and its reverse share a variable.
    pub fn literal(&mut self, atom: Atom) -> Literal {
        let (atom, sign) = oriented(atom);
        let atoms = &self.atoms;
        let place = place_of(&mut self.atom_places, &atom, atoms.len(), |place| &atoms[place]);
        if place == atoms.len() {
            self.fresh(atom);
        }
        sign * (place as Literal + 1)
    }

    /// A new variable that says this, even if another does.
    pub fn fresh(&mut self, atom: Atom) -> Literal {
        self.atoms.push(atom);
        self.falsified.push(0);
        self.atoms.len() as Literal
    }

    /// Adds a clause with its reason, unless the draft has it already.
    pub fn give(&mut self, clause: impl IntoIterator<Item = Literal>, reason: Reason) -> Premise {
        let (clause, given) = (sorted(clause), &self.given);
        let place =
            place_of(&mut self.given_places, &clause[..], given.len(), |place| &given[place].0);
        if place == given.len() {
            self.given.push((clause.to_vec(), reason));
        }
        Premise::Given(place as u32)
    }

    /// Adds a clause that follows from these by unit propagation.
    pub fn derive(
        &mut self,
        clause: impl IntoIterator<Item = Literal>,
        premises: &[Premise],
    ) -> Result<Premise, StopReason> {
        let clause = sorted(clause);
        match self.hints(&clause, premises)? {
            hints if hints.len() == 1 && self.clause(hints[0]) == &clause[..] => Ok(hints[0]),
            hints => Ok(self.push_derived(&clause, &hints)),
        }
    }

    fn push_derived(&mut self, clause: &[Literal], hints: &[Premise]) -> Premise {
        let (literals, hints) =
            (append(&mut self.literals, clause), append(&mut self.hints, hints));
        self.derived.push(Derived { literals, hints });
        Premise::Derived(self.derived.len() as u32 - 1)
    }

    /// A unit clause that may be used at once, and must be [kept](Draft::keep) before the end.
    pub fn promise(&mut self, literal: Literal) -> Premise {
        self.push_derived(&[literal], &[])
    }

    /// Derives a clause that was promised.
    pub fn keep(&mut self, promise: Premise, premises: &[Premise]) -> Result<(), StopReason> {
        if let Premise::Derived(index) = promise {
            let hints = self.hints(&Few::from_slice(self.clause(promise)), premises)?;
            self.derived[index as usize].hints = append(&mut self.hints, &hints);
        }
        Ok(())
    }

    /// The premises in the sequence in which they propagate once the clause is false, up to the
    /// conflict. That takes one pass if they come in such a sequence.
    fn hints(
        &mut self,
        clause: &[Literal],
        premises: &[Premise],
    ) -> Result<Few<Premise>, StopReason> {
        let mut falsified = std::mem::take(&mut self.falsified);
        let mut trail = SmallVec::<[Literal; 32]>::from_slice(clause);
        clause.iter().for_each(|&literal| falsified[index(literal)] = literal);
        let (mut hints, mut waiting, mut has_conflict) =
            (Few::new(), Few::from_slice(premises), false);
        loop {
            let before = hints.len();
            waiting.retain(|&mut premise| {
                let is_left = |&&literal: &&Literal| falsified[index(literal)] != literal;
                let mut left = self.clause(premise).iter().filter(is_left);
                match (left.next(), left.next()) {
                    _ if has_conflict => return false,
                    (Some(_), Some(_)) => return true,
                    (Some(&unit), None) if falsified[index(unit)] == -unit => return false,
                    (Some(&unit), None) => {
                        falsified[index(unit)] = -unit;
                        trail.push(unit);
                    }
                    (None, _) => has_conflict = true,
                }
                hints.push(premise);
                false
            });
            if has_conflict || hints.len() == before {
                break;
            }
        }
        trail.into_iter().for_each(|literal| falsified[index(literal)] = 0);
        self.falsified = falsified;
        let unfounded = || fault("a clause of the engine does not follow from its reasons");
        has_conflict.then_some(hints).ok_or_else(unfounded)
    }

    fn clause(&self, premise: Premise) -> &[Literal] {
        match premise {
            Premise::Given(index) => &self.given[index as usize].0,
            Premise::Derived(index) => {
                entries(&self.literals, &self.derived[index as usize].literals)
            }
        }
    }

    fn hints_of(&self, derived: u32) -> impl Iterator<Item = Premise> {
        entries(&self.hints, &self.derived[derived as usize].hints).iter().copied()
    }

    /// The refutation that ends with the conflict of these premises.
    pub fn finish(mut self, premises: &[Premise]) -> Result<Refutation, StopReason> {
        let hints = self.hints(&[], premises)?;
        let last = match hints[..] {
            [.., last @ Premise::Derived(_)] if self.clause(last).is_empty() => last,
            _ => self.push_derived(&[], &hints),
        };
        let numbering = self.number([last])?;
        let lrat = Lrat::new(|out| self.write_derived(&numbering, out)).map_err(stopped)?;
        Ok(self.with_proof(lrat))
    }

    /// The refutation that ends with a solver's proof. `premises` has the clauses that the proof
    /// was given and needs, by their ids in it.
    pub fn finish_by(
        mut self,
        trace: &Trace,
        premises: &[(u32, Premise)],
        literal: impl Fn(i32) -> Option<Literal>,
    ) -> Result<Refutation, StopReason> {
        if let Some(&(_, empty)) = premises.iter().find(|(_, one)| self.clause(*one).is_empty()) {
            return self.finish(&[empty]);
        }
        (self.atom_places, self.given_places) = Default::default();
        let numbering = self.number(premises.iter().map(|&(_, premise)| premise))?;
        let lrat = Lrat::new(|out| {
            self.write_derived(&numbering, out)?;
            (self.derived, self.literals, self.hints) = Default::default();
            let numbers = premises.iter().map(|&(id, premise)| (id, numbering.of(premise)));
            trace.write(numbers, numbering.latest(), literal, out)
        });
        Ok(self.with_proof(lrat.map_err(stopped)?))
    }

    fn with_proof(self, lrat: Lrat) -> Refutation {
        Refutation::new(self.atoms, self.given, lrat)
    }

    /// A search in depth from the clauses that are wanted, as a promise is kept after its uses.
    fn number(&self, wanted: impl IntoIterator<Item = Premise>) -> Result<Numbering, StopReason> {
        let (given, numbers) = (self.given.len() as u32, vec![0; self.derived.len()]);
        let mut numbering = Numbering { given, sequence: Vec::new(), numbers };
        let mut is_entered = vec![false; self.derived.len()];
        let mut waiting: Vec<(Premise, bool)> =
            wanted.into_iter().map(|one| (one, false)).collect();
        waiting.reverse();
        while let Some((premise, has_hints)) = waiting.pop() {
            let (Premise::Derived(index), 0) = (premise, numbering.of(premise)) else { continue };
            if has_hints {
                numbering.sequence.push(index);
                numbering.numbers[index as usize] = numbering.latest();
            } else if std::mem::replace(&mut is_entered[index as usize], true) {
                return Err(fault("a conclusion of the engine rests on itself"));
            } else {
                waiting.push((premise, true));
                waiting.extend(self.hints_of(index).map(|hint| (hint, false)));
            }
        }
        Ok(numbering)
    }

    fn write_derived(&self, numbering: &Numbering, out: &mut dyn Write) -> io::Result<()> {
        let mut line = Line::default();
        for &index in &numbering.sequence {
            let clause = self.clause(Premise::Derived(index));
            line.put([numbering.of(Premise::Derived(index))]);
            line.put(clause.iter().copied().chain([0]));
            line.put(self.hints_of(index).map(|hint| numbering.of(hint)));
            line.end(out)?;
        }
        Ok(())
    }
}

/// The place of an item in a list of which `places` has the hashes. A new item gets the place `next`.
fn place_of<'a, T: Hash + Eq + ?Sized + 'a>(
    places: &mut HashTable<u32>,
    item: &T,
    next: usize,
    at: impl Fn(usize) -> &'a T,
) -> usize {
    let is_item = |&place: &u32| at(place as usize) == item;
    let hash = |&place: &u32| FxBuildHasher.hash_one(at(place as usize));
    *places.entry(FxBuildHasher.hash_one(item), is_item, hash).or_insert(next as u32).get() as usize
}

fn append<T: Copy>(array: &mut Vec<T>, items: &[T]) -> Range<u32> {
    let start = array.len() as u32;
    array.extend_from_slice(items);
    start..array.len() as u32
}

fn entries<'a, T>(array: &'a [T], range: &Range<u32>) -> &'a [T] {
    &array[range.start as usize..range.end as usize]
}

fn sorted(clause: impl IntoIterator<Item = Literal>) -> SmallVec<[Literal; 16]> {
    let mut clause: SmallVec<[Literal; 16]> = clause.into_iter().collect();
    clause.sort_unstable();
    clause.dedup();
    clause
}

/// The place of a literal's variable, from 0.
pub(crate) fn index(literal: Literal) -> usize {
    literal.unsigned_abs() as usize - 1
}

/// An atom of a total order with its lesser node first, and -1 if that reverses it.
pub(super) fn oriented(atom: Atom) -> (Atom, Literal) {
    match atom {
        Atom::Before(order, m, n) if n < m && order != Order::EveryView => {
            (Atom::Before(order, n, m), -1)
        }
        atom => (atom, 1),
    }
}

/// A line of LRAT. A proof has a hundred million numbers, too many for `write!`.
#[derive(Default)]
pub(super) struct Line(pub Vec<u8>);

impl Line {
    pub fn put(&mut self, numbers: impl IntoIterator<Item = impl itoa::Integer>) {
        for number in numbers {
            self.0.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
            self.0.push(b' ');
        }
    }

    /// Writes it with its last 0, and starts the next.
    pub fn end(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.0.extend_from_slice(b"0\n");
        out.write_all(&self.0).map(|()| self.0.clear())
    }
}
