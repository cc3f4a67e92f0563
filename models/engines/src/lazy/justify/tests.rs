//! Under any tuning, each "not executable" gets a refutation that the checker accepts.

use fastrand::Rng;
use xilab_core::{Deadline, Model, Relation, Scope, StopReason, Test, Views};
use xilab_formats::parse_xi;

use crate::Stats;
use crate::certify::certified;
use crate::lazy::ids::{FamilyId, Id};
use crate::lazy::journal::{Dropped, Journal};
use crate::lazy::known::{GraphId, Pair, Why, WriteOrder};
use crate::lazy::tests::tunings;
use crate::lazy::{Problem, Root, Rounds, Supply, Tuning, Turns, prove};
use crate::outcome::{Halt, Outcome};

pub fn is_refuted(test: &Test, model: &Model, tuning: Tuning) -> bool {
    let deadline = Deadline::default();
    let (outcome, written) = prove(test, model, tuning, deadline, &mut Stats::default());
    let checked = match outcome {
        Outcome::Found(_) => return false,
        Outcome::Refuted(_) => certified(written, test, model, deadline).map(drop),
        Outcome::Undecided(stop) => Err(stop),
    };
    assert_eq!(checked, Ok(()), "{} with {tuning:?}\n{test}", model.definition());
    true
}

/// A run on one memory in which a few reads return an older value. With `rich` it also has fences,
/// updates, free reads and final conditions.
fn stale_run(rng: &mut Rng, rich: bool) -> Test {
    let (size, values) = (rng.usize(6..36), [2, 3, 5, 1000][rng.usize(..4)]);
    let mut lines = vec![String::new(); rng.usize(2..6)];
    let mut history = vec![vec![0]; rng.usize(1..4)];
    for _ in 0..size {
        let (x, new) = (rng.usize(..history.len()), rng.usize(..values));
        let age = if rng.usize(..size) < 8 { rng.usize(1..4) } else { 0 };
        let old = history[x][history[x].len().saturating_sub(1 + age)];
        let kind = rng.u8(..if rich { 14 } else { 8 });
        history[x].extend(matches!(kind, 4..=10).then_some(new));
        *rng.choice(&mut lines).unwrap() += &match kind {
            0..=3 => format!("(r,x{x},{old})"),
            4..=7 => format!("(w,x{x},{new})"),
            8..=9 => format!("(u,x{x},{old},{new})"),
            10 => format!("(u,x{x},?,{new})"),
            11 => format!("(r,x{x},?)"),
            _ => "(f)".to_owned(),
        };
    }
    if rich && rng.bool() {
        lines.push(format!(
            "final x0 = {}",
            history[0].iter().nth_back(rng.usize(..2)).unwrap_or(&0)
        ));
    }
    parse_xi(&lines.join("\n"), "t").unwrap().remove(0)
}

fn any_model(rng: &mut Rng) -> Model {
    use Relation::*;
    let union = |rng: &mut Rng| {
        let all = [Po, PoLoc, Local, Rf, Rfe, Wo, Co, Co, Fr, Do, Ppo, Sem, So, KeptTso, KeptPso];
        let count = rng.usize(..=4);
        let mut union = rng.choose_multiple(all, count);
        union.extend(union.contains(&So).then_some(Ao));
        union.extend((union.contains(&Fr) || union.contains(&Sem)).then_some(Co));
        union
    };
    loop {
        let scopes =
            [Scope::All, Scope::Variable, Scope::Process, Scope::Process, Scope::ProcessVariable];
        let views = scopes.get(rng.usize(..6)).map(|&scope| Views::new(scope, union(rng)));
        let acyclic = (0..rng.usize(..=2)).map(|_| union(rng)).collect();
        if let Ok(model) = Model::new("own", views, acyclic) {
            return model;
        }
    }
}

/// `XILAB_CASES=100` tries a hundred times as many.
fn assert_certified(count: u64, case: impl Fn(&mut Rng) -> (Test, Model)) {
    let count = count * std::env::var("XILAB_CASES").map_or(1, |factor| factor.parse().unwrap());
    let refuted = (0..count).filter(|&seed| {
        let (test, model) = case(&mut Rng::with_seed(seed));
        let verdicts = tunings().map(|tuning| is_refuted(&test, &model, tuning));
        assert!(verdicts.iter().all(|&one| one == verdicts[0]), "{}\n{test}", model.definition());
        verdicts[0]
    });
    assert!((count / 10..count * 9 / 10).contains(&(refuted.count() as u64)));
}

#[test]
fn under_the_built_in_models() {
    assert_certified(500, |rng| (stale_run(rng, false), rng.choice(Model::all()).unwrap().clone()));
}

#[test]
fn under_any_model() {
    assert_certified(500, |rng| (stale_run(rng, false), any_model(rng)));
}

