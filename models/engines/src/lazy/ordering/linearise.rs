//! An order of a graph's nodes in which no two blocks of a variable overlap.
//!
//! The search builds a schedule. Where that sticks, it learns which of its decisions tied the
//! knot, and goes back to the last of them. It has a budget, and past that it hands what it has
//! learnt to the solver, which is better at long searches.

use xilab_core::StopReason;

use super::knots::Knot;
use super::schedule::Schedule;
use crate::lazy::graphs::{Components, Follows, Graph, Layout};
use crate::lazy::ids::{BlockId, Id, Node};
use crate::lazy::inference::{Nogood, short_cycles};
use crate::lazy::journal::Site;
use crate::lazy::known::{Known, Pair, WriteOrder};

/// An order, or at least one nogood.
pub type Ordered<T> = Result<T, Vec<Nogood>>;

/// Small graphs may take as many steps as if they had so many nodes more.
const SPARE_NODES: usize = 100;

/// Searches until it has placed about `effort` times as many nodes as there are.
pub fn linearise(
    layout: &Layout,
    graph: &Graph,
    known: &Known,
    effort: usize,
) -> Result<Ordered<Vec<Node>>, StopReason> {
    let problem = layout.problem;
    if graph.has_cycle() {
        return Ok(Err(short_cycles(problem, graph, known)?));
    }
    let nogood = |knot: Knot| {
        let order = match layout.family.follows {
            Follows::Nothing | Follows::Sources => WriteOrder::Own(graph.id),
            Follows::Shared | Follows::Everything => WriteOrder::Shared,
        };
        let write = |block: BlockId| graph.blocks[block].write;
        let pair = |(first, second)| Pair { order, before: write(first), after: write(second) };
        let through = knot.pairs.first().map(|pair| graph.part.origin(graph.blocks[pair.1].start));
        let pairs = knot.pairs.into_iter().map(pair).collect();
        Nogood { causes: knot.causes, pairs, site: Site::Cycle(graph.id, through) }
    };
    // A refutation has a reason for a cycle, and none for a compound knot. The solver gets the
    // cycles, among them the first knot, and finds by itself what follows from them.
    let is_told = |knot: &Knot| !(knot.is_compound && problem.journal.is_kept());
    let mut schedule = Schedule::new(graph);
    let (mut undone, mut learnt, mut components) = (0, Vec::new(), None);
    loop {
        while schedule.step() {
            problem.in_time(schedule.order.len())?;
        }
        if schedule.order.len() == graph.node_count() {
            return Ok(Ok(schedule.order));
        }
        problem.deadline.check()?;
        let knot =
            schedule.knot(components.get_or_insert_with(|| Components::new(graph.node_count())));
        let decisions =
            knot.pairs.iter().filter_map(|pair| Some((schedule.opened(pair.0)?, pair.0)));
        // A knot that no decision tied shows that there is no order.
        let Some((keep, last)) = decisions.max() else {
            let told = if is_told(&knot) { vec![knot] } else { learnt };
            return Ok(Err(told.into_iter().map(nogood).collect()));
        };
        undone += schedule.order.len() - keep.index() + knot.pairs.len() + knot.causes.len();
        learnt.extend(is_told(&knot).then(|| knot.clone()));
        if undone > effort * (graph.node_count() + SPARE_NODES) {
            return Ok(Err(learnt.into_iter().map(nogood).collect()));
        }
        schedule.knots.entry(last).or_default().push(knot);
        schedule.undo(keep.index());
    }
}
