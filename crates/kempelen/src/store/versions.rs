//! From the records of a game to the game.

use std::{cmp::Ordering, collections::HashMap};

use kempelen_games::{Game, Inferred, Player, Relation, Signature, is_placeholder};
use serde::Serialize;
use shakmaty::{ByColor, Color, Position};

use super::{
    action::Labels,
    games::{Derived, StoredGame},
    history::Version,
    slot::{agree, is_same_person},
};
use crate::notation::notation;

/// One respect in which a game was corrected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Revised {
    /// Such as `result`, `round` or `White's rating`.
    pub what: String,
    pub from: String,
    pub to: String,
}

/// The game that the versions in force make, if a file has it. They come in the order of the log.
pub(super) fn current(history: &[Version]) -> Option<Derived> {
    let (files, by_hand): (Vec<_>, Vec<_>) =
        history.iter().filter(|own| own.in_force).partition(|own| own.addition.is_some());
    let (first, by_hand) = (*files.first()?, by_hand.last());
    let mut game = by_hand.map_or_else(|| newest(&files), |own| own.record.game.clone());
    let mut event = None;
    for (place, version) in files.iter().enumerate() {
        let Some(addition) = &version.addition else { continue };
        let is_read_again =
            || files[place + 1..].iter().any(|own| own.source() == version.source());
        if addition.is_followed && is_read_again() {
            continue;
        }
        event = addition.labels.event.clone().or(event);
        if by_hand.is_none_or(|own| own.entry < version.entry) {
            relabel(&mut game, &addition.labels, &version.record.game);
        }
    }
    let elsewhere = files.iter().fold(u8::MAX, |all, own| all & own.record.elsewhere);
    let is_plain = |own: &&Version| {
        let Labels { round, speed, .. } = own.labels();
        own.record.id == first.record.id && round.is_none() && speed.is_none()
    };
    let is_as_told = by_hand.is_none() && files.iter().all(is_plain);
    Some(Derived {
        stored: StoredGame { game, event },
        elsewhere,
        record: first.record.id,
        is_as_told,
    })
}

/// Whether they agree on the moves, the result, the names and the round.
pub(super) fn says_the_same(one: &Game, other: &Game) -> bool {
    (&one.moves, one.result, one.round()) == (&other.moves, other.result, other.round())
        && Color::ALL.iter().all(|&side| one.players[side].name == other.players[side].name)
}

/// Whether a finished record has another result, other moves or other players than its game.
pub(super) fn contradicts(record: &Game, game: &Game) -> bool {
    let is_other = |(own, other): (&Player, &Player)| {
        !is_placeholder(&own.name) && !is_same_person(own, other)
    };
    record.has_result()
        && (record.result != game.result
            || !record.moves.starts_with(&game.moves)
            || record.players.iter().zip(&game.players).any(is_other))
}

/// Whether a record has the moves, the result and the players of a game, as far as it names them.
pub(super) fn has_the_play(record: &Game, game: &Game) -> bool {
    record.result == game.result && has_the_moves_and_players(record, game)
}

fn has_the_moves_and_players(record: &Game, game: &Game) -> bool {
    let is_copy =
        || matches!(Signature::of(record).relation(&Signature::of(game)), Relation::Same(_));
    let is_theirs =
        |(own, other): (&Player, &Player)| is_placeholder(&own.name) || is_same_person(own, other);
    (record.moves == game.moves || is_copy())
        && record.players.iter().zip(&game.players).all(is_theirs)
}

/// Whether a record has the moves, the players and the round of an older one. Another result or tag
/// is no reason to think that a game which was dropped is wanted after all.
pub(super) fn repeats(record: &Game, older: &Game) -> bool {
    !record.has_result()
        || has_the_moves_and_players(record, older)
            && agree(record.round(), older.round())
            && Color::ALL.into_iter().all(|side| record.is_erased(side) == older.is_erased(side))
}

/// What a user would say has changed.
pub(crate) fn revisions(old: &Game, new: &Game) -> Vec<Revised> {
    fn text(value: Option<impl ToString>) -> String {
        value.map_or("none".into(), |value| value.to_string())
    }
    // Where they part, or else where each ends.
    let parting = old.moves.iter().zip(&new.moves).position(|(own, other)| own != other);
    let aspects = |game: &Game| {
        let (mut position, ply) =
            (game.start.clone(), parting.unwrap_or(game.moves.len().saturating_sub(1)));
        game.moves[..ply].iter().for_each(|&m| position.play_unchecked(m));
        let played = text(game.moves.get(ply).map(|&m| notation(&position, m)));
        let moves = if parting.is_some() { played } else { format!("ending with {played}") };
        let mut aspects = vec![
            ("result".to_owned(), text(game.result)),
            ("round".into(), text(game.round())),
            ("moves".into(), moves),
            ("date".into(), text(game.date)),
            ("time control".into(), text(game.time_control)),
            ("speed".into(), game.speed.value.to_string()),
            ("clocks".into(), game.clocks.iter().flatten().count().to_string()),
        ];
        for (side, player) in ["White", "Black"].into_iter().zip(&game.players) {
            aspects.push((side.into(), player.name.clone()));
            aspects.push((format!("{side}'s FIDE ID"), text(player.fide_id)));
            aspects.push((format!("{side}'s rating"), text(player.rating)));
        }
        aspects
    };
    let pairs = aspects(old).into_iter().zip(aspects(new)).filter(|(old, new)| old != new);
    pairs.map(|((what, from), (_, to))| Revised { what, from, to }).collect()
}

