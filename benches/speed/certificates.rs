//! What a refutation costs. These times include starting, reading and writing.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use wait4::Wait4;
use xilab_reductions::Reduction;

use crate::measure::{Bench, Measured, heading, row, xilab};

/// In seconds. An earlier build may take far longer than this one.
const EARLIER_TIMEOUT: &str = "3";

const LEAST_TURNS: usize = 4;
const LEAST_TIME: Duration = Duration::from_secs(5);

pub fn beside_plain_check(bench: &Bench) -> Result<()> {
    let columns = ["test", "model", "check", "check --proof", "certify", "file", "earlier check"];
    heading("Refutations: time and memory as multiples of plain `check`'s", &columns);
    let formulas = [
        ("random --variables 200 --seed 1", "200 variables", ["xi", "marker", "relay"]),
        ("pigeonhole --holes 8", "8 holes", ["xi", "marker", "relay"]),
        ("random --variables 50 --seed 1", "50 variables", ["distinct", "reader", "echo"]),
    ];
    for (words, name, reductions) in formulas {
        let formula = bench.make("formula.cnf", &mut xilab(&format!("generate {words}")))?;
        for reduction in reductions.into_iter().filter_map(Reduction::named) {
            let mut reduce = xilab(&format!("reduce --shuffle 1 --via {}", reduction.name()));
            let test = bench.make("test.xi", reduce.arg(&formula))?;
            let models = reduction.models();
            for model in [models[0], models[models.len() - 1]] {
                compare(bench, &format!("{name} by {}", reduction.name()), &test, model.name())?;
            }
        }
    }
    for model in ["SC", "TSO", "PSO"] {
        let words = format!("generate trace --machine {model} --operations 1000000 --violation");
        let trace = bench.make("trace.xi", &mut xilab(&words))?;
        compare(bench, "a million operations", &trace, model)?;
    }
    Ok(())
}

fn compare(bench: &Bench, name: &str, test: &Path, model: &str) -> Result<()> {
    let proof = bench.folder.path().join("proof.json");
    let check = |mut command: Command, more: &[&OsStr]| {
        command.args(["check", "--json", "--jobs", "1", "--model", model]).arg(test);
        bench.measure(command.args(more))?.unless_wrong(false)
    };
    let patience = ["--timeout", EARLIER_TIMEOUT].map(OsStr::new);
    // The commands take turns, so that a slow spell of the machine hits them all alike.
    let (mut runs, start) = ([const { Vec::new() }; 4], Instant::now());
    while runs[0].len() < LEAST_TURNS || start.elapsed() < LEAST_TIME {
        runs[0].push(check(xilab(""), &[])?.expect(false)?);
        runs[1].push(check(xilab(""), &["--proof".as_ref(), proof.as_ref()])?.expect(false)?);
        runs[2].push(certify(test, &proof)?);
        runs[3].extend(
            bench.before.as_ref().map(|old| check(Command::new(old), &patience)).transpose()?,
        );
    }
    let best = runs.map(|runs| runs.into_iter().min_by(|a, b| a.wall.total_cmp(&b.wall)));
    let [Some(plain), Some(proving), Some(certifying), earlier] = best else {
        bail!("each command has had a turn");
    };
    let times = |other: &Measured| {
        format!("{:.2}, {:.2}", other.wall / plain.wall, other.mebibytes / plain.mebibytes)
    };
    let size = format!("{} KiB", fs::metadata(&proof)?.len().div_ceil(1024));
    let earlier = earlier.map_or_else(String::new, |old| {
        if old.is_known() { times(&old) } else { "unknown".to_owned() }
    });
    let cells = [plain.cell(plain.wall), times(&proving), times(&certifying), size, earlier];
    row([name, model].map(String::from).into_iter().chain(cells));
    Ok(())
}

fn certify(test: &Path, proof: &Path) -> Result<Measured> {
    let start = Instant::now();
    let ended = xilab("certify").arg(test).arg(proof).stdout(Stdio::null()).spawn()?.wait4()?;
    ensure!(ended.status.success(), "a refutation is rejected");
    let (wall, mebibytes) =
        (start.elapsed().as_secs_f64(), ended.rusage.maxrss as f64 / f64::from(1 << 20));
    let processor = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
    Ok(Measured { verdicts: vec![Some(false)], seconds: wall, wall, processor, mebibytes })
}
