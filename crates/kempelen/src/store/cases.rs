//! Cases in the log. An opening holds the finding, and each later step names its opening.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use kempelen_games::Pool;
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};
use shakmaty::Color;

use super::{
    action::Action,
    catalogue::{Catalogue, Identity},
    correction::Label,
    games::Games,
    log::{StoredEntry, from_json, to_json},
    people::{Subject, label_of},
    share::side_number,
};
use crate::{
    case::{Act, Case, FollowUpPlan, FrozenFinding, Signed, Status, Step},
    error::{Error, Result},
    report::Page,
};

const OPENINGS: &str = "kind = 'case' AND action ->> '$.player.name' = ?";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Opening {
    pub player: Label,
    pub pool: Pool,
    /// The [numbers](side_number) of all that the player had then. They tell whose case it is if the
    /// name is corrected.
    pub sides: BTreeSet<usize>,
    pub signed: Signed,
    pub finding: FrozenFinding,
    pub plan: FollowUpPlan,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct StoredStep {
    /// The `uid` of its opening.
    pub case: i64,
    pub act: Act,
    pub signed: Signed,
    /// For a decision, the numbers of the games that the player had then.
    pub games: BTreeSet<usize>,
}

/// In the order of their openings. Two that were open on one player at once, as they are in copies
/// that were joined, are one. Its finding is the one that its latest decision rested on, or else the first.
pub(super) fn read(games: &Games, catalogue: &Catalogue) -> Result<Vec<Case>> {
    Ok(assemble(games.log.select("in_force AND kind IN ('case', 'step')", [])?, catalogue))
}

/// Those that were opened under exactly this name, or all. They know of no games.
pub(super) fn of_account(games: &Games, name: Option<&str>) -> Result<Vec<Case>> {
    let Some(name) = name else { return read(games, &Catalogue::default()) };
    let mut entries = games.log.select(OPENINGS, [name])?;
    for uid in Vec::from_iter(entries.iter().map(|own| own.uid)) {
        entries.extend(games.log.select("kind = 'step' AND action ->> 'case' = ?", [uid])?);
    }
    entries.retain(|own| own.in_force);
    Ok(assemble(entries, &Catalogue::default()))
}

pub(super) fn delete_of_account(games: &Games, name: &str) -> Result<()> {
    games.log.select(OPENINGS, [name])?.iter().try_for_each(|own| delete(games, own))
}

fn assemble(mut entries: Vec<StoredEntry>, catalogue: &Catalogue) -> Vec<Case> {
    entries.sort_by_key(|entry| (entry.time, entry.id));
    // Two officers' clocks may differ, so a step may seem to come before its opening.
    let opened = BTreeMap::from_iter(entries.iter().map(|entry| (entry.uid, entry.time)));
    entries.sort_by_key(|entry| match &entry.action {
        Action::Step(own) => (entry.time.max(opened.get(&own.case).copied().flatten()), entry.id),
        _ => (entry.time, entry.id),
    });
    let (mut cases, mut openings) = (Vec::<Case>::new(), BTreeMap::new());
    for entry in entries {
        let (id, uid, time) = (entry.id, entry.uid, entry.timestamp().unwrap_or_default());
        match entry.action {
            Action::Case(opening) => {
                let step = Step { id, time, act: Act::Opening, signed: opening.signed.clone() };
                let case = start(catalogue, *opening, (id, uid));
                let is_same = |own: &Case| {
                    !own.status.is_closed() && !own.sides.is_empty() && own.sides == case.sides
                };
                let place = cases.iter().position(is_same).unwrap_or(cases.len());
                cases.extend((place == cases.len()).then(|| case.clone()));
                cases[place].take(step, BTreeSet::new());
                openings.insert(uid, (place, case));
            }
            Action::Step(StoredStep { case, act, signed, games }) => {
                let Some((place, opened)) = openings.get(&case) else { continue };
                let case = &mut cases[*place];
                if matches!(act, Act::Decision(_)) {
                    *case = Case { steps: mem::take(&mut case.steps), ..opened.clone() };
                }
                case.take(Step { id, time, act, signed }, games);
            }
            _ => {}
        }
    }
    cases
}

/// The latest on a player, or the one that `case:ID` names.
pub(super) fn find(games: &Games, name: &str) -> Result<Case> {
    Ok(find_among_others(games, name)?.0)
}

/// The same, with all other cases in the order of their openings.
fn find_among_others(games: &Games, name: &str) -> Result<(Case, Vec<Case>)> {
    let catalogue = Catalogue::read(games)?;
    let mut cases = read(games, &catalogue)?;
    let by_name = |case: &Case| case.sides.is_empty() && case.name == name || handle(case) == name;
    let place = match (Subject::find(&catalogue, name), cases.iter().rposition(by_name)) {
        (Ok(subject), _) => cases.iter().rposition(|case| subject.has_any(&case.sides)),
        (Err(_), Some(place)) => Some(place),
        (Err(error), None) => return Err(error.into()),
    };
    let none = || format!("there is no case on {name}; `kempelen case open` opens one");
    Ok((cases.remove(place.ok_or_else(|| Error::Refused(none()))?), cases))
}

/// That of the player's latest game. It fails if they have a case that is not closed.
pub(super) fn side_for_a_case(games: &Games, name: &str) -> Result<(usize, Color)> {
    let catalogue = Catalogue::read(games)?;
    let subject = Subject::find(&catalogue, name)?;
    let is_in_the_way = |case: &Case| case.is_pending() && subject.has_any(&case.sides);
    if !games.is_casebook {
        return Err(Error::Usage("a case needs a casebook".into()));
    } else if read(games, &catalogue)?.iter().any(is_in_the_way) {
        return Err(Error::Refused(format!("{name} has a case that is not decided yet")));
    }
    Ok(subject.sides.into_iter().max_by_key(|side| side.0).expect("a player has a game"))
}

pub(super) fn open(
    games: &Games,
    name: &str,
    (finding, plan, page): (FrozenFinding, FollowUpPlan, &Page),
    pool: Pool,
    signed: Signed,
) -> Result<Case> {
    // Another program may have opened one during the screen.
    side_for_a_case(games, name)?;
    let Subject { label: player, sides, .. } = Subject::find(&Catalogue::read(games)?, name)?;
    let sides = sides.into_iter().map(side_number).collect();
    let plan = FollowUpPlan { last_number: games.last_number()?, ..plan };
    let id = games
        .log
        .append(&Action::Case(Opening { player, pool, sides, signed, finding, plan }.into()))?;
    put_page(games.connection, id, &(Page::frame(), serde_json::json!(page)))?;
    find(games, name)
}

pub(super) fn add(games: &Games, name: &str, act: Act, signed: Signed) -> Result<Case> {
    let (case, mut others) = find_among_others(games, name)?;
    others.retain(|own| {
        let may_be_meant =
            if act == Act::Appeal { !case.status.is_closed() } else { own.is_pending() };
        may_be_meant && own.sides == case.sides && !own.sides.is_empty()
    });
    if let Some(other) = others.last().filter(|_| name != handle(&case)) {
        let [earlier, later] =
            [other, &case].map(|own| format!("{} (of {})", handle(own), own.opened()));
        return Err(Error::Refused(format!(
            "{name} has more than one case; in place of the name, give {earlier} or {later}"
        )));
    }
    append_step(games, &case, (act, signed), case.sides.iter().map(|side| side.0).collect())?;
    find(games, name)
}

/// With the numbers of the games that the player has `played` so far.
pub(super) fn append_step(
    games: &Games,
    case: &Case,
    (act, signed): (Act, Signed),
    mut played: BTreeSet<usize>,
) -> Result<()> {
    let why = match act {
        Act::Opening => "a case is opened with its finding",
        _ if signed.text.is_empty() => "this step needs a text, and a decision its reasons",
        Act::Appeal if case.under_appeal => "an appeal is pending already",
        Act::Appeal if !case.status.is_closed() => "nothing was decided yet that could be appealed",
        _ => {
            played.retain(|_| matches!(act, Act::Decision(_)));
            let step = StoredStep { case: case.uid, act, signed, games: played };
            return games.log.append(&Action::Step(step)).map(drop);
        }
    };
    Err(Error::Refused(why.into()))
}

/// A case file as it was made: the page with its scripts, and the data that go into it.
pub(super) type FrozenPage = (String, serde_json::Value);

pub(super) fn page(connection: &Connection, id: usize) -> Result<Option<FrozenPage>> {
    let query = "SELECT page FROM frozen WHERE entry = ?";
    let json =
        connection.query_row(query, [id as i64], |row| row.get::<_, String>(0)).optional()?;
    json.as_deref().map(from_json).transpose()
}

pub(super) fn put_page(connection: &Connection, id: usize, page: &FrozenPage) -> Result<()> {
    connection
        .execute("INSERT OR REPLACE INTO frozen VALUES (?, ?)", (id as i64, to_json(page)))?;
    Ok(())
}

/// With its steps and its page.
pub(super) fn delete(games: &Games, opening: &StoredEntry) -> Result<()> {
    let connection = games.connection;
    connection.execute("DELETE FROM frozen WHERE entry = ?", [opening.id as i64])?;
    connection.execute(
        "DELETE FROM entry WHERE kind = 'step' AND action ->> 'case' = ?",
        [opening.uid],
    )?;
    games.log.delete(opening.id)
}

fn handle(case: &Case) -> String {
    format!("case:{}", case.id)
}

fn start(catalogue: &Catalogue, opening: Opening, (id, uid): (usize, i64)) -> Case {
    let Opening { player, pool, sides, finding, plan, .. } = opening;
    let own = |identity: &Identity| {
        let all = identity.sides.iter().map(|&(place, side)| (&catalogue.listings[place], side));
        let in_pool = all.filter(|(listing, _)| listing.traits.pool.value == pool);
        Vec::from_iter(in_pool.map(|(listing, side)| (listing.number, side)))
    };
    let (label, named) =
        (player.folded(), catalogue.identities.iter().filter(|own| !own.is_anonymous));
    let claims = named.map(|identity| {
        let kept = own(identity).into_iter().filter(|&side| sides.contains(&side_number(side)));
        ((identity.labels.iter().any(|own| own.folded() == label), kept.count()), identity)
    });
    let holder = claims.filter(|&(claim, _)| claim > (false, 0)).max_by_key(|&(claim, _)| claim);
    let Label { name, fide_id, .. } = holder.map_or(player, |(_, identity)| label_of(identity));
    Case {
        id,
        name,
        fide_id,
        pool,
        status: Status::Open,
        under_appeal: false,
        finding,
        plan,
        steps: Vec::new(),
        follow_up: None,
        corrections: Vec::new(),
        later: Vec::new(),
        sides: holder.map(|(_, identity)| own(identity)).unwrap_or_default(),
        known: [sides.iter().map(|side| side / 2).collect(), BTreeSet::new()],
        uid,
    }
}
