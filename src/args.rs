//! Arguments that several commands take.

use std::time::Duration;

use anyhow::{Result, anyhow};
use xilab_models::{Engine, Model, Options};
use xilab_reductions::Reduction;

/// How each test is decided.
#[derive(clap::Args)]
pub struct Deciding {
    /// auto, lazy, uniform, polynomial or enumerate
    #[arg(long, default_value = "auto", value_name = "E")]
    pub engine: Engine,
    /// Give up on a decision after this long, and call it unknown
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
}

impl Deciding {
    pub fn options(&self) -> Options {
        Options::default().engine(self.engine).timeout(self.timeout)
    }
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| "expected a number of seconds, such as 10 or 0.5".to_owned())
}

pub fn model(name: &str) -> Result<&'static Model> {
    Model::named(name.trim()).ok_or_else(|| {
        let names: Vec<&str> = Model::all().iter().map(Model::name).collect();
        anyhow!("there is no model `{name}`; the models are {}", names.join(", "))
    })
}

pub fn reduction(name: &str) -> Result<&'static Reduction> {
    Reduction::named(name.trim()).ok_or_else(|| {
        let names: Vec<&str> = Reduction::all().iter().map(Reduction::name).collect();
        anyhow!("there is no reduction `{name}`; the reductions are {}", names.join(", "))
    })
}

/// The choice of models.
#[derive(clap::Args)]
pub struct Models {
    /// Models by name, in any case, or `all`
    #[arg(long, short, value_name = "A,B|all", value_delimiter = ',')]
    model: Vec<String>,
}

impl Models {
    /// The models asked for, each once, or `None` if the user named none.
    pub fn chosen(&self) -> Result<Option<Vec<Model>>> {
        let mut chosen = Vec::new();
        for name in &self.model {
            let all = name.eq_ignore_ascii_case("all");
            for model in if all { Model::all() } else { std::slice::from_ref(model(name)?) } {
                if !chosen.contains(model) {
                    chosen.push(model.clone());
                }
            }
        }
        Ok((!chosen.is_empty()).then_some(chosen))
    }
}
