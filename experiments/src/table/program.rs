//! Running a user's reduction.
//!
//! Its streams are temporary files, not pipes: then it may write before it reads, read nothing, or
//! leave a child behind, and nothing here waits for it.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use xilab_models::{Test, parse_xi};
use xilab_reductions::Formula;

use super::NoTest;

/// The most that a program may write to either stream.
const MAX_OUTPUT: u64 = 256 << 20;

/// How much of its standard error is shown.
const SHOWN_LINES: usize = 8;

impl From<io::Error> for NoTest {
    fn from(error: io::Error) -> NoTest {
        NoTest::NotStarted(format!("cannot run it: {error}"))
    }
}

pub(super) fn run(
    program: &OsStr,
    arguments: &[OsString],
    limit: Duration,
    formula: &Formula,
) -> Result<Test, NoTest> {
    let mut input = BufWriter::new(tempfile::tempfile()?);
    write!(input, "{formula}")?;
    input.rewind()?;
    let (output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut child = Command::new(program)
        .args(arguments)
        .stdin(input.get_ref().try_clone()?)
        .stdout(output.try_clone()?)
        .stderr(errors.try_clone()?)
        .spawn()?;
    let status = wait(&mut child, limit, [&output, &errors]).inspect_err(|_| {
        // It may have ended by itself just now.
        let _ = child.kill().and_then(|()| child.wait());
    })?;
    if !status.success() {
        let errors = text(errors)?;
        let mut said: Vec<&str> = errors.lines().rev().take(SHOWN_LINES).collect();
        said.reverse();
        let said: String = said.iter().map(|line| format!("\n  {line:.200}")).collect();
        return Err(NoTest::Failed(format!("it ended with {status}{said}")));
    }
    let tests = parse_xi(&text(output)?, "output").map_err(|error| {
        NoTest::Failed(format!("line {} of its output: {}", error.line, error.cause))
    })?;
    let [test] = <[Test; 1]>::try_from(tests).map_err(|tests| {
        NoTest::Failed(format!("its output holds {} tests, not one", tests.len()))
    })?;
    Ok(test)
}

fn wait(child: &mut Child, limit: Duration, outputs: [&File; 2]) -> Result<ExitStatus, NoTest> {
    let start = Instant::now();
    loop {
        let ended = child.try_wait()?;
        if outputs[0].metadata()?.len().max(outputs[1].metadata()?.len()) > MAX_OUTPUT {
            return Err(NoTest::Failed(format!("it wrote more than {} MiB", MAX_OUTPUT >> 20)));
        }
        match ended {
            Some(status) => return Ok(status),
            None if start.elapsed() >= limit => return Err(NoTest::Timeout(limit)),
            None => {
                let pause = start.elapsed() / 8;
                std::thread::sleep(
                    pause.clamp(Duration::from_micros(200), Duration::from_millis(20)),
                );
            }
        }
    }
}

fn text(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
