//! Runs that are cut short, repeated, changed and split.

use std::fs;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Child;

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;

use crate::lab::{Lab, Row, XILAB, checker, wait_until};

const TWELVE: &str = "
formulas: [{family: planted, variables: 3, ratio: 1, samples: 6}]
reductions: xi
models: [SC, SLOW]
";

/// While the file `hold` is there, the checker hangs, with a child that has left its session.
/// The first two of the 12 jobs are `auto`'s.
fn held_run() -> (Lab, Child) {
    let gate = "if [ -e hold ]; then setsid sleep 60 & touch held; wait; fi; echo yes";
    let grid = "timeout: 60\nreductions: xi\nmodels: [SC, SLOW]\nformulas:
  - {family: planted, variables: 3, ratio: 1, engines: auto}
  - {family: planted, variables: 4, ratio: 1, samples: 5, engines: gate}
checkers:\n";
    let lab = Lab::new(&format!("{grid}{}", checker("gate", gate)));
    lab.write("hold", "");
    let run = lab.command(XILAB, "run grid.yaml --out out -j 2").process_group(0).spawn().unwrap();
    wait_until(|| lab.path("held").exists() && lab.read("out/results.jsonl").lines().count() == 2);
    (lab, run)
}

#[test]
fn a_run_that_is_signalled_leaves_no_child_and_resumes() {
    // Ctrl-C goes to the whole foreground group.
    for (signal, group) in [
        (Signal::SIGKILL, false),
        (Signal::SIGKILL, true),
        (Signal::SIGINT, true),
        (Signal::SIGTERM, false),
    ] {
        let (lab, run) = held_run();
        assert!(lab.processes() >= 4);
        let pid = Pid::from_raw(run.id() as i32);
        if group { killpg(pid, signal) } else { kill(pid, signal) }.unwrap();
        let ended = run.wait_with_output().unwrap();
        assert_eq!(ended.status.signal(), Some(signal as i32));
        if signal == Signal::SIGKILL {
            wait_until(|| lab.processes() == 0);
        } else {
            assert_eq!(lab.processes(), 0);
            assert_eq!(fs::read_dir(lab.path("tmp")).unwrap().count(), 0);
            assert!(String::from_utf8(ended.stderr).unwrap().contains("2 of 12 jobs done"));
        }
        fs::remove_file(lab.path("hold")).unwrap();
        assert!(lab.run(0).out.contains("12 of 12 jobs done, 10 of them now"));
        lab.assert_each_job_once(12);
    }
}

#[test]
fn killing_a_run_ends_its_solver() {
    let lab = Lab::new("timeout: 600\nformulas: {family: pigeonhole, holes: 20}");
    let mut run = lab.command(XILAB, "run grid.yaml --out out --jobs 1").spawn().unwrap();
    wait_until(|| lab.processes() == 3);
    run.kill().unwrap();
    run.wait().unwrap();
    wait_until(|| lab.processes() == 0);
    assert!(lab.records().is_empty());
}

#[test]
fn a_second_run_on_a_folder_waits_for_the_first() {
    let (lab, mut first) = held_run();
    let mut second = lab.command(XILAB, "run grid.yaml --out out");
    let second = second.stderr(fs::File::create(lab.path("log")).unwrap()).spawn().unwrap();
    wait_until(|| lab.read("log").contains("waiting"));
    fs::remove_file(lab.path("hold")).unwrap();
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(second.wait_with_output().unwrap().status.success());
    lab.assert_each_job_once(12);
}

#[test]
fn overlapping_runs_started_together_do_each_job_once() {
    let lab = Lab::new(TWELVE);
    let start =
        |shard| lab.command(XILAB, &format!("run grid.yaml --out out --shard {shard}")).spawn();
    for run in ["1/1", "1/2", "2/2", "2/3", "1/1", "1/2"].map(start) {
        assert!(run.unwrap().wait_with_output().unwrap().status.success());
    }
    let all = ["", "-1-of-2", "-2-of-2", "-2-of-3"]
        .map(|shard| lab.read(&format!("out/results{shard}.jsonl")));
    assert_eq!((all.concat().lines().count(), lab.rows("out").len()), (12, 12));
}

#[test]
fn a_torn_last_line_is_redone_and_the_rest_is_kept() {
    let lab = Lab::new(TWELVE);
    lab.run(0);
    let whole = lab.read("out/results.jsonl");
    let last = whole.trim_end().rfind('\n').unwrap() + 1;
    for (end, redone) in [(last + 1, 1), (whole.len() - 2, 1), (whole.len() - 1, 0)] {
        lab.write("out/results.jsonl", &whole[..end]);
        assert_eq!(lab.rows("out").len(), 12 - redone);
        let run = lab.run(0);
        assert!(run.out.contains(&format!(" {redone} of them now")) && run.err.is_empty());
        assert!(lab.read("out/results.jsonl").starts_with(&whole[..last]));
        lab.assert_each_job_once(12);
    }
}

#[test]
fn a_damaged_line_is_named_and_a_later_format_is_refused() {
    let lab = Lab::new(TWELVE);
    lab.run(0);
    let whole = lab.read("out/results.jsonl");
    lab.write("out/results.jsonl", &whole.replacen("\"outcome\"", "\0\0", 1));
    let run = lab.run(0);
    assert!(
        run.err.contains("results.jsonl:1: not a record") && run.out.contains(" 1 of them now")
    );
    lab.write("out/results.jsonl", &whole.replacen("\"version\":1", "\"version\":2", 1));
    assert!(lab.run(2).err.contains("format version 2"));
}

