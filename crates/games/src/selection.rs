use std::collections::BTreeSet;

use wildmatch::WildMatchPattern;

use crate::{
    Game, Platform, Player, fold_name,
    name::{Name, to_ascii},
};

const MAX_SUGGESTIONS: usize = 5;

/// Which players to look at; by default, everyone.
#[derive(Clone, Debug, Default)]
pub struct Selection(Vec<NamePattern>);

type Wildcard = WildMatchPattern<'*', '\0'>;

#[derive(Clone, Debug)]
struct NamePattern {
    text: String,
    folded: Wildcard,
    /// As written but for letter case, for a server's accounts.
    exact: Wildcard,
    /// Without accents, if the pattern has a `*`.
    ascii: Option<Wildcard>,
    name: Name,
}

impl Selection {
    /// Those whose name fits one of the patterns, or everyone without a pattern. `*` stands for
    /// any text; letter case, spacing, commas and full stops do not matter. In a person's name,
    /// nor do accents, order, titles or initials.
    ///
    /// ```
    /// use kempelen_games::Selection;
    ///
    /// assert!(Selection::matching(["alder*"]).includes("Alder, Ann"));
    /// assert!(Selection::matching(["Joerg Gruenwald"]).includes("FM Grünwald, J."));
    /// ```
    pub fn matching(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Selection {
        Selection(patterns.into_iter().map(|text| NamePattern::new(text.as_ref())).collect())
    }

    /// Whether this name is selected.
    pub fn includes(&self, name: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|pattern| pattern.fits(name, None, Platform::Other))
    }

    /// Whether this player is selected: by name or, to tell namesakes apart, by FIDE ID or as
    /// `lichess:NAME` or `chesscom:NAME`.
    pub fn includes_player(&self, player: &Player) -> bool {
        self.includes_identity(&player.name, player.fide_id, player.platform)
    }

    /// The same for the fields of an [`Appearance`](crate::Appearance).
    pub fn includes_identity(&self, name: &str, fide_id: Option<u64>, platform: Platform) -> bool {
        self.0.is_empty() || self.0.iter().any(|pattern| pattern.fits(name, fide_id, platform))
    }

    /// Whether either player of the game is selected.
    pub fn played_in(&self, game: &Game) -> bool {
        game.players.iter().any(|player| self.includes_player(player))
    }

    /// Up to five of these names that a pattern may have meant, the nearest first.
    pub fn suggestions<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
        let near = names.into_iter().filter_map(|name| {
            Some((self.0.iter().filter_map(|pattern| pattern.distance(name)).min()?, name))
        });
        BTreeSet::from_iter(near).into_iter().map(|(_, name)| name).take(MAX_SUGGESTIONS).collect()
    }
}

impl NamePattern {
    fn new(written: &str) -> Self {
        let text = fold_name(written);
        let ascii = Vec::from_iter(text.split([' ', '-']).map(to_ascii)).join(" ");
        // Of "_*" nothing but the wildcard would be left.
        let is_usable = text.contains('*') && ascii.contains(char::is_alphanumeric);
        let ascii = is_usable.then(|| Wildcard::new(&ascii));
        let exact = Wildcard::new_case_insensitive(written.trim().trim_start_matches("server:"));
        Self { folded: Wildcard::new(&text), exact, ascii, name: Name::new(written), text }
    }

    fn fits(&self, name: &str, fide_id: Option<u64>, platform: Platform) -> bool {
        let folded = fold_name(name);
        let id = self.text.strip_prefix("fide:").unwrap_or(&self.text).trim().parse().ok();
        // A pattern for names, such as `l*`, is not one for handles.
        let fits_handle =
            |site| self.text.contains(':') && self.folded.matches(&format!("{site}:{folded}"));
        let fits_name = || self.folded.matches(&folded);
        id.is_some() && id == fide_id
            || match platform {
                Platform::Lichess => fits_name() || fits_handle("lichess"),
                Platform::ChessCom => {
                    fits_name() || fits_handle("chesscom") || fits_handle("chess com")
                }
                Platform::Other => fits_name() || self.fits_person(&Name::new(name)),
                Platform::Server => self.exact.matches(name),
            }
    }

    fn fits_person(&self, name: &Name) -> bool {
        let own = &self.name;
        match &self.ascii {
            // `s*` asks for the start of the name, and not of any word in it.
            Some(ascii) => name.spellings(self.text.contains(' ')).iter().any(|s| ascii.matches(s)),
            None => own.is_same(name) || own.abbreviates(name) || name.abbreviates(own),
        }
    }

    /// The edit distance to a name, if that is near at all.
    fn distance(&self, text: &str) -> Option<usize> {
        let wanted = self.text.rsplit(':').next()?.replace('*', " ");
        let (own, name) = (Name::new(&wanted), Name::new(text));
        let (own_key, key) = (own.key(), name.key());
        let distance = strsim::damerau_levenshtein(&own_key, &key);
        (own.is_similar(&name) || 4 * distance <= own_key.len() && !key.is_empty())
            .then_some(distance)
    }
}
