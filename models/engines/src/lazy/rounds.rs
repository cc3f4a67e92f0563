//! Steps 4 and 5 in turns: the solver chooses, and each choice gives a witness or new clauses.
//! There are finitely many clauses, so the rounds end.

use xilab_check::Witness;
use xilab_core::StopReason;

use super::encoding::{Drawn, Selection, Stage, Trust};
use super::inference::explain;
use super::one_memory::{self, Turn};
use super::root::Root;
use super::turns::Turns;
use crate::outcome::{Halt, Refuted};
use crate::sat::{Answer, Solution};
use crate::stats::{Stats, timed};

/// The conflicts after which the solver first lets the forward search have a turn.
const FIRST_CONFLICTS: u32 = 1000;

/// How a guess ends.
enum Guess {
    Found(Witness),
    /// With the likelier solution, if it has tried one too.
    Failed(Option<Solution>),
}

pub struct Rounds<'r, 'a> {
    root: &'r mut Root<'a>,
    selection: Selection,
    /// The stages that are yet to be encoded, the next one last.
    stages: Vec<Stage>,
    /// The rounds in which ordering has failed.
    failures: u64,
    /// Whether the clauses of the latest stage have been simplified.
    is_simplified: bool,
    /// The failures after which a search for a run on one memory has its next turn, if it has one.
    one_memory_at: Option<u64>,
}

impl<'r, 'a> Rounds<'r, 'a> {
    /// Infers what holds at the root, and encodes the first stage.
    pub fn new(root: &'r mut Root<'a>, stats: &mut Stats) -> Result<Rounds<'r, 'a>, Halt> {
        let drawn = timed(&mut stats.probing, || root.infer())?;
        let encoder = root.encoder();
        let mut selection = Selection::new(&encoder)?;
        let mut stages: Vec<Stage> =
            Stage::ALL.into_iter().rev().filter(|&one| encoder.has_work(one)).collect();
        if let Some(stage) = stages.pop_if(|stage| *stage <= Stage::Pairs) {
            timed(&mut stats.probing, || selection.encode(&encoder, stage, drawn))?;
        }
        Ok(Rounds {
            one_memory_at: (root.problem().tuning.one_memory
                && root.finisher().has_views_of_processes())
            .then_some(1),
            root,
            selection,
            stages,
            failures: 0,
            is_simplified: false,
        })
    }

    /// If the solver refutes the test, its formula is left in the root.
    pub fn run(mut self, turns: &mut Turns, stats: &mut Stats) -> Result<Witness, Halt> {
        let end = self.until_the_end(turns, stats);
        if matches!(end, Err(Halt::Refuted(Refuted::Clauses))) {
            self.root.refuted = Some(self.selection.formula);
        }
        end
    }

    fn until_the_end(&mut self, turns: &mut Turns, stats: &mut Stats) -> Result<Witness, Halt> {
        let mut conflicts = FIRST_CONFLICTS;
        loop {
            let limit = (turns.is_dense && turns.is_running()).then_some(conflicts);
            let witness = match self.choose(limit, stats)? {
                Some(solution) => self.try_solution(&solution, turns, stats)?,
                None => {
                    conflicts = conflicts.saturating_add(conflicts / 2);
                    timed(&mut stats.solving, || turns.after_conflicts(conflicts))?
                }
            };
            if let Some(witness) = witness {
                return Ok(witness);
            }
        }
    }

    /// The solver's next choice, or `None` if so many conflicts were not enough.
    pub fn choose(
        &mut self,
        conflicts: Option<u32>,
        stats: &mut Stats,
    ) -> Result<Option<Solution>, Halt> {
        stats.rounds += 1;
        stats.clauses = self.selection.solver().clauses_added() as u64;
        match timed(&mut stats.solving, || self.solve(conflicts))? {
            Answer::Satisfiable(solution) => Ok(Some(solution)),
            Answer::Open => Ok(None),
            Answer::Unsatisfiable => Err(Refuted::Clauses.into()),
        }
    }

    /// A stage's clauses are simplified first. Learnt ones are not: they bring back what was
    /// eliminated, and doing that again in each round would multiply the resolvents.
    fn solve(&mut self, conflicts: Option<u32>) -> Result<Answer, StopReason> {
        let (problem, solver) = (self.root.problem(), self.selection.solver());
        let effort = if self.is_simplified { 0 } else { problem.tuning.presolve_effort };
        self.is_simplified = true;
        solver.hand_over(effort, problem.deadline)?;
        solver.solve(conflicts, problem.deadline)
    }

