//! Views that are problems of their own: each read is in one view, and what a view respects does
//! not depend on sources.

use super::family::Family;
use super::finish::Orders;
use super::parallel;
use super::problem::Problem;
use super::search::Search;
use crate::engine::Found;
use crate::witness::by_variable;
use crate::{
    Deadline, Model, OpId, Operation, Relation, Scope, Stats, StopReason, Test, Variable, View,
    Witness,
};

/// The scope of a model whose views are independent, and whether they respect only `local`.
pub(super) fn independent_views(model: &Model) -> Option<(Scope, bool)> {
    let views =
        model.views().filter(|views| views.scope != Scope::All && model.acyclic().is_empty())?;
    match views.respects[..] {
        [Relation::Po] => Some((views.scope, false)),
        [Relation::Local] => Some((views.scope, true)),
        _ => None,
    }
}

pub(super) fn decide(
    test: &Test,
    model: &Model,
    (scope, only_local): (Scope, bool),
    deadline: Deadline,
    stats: &mut Stats,
) -> Found {
    let lists: Vec<(Option<Variable>, Vec<OpId>)> = match scope.per_variable() {
        true => test.variables().map(Some).zip(by_variable(test, test.ids())).collect(),
        false => vec![(None, test.ids().collect())],
    };
    let writes: Vec<Vec<OpId>> = lists
        .iter()
        .map(|(_, ids)| ids.iter().copied().filter(|&id| test.operation(id).is_write()).collect())
        .collect();
    let owners = if scope.per_process() { test.process_count() } else { 1 };
    let mut finals = vec![Vec::new(); lists.len()];
    test.finals()
        .iter()
        .for_each(|&(variable, value)| finals[variable.index()].push((Variable(0), value)));

    // One view that fails settles the matter, so it travels as an error, which stops the others.
    let refuted = StopReason::Unsupported(String::new());
    let all = std::sync::Mutex::new(stats);
    let views = parallel::map(owners * lists.len(), owners * test.operations().len(), |index| {
        deadline.check()?;
        let (owner, list) = (index / lists.len(), index % lists.len());
        let (process, (variable, ids)) = (scope.per_process().then_some(owner), &lists[list]);
        let own = process.map_or(test.ids(), |process| test.process(process));
        let part = |ids: &[OpId], from, to| {
            ids[ids.partition_point(|&id| id < from)..ids.partition_point(|&id| id < to)].to_vec()
        };
        let own_ids = part(ids, own.start, own.end);
        let is_plain =
            own_ids.iter().all(|&id| test.operation(id).is_write()) && finals[list].is_empty();
        let ids =
            [part(&writes[list], 0, own.start), own_ids, part(&writes[list], own.end, OpId::MAX)]
                .concat();
        if is_plain {
            return Ok(View::new(process, *variable, ids));
        }
        let follows = |a: OpId, b: OpId| {
            if only_local {
                own.contains(&a) && own.contains(&b)
            } else {
                test.process(test.process_of(a)).contains(&b)
            }
        };
        let starts = (0..ids.len())
            .filter(|&i| i == 0 || !follows(ids[i - 1], ids[i]))
            .map(|i| i as OpId)
            .collect();
        let operation = |&id: &OpId| Operation {
            variable: variable.map_or(test.operation(id).variable, |_| Variable(0)),
            ..test.operation(id)
        };
        let variables = if variable.is_some() { 1 } else { test.variable_count() };
        let problem = Problem::new(
            ids.iter().map(operation).collect(),
            starts,
            variables,
            finals[list].clone(),
        );
        let mut stats = Stats::default();
        let found =
            Search::new(&problem, vec![Family::one_order()], deadline, &mut stats).run(&mut stats);
        all.lock().expect("adding does not panic").add(&stats);
        let (Orders::Run(order) | Orders::Separate { common: order, .. }) =
            found?.ok_or_else(|| refuted.clone())?;
        Ok(View::new(
            process,
            *variable,
            order.into_iter().map(|index| ids[index as usize]).collect(),
        ))
    });
    match views {
        Ok(mut views) => {
            views.retain(|view| !view.order.is_empty());
            Ok(Some(Witness::from_views(test, model, views)))
        }
        Err(stop) if stop == refuted => Ok(None),
        Err(stop) => Err(stop),
    }
}
