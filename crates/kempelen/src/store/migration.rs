//! The way from each earlier format to this one. The first two kept the present state, which becomes a log:
//! first the games, and then the corrections in their order.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    io::Write,
};

use jiff::Timestamp;
use kempelen_games::{Game, fold_name};
use rusqlite::{Connection, OptionalExtension, Row};
use shakmaty::{ByColor, Color};

use super::{
    action::{Action, Addition, Labels},
    correction::{Label, Mark, Rule},
    database::{Database, SIGNATURE},
    games::{Games, bits},
    history::{self, GameRecord},
    lists,
    log::{from_json, to_json},
    schema::{CASES, DERIVED, FORMAT, LOG, SITE},
    scrubbing::TAGS,
    settings::{self, Setting},
};
use crate::{
    error::{Result, StoreError},
    event::Settings,
};

const FROM_1_TO_2: &str = "
    DROP TABLE IF EXISTS evidence;
    ALTER TABLE correction ADD junior INTEGER;
    ALTER TABLE correction ADD rating INTEGER;
    CREATE TABLE dropped (game INTEGER PRIMARY KEY, step INTEGER NOT NULL, replacement INTEGER);";

/// What is dropped can be worked out again. The analyses are of an earlier method.
const SET_ASIDE: &str = "
    DROP TABLE IF EXISTS analysis;
    DROP TABLE IF EXISTS summary; DROP TABLE IF EXISTS game_key; DROP TABLE IF EXISTS dispute;
    ALTER TABLE game RENAME TO old_game;";

const CLEAR_AWAY: &str = "
    INSERT INTO setting SELECT 'last-number', seq FROM sqlite_sequence WHERE name = 'old_game';
    DELETE FROM setting WHERE name = 'entry-list';
    DROP TABLE correction; DROP TABLE dropped; DROP TABLE old_game;
    UPDATE entry SET time = NULL;";

/// By each folded label: the names that its tags have, and its games.
type Played = BTreeMap<Label, (BTreeSet<String>, BTreeSet<usize>)>;

/// Gives an empty file its tables, and brings one of an earlier format up to date.
pub(super) fn prepare(database: &Database) -> Result<()> {
    if database.read(format)? == FORMAT {
        return Ok(());
    }
    // Its games are as new as its last change, so a file from before that corrects none of them.
    let written = database.path.as_ref().and_then(|path| path.metadata().ok()?.modified().ok());
    let (written, now) =
        (written.and_then(|time| Timestamp::try_from(time).ok()), Timestamp::now());
    let modified = written.map_or(now, |time| time.min(now)).as_millisecond();
    // Another program may come first.
    database.change(|connection| {
        match format(connection)? {
            FORMAT => return Ok(()),
            0 => connection.execute_batch(&[LOG, CASES, SITE, DERIVED].concat())?,
            3 => connection.execute_batch(&[CASES, SITE].concat())?,
            found => {
                let first = if found == 1 { FROM_1_TO_2 } else { "" };
                connection
                    .execute_batch(&[first, SET_ASIDE, LOG, CASES, SITE, DERIVED].concat())?;
                write_log(&Games::new(connection, true)?, found, modified)?;
                let games = Games::new(connection, true)?;
                games.derive_all()?;
                add_entry_list(&games)?;
                lists::pick_rows(&games)?;
                connection.execute_batch(CLEAR_AWAY)?;
            }
        }
        connection.pragma_update(None, "application_id", i32::from_be_bytes(SIGNATURE))?;
        Ok(connection.pragma_update(None, "user_version", FORMAT)?)
    })
}

/// Zero for an empty file. An error if it is no casebook that this version can read.
pub(super) fn format(connection: &Connection) -> Result<u32> {
    let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let application = pragma("application_id")?.to_be_bytes();
    match (application, pragma("user_version")? as u32, pragma("schema_version")?) {
        ([0, 0, 0, 0], 0, 0) => Ok(0),
        (SIGNATURE, format @ 1..=FORMAT, _) => Ok(format),
        (SIGNATURE, format, _) => Err(StoreError::Newer(format).into()),
        _ => Err(StoreError::Foreign.into()),
    }
}

