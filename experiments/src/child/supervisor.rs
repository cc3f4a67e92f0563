//! The process that holds one program to its limits, measures it and leaves nothing behind.

use std::io::{self, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{fs, thread};

use nix::sys::resource::{Resource, setrlimit};
use nix::unistd::Pid;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::{Ending, Measured, Order, Program, Role, this_executable, tree};
use crate::job::Limits;

/// How often time and memory are read.
const POLL: Duration = Duration::from_millis(20);
/// How much of the end of each output stream is kept.
const KEPT_OUTPUT: usize = 1 << 20;

pub(super) fn serve(order: Order) -> io::Result<()> {
    let cancelled = Arc::new(AtomicBool::new(false));
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, cancelled.clone())?;
    }
    let lifeline_cut = cancelled.clone();
    thread::spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        lifeline_cut.store(true, Ordering::SeqCst);
    });

    let measured = supervise(order.program, order.limits, &cancelled)
        .unwrap_or_else(|error| Measured::lost(format!("cannot start the program: {error}")));
    if cancelled.load(Ordering::SeqCst) {
        return order.scratch.map_or(Ok(()), fs::remove_dir_all);
    }
    io::stdout().write_all(&serde_json::to_vec(&measured)?)?;
    io::stdout().flush()
}

fn supervise(program: Program, limits: Limits, cancelled: &AtomicBool) -> io::Result<Measured> {
    tree::adopt_orphans()?;
    // Both limits are inherited, and fail only where a lower one holds already.
    let _ = setrlimit(Resource::RLIMIT_CORE, 0, 0);
    if let Program::Outside { .. } = program {
        // Ends a busy checker even if the run and this process are killed together. A worker has
        // its parent-death signal instead: under this limit its CPU clock would move in ticks.
        let last_resort = 2 * limits.timeout.ceil() as u64 + 5;
        let _ = setrlimit(Resource::RLIMIT_CPU, last_resort, last_resort);
    }

    let mut command = command(program)?;
    let start = Instant::now();
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let pid = Pid::from_raw(child.id() as i32);
    let stdout = child.stdout.take().map(keep_end);
    let stderr = child.stderr.take().map(keep_end);
    let (ended, end) = mpsc::channel();
    let waiter = thread::spawn(move || ended.send(child.wait()));

    let mut peak_mib: f64 = 0.0;
    let mut running = Some(pid);
    let ending = loop {
        if let Ok(status) = end.recv_timeout(POLL) {
            running = None;
            break ending(status?);
        }
        let usage = tree::now();
        peak_mib = peak_mib.max(usage.mib);
        if let Some(limit) = passed(usage.cpu_seconds, peak_mib, limits) {
            break limit;
        }
        if start.elapsed().as_secs_f64() > limits.wall_timeout || cancelled.load(Ordering::SeqCst) {
            break Ending::WallLimit;
        }
    };
    let wall_seconds = start.elapsed().as_secs_f64();
    tree::kill(running);
    let _ = waiter.join();
    let total = tree::end_all()?;
    let peak_mib = peak_mib.max(total.mib);

    let text = |reader: Option<thread::JoinHandle<String>>| {
        reader.and_then(|reader| reader.join().ok()).unwrap_or_default()
    };
    Ok(Measured {
        // A limit passed between two readings counts too, so that luck does not decide.
        ending: passed(total.cpu_seconds, peak_mib, limits).unwrap_or(ending),
        cpu_seconds: total.cpu_seconds,
        wall_seconds,
        peak_mib,
        stdout: text(stdout),
        stderr: text(stderr),
    })
}

fn command(program: Program) -> io::Result<Command> {
    Ok(match program {
        Program::Worker(task) => {
            let mut command = this_executable(&Role::Worker(task))?;
            // One core a job: `--jobs` is the only parallelism.
            command.env("RAYON_NUM_THREADS", "1").env("RUST_BACKTRACE", "0");
            command
        }
        Program::Outside { program, arguments, folder } => {
            let mut command = Command::new(program);
            command.args(arguments).current_dir(folder);
            command
        }
    })
}

fn ending(status: ExitStatus) -> Ending {
    status.signal().map_or_else(|| Ending::Exit(status.code().unwrap_or(0)), Ending::Signal)
}

fn passed(cpu_seconds: f64, peak_mib: f64, limits: Limits) -> Option<Ending> {
    if peak_mib > limits.memory as f64 {
        Some(Ending::MemoryLimit)
    } else {
        (cpu_seconds > limits.timeout).then_some(Ending::CpuLimit)
    }
}

/// Reads a stream to its end in bounded memory.
fn keep_end(mut stream: impl Read + Send + 'static) -> thread::JoinHandle<String> {
    thread::spawn(move || {
        let mut kept = Vec::new();
        while let Ok(1..) = stream.by_ref().take(KEPT_OUTPUT as u64).read_to_end(&mut kept) {
            kept.drain(..kept.len().saturating_sub(KEPT_OUTPUT));
        }
        String::from_utf8_lossy(&kept).into_owned()
    })
}