#[test]
fn with_fences_updates_free_reads_and_final_conditions() {
    assert_certified(500, |rng| {
        let name = rng.choice(["SC", "TSO", "PSO", "CC"]).unwrap();
        (stale_run(rng, true), Model::named(name).unwrap().clone())
    });
}

/// With few values, the solver often chooses sources by which updates read one another in a circle.
#[test]
fn with_mostly_updates() {
    assert_certified(150, |rng| {
        let mut lines = vec![String::new(); rng.usize(2..5)];
        for _ in 0..rng.usize(6..16) {
            let (old, new) = (rng.usize(..4), rng.usize(..4));
            *rng.choice(&mut lines).unwrap() += &match rng.u8(..6) {
                0 => format!("(w,x,{new})"),
                1 => format!("(r,x,{old})"),
                2 | 3 => format!("(u,x,?,{new})"),
                _ => format!("(u,x,{old},{new})"),
            };
        }
        let name = rng.choice(["SC", "TSO", "PSO", "CC"]).unwrap();
        (parse_xi(&lines.join("\n"), "t").unwrap().remove(0), Model::named(name).unwrap().clone())
    });
}

#[test]
fn a_circle_of_updates_is_not_blamed_on_one_of_its_sources() {
    let text = "(u,x,3,0).(u,x,4,1).(r,x,1).(r,x,1)
        (w,x,3).(w,x,0).(u,x,2,4).(u,x,0,1).(r,x,1).(u,x,?,4).(r,x,4)
        (u,x,?,3).(w,x,2).(r,x,?).(r,x,0).(u,x,?,0).(w,x,4)
        (u,x,?,2).(f).(r,x,?).(w,x,1)";
    let (test, model) = (&parse_xi(text, "t").unwrap()[0], Model::named("CC").unwrap());
    assert!(tunings().into_iter().all(|tuning| !is_refuted(test, model, tuning)));
}

/// Does what broken inference would: it drops a source, or orders two writes, without any ground.
fn prune_at_random(root: &mut Root, supply: &Supply, rng: &mut Rng) -> Result<(), Halt> {
    let (problem, graph) = (supply.problem, GraphId { family: FamilyId::new(0), viewer: None });
    let Some(op) = rng.choice(problem.ops()) else { return Ok(()) };
    let other = rng.choice(&supply.writes[problem.variable(op)]).copied();
    if let Some((candidate, source)) = rng.choice(Vec::from_iter(root.choices.of_read(op))) {
        let overwriter = other.filter(|&write| rng.bool() && Some(write) != source.write());
        problem.journal.note(|notes| {
            notes.drops.push(Dropped { read: op, source, overwriter, graph });
            notes.stages.push((notes.drops.len(), root.known.facts().len()));
        });
        root.choices.drop(&[candidate], &mut root.known)?;
    } else if let Some(after) = other.filter(|&write| problem.is_write(op) && write != op) {
        let pair = Pair { order: WriteOrder::Shared, before: op, after };
        root.known.add(pair, Why::Derived(graph));
    }
    Ok(())
}

#[test]
fn a_wrong_no_from_broken_pruning_is_a_fault() {
    let (tuning, deadline) = (tunings()[0], Deadline::default());
    let wrong = (0..1500).filter(|&seed| {
        let rng = &mut Rng::with_seed(seed);
        let (test, model) = (stale_run(rng, false), &Model::all()[seed as usize % 3]);
        if is_refuted(&test, model, tuning) {
            return false;
        }
        let problem = &mut Problem::new(&test, tuning, deadline);
        problem.journal = Journal::new(true);
        let supply = Supply::new(problem);
        let mut root = Root::new(&supply, model, false).unwrap();
        let pruned = (0..3).try_for_each(|_| prune_at_random(&mut root, &supply, rng));
        let result = pruned.and_then(|()| {
            let stats = &mut Stats::default();
            Rounds::new(&mut root, stats)?.run(&mut Turns::new(&supply, model), stats)
        });
        let Err(Halt::Refuted(_)) = result else {
            return false;
        };
        let written = super::refutation(&supply, model, Some(root));
        let checked = certified(Some(written), &test, model, deadline);
        assert!(matches!(checked, Err(StopReason::Fault(_))), "{model}: {checked:?}\n{test}");
        true
    });
    assert!(wrong.count() > 100);
}

#[test]
fn a_wrong_no_from_another_engine_is_a_fault() {
    let test = parse_xi("(w,x,1).(r,y,0) \n (w,y,1).(r,x,0)", "SB").unwrap().remove(0);
    let checked = certified(None, &test, Model::named("TSO").unwrap(), Deadline::default());
    assert!(matches!(checked, Err(StopReason::Fault(_))), "{checked:?}");
}
