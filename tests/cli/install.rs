//! `cargo install --git` needs no package name only while one package has binaries.

use std::process::Command;

#[test]
fn the_repository_has_one_binary() {
    let mut binaries = Vec::new();
    for manifest in ["Cargo.toml", "fuzz/Cargo.toml"] {
        let output = Command::new(env!("CARGO"))
            .args(["metadata", "--no-deps", "--format-version=1", "--manifest-path", manifest])
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .output()
            .unwrap();
        let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let packages = metadata["packages"].as_array().unwrap();
        let targets = packages.iter().flat_map(|package| package["targets"].as_array().unwrap());
        binaries.extend(targets.filter(|t| t["kind"][0] == "bin").map(|t| t["name"].clone()));
    }
    assert_eq!(binaries, ["xilab"]);
}
