//! `xilab man`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_mangen::Man;

use crate::io;
use crate::status::Status;

/// Print the manual page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xilab man | man -l -
  xilab man check | man -l -
  xilab man --out ~/.local/share/man/man1")]
pub struct Args {
    /// Print the page of this command
    #[arg(value_name = "COMMAND")]
    path: Vec<String>,
    /// Write xilab.1, xilab-check.1 and the others into this folder
    #[arg(long, value_name = "DIR", conflicts_with = "path")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    let mut root = crate::Cli::command().disable_help_subcommand(true);
    root.build();
    if let Some(folder) = &args.out {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot write {}", folder.display()))?;
        let mut commands = vec![&root];
        while let Some(command) = commands.pop() {
            commands.extend(command.get_subcommands().filter(|inner| !inner.is_hide_set()));
            let page = Man::new(command.clone());
            io::write_to(&folder.join(page.get_filename()), |out| Ok(page.render(out)?))?;
        }
        return Ok(Status::Done);
    }
    let command = args.path.iter().try_fold(&root, |command, name| {
        command.find_subcommand(name).with_context(|| format!("there is no command `{name}`"))
    })?;
    io::to_stdout(|out| Ok(Man::new(command.clone()).render(out)?))?;
    Ok(Status::Done)
}
