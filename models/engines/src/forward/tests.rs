use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::Forward;
use super::attempt::{Attempt, Method};
use super::band::{Band, WIDTH};
use super::course::Course;
use super::guide::Guide;
use super::program::Program;
use super::schedule::END;
use crate::outcome::Outcome;
use crate::{Engine, Machine, Options, RandomTrace, decide};
use xilab_core::{Buffers, Deadline, Model, Test};
use xilab_formats::parse_xi;

const MACHINES: [Machine; 3] = [Machine::Sc, Machine::Tso, Machine::Pso];

fn parsed(text: &str) -> Test {
    parse_xi(text, "T").unwrap().remove(0)
}

/// The verdict after at most this many turns. A witness must pass the checker.
fn verdict(test: &Test, model: &Model, turns: usize) -> Option<bool> {
    verdict_of(Forward::new(test, model)?, turns)
}

/// The verdict of one method alone, on the model's own machine.
fn verdict_by(method: Method, test: &Test, model: &Model, turns: usize) -> Option<bool> {
    let attempts = vec![Attempt::new(method, model.machine())];
    verdict_of(Forward { attempts, ..Forward::new(test, model)? }, turns)
}

fn verdict_of(mut search: Forward, turns: usize) -> Option<bool> {
    let (test, model) = (search.test, search.model);
    let effort = search.first_effort();
    match (0..turns).find_map(|_| search.take_turn(effort, &Deadline::default()))? {
        Outcome::Found(witness) => {
            assert_eq!(witness.check(test, model), Ok(()), "{model}\n{test}");
            Some(true)
        }
        Outcome::Refuted(_) => Some(false),
        Outcome::Undecided(stop) => panic!("{stop}"),
    }
}

/// A run of a machine that flushes rarely and often ignores its fences, with a read or a final
/// condition wrong now and then. So each model has many tests just inside it and just outside.
fn near_run(seed: u64, steps: usize) -> Test {
    let mut rng = Rng::with_seed(seed);
    let (processes, variables) = (rng.usize(2..=3), rng.usize(2..=3));
    let (values, extras) = ([2, 3, 50][rng.usize(..3)], rng.bool());
    let mut lines = vec![Vec::new(); processes];
    let mut buffers: Vec<Vec<(usize, usize)>> = vec![Vec::new(); processes];
    let mut memory = vec![0; variables];
    for _ in 0..steps {
        let (p, x, new) = (rng.usize(..processes), rng.usize(..variables), rng.usize(..values));
        let held = buffers[p].iter().rfind(|write| write.0 == x).map_or(memory[x], |write| write.1);
        let old = match rng.u8(..20) {
            0 => rng.usize(..2).to_string(),
            1 | 2 if extras => "?".to_owned(),
            _ => held.to_string(),
        };
        lines[p].push(match rng.u8(..if extras { 12 } else { 10 }) {
            0..5 => {
                buffers[p].push((x, new));
                format!("(w,x{x},{new})")
            }
            5..10 => format!("(r,x{x},{old})"),
            10 => "(f)".to_owned(),
            _ => {
                buffers[p].retain(|write| write.0 != x);
                memory[x] = new;
                format!("(u,x{x},{old},{new})")
            }
        });
        if rng.u8(..3) == 0 && !buffers[p].is_empty() {
            let index = rng.usize(..buffers[p].len());
            let (x, value) = buffers[p].remove(index);
            memory[x] = value;
        }
    }
    let mut text = lines.iter().map(|line| line.join(".")).join("\n");
    if rng.u8(..4) == 0 && text.contains("x0") {
        buffers.concat().into_iter().for_each(|(x, value)| memory[x] = value);
        text += &format!("\nfinal x0 = {}", memory[0]);
    }
    parsed(&text)
}

