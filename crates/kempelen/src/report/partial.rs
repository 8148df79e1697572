//! Screens of some [shares](crate::store::Share) of the players, saved apart and joined into one.

use std::{
    cmp::Ordering,
    collections::{BTreeSet, HashMap},
    fs, io,
    path::{Path, PathBuf},
};

use arrow_array::RecordBatch;
use serde::{Deserialize, Serialize, Serializer, ser::Error as _};
use serde_json::Value;

use super::{arrow, writer::Basis};
use crate::{
    error::{Error, Result, invalid},
    output::{has_extension, write_whole},
    parquet_file::ParquetWriter,
    results::Results,
    screen::{Level, Screening, Unmeasured, strongest_first},
    store::side_number,
    triage::many_are_flagged,
};

const FORMAT: &str = "kempelen-partial-screen 2";
const ROWS_A_GROUP: usize = 50_000;

/// The screen of some players, before the rule that looks at the whole field.
#[derive(Serialize, Deserialize)]
pub struct PartialScreen {
    basis: Basis,
    players: Vec<PartialPlayer>,
}

/// What joining needs to know of a [`Screening`].
#[derive(Serialize, Deserialize)]
struct PartialPlayer {
    /// Name, FIDE ID, pool, games, and the number of the first side, which nobody else has.
    who: (String, Option<u64>, String, usize, usize),
    p_value: Option<f32>,
    score: Option<f32>,
    has_level: bool,
    stands_out: bool,
    json: String,
    /// For a flagged player, the same without the level.
    withheld: Option<String>,
}

/// A row that is parsed only while it is written.
struct Json<'a>(&'a str);

impl PartialScreen {
    pub fn of(screen: &Results<Screening>) -> PartialScreen {
        let basis = Basis::new(&screen.provenance, &screen.notes);
        PartialScreen { basis, players: screen.players.iter().map(PartialPlayer::of).collect() }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        write_whole(path, &postcard::to_stdvec(&(FORMAT, self)).expect("it is plain data"))
    }

    /// Reads saved screens as one. Of two results for a player, the later file's counts.
    pub fn load(paths: &[PathBuf]) -> Result<PartialScreen> {
        let (mut basis, mut players) = (Basis::default(), HashMap::new());
        let mut notes = BTreeSet::new();
        for path in paths {
            let own = PartialScreen::read(path).map_err(Error::file("read", path))?;
            players.extend(own.players.into_iter().map(|player| (player.who.4, player)));
            let is_new = |note: &String| notes.insert(note.clone());
            basis.notes.extend(own.basis.notes.into_iter().filter(is_new));
            (basis.model, basis.engine) = (own.basis.model, own.basis.engine.or(basis.engine));
        }
        let mut players = Vec::from_iter(players.into_values());
        players.sort_unstable_by(PartialPlayer::rank);
        Ok(PartialScreen { basis, players })
    }

    /// The players whom a triage at this p-value gives to the engine, each as the
    /// [number of a side](crate::store::Share::Sides) and a count of games.
    pub fn in_doubt(&self, limit: f32) -> Vec<(usize, usize)> {
        let is_rare = |player: &&PartialPlayer| {
            player.p_value.is_some_and(|p_value| p_value < limit || player.stands_out)
        };
        self.players.iter().filter(is_rare).map(|player| (player.who.4, player.who.3)).collect()
    }

    /// Takes it for the whole field, and writes the players as Parquet if the name ends so, or else
    /// as JSON Lines. A note that counts games counts those of one part.
    pub fn finish(mut self, output: &Path) -> Result<Basis> {
        if self.players.is_empty() {
            return Err(Error::NoGames);
        }
        let levelled = self.players.iter().filter(|player| player.has_level);
        if let Some(note) = many_are_flagged(levelled.filter_map(|player| player.p_value)) {
            self.basis.notes.insert(0, note.to_string());
            for player in &mut self.players {
                if let Some(json) = player.withheld.take() {
                    player.json = json;
                }
            }
            self.players.sort_unstable_by(PartialPlayer::rank);
        }
        let bytes = if has_extension(output, "parquet") {
            self.to_parquet()?
        } else {
            String::from_iter(self.players.iter().flat_map(|player| [&player.json, "\n"])).into()
        };
        write_whole(output, &bytes).map(|()| self.basis)
    }

    fn to_parquet(&self) -> Result<Vec<u8>> {
        let batch = |players: &[PartialPlayer]| -> Result<RecordBatch> {
            let rows = Vec::from_iter(players.iter().map(|player| Json(&player.json)));
            arrow::batch(arrow::SCREENING, &rows)
        };
        let mut writer = ParquetWriter::new(Vec::new(), batch(&[])?.schema().fields())?;
        for players in self.players.chunks(ROWS_A_GROUP) {
            writer.write_group(&batch(players)?)?;
        }
        let basis = serde_json::to_string(&self.basis).expect("a basis is plain data");
        Ok(writer.finish([("basis", basis)])?)
    }

    fn read(path: &Path) -> io::Result<PartialScreen> {
        match postcard::from_bytes(&fs::read(path)?) {
            Ok((FORMAT, screen)) => Ok(screen),
            _ => Err(invalid("it is damaged, or from another version; delete it")),
        }
    }
}

impl PartialPlayer {
    fn of(player: &Screening) -> PartialPlayer {
        let json = |row: &Screening| serde_json::to_string(row).expect("a row is plain data");
        let Screening { name, fide_id, pool, games, sides, findings, .. } = player;
        let withheld = findings.level.is_flagged().then(|| {
            let mut player = player.clone();
            player.withhold(&Unmeasured::Field);
            json(&player)
        });
        PartialPlayer {
            who: (name.clone(), *fide_id, pool.name().into(), *games, side_number(sides[0])),
            p_value: findings.p_value,
            score: findings.score,
            has_level: findings.level > Level::NotMeasured,
            stands_out: player.stands_out,
            json: json(player),
            withheld,
        }
    }

    /// The order of [`Screening::rank`].
    fn rank(&self, other: &PartialPlayer) -> Ordering {
        let evidence = [self, other].map(|own| (own.withheld.is_some(), own.p_value, own.score));
        strongest_first(evidence).then_with(|| self.who.cmp(&other.who))
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::from_str::<Value>(self.0).map_err(S::Error::custom)?.serialize(serializer)
    }
}
