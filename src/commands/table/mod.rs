//! `xilab table`.

use std::time::Duration;

use anyhow::Result;
use xilab_experiments::table::{Outcome, Subject, Suite, Table};
use xilab_reductions::Reduction;

use crate::status::Status;
use crate::{args, io};

mod show;

/// Check the twelve results on a suite of instances, and derive the complexity table from them
///
/// Each reduction's tests are decided under every model of its range, and each polynomial algorithm
/// is compared with the uniform engine. A result that fails its check fills no cell.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xilab table
  xilab table --published --format latex > table.tex
  xilab table --thorough --format json

Exit status: 0 every result passed, 1 one failed, 3 one stayed unknown.")]
pub struct Args {
    /// Use only the talk's results, 1 to 7
    #[arg(long)]
    published: bool,
    /// Try more and larger instances
    #[arg(long)]
    thorough: bool,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: show::Format,
    /// Give up on a decision after this long, and leave its result unknown
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds)]
    timeout: Option<Duration>,
}

pub fn run(args: Args) -> Result<Status> {
    let suite = if args.thorough { Suite::thorough() } else { Suite::standard() };
    let subjects: Vec<Subject> = Reduction::all().iter().map(Subject::from).collect();
    let bar = io::progress(0);
    let table =
        Table::derive(&subjects, &suite, args.published, args.timeout, &|name, done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(name.to_owned());
        });
    bar.finish_and_clear();
    io::to_stdout(|out| show::write(out, &table, args.format))?;
    Ok(status(&table))
}

fn status(table: &Table) -> Status {
    let statuses = table.results().iter().map(|result| match result.outcome {
        Outcome::Passed => Status::Done,
        Outcome::Unknown(_) => Status::Unknown,
        _ => Status::Failed,
    });
    statuses.max().unwrap_or_default()
}

#[test]
fn a_failed_result_is_shown_with_its_formula_and_fails_the_command() {
    let claims = Reduction::named("xi").unwrap().claims();
    let always =
        Subject::function("xi", claims, |_| Ok(xilab_models::TestBuilder::new("t").finish()));
    let mut suite = Suite::standard();
    suite.random_tests = 50;
    let table = Table::derive(&[always], &suite, false, None, &|_, _, _| ());
    assert_eq!(status(&table), Status::Failed);
    assert!(table.cells().all(|cell| cell.result != 1));
    for format in
        [show::Format::Text, show::Format::Markdown, show::Format::Latex, show::Format::Json]
    {
        let mut out = Vec::new();
        show::write(&mut out, &table, format).unwrap();
        let out = String::from_utf8(out).unwrap();
        assert!(out.contains("p cnf 0 1") && out.contains("SC ≤ SLOW"), "{out}");
    }
}
