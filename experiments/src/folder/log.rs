//! Appending to a results file, which one run at a time holds.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::results_files;
use crate::Shard;
use crate::error::{Result, cannot};
use crate::record::Record;

/// A power cut loses at most the records of this long. Syncing each would dominate tiny jobs.
const SYNC_EVERY: Duration = Duration::from_secs(1);

/// A shard's results file, locked until this is dropped or the process dies.
pub(crate) struct Log {
    file: File,
    path: PathBuf,
    synced: Instant,
    dirty: bool,
}

fn open(path: &Path) -> Result<File> {
    OpenOptions::new()
        .read(true)
        .append(true)
        .create(true)
        .open(path)
        .map_err(cannot("write", path))
}

fn got(attempt: Result<(), TryLockError>, path: &Path) -> Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(cannot("lock", path)(error)),
    }
}

impl Log {
    /// `None` while another run may be doing some of this shard's jobs.
    pub fn try_open(folder: &Path, shard: Shard) -> Result<Option<Log>> {
        fs::create_dir_all(folder).map_err(cannot("create", folder))?;
        // Runs look at each other's locks one at a time.
        let gate = open(&folder.join(".lock"))?;
        gate.lock().map_err(cannot("lock", folder))?;
        let path = folder.join(shard.file_name());
        for other in results_files(folder)? {
            let name = other.file_name().unwrap_or_default().to_string_lossy();
            if Shard::from_file_name(&name).unwrap_or(Shard::WHOLE).may_overlap(shard) {
                let file = File::open(&other).map_err(cannot("read", &other))?;
                if !got(file.try_lock_shared(), &other)? {
                    return Ok(None);
                }
            }
        }
        let file = open(&path)?;
        if !got(file.try_lock(), &path)? {
            return Ok(None);
        }
        mend_last_line(&file).map_err(cannot("write", &path))?;
        Ok(Some(Log { file, path, synced: Instant::now(), dirty: false }))
    }

    pub fn append(&mut self, record: &Record) -> Result<()> {
        let mut line = serde_json::to_vec(record).expect("plain data");
        line.push(b'\n');
        self.dirty = true;
        self.file.write_all(&line).map_err(cannot("write", &self.path))
    }

    pub fn sync_if_due(&mut self) -> Result<()> {
        if self.dirty && self.synced.elapsed() >= SYNC_EVERY { self.sync() } else { Ok(()) }
    }

    pub fn sync(&mut self) -> Result<()> {
        (self.synced, self.dirty) = (Instant::now(), false);
        self.file.sync_data().map_err(cannot("write", &self.path))
    }
}

/// Drops a last line that was cut short, or ends it if only its newline is missing.
fn mend_last_line(mut file: &File) -> io::Result<()> {
    let mut reader = BufReader::new(file);
    let (mut start, mut line) = (0, Vec::new());
    while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
        start += line.len() as u64;
        line.clear();
    }
    match serde_json::from_slice::<serde::de::IgnoredAny>(&line) {
        _ if line.is_empty() => Ok(()),
        Ok(_) => file.write_all(b"\n"),
        Err(_) => file.set_len(start),
    }
}
