//! The root: what holds in every execution, and what is left to choose.

use xilab_core::Model;

use super::choices::Choices;
use super::encoding::{Drawn, Encoder, Formula};
use super::graphs::{Family, Layout};
use super::ids::{FamilyId, IdVec, ids};
use super::inference::{Graphs, saturate};
use super::known::Known;
use super::ordering::Finisher;
use super::problem::Problem;
use super::supply::Supply;
use crate::outcome::Halt;

pub struct Root<'a> {
    model: &'a Model,
    supply: &'a Supply<'a>,
    pub layouts: IdVec<FamilyId, Layout<'a>>,
    pub known: Known,
    pub choices: Choices,
    /// The formula, once the solver has found that it has no solution.
    pub refuted: Option<Formula>,
}

impl<'a> Root<'a> {
    /// Step 1. With `only_forced` it leaves out the reads that have several candidates, and is good
    /// only for [`infer`](Root::infer) to refute the test.
    pub fn new(
        supply: &'a Supply<'a>,
        model: &'a Model,
        only_forced: bool,
    ) -> Result<Root<'a>, Halt> {
        let problem = supply.problem;
        let mut known = Known::nothing(problem.size());
        let choices = Choices::new(problem, supply, &mut known, only_forced)?;
        let families = Family::of(model);
        let numbered = ids(0..families.len()).zip(families);
        let layouts =
            numbered.map(|(id, family)| Layout::new(problem, family, id, &choices)).collect();
        Ok(Root { model, supply, layouts, known, choices, refuted: None })
    }

    pub fn problem(&self) -> &'a Problem<'a> {
        self.supply.problem
    }

    /// Steps 2 and 3. A cycle at the root refutes the test.
    pub fn infer(&mut self) -> Result<Drawn, Halt> {
        let levels = self.problem().tuning.root_levels;
        let graphs = |layout| Graphs::new(layout, Layout::long_viewers(layout));
        let mut families: Vec<Graphs> = self.layouts.iter().map(graphs).collect();
        let cycles = saturate(&mut families, &mut self.known, &mut self.choices, levels)?;
        if let Some(cycle) = cycles.first() {
            return Err(self.problem().journal.no_order(cycle.site));
        }
        let sketch = |family: Graphs| match family.layout.has_remote_edges() {
            true => None,
            false => family.into_graph(&self.known),
        };
        Ok(families.into_iter().filter_map(sketch).collect())
    }

    pub fn encoder(&self) -> Encoder<'_> {
        Encoder {
            layouts: &self.layouts,
            supply: self.supply,
            known: &self.known,
            choices: &self.choices,
        }
    }

    pub fn finisher(&mut self) -> Finisher<'_> {
        let (problem, model) = (self.problem(), self.model);
        Finisher { problem, model, layouts: &self.layouts, choices: &mut self.choices }
    }
}
