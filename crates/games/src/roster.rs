use std::collections::{BTreeSet, HashMap};

use crate::{Platform, Player, fold_name, player::is_placeholder};

/// One person, as far as the games tell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(Identity);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Identity {
    Fide(u64),
    Named(Platform, String),
    Anonymous(usize),
}

/// Who is who over a set of games.
///
/// A player is known by FIDE ID, or else by platform and [folded name](fold_name). A game
/// without the ID joins the holder of that name if there is exactly one. Each anonymous side of
/// each game is a player of its own.
///
/// ```
/// use kempelen_games::{Reader, Roster};
///
/// let pgn = r#"[White "Alder, Ann"] [WhiteFideId "123"] 1. e4 *
///              [White "ALDER,ANN"] 1. d4 *"#;
/// let games = Reader::from_text(pgn).games().collect::<Result<Vec<_>, _>>()?;
/// let roster = Roster::of(games.iter().flat_map(|game| game.players.iter()));
/// let id = roster.id(&games[1].players.white);
/// assert_eq!(id, roster.id(&games[0].players.white));
/// assert_eq!(roster.name(&id), "Alder, Ann");
/// # Ok::<(), kempelen_games::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// The FIDE IDs seen with each name.
    holders: HashMap<Identity, BTreeSet<u64>>,
    names: HashMap<PlayerId, String>,
}

impl Roster {
    pub fn of<'a>(players: impl IntoIterator<Item = &'a Player>) -> Self {
        let players: Vec<&Player> = players.into_iter().collect();
        let mut roster = Self::default();
        for player in &players {
            if let Some(id) = player.fide_id {
                roster.holders.entry(by_name(player)).or_default().insert(id);
            }
        }
        for player in players {
            let id = roster.id(player);
            let name = roster.names.entry(id).or_insert_with(|| player.name.clone());
            if *name != player.name && tidiness(&player.name) > tidiness(name) {
                name.clone_from(&player.name);
            }
        }
        roster
    }

    pub fn id(&self, player: &Player) -> PlayerId {
        PlayerId(match player.fide_id {
            Some(id) => Identity::Fide(id),
            None if player.is_anonymous() => Identity::Anonymous(player.seat),
            None => {
                let named = by_name(player);
                let sole =
                    self.holders.get(&named).filter(|ids| ids.len() == 1).and_then(BTreeSet::first);
                sole.map_or(named, |&id| Identity::Fide(id))
            }
        })
    }

    /// The tidiest spelling of the player's name, or `?` for someone not on this roster.
    pub fn name(&self, id: &PlayerId) -> &str {
        self.names.get(id).map_or("?", String::as_str)
    }
}

fn by_name(player: &Player) -> Identity {
    Identity::Named(player.platform, fold_name(&player.name))
}

/// A total order on spellings, so that the choice does not depend on the order of the games.
fn tidiness(name: &str) -> impl Ord {
    let mixed_case = name.contains(char::is_lowercase) && name.starts_with(char::is_uppercase);
    let well_spaced = !name.contains("  ") && !name.contains(" ,");
    (
        !is_placeholder(name),
        mixed_case,
        well_spaced,
        name.contains(", "),
        fold_name(name).len(),
        name,
    )
}
