//! `xilab models`.

use anyhow::Result;
use serde::Serialize;
use xilab_models::{Model, Picture};

use crate::status::Status;
use crate::{args, io};

/// List the memory models, their definitions and the arrows between them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xilab models
  xilab models --format svg > hierarchy.svg
  xilab models --model-file examples/models/gdo.yaml")]
pub struct Args {
    #[command(flatten)]
    models: args::Models,
    /// svg and dot draw the whole hierarchy
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Output,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Output {
    #[default]
    Text,
    Json,
    Svg,
    Dot,
}

#[derive(Serialize)]
struct Line<'a> {
    model: &'a str,
    definition: String,
    arrows: Vec<&'a str>,
    implies: Vec<&'a str>,
    final_memory: bool,
}

const LEGEND: &str = "\
view(O, <): a serial view of the operations O that respects <. O_p: those of process p, and all writes.
An arrow from A to B: every test that is executable under A is executable under B.
CC is cache consistency. The talk defines SC and SLOW; the others are this project's formalisation.
docs/models.md defines the relations and says where each model comes from.";

pub fn run(args: Args) -> Result<Status> {
    let models = args.models.chosen()?.unwrap_or_else(|| Model::all().to_vec());
    let lines = models.iter().map(|model| Line {
        model: model.name(),
        definition: model.definition(),
        arrows: Model::arrows()
            .filter(|(from, _)| *from == model)
            .map(|(_, to)| to.name())
            .collect(),
        implies: (Model::all().iter().filter(|weak| model != *weak && model.implies(weak)))
            .map(Model::name)
            .collect(),
        final_memory: model.has_final_memory(),
    });
    io::to_stdout(|out| {
        match args.format {
            Output::Text => {
                let row = |line: Line| {
                    vec![
                        line.model.to_owned(),
                        line.definition.replace("; ", "\n"),
                        line.arrows.join(", "),
                    ]
                };
                let table = io::table(&["model", "conditions", "arrows to"], lines.map(row));
                writeln!(out, "{table}\n\n{LEGEND}")?;
            }
            Output::Svg => write!(out, "{}", Picture::hierarchy().svg())?,
            Output::Dot => write!(out, "{}", Picture::hierarchy().dot())?,
            Output::Json => lines.into_iter().try_for_each(|line| io::json_line(out, &line))?,
        }
        Ok(Status::Done)
    })
}