#[test]
fn each_machine_agrees_with_another_engine() {
    for (engine, steps, seeds) in
        [(Engine::Enumerate, 6..=9, 1500), (Engine::Uniform, 14..=24, 200)]
    {
        // By the number of models that allow the test.
        let mut counts = [0; 4];
        for seed in 0..seeds {
            let test = near_run(seed, Rng::with_seed(!seed).usize(steps.clone()));
            let allowing = MACHINES.map(Machine::model).into_iter().filter(|model| {
                let decided = decide(&test, model, &Options::default().engine(engine));
                let expected = decided.verdict.is_executable().unwrap();
                assert_eq!(verdict(&test, model, 1000), Some(expected), "{model}\n{test}");
                let beam = verdict_by(Method::Beam, &test, model, 1000);
                assert_eq!(beam, Some(expected), "{model}\n{test}");
                let repair =
                    verdict_by(Method::Repair, &test, model, if expected { 1000 } else { 1 });
                assert_eq!(repair, expected.then_some(true), "{model}\n{test}");
                expected
            });
            counts[allowing.count()] += 1;
        }
        assert!(counts.iter().all(|&count| count > 0), "{counts:?}");
    }
}

#[test]
fn a_run_is_a_witness_under_weaker_models() {
    for (machine, seed) in iproduct!(MACHINES, 0..4) {
        let test = RandomTrace::new(machine, 80).values(8).generate(seed).unwrap();
        let models = Model::all().iter().filter(|model| match machine {
            Machine::Sc => true,
            _ => machine.model().implies(model) && model.name() != "LOCAL",
        });
        for model in models {
            assert_eq!(verdict(&test, model, 1000), Some(true), "{model}\n{test}");
        }
    }
}

/// These are longer than a window, so it has to slide, and here and there to go back.
#[test]
fn the_local_search_finds_long_runs() {
    for (machine, extras) in iproduct!(MACHINES, [0, 10]) {
        let shape = RandomTrace::new(machine, 1500).values(8).fences(extras).updates(extras);
        let test = shape.generate(0).unwrap();
        let found = verdict_by(Method::Repair, &test, machine.model(), 300);
        assert_eq!(found, Some(true), "{machine} {extras}");
    }
}

#[test]
fn the_local_search_survives_uneven_processes_without_a_run() {
    let long = RandomTrace::new(Machine::Pso, 900).values(2).generate(0).unwrap();
    let test = parsed(&format!("{long}\n(w,x0,1).(w,x1,2).(r,x2,1)\n(r,x3,9)"));
    for machine in MACHINES {
        assert_eq!(verdict_by(Method::Repair, &test, machine.model(), 20), None);
    }
}

#[test]
fn many_processes_and_long_traces_are_decided() {
    for (machine, operations, processes) in
        [(Machine::Sc, 4096, 4), (Machine::Sc, 512, 16), (Machine::Tso, 1024, 16)]
    {
        let shape = RandomTrace::new(machine, operations).processes(processes).values(8);
        let found = verdict(&shape.generate(1).unwrap(), machine.model(), 300);
        assert_eq!(found, Some(true), "{shape:?}");
    }
}

#[test]
fn having_no_run_refutes_no_weaker_model() {
    let test = parsed("(w,x,1).(w,x,2) \n (r,x,2).(r,x,1)");
    for model in Model::all() {
        let is_a_machine = MACHINES.iter().any(|machine| machine.model() == model);
        assert_eq!(verdict(&test, model, 10), is_a_machine.then_some(false), "{model}");
    }
}

#[test]
fn buffers_longer_than_the_window_are_never_refuted() {
    for writes in [31, 32, 33, 70] {
        let many = |x| (1..=writes).map(|value| format!("(w,{x},{value})")).join(".");
        let test = parsed(&format!("{}.(r,y,0) \n {}.(r,x,0)", many("x"), many("y")));
        assert_eq!(verdict(&test, Machine::Sc.model(), 1000), Some(false));
        assert_eq!(verdict(&test, Machine::Tso.model(), 1000), (writes <= 32).then_some(true));
    }
}

#[test]
fn a_long_row_of_writes_can_be_read_from_its_first() {
    let row = (1..=100).map(|value| format!("(w,x,{value})")).join(".");
    let test = parsed(&format!("{row} \n (w,x,a).(r,x,1).(w,x,b).(r,x,50)"));
    for machine in MACHINES {
        assert_eq!(verdict(&test, machine.model(), 1000), Some(true));
    }
}

