//! The commands, one a file.

mod certify;
mod check;
mod models;
mod reduce;

use crate::status::Status;

#[derive(clap::Subcommand)]
pub enum Command {
    Reduce(reduce::Args),
    Check(check::Args),
    Certify(certify::Args),
    Models(models::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Status> {
        match self {
            Command::Reduce(args) => reduce::run(args),
            Command::Check(args) => check::run(args),
            Command::Certify(args) => certify::run(args),
            Command::Models(args) => models::run(args),
        }
    }
}