    /// Adds the next stage up to `last` that has anything to add, and says whether there was one.
    fn encode_next_stage(&mut self, last: Stage) -> Result<bool, StopReason> {
        while let Some(stage) = self.stages.pop_if(|stage| *stage <= last) {
            if self.selection.encode(&self.root.encoder(), stage, Drawn::new())? {
                self.is_simplified = false;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A witness, or else the solver gets more clauses.
    pub fn try_solution(
        &mut self,
        solution: &Solution,
        turns: &mut Turns,
        stats: &mut Stats,
    ) -> Result<Option<Witness>, Halt> {
        // A guess that fails teaches nothing, so guesses are made ever more rarely.
        let guess = match (self.failures + 1).is_power_of_two() {
            true => timed(&mut stats.refining, || self.guess(solution))?,
            false => Guess::Failed(None),
        };
        let likelier = match guess {
            Guess::Found(witness) => return Ok(Some(witness)),
            Guess::Failed(likelier) => likelier,
        };
        if timed(&mut stats.probing, || self.encode_next_stage(Stage::Pairs))? {
            return Ok(None);
        }
        // The later stages are large, and a run on one memory needs none of them.
        if self.failures == 0
            && !self.stages.is_empty()
            && let Some(witness) = timed(&mut stats.refining, || self.run_on_one_memory())?
        {
            return Ok(Some(witness));
        }
        let is_patient = self.failures < self.root.problem().tuning.patience;
        let last = if is_patient { Stage::SharedPairs } else { Stage::Everything };
        if timed(&mut stats.probing, || self.encode_next_stage(last))? {
            return Ok(None);
        }
        // The likelier solution has few cycles beside those that the solver must know of.
        self.order(likelier.as_ref().unwrap_or(solution), turns, stats)
    }

    /// Orders a solution in earnest. If that fails, the other searches have their turns.
    fn order(
        &mut self,
        solution: &Solution,
        turns: &mut Turns,
        stats: &mut Stats,
    ) -> Result<Option<Witness>, Halt> {
        if let Some(witness) = timed(&mut stats.refining, || self.refine(solution))? {
            return Ok(Some(witness));
        }
        self.failures += 1;
        if self.one_memory_at == Some(self.failures)
            && let Some(witness) = timed(&mut stats.refining, || self.run_on_one_memory())?
        {
            return Ok(Some(witness));
        }
        timed(&mut stats.solving, || turns.after_ordering())
    }

    /// Gives that search its next turn. Each encodes the test anew, so they come ever more rarely.
    fn run_on_one_memory(&mut self) -> Result<Option<Witness>, StopReason> {
        let Some(failures) = self.one_memory_at.take() else { return Ok(None) };
        match one_memory::take_turn(self.root.problem(), self.root.finisher().model, failures)? {
            Turn::Found(witness) => return Ok(Some(witness)),
            Turn::TooShort => self.one_memory_at = Some(4 * failures),
            Turn::InVain => {}
        }
        Ok(None)
    }

    /// A witness with the solution's sources, if that is easy to find.
    fn guess(&mut self, solution: &Solution) -> Result<Guess, Halt> {
        let mut likelier = None;
        if self.selection.has_free_pairs() {
            if let Some(witness) = self.guess_with(solution, Trust::Pairs)? {
                return Ok(Guess::Found(witness));
            }
            likelier = self.selection.formula.likelier(solution, self.root.problem())?;
            if let Some(other) = &likelier
                && let Some(witness) = self.guess_with(other, Trust::Pairs)?
            {
                return Ok(Guess::Found(witness));
            }
        }
        // Where no source is open, this guess was made before the encoding.
        if self.root.choices.open().next().is_some()
            && let Some(witness) = self.guess_with(solution, Trust::Sources)?
        {
            return Ok(Guess::Found(witness));
        }
        Ok(Guess::Failed(likelier))
    }

    fn guess_with(&mut self, solution: &Solution, trust: Trust) -> Result<Option<Witness>, Halt> {
        let known = self.selection.assume(&self.root.encoder(), solution, trust);
        self.root.finisher().guess(known)
    }

    /// A witness with the solution's choices, or else the clauses that say why there is none.
    fn refine(&mut self, solution: &Solution) -> Result<Option<Witness>, Halt> {
        let tuning = self.root.problem().tuning;
        let root = &mut self.root;
        let mut known = self.selection.assume(&root.encoder(), solution, Trust::Pairs);
        if self.failures == 0
            && let Some(witness) =
                root.finisher().one_run(&mut known, tuning.levels, tuning.full_effort)?
        {
            return Ok(Some(witness));
        }
        let nogoods = match root.finisher().finish(&mut known)? {
            Ok(witness) => return Ok(Some(witness)),
            Err(nogoods) => nogoods,
        };
        // Without choices, ordering may have inferred more at the root, and the nogoods rest on it.
        let journal = &root.problem().journal;
        if journal.is_kept() && root.choices.open().next().is_none() {
            root.known = known.clone().into_root();
        }
        if let Some(nogood) = nogoods.iter().find(|nogood| nogood.is_at_root()) {
            return Err(journal.no_order(nogood.site));
        }
        let conflicts = explain(nogoods, &root.layouts, &known, &root.choices)?;
        if self.selection.learn(conflicts) == 0 {
            return Err(
                StopReason::Fault("a round of the lazy engine learnt nothing".to_owned()).into()
            );
        }
        Ok(None)
    }
}