/// `labelled` is the record that came with the labels, and was read by the rules of their pool.
fn relabel(game: &mut Game, labels: &Labels, labelled: &Game) {
    if labels.pool.is_some() && game.pool != labelled.pool {
        (game.pool, game.speed) = (labelled.pool, labelled.speed);
    }
    game.speed = labels.speed.map_or(game.speed, Inferred::known);
    labels.round.into_iter().for_each(|round| game.set_round(round));
}

/// A record that only repeats an earlier one is no news, unless its file had said something else in
/// between. So a correction outlasts any file that still has the mistake.
fn newest(files: &[&Version]) -> Game {
    let mut files = files.to_vec();
    files.sort_by_key(|version| version.time());
    let (mut game, mut listed) = (None::<Game>, None);
    let (mut seen, mut said) = (Vec::<&Version>::new(), HashMap::<_, &[&Version]>::new());
    for together in files.chunk_by(|a, b| a.time() == b.time()) {
        let is_news = |version: &&&Version| {
            let own = &version.record;
            let repeats = |other: &&Version| other.record.pgn == own.pgn;
            let agrees = |other: &&Version| says_the_same(&other.record.game, &own.game);
            let is_outdated = || {
                game.as_ref().is_some_and(|game| !says_the_same(game, &own.game))
                    && seen.iter().any(agrees)
            };
            match said.get(&version.source()) {
                Some(before) if before.iter().any(repeats) => false,
                Some(before) => !before.iter().any(agrees) || !is_outdated(),
                None => !seen.iter().any(repeats) && !is_outdated(),
            }
        };
        let news = together.iter().filter(is_news).map(|version| version.record.game.clone());
        if let Some(newer) = news.reduce(|one, other| one.combine(&other)) {
            game = Some(game.map_or(newer.clone(), |older| superseding(newer, &older)));
        }
        for own in together.chunk_by(|a, b| a.source() == b.source()) {
            said.insert(own[0].source(), own);
        }
        seen.extend(together);
        let is_listed = |own: &&&Version| own.addition.as_ref().is_some_and(|own| own.is_listed);
        listed = together.iter().find(is_listed).or(listed);
    }
    let mut game = game.expect("the first record is news");
    for old in listed.iter().flat_map(|version| &version.record.game.players) {
        for player in game.players.iter_mut().filter(|player| is_same_person(player, old)) {
            (player.rating, player.provisional, player.junior) =
                (old.rating, old.provisional, old.junior);
        }
    }
    game
}

/// The newer record is the game, and the older one supplies what that does not say.
fn superseding(mut game: Game, older: &Game) -> Game {
    // A snapshot of a game in progress corrects nothing.
    if !game.has_result() && (older.has_result() || older.moves.starts_with(&game.moves)) {
        return if older.moves.starts_with(&game.moves) {
            older.combine(&game)
        } else {
            older.clone()
        };
    }
    // Nor do the king moves that signal the result.
    let relation = Signature::of(&game).relation(&Signature::of(older));
    if relation == Relation::Same(Ordering::Less) && game.moves.starts_with(&older.moves) {
        game.moves.truncate(older.moves.len());
        game.clocks.truncate(older.moves.len());
    }
    if game.clocks.is_empty() && !older.clocks.is_empty() && game.moves.starts_with(&older.moves) {
        game.clocks.clone_from(&older.clocks);
        game.clocks.resize(game.moves.len(), None);
    }
    game.date = game.date.or(older.date);
    if game.time_control.is_none() && older.time_control.is_some()
        || game.speed.guessed && !older.speed.guessed
    {
        (game.time_control, game.speed) = (game.time_control.or(older.time_control), older.speed);
    }
    if let (None, Some(event)) = (game.event_name(), older.event_name()) {
        game.set_event(event);
    }
    if let (None, Some(round)) = (game.round(), older.round()) {
        game.set_round(round);
    }
    let is_erased = ByColor::new_with(|side| game.is_erased(side));
    for side in Color::ALL.into_iter().filter(|&side| !is_erased[side]) {
        let player = &mut game.players[side];
        let namesake = older.players.iter().find(|old| is_same_person(player, old));
        let is_unnamed = is_placeholder(&player.name)
            && player.fide_id.is_none_or(|id| older.players[side].fide_id == Some(id));
        if let Some(old) = namesake.or(is_unnamed.then_some(&older.players[side])) {
            complete(player, old);
        }
    }
    game
}

fn complete(player: &mut Player, old: &Player) {
    if is_placeholder(&player.name) {
        player.name.clone_from(&old.name);
    }
    if player.rating.is_none() {
        (player.rating, player.provisional) = (old.rating, old.provisional);
    }
    player.fide_id = player.fide_id.or(old.fide_id);
    player.junior |= old.junior;
}