#[test]
fn a_band_steps_like_a_plain_random_walk() {
    let mut rng = Rng::with_seed(0);
    let band = Band { first: -3, odds: std::array::from_fn(|_| rng.f32()) };
    let total: f32 = band.odds.iter().sum();
    let odds_of = |drift: i32| {
        let index = usize::try_from(drift - band.first).ok().filter(|&index| index < WIDTH);
        index.map_or(0.0, |index| band.odds[index] / total)
    };
    for first in -40..40 {
        for (drift, odds) in (first..).zip(band.step(first, 0.1).odds) {
            let expected = 0.8 * odds_of(drift) + 0.1 * (odds_of(drift - 1) + odds_of(drift + 1));
            assert!((odds - expected).abs() < 1e-6, "{first} {drift}");
        }
    }
}

fn fitted_guide(program: &Program) -> Guide {
    let mut guide = Guide::new(program);
    while !guide.is_ready() {
        guide.refine(program, &mut 0, &Deadline::default()).unwrap();
    }
    guide
}

/// A run of four processes without buffers, in which the first starts fast and ends slowly. With it
/// comes, for each step, how many operations each process had done before it.
fn lopsided_run(seed: u64, steps: usize) -> (Test, Vec<[usize; 4]>) {
    let mut rng = Rng::with_seed(seed);
    let (mut lines, mut memory) = ([const { Vec::new() }; 4], [0; 4]);
    let mut positions = Vec::new();
    for step in 0..steps {
        positions.push(lines.each_ref().map(Vec::len));
        let first_share = if step < steps / 2 { 0.265 } else { 0.235 };
        let process = if rng.f64() < first_share { 0 } else { rng.usize(1..4) };
        let (x, writes) = (rng.usize(..4), rng.bool());
        if writes {
            memory[x] = rng.usize(1..=8);
        }
        lines[process].push(format!("({},x{x},{})", if writes { 'w' } else { 'r' }, memory[x]));
    }
    (parsed(&lines.iter().map(|line| line.join(".")).join("\n")), positions)
}

#[test]
fn the_guide_finds_how_the_processes_lined_up() {
    for seed in 0..4 {
        let (test, positions) = lopsided_run(seed, 8000);
        // The mean distance between the guessed times of two operations that were simultaneous.
        let error = |guide: Guide| {
            let distances = positions.iter().map(|[first, second, ..]| {
                (guide.time(0, *first as f64) - guide.time(1, *second as f64)).abs()
            });
            distances.sum::<f64>() / positions.len() as f64
        };
        let program = Program::new(&test, None);
        let (even, fitted) = (error(Guide::new(&program)), error(fitted_guide(&program)));
        assert!(fitted < 5.0 && fitted < even / 3.0, "{seed}: {even} {fitted}");
    }
}

#[test]
fn a_course_gives_rising_times_inside_the_span() {
    let long = RandomTrace::new(Machine::Pso, 2000).values(3).updates(10).generate(0).unwrap();
    let test = parsed(&format!("{long}\n(w,x0,1).(w,x1,2).(r,x2,1)\n(r,x3,9)"));
    let program = Program::new(&test, Some(Buffers::PerProcessAndVariable));
    let mut course = Course::new(fitted_guide(&program), program.processes.len());
    let mut rng = Rng::with_seed(0);
    for (failures, process) in iproduct!(0..200, 0..program.processes.len()) {
        course.stray(failures, &mut rng);
        let (length, start) = (program.processes[process].len(), rng.u64(..END / 2));
        let end = if rng.bool() { END } else { start + END / rng.u64(3..100) };
        let done = rng.usize(..=length);
        let times = course.times(process, done, start..end);
        assert!([&[start], &times[..], &[end]].concat().is_sorted_by(|a, b| a < b));
        assert!(end < END || done + times.len() == length);
    }
}
