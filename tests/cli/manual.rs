//! `completions` and `man`.

use crate::xilab;

#[test]
fn completions_know_the_commands_and_formats() {
    for shell in ["bash", "zsh", "fish"] {
        let script = xilab(&["completions", shell], "").out;
        assert!(script.contains("certify") && script.contains("litmus-x86"), "{shell}");
    }
}

#[test]
fn every_command_has_a_page() {
    assert!(xilab(&["man"], "").out.contains(r"xilab\-explain(1)"));
    assert!(xilab(&["man", "check"], "").out.contains(r"\-\-witness"));
    assert_eq!(xilab(&["man", "nothing"], "").status, 2);
    let folder = tempfile::tempdir().unwrap();
    xilab(&["man", "--out", folder.path().to_str().unwrap()], "");
    assert!(
        ["xilab.1", "xilab-check.1", "xilab-generate-trace.1"]
            .iter()
            .all(|page| folder.path().join(page).is_file())
    );
}
