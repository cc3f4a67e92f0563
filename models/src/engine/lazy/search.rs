//! The five steps on one problem: root order, probing, solving and refining, finishing.

use super::beam::{self, Ran};
use super::choices::Choices;
use super::explain::Explainer;
use super::family::Family;
use super::finish::{Finisher, Orders};
use super::layout::Layout;
use super::probe::{Probed, probe};
use super::problem::Problem;
use super::saturate::{Tracked, saturate};
use super::selection::Selection;
use super::state::State;
use super::supply::Supply;
use crate::engine::timed;
use crate::{Deadline, Stats, StopReason};

/// Orders for all the families' graphs, or `None` if no execution has them.
pub(super) fn search(
    problem: &Problem,
    families: Vec<Family>,
    deadline: Deadline,
    stats: &mut Stats,
) -> Result<Option<Orders>, StopReason> {
    let supply = timed(&mut stats.probing, || Supply::new(problem));
    if beam::suits(problem, &supply) {
        if timed(&mut stats.probing, || {
            is_refuted_without_choosing(problem, &supply, &families, deadline)
        })? {
            return Ok(None);
        }
        // A run is a witness under every model, but only one model needs a run.
        let is_the_model = matches!(&families[..], [one] if one.is_one_order());
        match timed(&mut stats.solving, || beam::run(problem, &supply, deadline))? {
            Ran::ToTheEnd(run) => return Ok(Some(Orders::Run(run))),
            Ran::Never if is_the_model => return Ok(None),
            Ran::Never | Ran::GaveUp => {}
        }
    }
    let mut root = State::new(problem.operations.len());
    let Some(mut choices) =
        timed(&mut stats.probing, || Choices::new(problem, &supply, &mut root, true, deadline))?
    else {
        return Ok(None);
    };
    drop(supply);
    let layouts = timed(&mut stats.probing, || layouts(problem, &families, &choices));
    let Some(probed) =
        timed(&mut stats.probing, || root_order(&layouts, &mut root, &mut choices, deadline))?
    else {
        return Ok(None);
    };
    // A trace with unique values has nothing to choose, and rarely needs a solver.
    let mut selection = None;
    if !choices.open.is_empty() {
        selection = Some(timed(&mut stats.probing, || Selection::new(&choices, probed, deadline))?);
    }
    loop {
        let mut state = match &mut selection {
            None => std::mem::replace(&mut root, State::new(0)),
            Some(selection) => {
                (stats.rounds, stats.clauses) = (stats.rounds + 1, selection.clauses);
                match timed(&mut stats.solving, || {
                    selection.next(problem, &root, &choices, deadline)
                })? {
                    Some(state) => state,
                    None => return Ok(None),
                }
            }
        };
        let finished = timed(&mut stats.refining, || {
            match (Finisher { layouts: &layouts, choices: &mut choices, deadline })
                .finish(&mut state)?
            {
                Ok(orders) => Ok(Ok(orders)),
                Err(nogoods) => {
                    Explainer { layouts: &layouts, state: &state, choices: &choices, deadline }
                        .conflicts(nogoods)
                        .map(Err)
                }
            }
        })?;
        let conflicts = match finished {
            Ok(orders) => return Ok(Some(orders)),
            Err(conflicts) => conflicts,
        };
        if conflicts
            .iter()
            .any(|conflict| conflict.literals.is_empty() && conflict.pairs.is_empty())
        {
            return Ok(None);
        }
        let selection = match &mut selection {
            Some(selection) => selection,
            None => {
                root = state.into_root();
                selection.insert(Selection::new(&choices, Vec::new(), deadline)?)
            }
        };
        if conflicts
            .into_iter()
            .map(|conflict| selection.forbid(conflict))
            .filter(|&new| new)
            .count()
            == 0
        {
            return Err(StopReason::Fault("refining found no new conflict".to_owned()));
        }
    }
}

/// Saturates and probes where there are choices. `None` if that refutes the problem.
fn root_order(
    layouts: &[Layout],
    root: &mut State,
    choices: &mut Choices,
    deadline: Deadline,
) -> Result<Option<Vec<Probed>>, StopReason> {
    let mut probed = Vec::new();
    if choices.open.is_empty() {
        return Ok(Some(probed));
    }
    let mut families: Vec<Tracked> = layouts.iter().map(Tracked::new).collect();
    if !saturate(&mut families, root, choices, usize::MAX, deadline)?.is_empty() {
        return Ok(None);
    }
    for family in families.iter_mut().filter(|_| !choices.open.is_empty()) {
        probed.extend(
            family.map(root, choices, deadline, |placed| probe(placed, root, choices, deadline))?,
        );
    }
    Ok(Some(probed))
}

fn layouts<'a>(problem: &'a Problem, families: &[Family], choices: &Choices) -> Vec<Layout<'a>> {
    (0..)
        .zip(families)
        .map(|(index, family)| Layout::new(problem, family.clone(), index, choices))
        .collect()
}

/// Saturates with the reads that have one candidate, which costs nothing for the others.
fn is_refuted_without_choosing(
    problem: &Problem,
    supply: &Supply,
    families: &[Family],
    deadline: Deadline,
) -> Result<bool, StopReason> {
    let mut state = State::new(problem.operations.len());
    let Some(mut choices) = Choices::new(problem, supply, &mut state, false, deadline)? else {
        return Ok(true);
    };
    let layouts = layouts(problem, families, &choices);
    let mut families: Vec<Tracked> = layouts.iter().map(Tracked::new).collect();
    Ok(!saturate(&mut families, &mut state, &mut choices, usize::MAX, deadline)?.is_empty())
}
