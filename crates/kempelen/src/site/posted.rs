//! A game as a backend sends it in JSON.

use jiff::Timestamp;
use kempelen_games::{Inferred, Speed, write_pgn};
use serde::Deserialize;
use shakmaty::{Chess, Color};
use utoipa::ToSchema;

use super::{intake::read, signals::MoveSignal};
use crate::Game;

/// A finished game of standard chess, from the usual start.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PostedGame {
    /// Your own. Another record with the same ID corrects this one.
    #[schema(example = "g-1001")]
    pub id: String,
    pub white: PostedPlayer,
    pub black: PostedPlayer,
    /// `1-0`, `0-1` or `1/2-1/2`.
    #[schema(example = "0-1")]
    pub result: String,
    /// In UCI or standard algebraic notation.
    #[schema(example = json!(["f3", "e5", "g4", "Qh4#"]))]
    pub moves: Vec<String>,
    /// The seconds left after each move.
    pub clocks: Option<Vec<f32>>,
    /// In seconds, as in `600+5`.
    #[schema(example = "600+5")]
    pub time_control: Option<String>,
    /// `bullet`, `blitz`, `rapid` or `classical`, if your site has limits of its own.
    #[schema(value_type = Option<String>, example = "rapid")]
    pub speed: Option<Speed>,
    /// By RFC 3339. It gives the games their order.
    #[schema(example = "2026-03-15T14:05:00Z")]
    pub started_at: Option<String>,
    /// The game's page.
    pub url: Option<String>,
    #[serde(default)]
    pub signals: Vec<MoveSignal>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PostedPlayer {
    /// The account's, in which every character counts.
    #[schema(example = "red_owl")]
    pub name: String,
    /// Before the game.
    #[schema(maximum = 65535)]
    pub rating: Option<u16>,
    /// A rating that is provisional, or a junior's, is no evidence.
    #[serde(default)]
    pub provisional: bool,
    #[serde(default)]
    pub junior: bool,
}

impl PostedGame {
    /// By way of PGN, so that both forms are read alike.
    pub(super) fn to_game(&self) -> Result<Game, String> {
        let start = self.started_at.as_deref().map(str::parse::<Timestamp>).transpose();
        let start = start.map_err(|_| "started_at is no time such as 2026-03-15T14:05:00Z")?;
        let [date, time] =
            ["%Y.%m.%d", "%H:%M:%S"].map(|form| start.map(|own| own.strftime(form).to_string()));
        let [white, black] = [&self.white, &self.black].map(|own| {
            own.rating.map(|rating| format!("{rating}{}", if own.provisional { "?" } else { "" }))
        });
        let tags = [
            ("GameId", Some(&self.id)),
            ("White", Some(&self.white.name)),
            ("Black", Some(&self.black.name)),
            ("Result", Some(&self.result)),
            ("WhiteElo", white.as_ref()),
            ("BlackElo", black.as_ref()),
            ("Date", date.as_ref()),
            ("UTCTime", time.as_ref()),
            ("TimeControl", self.time_control.as_ref()),
            ("Link", self.url.as_ref()),
        ];
        let tags = Vec::from_iter(
            tags.into_iter().filter_map(|(name, value)| Some((name, value?.as_str()))),
        );
        let mut head = Vec::new();
        write_pgn(&mut head, &tags, &Chess::new(), &[]).expect("memory takes any text");
        let head = String::from_utf8(head).expect("only text was written");
        let (head, result) = head.split_once("\n\n").expect("an empty line ends the tags");

        let pgn = format!("{head}\n\n{} {result}", self.move_text()?);
        let mut game = read(&pgn).next().ok_or("it has no move")??;
        for (side, own) in Color::ALL.into_iter().zip([&self.white, &self.black]) {
            game.players[side].junior = own.junior;
            if game.players[side].name != own.name {
                return Err(format!(
                    "the name of {side} is empty, or has spaces or signs that cannot be kept"
                ));
            }
        }
        game.speed = self.speed.map_or(game.speed, Inferred::known);
        match game.address().game_id {
            _ if game.moves.len() != self.moves.len() => Err("a move cannot be read".into()),
            Some(id) if id == self.id => Ok(game),
            _ => Err("its ID is empty, or has spaces or signs that cannot be kept".into()),
        }
    }

    fn move_text(&self) -> Result<String, String> {
        let is_plain =
            |m: &String| m.chars().all(|c| c.is_ascii_alphanumeric() || "=+#-".contains(c));
        if !self.moves.iter().all(is_plain) {
            return Err("a move cannot be read".into());
        }
        let Some(clocks) = &self.clocks else { return Ok(self.moves.join(" ")) };
        if clocks.len() != self.moves.len() || !clocks.iter().all(|own| (0.0..1e6).contains(own)) {
            return Err("clocks needs the seconds left after each move".into());
        }
        let timed = self.moves.iter().zip(clocks).map(|(m, seconds)| {
            let whole = *seconds as u32;
            format!(
                "{m} {{[%clk {}:{:02}:{:05.2}]}}\n",
                whole / 3600,
                whole / 60 % 60,
                (seconds % 60.0).min(59.99)
            )
        });
        Ok(timed.collect())
    }
}
