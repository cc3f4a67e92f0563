//! Runs of updates. The checker has no doors, so their edges become steps along the runs.

use rustc_hash::FxHashMap;
use xilab_check::refutation::{Atom, Node, Order};
use xilab_core::{StopReason, Variable};

use super::Justifier;
use super::scene::Scene;
use super::walk::{Claim, Walk};
use crate::lazy::ids::Op;
use crate::lazy::known::{Known, Source};
use crate::lazy::problem::Problem;
use crate::refute::{Few, Premise};

#[derive(Default)]
pub struct Runs {
    /// The write of the update that reads a source.
    next: FxHashMap<(Variable, Source), Op>,
    /// The runs of several writes, without any initial one, and each such write's place in them.
    runs: Vec<Vec<Op>>,
    places: FxHashMap<Op, (usize, usize)>,
    /// An update's write that is in no run. Unless two updates have one source, it is one of some
    /// that read one another in a circle.
    pub stray: Option<Op>,
}

impl Runs {
    pub fn new(problem: &Problem, known: &Known) -> Runs {
        let (test, mut all) = (problem.test, Runs::default());
        if !test.has_updates() {
            return all;
        }
        for (read, source) in known.sources().filter(|(read, _)| test.is_update(read.id())) {
            all.next.insert((problem.variable(read), source), read.next());
        }
        let follows_write = |write: Op| {
            let read = problem.previous_in_process(write).filter(|read| test.is_update(read.id()));
            read.and_then(|read| known.source(read)?.write()).is_some()
        };
        for first in problem.writes().filter(|&write| !follows_write(write)) {
            let next = |&write: &Op| all.next(problem.variable(write), Source::Write(write));
            if next(&first).is_some() {
                let run: Vec<Op> = std::iter::successors(Some(first), next).collect();
                let index = all.runs.len();
                all.places.extend(run.iter().enumerate().map(|(place, &w)| (w, (index, place))));
                all.runs.push(run);
            }
        }
        all.stray = problem.writes().find(|w| follows_write(*w) && !all.places.contains_key(w));
        all
    }

    pub fn next(&self, variable: Variable, source: Source) -> Option<Op> {
        self.next.get(&(variable, source)).copied()
    }

    /// The writes of its run up to this one, and those from this one on.
    pub fn around<'a>(&'a self, write: &'a Op) -> [&'a [Op]; 2] {
        match self.places.get(write) {
            Some(&(run, place)) => [&self.runs[run][..=place], &self.runs[run][place..]],
            None => [std::slice::from_ref(write); 2],
        }
    }

    pub fn first(&self, write: Op) -> Op {
        self.around(&write)[0][0]
    }

    pub fn last(&self, write: Op) -> Op {
        *self.around(&write)[1].last().expect("it has the write itself")
    }
}

impl Justifier<'_> {
    /// That an update has the source that the scene gives it.
    fn update(&mut self, scene: &Scene, write: Op) -> Result<Claim, StopReason> {
        self.source(scene, Op::of(write.id() - 1))
    }

    /// Goes on through these writes, each of an update that reads the one before.
    pub(super) fn along_run(
        &mut self,
        scene: &Scene,
        mut walk: Walk,
        writes: &[Op],
    ) -> Result<Walk, StopReason> {
        for &write in writes {
            walk = walk.to(Node::op(write.id())).given([self.update(scene, write)?]);
        }
        Ok(walk)
    }

    /// That `v co w`, which the checker sees from these claims.
    pub(super) fn co(&mut self, v: Op, w: Op, claims: impl IntoIterator<Item = Claim>) -> Claim {
        let walk = Walk::at(Node::op(v.id())).to(Node::op(w.id())).given(claims);
        self.draft.claim(Atom::co(v.id(), w.id()), Order::Co, walk)
    }

    /// From `v co w` for writes of different runs, that the last write of the one run is before
    /// the first of the other. An update is on the same side of any other write as its source.
    pub(super) fn between_runs(
        &mut self,
        scene: &Scene,
        [v, w]: [Op; 2],
        mut claim: Claim,
    ) -> Result<Claim, StopReason> {
        for &later in &scene.runs.around(&v)[1][1..] {
            let update = self.update(scene, later)?;
            claim = self.co(later, w, [claim, update]);
        }
        self.back_along(scene, scene.runs.last(v), scene.runs.around(&w)[0], claim)
    }

    /// From `v` before the last write of a part of another run, that it is before the first.
    pub(super) fn back_along(
        &mut self,
        scene: &Scene,
        v: Op,
        part: &[Op],
        mut claim: Claim,
    ) -> Result<Claim, StopReason> {
        for pair in part.windows(2).rev() {
            let walk = Walk::at(Node::op(v.id())).to(Node::op(pair[1].id()));
            let walk = walk.given([claim, self.update(scene, pair[1])?]);
            claim = self.draft.claim(Atom::co(v.id(), pair[0].id()), Order::Co, walk);
        }
        Ok(claim)
    }

    /// That the run of the initial write, which goes on with `first`, is before another run.
    pub(super) fn initial_run(
        &mut self,
        scene: &Scene,
        first: Op,
        other: Op,
    ) -> Result<Claim, StopReason> {
        let (other, update) = (scene.runs.first(other), self.update(scene, first)?);
        let claim = self.co(first, other, [update]);
        self.between_runs(scene, [first, other], claim)
    }

    /// The conflict of the updates that read one another in a circle through this write.
    pub(super) fn circle(&mut self, scene: &Scene, first: Op) -> Result<Few<Premise>, StopReason> {
        let (mut walk, mut write) = (Walk::at(Node::op(first.id())), first);
        let variable = scene.names.root.supply.problem.variable(first);
        while let Some(next) = scene.runs.next(variable, Source::Write(write)) {
            walk = walk.to(Node::op(next.id() - 1)).to(Node::op(next.id()));
            walk = walk.given([self.update(scene, next)?]);
            write = next;
            if write == first {
                break;
            }
        }
        Ok(self.draft.close(self.coherent_order()?, walk))
    }

    /// Two updates with one source: each follows that source directly, and so is before the other.
    pub(super) fn rival_updates(
        &mut self,
        scene: &Scene,
        reads: [Op; 2],
    ) -> Result<Few<Premise>, StopReason> {
        let [first, second] = reads.map(|read| Node::op(read.next().id()));
        let mut walk = Walk::at(first).to(second);
        for read in reads {
            let update = self.source(scene, read)?;
            let source = scene.known.source(read).and_then(Source::write);
            // An update that reads itself has a cycle of its own.
            if source == Some(read.next()) {
                let walk = Walk::at(Node::op(read.id())).to(Node::op(read.next().id()));
                return Ok(self.draft.close(self.coherent_order()?, walk.given([update])));
            }
            let follows = source.map(|source| self.co(source, read.next(), [update.clone()]));
            walk = walk.given([update]).given(follows);
        }
        Ok(self.draft.close(Order::Co, walk))
    }
}
