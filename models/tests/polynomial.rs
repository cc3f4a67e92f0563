//! The polynomial engine, beside the uniform one and the stored verdicts.

use fastrand::Rng;
use xilab_models::{Engine, Kind, Model, Options, StopReason, Test, TestBuilder, Value, Verdict};
use xilab_models::{Machine, RandomTrace, decide, parse_xi};

fn verdict(test: &Test, model: &str, engine: Engine) -> Verdict {
    decide(test, Model::named(model).unwrap(), &Options::default().engine(engine)).verdict
}

/// Few variables and values, 0 among them, so that reads have many sources.
fn random(rng: &mut Rng, processes: usize, length: usize, finals: bool) -> Test {
    let mut builder = TestBuilder::new("random");
    let variables = ["x", "y", "z"].map(|name| builder.variable(name));
    let values = [Value::INITIAL, builder.value("1"), builder.value("2"), builder.value("3")];
    let (variables, values) = (&variables[..rng.usize(1..=3)], &values[..rng.usize(2..=4)]);
    let pick = |rng: &mut Rng| (*rng.choice(variables).unwrap(), *rng.choice(values).unwrap());
    for _ in 0..processes {
        builder.process("P");
        for _ in 0..rng.usize(0..=length) {
            let (variable, value) = pick(rng);
            builder.push(if rng.u8(..5) < 2 { Kind::Read } else { Kind::Write }, variable, value);
        }
    }
    for _ in 0..if finals { rng.usize(1..3) } else { 0 } {
        let (variable, value) = pick(rng);
        builder.require_final(variable, value);
    }
    builder.finish()
}

#[test]
fn it_agrees_with_the_uniform_engine() {
    let mut rng = Rng::with_seed(1);
    let shapes = [
        ("LOCAL", 3, 7, false),
        ("PRAM", 3, 7, false),
        ("PRAM", 5, 4, false),
        ("SLOW", 3, 8, false),
        ("SLOW", 9, 3, false),
        ("CC", 4, 6, false),
        ("CC", 3, 5, true),
    ];
    for (model, processes, length, finals) in shapes {
        let mut counts = [0, 0];
        for _ in 0..400 {
            let test = random(&mut rng, processes, length, finals);
            let expected = verdict(&test, model, Engine::Uniform).is_executable().unwrap();
            let found = verdict(&test, model, Engine::Polynomial);
            assert_eq!(found.is_executable(), Some(expected), "{model}: {found:?}\n{test}");
            counts[usize::from(expected)] += 1;
        }
        assert!(counts[0] >= 40 && counts[1] >= 40, "{model}: {counts:?}");
    }
}

#[test]
fn it_gives_the_stored_verdicts() {
    let files = [
        (include_str!("data/separating.xi"), include_str!("data/separating.csv")),
        (include_str!("data/repeated.xi"), include_str!("data/repeated.csv")),
        (include_str!("data/supply.xi"), include_str!("data/supply.csv")),
    ];
    for (tests, expected) in files {
        let mut rows = expected.lines().map(|row| row.split(',').collect::<Vec<_>>());
        let header = rows.next().unwrap();
        for (test, row) in parse_xi(tests, "").unwrap().iter().zip(rows) {
            assert_eq!(test.name(), row[0]);
            for model in ["LOCAL", "PRAM", "SLOW", "CC"] {
                let expected = row[header.iter().position(|name| *name == model).unwrap()] == "yes";
                let found = verdict(test, model, Engine::Polynomial).is_executable();
                assert_eq!(found, Some(expected), "{model}\n{test}");
            }
        }
    }
}

#[test]
fn long_traces_of_few_processes_are_searched() {
    let traces = RandomTrace::new(Machine::Sc, 20_000).processes(4).variables(2);
    let test = traces.generate(1).unwrap();
    for model in ["CC", "LOCAL"] {
        assert_eq!(verdict(&test, model, Engine::Polynomial).is_executable(), Some(true));
    }
    let overwritten = format!("{test}\n(w,x0,old).(w,x0,new).(r,x0,old)");
    let test = &parse_xi(&overwritten, "t").unwrap()[0];
    assert_eq!(verdict(test, "CC", Engine::Polynomial).is_executable(), Some(false));
}

#[test]
fn a_write_may_have_to_come_long_before_it_is_needed() {
    // Only if the other process writes x before the reader's first operation is there a view.
    let test = &parse_xi("(w,x,2).(r,y,1).(r,x,2)\n(w,x,1).(w,y,1)", "t").unwrap()[0];
    assert_eq!(verdict(test, "PRAM", Engine::Polynomial).is_executable(), Some(true));
}

#[test]
fn it_refuses_what_is_outside_its_cases() {
    let text = format!("{}{}", "(w,x,1)\n".repeat(8), "(r,x,1)".repeat(9));
    let test = &parse_xi(&text, "t").unwrap()[0];
    let cases = [
        ("SC", "no algorithm for SC"),
        ("PRAM-M", "no algorithm for PRAM-M"),
        ("PRAM", "at most 8 reads in a view (here 9)"),
        ("CC", "at most 8 processes on a variable (here 9)"),
        ("SLOW", "(here 9) or at most 8 processes"),
    ];
    for (model, cause) in cases {
        let found = verdict(test, model, Engine::Polynomial);
        let refused =
            matches!(&found, Verdict::Unknown(StopReason::Unsupported(s)) if s.contains(cause));
        assert!(refused, "{model}: {found:?}");
    }
    assert_eq!(verdict(test, "LOCAL", Engine::Polynomial).is_executable(), Some(true));
}