#[test]
fn a_write_that_fails_ends_the_run_and_loses_nothing_stored() {
    let lab = Lab::new(TWELVE);
    let limited = ["ulimit -f 8; exec \"$0\" run grid.yaml --out out", XILAB];
    let failed = lab.command("sh", "-c").args(limited).output().unwrap();
    assert_eq!((failed.status.code(), lab.processes()), (Some(2), 0));
    assert!(String::from_utf8(failed.stderr).unwrap().contains("cannot write out/results.jsonl"));
    let stored = lab.rows("out").len();
    assert!((1..12).contains(&stored));
    assert!(lab.run(0).out.contains(&format!(" {} of them now", 12 - stored)));
    lab.assert_each_job_once(12);
}

fn without_times(mut rows: Vec<Row>) -> Vec<Row> {
    let measured =
        |key: &str| key.ends_with("seconds") || ["peak_mib", "time_over_cadical"].contains(&key);
    rows.iter_mut().for_each(|row| row.retain(|key, _| !measured(key)));
    rows
}

#[test]
fn three_shards_together_equal_one_whole_run() {
    let lab = Lab::new(
        "formulas: {family: random, variables: 3, ratio: [1, 2], samples: 4}\nreductions: xi\nmodels: [SC, CC, SLOW]",
    );
    lab.run(0);
    let mut sizes = Vec::new();
    for shard in 1..=3 {
        assert_eq!(lab.xilab(&format!("run grid.yaml --out parts --shard {shard}/3")).status, 0);
        sizes.push(lab.read(&format!("parts/results-{shard}-of-3.jsonl")).lines().count());
    }
    assert!(sizes.iter().sum::<usize>() == 24 && !sizes.contains(&0), "{sizes:?}");
    assert_eq!(without_times(lab.rows("parts")), without_times(lab.rows("out")));
    assert!(lab.xilab("run grid.yaml --out parts").out.contains(" 0 of them now"));
}

#[test]
fn a_changed_grid_keeps_the_jobs_that_still_apply() {
    let lab = Lab::new(TWELVE);
    lab.run(0);
    let changed = TWELVE.replace("variables: 3", "variables: [4, 3]").replace("SLOW", "CC");
    lab.write("grid.yaml", &format!("name: other\ntimeout: 20{changed}"));
    assert!(lab.run(0).out.contains("24 of 24 jobs done, 18 of them now"));
    assert_eq!((lab.rows("out").len(), lab.rows("out --all").len()), (24, 30));
    lab.write("grid.yaml", &format!("seed: 2{TWELVE}"));
    assert!(lab.run(0).out.contains(" 12 of them now"));
}

#[test]
fn only_a_file_whose_formula_changed_is_run_again() {
    let lab = Lab::new("formulas: {files: 'in/*.cnf'}\nreductions: xi\nmodels: SC");
    lab.write("in/a.cnf", "p cnf 1 1\n1 0\n");
    lab.write("in/b.cnf", "p cnf 1 1\n1 0\n");
    lab.run(0);
    lab.write("in/a.cnf", "c the same\r\np cnf 1 1\r\n1 0\r\n%\r\n0\r\n");
    lab.write("in/b.cnf", "p cnf 1 2\n1 0\n-1 0\n");
    assert!(lab.run(0).out.contains("2 of 2 jobs done, 1 of them now"));
    let verdicts: Vec<_> = lab.rows("out").into_iter().map(|row| row["verdict"].clone()).collect();
    assert_eq!(verdicts, ["executable", "not-executable"]);
}

#[test]
fn a_file_that_changes_during_a_run_is_left_out() {
    let grid = "formulas: {files: '*.cnf'}\nreductions: xi\nmodels: SC\nengines: edit\ncheckers:\n";
    let lab = Lab::new(&format!("{grid}{}", checker("edit", "echo '2 0' > b.cnf; echo yes")));
    ["a.cnf", "b.cnf", "c.cnf"].iter().for_each(|name| lab.write(name, "p cnf 1 1\n1 0\n"));
    let run = lab.xilab("run grid.yaml --out out --jobs 1");
    assert!(run.status == 2 && run.err.contains("b.cnf has changed"), "{}", run.err);
    assert!(lab.run(0).out.contains("3 of 3 jobs done, 1 of them now"));
}

#[test]
fn a_timeout_is_redone_only_with_more_time_or_on_request() {
    let checker = checker("slow", "if [ -e hold ]; then sleep 60; fi; echo yes");
    let grid = |seconds| {
        format!(
            "wall_timeout: {seconds}\ntraces: {{machine: SC, operations: 4}}\nengines: slow\ncheckers:\n{checker}"
        )
    };
    let lab = Lab::new(&grid(0.3));
    lab.write("hold", "");
    lab.run(3);
    lab.write("grid.yaml", &grid(0.2));
    assert!(lab.run(3).out.contains(" 0 of them now"));
    assert!(lab.xilab("run grid.yaml --out out --retry").out.contains(" 1 of them now"));
    fs::remove_file(lab.path("hold")).unwrap();
    lab.write("grid.yaml", &grid(20.0));
    assert!(lab.run(0).out.contains(" 1 of them now"));
    assert_eq!(lab.rows("out")[0]["verdict"], "executable");
}
