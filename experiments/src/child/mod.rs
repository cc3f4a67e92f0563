//! Work in child processes, under limits.
//!
//! ```text
//! run ── supervisor ── worker, or an outside checker and whatever it starts
//! ```
//!
//! The supervisor is small and new, so what the kernel counts for its children belongs to one job.
//! Its standard input is the run's *lifeline*, a pipe that nobody writes to: however the run
//! ends, the pipe closes, and the supervisor kills all that is below it.

mod supervisor;
mod tree;
mod worker;

use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Mutex;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::job::Limits;
pub(crate) use worker::{Goal, Reply, Task};

/// What a new process of this executable is asked to be.
#[derive(Serialize, Deserialize)]
enum Role {
    Supervisor(Order),
    Worker(Box<Task>),
}

/// What to run, and under which limits.
#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    pub program: Program,
    pub limits: Limits,
    /// A temporary folder, which the supervisor removes if the run can no longer do so.
    pub scratch: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Program {
    Worker(Box<Task>),
    Outside { program: PathBuf, arguments: Vec<String>, folder: PathBuf },
}

/// How a program ended, and what it used together with its descendants.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Measured {
    pub ending: Ending,
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    pub peak_mib: f64,
    /// The last part of each stream.
    pub stdout: String,
    pub stderr: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Exit(i32),
    Signal(i32),
    CpuLimit,
    WallLimit,
    MemoryLimit,
    /// It could not be started, or its supervisor died.
    Lost(String),
}

/// Plays a child's part in a [`Run`](crate::Run).
///
/// A run starts its own executable again with the arguments `job` and one more, which that
/// executable must pass to this function.
pub fn serve_job(argument: &str) -> Result<(), Error> {
    // Started through `/proc/self/exe`, the process would be listed as `exe`.
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_name(c"xilab");
    let role = serde_json::from_str(argument);
    match role.map_err(|_| Error("this command is for `xilab run` alone".to_owned()))? {
        Role::Supervisor(order) => supervisor::serve(order).map_err(|e| Error(e.to_string())),
        Role::Worker(task) => worker::serve(*task),
    }
}

fn this_executable(role: &Role) -> io::Result<Command> {
    // The link names the running program even after a rebuild has replaced its file.
    let linux = cfg!(target_os = "linux");
    let path = if linux { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(path);
    command.arg0("xilab").arg("job").arg(serde_json::to_string(role)?);
    Ok(command)
}

/// Starts children, all of which end when it is cut or this process dies.
pub(crate) struct Lifeline {
    reader: PipeReader,
    writer: Mutex<Option<PipeWriter>>,
}

impl Lifeline {
    pub fn new() -> io::Result<Lifeline> {
        let (reader, writer) = io::pipe()?;
        Ok(Lifeline { reader, writer: Mutex::new(Some(writer)) })
    }

    pub fn cut(&self) {
        self.writer.lock().expect("nothing panics under this lock").take();
    }

    pub fn is_cut(&self) -> bool {
        self.writer.lock().expect("nothing panics under this lock").is_none()
    }

    /// Runs the order to its end or to a limit.
    pub fn measure(&self, order: Order) -> io::Result<Measured> {
        // In a group of its own it gets no Ctrl-C, which would look like a crash of the job.
        let supervisor = this_executable(&Role::Supervisor(order))?
            .process_group(0)
            .stdin(self.reader.try_clone()?)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let group = Pid::from_raw(supervisor.id() as i32);
        let output = supervisor.wait_with_output()?;
        Ok(serde_json::from_slice(&output.stdout).unwrap_or_else(|_| {
            if output.status.code().is_none() {
                let _ = killpg(group, Signal::SIGKILL);
            }
            Measured::lost(format!("the job was ended from outside ({})", output.status))
        }))
    }
}

impl Measured {
    fn lost(reason: String) -> Measured {
        Measured {
            ending: Ending::Lost(reason),
            cpu_seconds: 0.0,
            wall_seconds: 0.0,
            peak_mib: 0.0,
            stdout: String::new(),
            stderr: String::new(),
        }
    }
}