fn write_log(games: &Games, format: u32, modified: i64) -> Result<()> {
    let connection = games.connection;
    let number = |row: &Row, column| {
        row.get::<_, Option<u32>>(column).map(|own| own.map(|own| own as usize))
    };
    let mut query = connection.prepare("SELECT game, step, replacement FROM dropped")?;
    let dropped = query.query_map([], |row| {
        Ok((row.get::<_, u32>(0)? as usize, (row.get::<_, u32>(1)?, number(row, 2)?)))
    });
    let dropped = dropped?.collect::<Result<HashMap<_, _>, _>>()?;
    // A replacement had a number of its own, which the game keeps.
    let latest = |game: usize| {
        let heirs =
            std::iter::successors(Some(game), |own| dropped.get(own)?.1.filter(|heir| heir > own));
        heirs.last().unwrap_or(game)
    };
    let replacing = HashMap::<_, _>::from_iter(
        dropped.values().filter_map(|&(step, heir)| Some((heir?, step))),
    );

    let (mut additions, mut steps) =
        (BTreeMap::new(), BTreeMap::<u32, (Action, Option<i64>)>::new());
    let mut played = Played::new();
    let mut query =
        connection.prepare("SELECT number, pgn, event, listed FROM old_game ORDER BY number")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let (own, is_listed) = (row.get::<_, u32>(0)? as usize, row.get(3)?);
        let (number, mut game) =
            (latest(own), history::parse(&row.get::<_, String>(1)?, own, None, None)?);
        if format == 1 {
            from_format_1(&mut game, is_listed);
        }
        for (player, tag) in game.players.iter().zip(["White", "Black"]) {
            let (names, numbers) = played.entry(Label::of(player).folded()).or_default();
            names.insert(game.tag(tag).unwrap_or_default().into());
            numbers.insert(number);
        }
        // The record gets back its own round, by which its file is known.
        let former = game.with_former_round();
        let labels = Labels {
            event: row.get(2)?,
            round: former.as_ref().and(game.round()),
            speed: game.tag("KempelenSpeed").and_then(|speed| speed.parse().ok()),
            pool: game.tag("KempelenPool").and_then(|pool| pool.parse().ok()),
        };
        // An erasure gave such a name to an event that had the player's.
        let is_renamed = game
            .event()
            .and_then(|own| own.strip_prefix("Event "))
            .is_some_and(|own| own.parse::<u32>().is_ok());
        let scrubbed = bits(ByColor::new_with(|side| game.is_erased(side)))
            | if is_renamed { TAGS } else { 0 };
        let game = former.filter(|_| !replacing.contains_key(&own)).unwrap_or(game);
        let mut record = GameRecord { scrubbed, ..GameRecord::of(game) };
        record.insert(connection, true)?;
        if let Some(&step) = replacing.get(&own) {
            steps.insert(step, (Action::Replacement { game: number }, Some(record.id)));
        } else {
            let key = (labels.event.clone(), labels.round, labels.speed, labels.pool, is_listed);
            if !additions.contains_key(&key) {
                let addition = Addition { labels, is_listed, modified, ..Addition::default() };
                additions.insert(key.clone(), games.log.append(&Action::Games(addition))?);
            }
            history::tell(connection, number, additions[&key], record.id)?;
        }
    }

    for (&game, &(step, _)) in dropped.iter().filter(|(_, (_, heir))| heir.is_none()) {
        let (action, _) =
            steps.entry(step).or_insert((Action::Drop { games: BTreeSet::new() }, None));
        if let Action::Drop { games } = action {
            games.insert(game);
        }
    }
    steps.extend(
        rules(connection, &played, &latest)?
            .into_iter()
            .map(|(step, rule)| (step, (rule.into_action(), None))),
    );
    for (action, record) in steps.into_values() {
        let entry = games.log.append(&action)?;
        if let (Action::Replacement { game }, Some(record)) = (action, record) {
            history::tell(connection, game, entry, record)?;
        }
    }
    Ok(())
}

