//! A temporary folder with a grid, for the tests of `run` and `report`.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::Run;

pub const XILAB: &str = env!("CARGO_BIN_EXE_xilab");

pub struct Lab(tempfile::TempDir);

pub type Row = BTreeMap<String, String>;

impl Lab {
    /// The folder's name has what shells and patterns stumble over.
    pub fn new(grid: &str) -> Lab {
        let lab = Lab(tempfile::TempDir::with_prefix("it's a [lab] $5 ").unwrap());
        lab.write("grid.yaml", grid);
        fs::create_dir(lab.path("tmp")).unwrap();
        lab
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn script(&self, name: &str, body: &str) {
        self.write(name, &format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// A program in the folder, with these space-separated arguments and the folder's `bin`.
    pub fn command(&self, program: &str, words: &str) -> Command {
        let mut command = Command::new(program);
        let path = format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap());
        command.args(words.split(' ')).current_dir(self.path("")).env("PATH", path);
        command.env("TMPDIR", self.path("tmp")).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn xilab(&self, words: &str) -> Run {
        let output = self.command(XILAB, words).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().unwrap();
        Run { status, out: text(output.stdout), err: text(output.stderr) }
    }

    /// Runs the grid into `out`, and expects this exit status.
    #[track_caller]
    pub fn run(&self, status: i32) -> Run {
        let run = self.xilab("run grid.yaml --out out");
        assert_eq!(run.status, status, "{}{}", run.out, run.err);
        run
    }

    /// The lines of `out/results.jsonl`, which must all be JSON.
    pub fn records(&self) -> Vec<Value> {
        let text = self.read("out/results.jsonl");
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The CSV report of a folder.
    pub fn rows(&self, folder: &str) -> Vec<Row> {
        let csv = self.xilab(&format!("report {folder} --format csv")).out;
        csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
    }

    #[track_caller]
    pub fn assert_each_job_once(&self, jobs: usize) {
        let mut ids: Vec<_> =
            self.records().iter().map(|record| record["id"].to_string()).collect();
        assert_eq!(ids.len(), jobs);
        ids.sort();
        ids.dedup();
        assert_eq!((ids.len(), self.rows("out").len()), (jobs, jobs));
    }

    /// The processes that work in this folder, as all descendants of a run do.
    pub fn processes(&self) -> usize {
        let (here, all) = (self.path(""), fs::read_dir("/proc").unwrap().flatten());
        all.filter(|process| fs::read_link(process.path().join("cwd")).is_ok_and(|cwd| cwd == here))
            .count()
    }
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A checker for a grid's `checkers` that runs this shell command.
pub fn checker(name: &str, script: &str) -> String {
    let command = serde_json::json!(["sh", "-c", script, "{model}", "{test}"]);
    format!("  - {{name: {name}, command: {command}, executable: ^yes$, not_executable: ^no$}}\n")
}
