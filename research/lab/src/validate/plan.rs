//! Which players the validation page is made from.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use kempelen::PlayerGames;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64;

/// One row of a plan.
#[derive(Debug, Deserialize)]
pub struct Group {
    pub kind: GroupKind,
    pub file: PathBuf,
    /// A pattern of names, as for `--player`.
    pub players: String,
    /// The most players to measure with the engine, or a blank for all. Without it, all are measured.
    pub with_engine: Option<usize>,
    pub title: String,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum GroupKind {
    /// Real players who are taken as honest.
    Honest,
    /// The same, with every rating lowered.
    Underrated,
    /// Real players who had an engine's help.
    Aided,
    /// Simulated players. A file of the same name that ends in `.tsv` has each one's `style`.
    Labelled,
    /// Real players whose first games get even think times.
    Even,
    /// Real players with long records, as they are and with a stand-in.
    StandIns,
    /// Games whose moves are predicted.
    Moves,
}

#[derive(Deserialize)]
struct StyleLabel {
    name: String,
    style: String,
}

impl Group {
    /// The plan's files are looked for in `data`.
    pub fn read_plan(plan: &Path, data: &Path) -> Result<Vec<Group>> {
        let groups = read_table::<Group>(plan)?.into_iter();
        Ok(groups.map(|group| Group { file: data.join(&group.file), ..group }).collect())
    }

    /// The file of its players' styles, if it has one.
    pub fn labels(&self) -> Option<PathBuf> {
        (self.kind == GroupKind::Labelled)
            .then(|| self.file.with_extension("").with_extension("tsv"))
    }

    /// The players of each row that the group has on the page, in an order that is as good as random.
    pub(super) fn rows<'a>(
        &self,
        mut players: Vec<PlayerGames<'a>>,
    ) -> Result<BTreeMap<String, Vec<PlayerGames<'a>>>> {
        players.sort_by_key(|player| xxh3_64(player.name.as_bytes()));
        let Some(labels) = self.labels() else { return Ok([(self.title.clone(), players)].into()) };
        let labels = read_table::<StyleLabel>(&labels)?;
        let styles: HashMap<_, _> = labels.iter().map(|row| (&row.name, &row.style)).collect();
        let mut rows = BTreeMap::<_, Vec<_>>::new();
        for player in players {
            let style = styles.get(&player.name);
            let style = style.with_context(|| format!("{} has no label", player.name))?;
            rows.entry(format!("{}: {style}", self.title)).or_default().push(player);
        }
        Ok(rows)
    }
}

fn read_table<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let reader = csv::ReaderBuilder::new().delimiter(b'\t').trim(csv::Trim::All).from_path(path);
    let rows = reader.and_then(|reader| reader.into_deserialize().collect());
    rows.with_context(|| format!("cannot read {}", path.display()))
}