/// By their steps.
fn rules(
    connection: &Connection,
    played: &Played,
    latest: &dyn Fn(usize) -> usize,
) -> Result<BTreeMap<u32, Rule>> {
    // Some tags now give another platform or name, and their corrections must follow.
    let by_name = played.iter().flat_map(|(label, (names, _))| {
        names.iter().map(move |name| ((fold_name(name), label.fide_id), label))
    });
    let by_name = HashMap::<_, _>::from_iter(by_name);
    let found = |label: &Label| {
        let same = played.get_key_value(&label.folded()).map(|own| own.0);
        same.or(by_name.get(&(fold_name(&label.name), label.fide_id)).copied())
    };
    let label = |row: &Row, first: usize| -> Result<Label> {
        let platform = from_json(&to_json(&row.get::<_, String>(first + 2)?))?;
        let fide_id = row.get::<_, Option<i64>>(first + 1)?.map(|id| id as u64);
        Ok(Label { name: row.get(first)?, fide_id, platform })
    };
    let (mut rules, mut query) =
        (BTreeMap::new(), connection.prepare("SELECT * FROM correction ORDER BY rowid")?);
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let (from, to) = (label(row, 1)?, label(row, 6)?);
        let from = found(&from).map_or(from.folded(), Label::clone);
        let to = Label { platform: found(&to).map_or(to.platform, |own| own.platform), ..to };
        let (event, game): (Option<String>, Option<u32>) = (row.get(4)?, row.get(5)?);
        let mark = Mark { junior: row.get(9)?, rating: row.get(10)? };
        let (name, games) = (
            played.get(&from).and_then(|own| own.0.first()).unwrap_or(&from.name).clone(),
            BTreeSet::new(),
        );
        let rule = rules.entry(row.get(0)?).or_insert(Rule {
            name,
            from: BTreeSet::new(),
            games,
            events: None,
            to,
            mark,
        });
        if event.is_some() || game.is_some() {
            rule.events.get_or_insert_default().extend(event.map(|event| fold_name(&event)));
            rule.games.extend(game.map(|game| latest(game as usize)));
        } else {
            rule.games.extend(played.get(&from).into_iter().flat_map(|own| &own.1));
        }
        rule.from.insert(from);
    }
    Ok(rules)
}

/// The games have its ratings already, but their corrections and those to come need it.
fn add_entry_list(games: &Games) -> Result<()> {
    let query = "SELECT value FROM setting WHERE name = 'entry-list'";
    let bytes: Option<Vec<u8>> =
        games.connection.query_row(query, [], |row| row.get(0)).optional()?;
    let settings = settings::get(games.connection, Setting::Event)?;
    let settings =
        settings.map(|json| from_json::<Settings>(&String::from_utf8_lossy(&json))).transpose()?;
    let Some((bytes, reading)) = bytes.zip(settings.and_then(|own| own.list)) else {
        return Ok(());
    };
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(&bytes)?;
    let past = lists::past(games)?;
    match reading.of(file.path())?.inheriting(&[], &()) {
        Ok(list) if list.read().is_ok() => lists::add_entry_list(games, (&list, None), past),
        // A list that this version refuses must not lock the casebook.
        _ => Ok(()),
    }
}

fn from_format_1(game: &mut Game, is_listed: bool) {
    for side in Color::ALL {
        let tag = game.tag(side.fold_wb("WhiteElo", "BlackElo")).map(str::to_owned);
        let player = &mut game.players[side];
        // A list's rating under 1000 would now be read as a national grade.
        if let Some(tag) = tag.filter(|_| is_listed && player.rating.is_none()) {
            player.rating = tag.trim_end_matches('?').parse().ok().filter(|&rating| rating >= 100);
            player.provisional = player.rating.is_some() && tag.ends_with('?');
        }
        // An erasure left just this, with no mark.
        if player.name == "?" && player.fide_id.is_none() && player.rating.is_none() {
            game.erase(side);
        }
    }
}
