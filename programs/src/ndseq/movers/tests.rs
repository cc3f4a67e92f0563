//! Movers against brute force, and atomic blocks against the runs that keep them whole.

use std::collections::BTreeSet;

use super::circuit::{Circuit, FALSE, TRUE};
use super::word::Word;
use super::*;
use crate::language::code::{Binary, Space as Memory};
use crate::machine::{Local, Machine, Mode, State, Status};
use crate::outcome::final_values;
use crate::random::{DECLARATIONS, Generator, parse, seeds};
use crate::space::{Next, Space};
use crate::{Limits, ndseq};

#[test]
fn circuits_compute_what_the_interpreter_does() {
    use Binary::*;
    let values =
        Vec::from_iter((-9..=9).chain([i64::MIN, i64::MIN + 1, i64::MAX, 1 << 32, -(1 << 31)]));
    let operators = [
        Add, Subtract, Multiply, Divide, Remainder, Equal, Unequal, Less, AtMost, Greater, AtLeast,
    ];
    let mut circuit = Circuit::new();
    for (operator, &a, &b) in itertools::iproduct!(operators, &values, &values) {
        let (word, defined) = circuit.binary(operator, &Word::constant(a), &Word::constant(b));
        match operator.apply(a, b) {
            Ok(value) => {
                assert_eq!((word, defined), (Word::constant(value), TRUE), "{a} {operator:?} {b}")
            }
            Err(_) => assert_eq!(defined, FALSE, "{a} {operator:?} {b}"),
        }
    }
}

/// Every way in which an action succeeds, on concrete values.
fn perform(program: &Program, action: Pc, memory: &[i64], stack: &[i64]) -> Vec<(Vec<i64>, Local)> {
    let local = Local {
        pc: flow::action_start(program, action),
        stack: stack.to_vec(),
        ..Local::default()
    };
    let (mut pending, mut results) = (vec![(memory.to_vec(), local, 0, false)], Vec::new());
    while let Some((mut memory, mut local, mut atomic, acted)) = pending.pop() {
        let (instruction, acted_now) = (program.code[local.pc], acted || local.pc == action);
        if acted && atomic == 0 && flow::ends_action(instruction) {
            results.push((memory, local));
            continue;
        }
        let mut next = local.pc + 1;
        match instruction.op {
            Op::Load(place) if place.space == Memory::Shared => {
                let Ok(cell) = local.address(place) else { continue };
                local.stack.push(memory[cell]);
            }
            Op::Store(place) if place.space == Memory::Shared => {
                let (value, Ok(cell)) = (local.pop(), local.address(place)) else { continue };
                memory[cell] = value;
            }
            Op::Choose { .. } => {
                let other = Local {
                    pc: next,
                    stack: [&local.stack[..], &[0]].concat(),
                    ..Local::default()
                };
                pending.push((memory.clone(), other, atomic, acted_now));
                local.stack.push(1);
            }
            Op::EnterAtomic => atomic += 1,
            Op::LeaveAtomic => atomic -= 1,
            op => match local.compute(program, op) {
                Ok(pc) => next = pc,
                Err(_) => continue,
            },
        }
        local.pc = next;
        pending.push((memory, local, atomic, acted_now));
    }
    results
}

fn commutes_by_brute_force(
    program: &Program,
    actions: &BTreeMap<Pc, Action>,
    pair: [Pc; 2],
) -> bool {
    let accesses = pair.iter().flat_map(|pc| &actions[pc].accesses);
    let cells = accesses.flat_map(|(place, _)| place.addresses()).unique().collect_vec();
    // One local, and in the middle of a statement up to two operands.
    let [first, second] =
        pair.map(|pc| if program.code[flow::action_start(program, pc)].starts { 1 } else { 3 });
    let states = (0..cells.len() + first + second).map(|_| -2..2i64).multi_cartesian_product();
    states.into_iter().all(|values| {
        let mut memory = program.memory.clone();
        cells.iter().zip(&values).for_each(|(&cell, &value)| memory[cell] = value);
        let stacks = <[_; 2]>::from(values[cells.len()..].split_at(first));
        let results = |[a, b]: [usize; 2]| {
            let mut results = Vec::new();
            for (memory, one) in perform(program, pair[a], &memory, stacks[a]) {
                for (memory, other) in perform(program, pair[b], &memory, stacks[b]) {
                    results.push((
                        memory,
                        if a == 0 { [one.clone(), other] } else { [other, one.clone()] },
                    ));
                }
            }
            results
        };
        let backwards = results([1, 0]);
        results([0, 1]).iter().all(|result| backwards.contains(result))
    })
}

