//! Where the words after `--via-command` end.
//!
//! A program's arguments may start with a hyphen, so clap gives it the whole rest of the line. Our
//! own options are found in that rest here, and the line is parsed again with them in front.

use std::ffi::{OsStr, OsString};

use anyhow::{Result, ensure};
use clap::{Args as _, FromArgMatches};

use super::Args;
use crate::io;

const FLAG: &str = "--via-command";

pub(super) fn settle(args: Args) -> Result<Args> {
    if args.via_command.is_empty() {
        return Ok(args);
    }
    let mut parser = Args::augment_args(clap::Command::new("verify").bin_name("xilab verify"));
    let ours = |word: &OsStr| {
        let name = word.to_str().and_then(|word| word.strip_prefix("--")?.split('=').next());
        // `--via` cannot be ours here, so `xilab reduce - --via marker` is one command.
        let name = name.filter(|&name| name != "via");
        name.is_some() && parser.get_arguments().any(|option| option.get_long() == name)
    };
    let words = &args.via_command;
    let (command, rest) = match words.iter().position(|word| word == ";") {
        Some(end) => (&words[..end], &words[end + 1..]),
        None => words.split_at(words.iter().position(|word| ours(word)).unwrap_or(words.len())),
    };
    ensure!(!command.is_empty(), "{FLAG} needs a program");
    ensure!(!rest.iter().any(|word| word == FLAG), "{FLAG} can be given only once");
    if let Some(word) = command[1..].iter().find(|word| word.to_string_lossy().contains(".cnf")) {
        io::warn(format_args!(
            "{} goes to the program as an argument; name formula files before {FLAG}",
            word.display()
        ));
    }
    if command.len() == words.len() {
        return Ok(args);
    }
    // The first word that is left, `verify`, stands where the binary's name would.
    let before = std::env::args_os().skip(1).take_while(|word| word != FLAG);
    let after = rest.iter().cloned().chain([OsString::from(FLAG)]).chain(command.iter().cloned());
    let matches = parser.try_get_matches_from_mut(before.chain(after));
    Ok(Args::from_arg_matches(&matches.unwrap_or_else(|error| error.exit()))?)
}
