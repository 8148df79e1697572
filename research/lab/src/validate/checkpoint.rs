//! The figures of the groups that are done. A whole plan takes the engine many hours.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use kempelen::{Analyst, analysis::GameAnalyser, output::write_whole};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Group, Row};
use crate::stored::expect_format;

/// Raise it with any change to how a row is measured.
const FORMAT: &str = "kempelen-validation 1";

/// The default one has no file, and keeps nothing.
#[derive(Default)]
pub struct Checkpoint {
    path: Option<PathBuf>,
    groups: BTreeMap<String, Vec<Row>>,
}

#[derive(Deserialize, Serialize)]
struct Stored<T> {
    format: String,
    groups: T,
}

impl Checkpoint {
    /// The file need not exist yet.
    pub fn open(path: &Path) -> Result<Checkpoint> {
        let read = || -> Result<_> {
            let bytes = fs::read(path)?;
            expect_format(&bytes, FORMAT)?;
            Ok(serde_json::from_slice::<Stored<_>>(&bytes)?.groups)
        };
        let groups = if path.exists() { read() } else { Ok(BTreeMap::new()) };
        let groups = groups.with_context(|| format!("cannot use {}", path.display()))?;
        Ok(Checkpoint { path: Some(path.into()), groups })
    }

    /// The rows of all groups. It measures those that it lacks, and saves after each.
    pub(super) fn rows(
        mut self,
        plan: &[Group],
        analysts: [&Analyst; 2],
        measure: impl Fn(&Group) -> Result<Vec<Row>>,
    ) -> Result<Vec<Row>> {
        let keys = plan.iter().map(|group| key(group, analysts)).collect::<Result<Vec<_>>>()?;
        for (group, key) in plan.iter().zip(&keys) {
            if !self.groups.contains_key(key) {
                self.groups.insert(key.clone(), measure(group)?);
                self.save()?;
            }
        }
        // Only now, so that a run with a wrong engine or plan can be stopped without a loss.
        self.groups.retain(|key, _| keys.contains(key));
        self.save()?;
        Ok(keys.iter().flat_map(|key| self.groups[key].clone()).collect())
    }

    fn save(&self) -> Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        let stored = Stored { format: FORMAT.into(), groups: &self.groups };
        Ok(write_whole(path, &serde_json::to_vec(&stored)?)?)
    }
}

/// Changes with the group's row of the plan, its files' contents, and all that shapes a screen.
fn key(group: &Group, analysts: [&Analyst; 2]) -> Result<String> {
    let Group { kind, file, players, with_engine, title } = group;
    let hash = |path: &PathBuf| {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()));
        bytes.map(|bytes| xxh3_64(&bytes))
    };
    let files = [file].into_iter().chain(&group.labels()).map(hash).collect::<Result<Vec<_>>>()?;
    let screens = analysts.map(|own| {
        let used = own.analyser().model_and_engine();
        (own.calibration().fingerprint(), used.model, used.engine)
    });
    let all = (kind, files, players, with_engine, title, screens, GameAnalyser::method());
    Ok(format!("{:016x}", xxh3_64(format!("{all:?}").as_bytes())))
}