#[test]
fn the_solver_agrees_with_brute_force() {
    let (budget, mut answers) = (Budget::new(&Limits::default().visits(u64::MAX)), Vec::new());
    for seed in seeds(150) {
        let mut generator = Generator::new(seed, seed % 2 == 0);
        let mut thread = |name| {
            let wrap = if generator.rng.bool() { "atomic" } else { "if (true)" };
            format!("thread {name} {{ local r; {wrap} {{ {} }} }}\n", generator.block(2, 1, true))
        };
        let text = format!("{DECLARATIONS}{}{}", thread("A"), thread("B"));
        let program = parse(&text);
        let (actions, _) = flow::actions(&program, &budget).unwrap();
        for ((&a, one), (&b, other)) in itertools::iproduct!(&actions, &actions) {
            if one.may_clash(other) {
                let expected = commutes_by_brute_force(&program, &actions, [a, b]);
                assert_eq!(
                    symbolic::commutes(&program, &budget, 2, a, b),
                    Some(expected),
                    "{a} {b}\n{text}"
                );
                answers.push(expected);
            }
        }
    }
    let yes = answers.iter().filter(|&&commutes| commutes).count();
    assert!(yes > 30 && answers.len() - yes > 30, "{yes} of {} commute", answers.len());
}

/// The outcomes, locals included, when the tasks that start at `whole` run without interruption.
fn outcomes(program: &Program, whole: &[Pc]) -> BTreeSet<Vec<i64>> {
    let budget = Budget::new(&Limits::default());
    let machine = &mut Machine::new(program, &budget, Mode::Free);
    let start = (State::initial(machine).unwrap(), None);
    let iterations = whole.iter().any(|&entry| program.threads.iter().all(|t| t.entry != entry));
    let space = Space::search(machine, start, |machine, edge| {
        let task = edge.step.task;
        let serial =
            program.threads.get(task).map_or(iterations, |thread| whole.contains(&thread.entry));
        let goes_on = serial && machine.local(edge.step.locals[0]).status != Status::Done;
        Ok(match *edge.memo {
            Some(only) if only != task => Next::Skip,
            _ => Next::Take(goes_on.then_some(task)),
        })
    });
    assert_eq!(space.failures.bound, None);
    space.finished(machine).map(|(_, state)| final_values(machine, state)).collect()
}

#[test]
fn an_atomic_block_has_no_outcome_that_its_serial_version_lacks() {
    let (mut proved, mut really_not) = (0, 0);
    for seed in seeds(400) {
        let text = Generator::new(seed, seed % 3 == 0).program();
        let program = parse(&text);
        let reduction = ndseq(&program, None, &Limits::default().visits(3000)).reduction;
        if !reduction.covers_all_runs {
            continue;
        }
        let (atomic, others): (Vec<_>, Vec<_>) =
            reduction.blocks.iter().partition(|block| block.atomic);
        let all = outcomes(&program, &[]);
        assert_eq!(
            outcomes(&program, &atomic.iter().map(|block| block.entry).collect_vec()),
            all,
            "{text}"
        );
        proved += atomic.len();
        really_not +=
            others.iter().filter(|block| outcomes(&program, &[block.entry]) != all).count();
    }
    assert!(proved > 200 && really_not > 50, "{proved} proved, {really_not} not atomic");
}

fn blocks(text: &str) -> Vec<(String, bool)> {
    let reduction = ndseq(&parse(text), None, &Limits::default()).reduction;
    assert_eq!((reduction.reason, reduction.covers_all_runs), (None, true));
    reduction.blocks.into_iter().map(|block| (block.name, block.atomic)).collect()
}

#[test]
fn a_lock_makes_a_procedure_atomic_but_not_two_calls_of_it() {
    let text = "shared x; lock m; proc up() { lock(m); x++; unlock(m); } thread T(i in 0..2) { up(); up(); }";
    assert_eq!(blocks(text), [("proc up".into(), true), ("threads T0 to T1".into(), false)]);
}

#[test]
fn calls_inside_atomic_blocks_are_followed() {
    let with = |step: &str| {
        blocks(&format!(
            "shared x = 1; proc f(v, n) {{ if (n == 0) return v; return f({step}, n - 1); }}
             thread A {{ atomic {{ x = f(x, 2); }} atomic {{ x = f(x, 1); }} }} thread B {{ atomic {{ x += 5; }} }}"
        ))
    };
    assert_eq!(with("v + 1")[0], ("thread A".into(), true));
    assert_eq!(with("v * 2")[0], ("thread A".into(), false));
}

#[test]
fn the_width_covers_values_that_the_program_reaches() {
    // In four bits B would do nothing, and A would look atomic.
    let text =
        "shared x, y; thread A { x = 100; x = 0; } thread B { atomic { if (x == 100) y = 1; } }";
    assert_eq!(blocks(text)[0], ("thread A".into(), false));
    let text = "shared x = 100, y; thread A { y = 1; y = 2; } thread B { atomic { if (x == 100) x = y; } }";
    assert_eq!(blocks(text)[0], ("thread A".into(), false));
    let narrow = ndseq(&parse(text), Some(4), &Limits::default()).reduction;
    assert!(narrow.blocks[0].atomic && !narrow.covers_all_runs);
}
