//! All processes below this one: what they use, and ending them.

use std::time::Duration;
use std::{fs, io, thread};

use nix::errno::Errno;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::signal::{self, Signal};
use nix::sys::time::TimeValLike;
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::{Pid, SysconfVar, sysconf};

const MIB: f64 = (1 << 20) as f64;

#[derive(Default)]
pub(super) struct Usage {
    pub cpu_seconds: f64,
    /// Resident memory.
    pub mib: f64,
}

/// Keeps a descendant in the tree when its parent exits, even one that left the session.
pub(super) fn adopt_orphans() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_child_subreaper(true)?;
    Ok(())
}

/// Parents before their children.
fn descendants() -> Vec<Pid> {
    let mut found = vec![Pid::this()];
    let mut next = 0;
    while let Some(pid) = found.get(next) {
        for task in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
            let children = fs::read_to_string(task.path().join("children")).unwrap_or_default();
            found.extend(children.split_whitespace().flat_map(str::parse).map(Pid::from_raw));
        }
        next += 1;
    }
    found.split_off(1)
}

/// The sum over the living descendants, with the time of the children that they have waited for.
pub(super) fn now() -> Usage {
    let setting = |name| sysconf(name).ok().flatten().unwrap_or(1) as f64;
    let (ticks, page) = (setting(SysconfVar::CLK_TCK), setting(SysconfVar::PAGE_SIZE));
    let mut usage = Usage::default();
    for pid in descendants() {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        // After the name come the fields from 3 on of proc_pid_stat(5).
        let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
        for (number, field) in (3..).zip(fields) {
            let amount = || field.parse().unwrap_or(0.0);
            match number {
                14..=17 => usage.cpu_seconds += amount() / ticks,
                24 => usage.mib += amount() * page / MIB,
                _ => {}
            }
        }
    }
    usage
}

/// Kills the descendants, and this child even where they cannot be listed.
pub(super) fn kill(child: Option<Pid>) {
    for pid in descendants().into_iter().chain(child) {
        // It may have ended since it was listed.
        let _ = signal::kill(pid, Signal::SIGKILL);
    }
}

/// Kills until nobody is left. Gives the time of all, and the peak memory of the largest.
pub(super) fn end_all() -> io::Result<Usage> {
    loop {
        match waitpid(None, Some(WaitPidFlag::WNOHANG)) {
            Err(Errno::ECHILD) => break,
            Ok(WaitStatus::StillAlive) => {
                kill(None);
                thread::sleep(Duration::from_millis(1));
            }
            _ => {}
        }
    }
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    Ok(Usage {
        cpu_seconds: (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6,
        mib: usage.max_rss() as f64 * unit / MIB,
    })
}
