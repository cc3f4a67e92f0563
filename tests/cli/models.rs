use crate::xilab;

#[test]
fn there_are_fourteen_models_nineteen_arrows_and_49_implications() {
    let lines = xilab(&["models", "--format", "json"], "").json();
    let count =
        |key: &str| lines.iter().map(|line| line[key].as_array().unwrap().len()).sum::<usize>();
    assert_eq!((lines.len(), count("arrows"), count("implies")), (14, 19, 49));
    assert_eq!(xilab(&["models", "--format", "dot"], "").out.matches(" -> ").count(), 19);
    let svg = xilab(&["models", "--format", "svg"], "").out;
    assert!(
        lines.iter().all(|line| svg.contains(&format!(">{}<", line["model"].as_str().unwrap())))
    );
    assert_eq!(svg, std::fs::read_to_string("docs/hierarchy.svg").unwrap());
}

#[test]
fn an_own_model_is_shown_with_its_conditions() {
    let run = xilab(&["models", "--model-file", "examples/models/gdo.yaml"], "");
    assert!(run.out.contains("each p: view(O_p, local ∪ do)"), "{}", run.out);
}
