//! The outcomes so far, kept on disk so that an interrupted run resumes.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use kempelen::{Progress, output::write_whole};
use serde::{Deserialize, Serialize};

use super::{Study, outcome::TrialOutcome, trial::Trial};
use crate::stored::expect_format;

const FORMAT: &str = "kempelen-experiments 1";

#[derive(Serialize, Deserialize)]
struct JournalFile {
    format: String,
    /// By the data's fingerprint and the trial. `None` stands for too few samples.
    outcomes: BTreeMap<String, Option<TrialOutcome>>,
}

pub(super) struct Journal<'a> {
    path: PathBuf,
    stored: JournalFile,
    progress: &'a dyn Progress,
}

impl<'a> Journal<'a> {
    pub fn open(folder: &Path, progress: &'a dyn Progress) -> Result<Journal<'a>> {
        let path = folder.join("outcomes.json");
        let read = || -> Result<JournalFile> {
            match fs::read(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    Ok(JournalFile { format: FORMAT.into(), outcomes: BTreeMap::new() })
                }
                bytes => {
                    let bytes = bytes?;
                    expect_format(&bytes, FORMAT)?;
                    Ok(serde_json::from_slice(&bytes)?)
                }
            }
        };
        let stored = read().with_context(|| {
            format!("cannot resume from {}; delete it to start again", path.display())
        })?;
        Ok(Journal { path, stored, progress })
    }

    pub fn run(&mut self, study: &Study, trial: Trial) -> Result<Option<TrialOutcome>> {
        let progress = self.progress;
        self.recall(format!("{:016x}: {trial}", study.fingerprint()), || trial.run(study, progress))
    }

    pub fn transfer(
        &mut self,
        from: &Study,
        to: &Study,
        trial: Trial,
    ) -> Result<Option<TrialOutcome>> {
        let key = format!(
            "{:016x} to {:016x}: {}; {}",
            from.fingerprint(),
            to.fingerprint(),
            trial.task,
            trial.method
        );
        self.recall(key, || trial.transfer(from, to))
    }

    fn recall(
        &mut self,
        key: String,
        work: impl FnOnce() -> Option<TrialOutcome>,
    ) -> Result<Option<TrialOutcome>> {
        if let Some(outcome) = self.stored.outcomes.get(&key) {
            return Ok(outcome.clone());
        }
        let outcome = work();
        self.stored.outcomes.insert(key.clone(), outcome.clone());
        write_whole(&self.path, &serde_json::to_vec(&self.stored)?)?;
        let result =
            outcome.as_ref().map_or("too few games".into(), |outcome| outcome.score.to_string());
        self.progress.note(&format!("{key}: {result}"));
        Ok(outcome)
    }
}
