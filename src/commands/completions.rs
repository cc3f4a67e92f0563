//! `xilab completions`.

use anyhow::Result;
use clap::CommandFactory;

use crate::io;
use crate::status::Status;

/// Print a script that completes xilab's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(xilab completions bash)
  xilab completions fish > ~/.config/fish/completions/xilab.fish")]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<Status> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "xilab", &mut script);
    io::to_stdout(|out| Ok(out.write_all(&script)?))?;
    Ok(Status::Done)
}
