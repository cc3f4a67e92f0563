use xilab_models::Model;

use crate::{assert_fails, saved_otherwise};

const FILE: &str = "name: Mine\nviews:\n  scope: process-variable\n  respects: [po, do]\nacyclic:\n  - [po-loc, rf]\n";

#[test]
fn spellings_change_nothing() {
    let clean = Model::from_yaml(FILE, "T").unwrap();
    assert_eq!(clean.definition(), "each p, x: view(O_p on x, po ∪ do); acyclic(po-loc ∪ rf)");
    let typed = [
        FILE.replace("po-loc", "PO_LOC"),
        FILE.replace("do]", "do, po]"),
        format!("---\nversion: 1\n{FILE}"),
    ];
    for text in typed.into_iter().chain(saved_otherwise(FILE)) {
        assert_eq!(Model::from_yaml(&text, "T"), Ok(clean.clone()), "{text:?}");
    }
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, line, cause) in [
        (FILE.replace("do]", "hb]"), 4, "unknown word `hb`"),
        (FILE.replace("acyclic", "acylic"), 5, "unknown field `acylic`"),
        (FILE.replace("Mine", "tso"), 1, "is taken"),
        (FILE.replace("do]", "wo]"), 2, "join variables"),
        (FILE.replace("rf]", "fr]"), 5, "made from `co`"),
        (format!("{FILE}version: 2"), 7, "version 2"),
        (format!("{FILE}name: Other"), 1, "duplicate field `name`"),
        ("name: Mine".to_owned(), 1, "needs views or"),
        ("#".repeat(20_000), 1, "at most 16 KiB"),
    ] {
        assert_fails(Model::from_yaml(&text, "T"), line, cause);
    }
}
