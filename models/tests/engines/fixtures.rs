use xilab_models::{Engine, Model, parse_xi};

use crate::{executable, model};

#[test]
fn each_engine_gives_every_known_verdict() {
    let mut verdicts = 0;
    for name in ["separating", "repeated", "supply"] {
        let path = format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"));
        let read = |extension| std::fs::read_to_string(format!("{path}.{extension}")).unwrap();
        let csv = read("csv");
        let mut rows = csv.lines().map(|row| row.split(',').collect::<Vec<_>>());
        let header = rows.next().unwrap();
        for (test, row) in parse_xi(&read("xi"), name).unwrap().iter().zip(rows) {
            assert_eq!(test.name(), row[0]);
            for (name, expected) in header.iter().zip(&row).skip(1) {
                for engine in [Engine::Enumerate, Engine::Uniform, Engine::Lazy, Engine::Auto] {
                    let found = executable(test, model(name), engine);
                    assert_eq!(found, *expected == "yes", "{engine} under {name}\n{test}");
                }
                verdicts += 1;
            }
        }
    }
    assert_eq!(verdicts, 446 * 14);
}

#[test]
fn edge_cases_have_one_verdict_under_every_model() {
    let cases =
        [("", true), ("P0:\nP1:", true), ("(r,x,0)\nP1:", true), ("(w,x,1)\n(r,x,2)", false)];
    for (text, expected) in cases {
        let test = &parse_xi(text, "edge").unwrap()[0];
        for model in Model::all() {
            for engine in [Engine::Enumerate, Engine::Uniform, Engine::Lazy, Engine::Auto] {
                assert_eq!(
                    executable(test, model, engine),
                    expected,
                    "{engine} under {model}\n{test}"
                );
            }
        }
    }
}

#[test]
fn the_hierarchy_has_19_arrows_and_49_pairs() {
    let pairs = Model::all()
        .iter()
        .flat_map(|a| Model::all().iter().filter(move |&b| a != b && a.implies(b)));
    assert_eq!((Model::arrows().count(), pairs.count()), (19, 49));
}
