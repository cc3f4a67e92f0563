//! The commands, one a file.

mod certify;
mod check;

use crate::status::Status;

#[derive(clap::Subcommand)]
pub enum Command {
    Check(check::Args),
    Certify(certify::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Status> {
        match self {
            Command::Check(args) => check::run(args),
            Command::Certify(args) => certify::run(args),
        }
    }
}
