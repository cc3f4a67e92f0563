//! The README's examples, run as they are printed, and the manual's links.

use std::fs;
use std::path::Path;
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn blocks(language: &str) -> Vec<String> {
    let readme = fs::read_to_string(Path::new(ROOT).join("README.md")).unwrap();
    let blocks = readme.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language)).map(String::from).collect()
}

/// Runs a line in a scratch folder that has the examples.
fn shell(folder: &Path, line: &str) -> String {
    let binaries = Path::new(env!("CARGO_BIN_EXE_xilab")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let output = Command::new("sh")
        .args(["-ec", line])
        .current_dir(folder)
        .env("PATH", path)
        .output()
        .unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn scratch() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(Path::new(ROOT).join("examples"), folder.path().join("examples"))
        .unwrap();
    folder
}

/// `…` stands for any text.
fn fits(shown: &str, printed: &str) -> bool {
    let shown = shown.replace("…\n", "…");
    let mut parts = shown.split('…');
    let Some(rest) = printed.strip_prefix(parts.next().unwrap()) else { return false };
    let rest = parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1));
    rest.is_some_and(|rest| rest.is_empty() || shown.ends_with('…'))
}

#[test]
fn each_example_prints_what_is_shown() {
    let (folder, mut commands) = (scratch(), 0);
    for block in blocks("console") {
        for example in block.split("$ ").skip(1) {
            let (line, shown) = example.split_once('\n').unwrap();
            let printed = shell(folder.path(), line);
            assert!(fits(shown, &printed), "{line}\n{printed}");
            commands += 1;
        }
    }
    assert!(commands >= 5);
}

#[test]
fn the_first_commands_print_the_table_and_an_assignment() {
    let folder = scratch();
    let block = blocks("sh\n").remove(0);
    let runs = block.lines().filter_map(|line| line.strip_prefix("cargo run --release -- "));
    let printed: Vec<String> =
        runs.map(|words| shell(folder.path(), &format!("xilab {words}"))).collect();
    assert!(printed[0].contains("NPC₁"), "{}", printed[0]);
    assert!(printed[1].ends_with("v -1 2 0\n"), "{}", printed[1]);
}

#[test]
fn each_link_of_the_manual_leads_to_a_file() {
    let pages =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    for page in pages.chain([Path::new(ROOT).join("README.md")]) {
        for link in fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let file = link.split([')', '#']).next().unwrap();
            assert!(
                file.contains("://") || page.with_file_name(file).exists() || file.is_empty(),
                "{}: {file}",
                page.display()
            );
        }
    }
}
