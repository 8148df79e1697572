//! What kind of game it was, and whether a side's moves are evidence of anything.

use std::fmt;

use serde::{Deserialize, Serialize};
use shakmaty::Color;

use crate::{
    Game, Platform, Player, correspondence, fold_name,
    player::side_tag,
    tags::KINDS_TAG,
    words::{is_in, latin_words},
};

/// What sites and apps call their program, in the Latin alphabet and without accents.
const COMPUTERS: &str = "computer computador computadora ordenador ordinateur kompiuter komputer \
    dator tietokone bilgisayar pocitac cpu";
/// Alone, these may be a person's name, or an engine that someone wants screened.
const PROGRAMS: &str = "ai bot bots coach engine robot stockfish komodo fritz";
const LEVELS: &str = "level lvl stufe niveau nivel livello uroven easy medium hard beginner \
    intermediate advanced expert impossible";

/// Why a side of a game is not to be screened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Exclusion {
    InProgress,
    /// Against a site's coach or computer, where hints and takebacks are allowed.
    AgainstComputer,
    /// This side is a declared program.
    Bot,
}

impl fmt::Display for Exclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::InProgress => "the game is in progress",
            Self::AgainstComputer => "the game is against a site's coach or computer",
            Self::Bot => "the player is a declared bot",
        })
    }
}

impl Game {
    pub fn exclusion(&self, side: Color) -> Option<Exclusion> {
        let reasons = [
            (self.is_bot(side), Exclusion::Bot),
            (self.is_against_computer(), Exclusion::AgainstComputer),
            (self.is_in_progress(), Exclusion::InProgress),
        ];
        reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
    }

    /// Whether the record is a snapshot of a game that was still being played.
    ///
    /// People who type in a finished game often leave `*` for its result. So it takes a sign that
    /// a site or an arbiter's program wrote the record: clocks, a time control, a site's address,
    /// or both the round and the day.
    pub fn is_in_progress(&self) -> bool {
        if self.has_result() {
            return false;
        }
        let is_by_program = !self.clocks.is_empty()
            || self.time_control.is_some()
            || self.players.white.platform != Platform::Other
            || self.round().is_some() && self.date.is_some_and(|date| date.day.is_some());
        self.tags.has_kind("live")
            || match self.tags.known("Termination") {
                Some(reason) => reason.eq_ignore_ascii_case("unterminated"),
                None if self.broadcast_name().is_some() => true,
                None => self.tag("Result") == Some("*") && is_by_program,
            }
    }

    /// Whether the site says that the game was not rated.
    pub fn is_casual(&self) -> bool {
        let event = fold_name(self.event().unwrap_or_default());
        let is_online = self.players.white.platform != Platform::Other;
        self.tags.has_kind("casual")
            || is_online && event.split(' ').any(|word| ["casual", "unrated"].contains(&word))
            || event.starts_with("casual ") && event.ends_with(" game")
    }

    /// Whether it is a daily or correspondence game. Such a game has no clocks.
    pub fn is_correspondence(&self) -> bool {
        correspondence::is_correspondence(&self.tags)
    }

    /// Whether the record states how the game ended, if only by a penalty such as `1/2-0`.
    pub fn has_result(&self) -> bool {
        self.result.is_some() || self.tags.known("Result").is_some_and(|result| result != "*")
    }

    /// Makes a change to the tags, after which the game is still of the kinds that it was.
    pub(crate) fn keeping_kinds(&mut self, change: impl FnOnce(&mut Self)) {
        let before = self.kinds();
        change(self);
        if before.iter().any(|kind| !self.kinds().contains(kind)) {
            self.tags.set(&[KINDS_TAG], Some(before.join(" ")));
        }
    }

    fn kinds(&self) -> Vec<&'static str> {
        let kinds = [
            (self.is_in_progress(), "live"),
            (self.is_against_computer(), "computer"),
            (self.is_casual(), "casual"),
            (self.is_correspondence(), "correspondence"),
            (self.is_bot(Color::White), "white-bot"),
            (self.is_bot(Color::Black), "black-bot"),
        ];
        kinds.into_iter().filter_map(|(holds, kind)| holds.then_some(kind)).collect()
    }

    fn is_bot(&self, side: Color) -> bool {
        let says = |(tag, value): (&str, &str)| {
            let text = self.tag(&format!("{}{tag}", side_tag(side)));
            text.is_some_and(|text| text.eq_ignore_ascii_case(value))
        };
        self.tags.has_kind(side.fold_wb("white-bot", "black-bot"))
            || [("Title", "BOT"), ("Type", "program"), ("IsComp", "Yes")].into_iter().any(says)
            || self.players[side].platform == Platform::Server
                && self.players[side].name.ends_with("(C)")
    }

    fn is_against_computer(&self) -> bool {
        let event = latin_words(self.event().unwrap_or_default());
        let event = Vec::from_iter(event.iter().map(String::as_str).filter(|&word| word != "the"));
        let is_named = match event[..] {
            ["computer", "opponent"] => true,
            ["vs", opponent] | ["play" | "game", "vs" | "against" | "with", opponent] => {
                is_in(COMPUTERS, opponent) || is_in(PROGRAMS, opponent)
            }
            _ => false,
        };
        let links = ["Link", "Site"].map(|name| self.tag(name).unwrap_or_default());
        let paths = ["/game/computer/", "/game/coach/", "/play/computer"];
        self.tags.has_kind("computer")
            || is_named
            || links.iter().any(|link| paths.iter().any(|path| link.contains(path)))
            || self.players.iter().any(is_computer)
    }
}

/// By a name such as `Computer`, `Computer (Level 3)` or `Stockfish level 5`.
fn is_computer(player: &Player) -> bool {
    let name = &player.name;
    // On Lichess, anyone may call an account so, and on any site `computer99`.
    let is_account = !name.contains([' ', '('])
        && (player.platform == Platform::Lichess || name.contains(|c: char| !c.is_alphabetic()));
    let words = latin_words(name);
    // Chess.com numbers its programs, and sites mark their bots.
    let is_sites_own = match Vec::from_iter(words.iter().map(String::as_str))[..] {
        ["computer", _, level] => is_in(LEVELS, level),
        ["komodo", level] => {
            player.platform != Platform::Other && level.parse().is_ok_and(|it: u8| it <= 25)
        }
        ["chesskid", "bot"] => true,
        _ => name.to_lowercase().ends_with("(bot)"),
    };
    if is_sites_own && player.platform != Platform::Lichess {
        return true;
    }
    let mut words = words.iter().filter(|word| !is_in("the lichess chesskid", word));
    let Some(first) = words.next().filter(|_| !is_account) else { return false };
    let has_level = words.clone().any(|word| is_in(LEVELS, word));
    (is_in(COMPUTERS, first) || is_in(PROGRAMS, first) && has_level)
        && words.all(|word| is_in(LEVELS, word) || word.parse::<u16>().is_ok())
}
