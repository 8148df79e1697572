//! A player as the command line names one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use kempelen_lab::play::{Agent, HumanAgent};
use kempelen_model::{Model, Scale};

#[derive(Clone)]
pub enum PlayerSpec {
    Generator(PathBuf),
    Human(u16),
    Engine(u8),
}

pub fn player_spec(text: &str) -> Result<PlayerSpec> {
    let (word, number) =
        text.split_once(':').map_or((text, None), |(word, rest)| (word, Some(rest)));
    if word.eq_ignore_ascii_case("human") {
        let rating = number
            .and_then(|number| number.parse().ok())
            .filter(|rating| HumanAgent::RATINGS.contains(rating));
        Ok(PlayerSpec::Human(
            rating.context("the model needs a rating from 600 to 3000, as in human:1500")?,
        ))
    } else if word.eq_ignore_ascii_case("engine") {
        let depth = number
            .map_or(Some(8), |number| number.parse().ok())
            .filter(|depth| (1..=20).contains(depth));
        Ok(PlayerSpec::Engine(depth.context("an engine's depth lies between 1 and 20")?))
    } else if PathBuf::from(text).exists() {
        Ok(PlayerSpec::Generator(text.into()))
    } else {
        bail!("there is no such file; other players are human:RATING and engine[:DEPTH]")
    }
}

pub fn generator(path: &Path) -> Result<Box<dyn Agent>> {
    Ok(Box::new(kempelen_gan::Generator::load(path)?))
}

pub fn generators(paths: &[PathBuf]) -> Result<Vec<Box<dyn Agent>>> {
    paths.iter().map(|path| generator(path)).collect()
}

impl PlayerSpec {
    /// Its file, which no output may replace.
    pub fn path(&self) -> Option<&PathBuf> {
        if let PlayerSpec::Generator(path) = self { Some(path) } else { None }
    }

    /// `engine_at` makes an engine's player of a depth.
    pub fn player<'a, P: Agent + 'a>(
        self,
        model: &'a Model,
        engine_at: impl FnOnce(u8) -> Result<P>,
    ) -> Result<Box<dyn Agent + 'a>> {
        Ok(match self {
            PlayerSpec::Generator(path) => generator(&path)?,
            PlayerSpec::Human(rating) => {
                Box::new(HumanAgent { model, scale: Scale::Lichess, rating })
            }
            PlayerSpec::Engine(depth) => Box::new(engine_at(depth)?),
        })
    }
}
