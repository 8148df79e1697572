//! Takes out of a game what tells who played it, and what a reader has no need to know.

use shakmaty::Color;

use crate::{
    Game, Platform, address::IDS, pace::control_tag, player::side_tag, tags::Tags,
    timing::TimingTag,
};

/// Tags that lead to the game's page on a site.
const TRACES: [&str; 6] = ["Site", "Link", "GameURL", "LichessURL", "UTCDate", "UTCTime"];

/// Other values are free text, and often name the winner.
const TERMINATIONS: [&str; 5] =
    ["normal", "time forfeit", "abandoned", "adjudication", "unterminated"];

/// A time control with other words of three letters or more is written afresh, without them.
const CONTROL_WORDS: &str = "min mins minute minutes sec secs second seconds hour hours day days \
    move moves inc increment delay for per from then with plus and the rest game starting";

impl Game {
    /// Calls one side `name`, and drops its ID, its title, its junior mark, all free text but the
    /// event's name, and all that leads to the game's page. Its rating stays.
    #[doc(hidden)]
    pub fn conceal(&mut self, side: Color, name: &str) {
        self.keeping_kinds(|game| {
            let mut tags = game.essential_tags(&[!side]);
            // The site sets how clocks are read.
            let site = match game.players[side].platform {
                Platform::Lichess => "lichess.org",
                Platform::ChessCom => "Chess.com",
                Platform::Other | Platform::Server => "?",
            };
            tags.set(&["Site"], Some(site));
            let player = &mut game.players[side];
            (player.name, player.fide_id, player.junior) = (name.to_owned(), None, false);
            game.replace_tags(tags);
        });
    }

    /// Makes one side anonymous for good: no other record of the game
    /// [brings its name back](Game::combine).
    pub fn erase(&mut self, side: Color) {
        self.conceal(side, "?");
        self.tags.set(&[erased_tag(side)], Some(1));
    }

    pub fn is_erased(&self, side: Color) -> bool {
        self.tags.get(erased_tag(side)).is_some()
    }

    /// Leaves what it takes to screen `subject` again and to find the game. Free text other than
    /// the names and the event goes, and so does the opponent's junior mark.
    pub fn strip(&mut self, subject: Color) {
        self.keeping_kinds(|game| {
            let mut tags = game.essential_tags(&Color::ALL);
            for name in TRACES.into_iter().chain(IDS) {
                tags.set(&[name], game.tags.known(name).filter(|text| is_trace(name, text)));
            }
            game.players[!subject].junior = false;
            game.replace_tags(tags);
        });
    }

    /// The same for both players of a game of the user's own site, which knows it by this ID.
    #[doc(hidden)]
    pub fn keep_for_a_site(&mut self, id: &str) {
        let (is_junior, url) = (self.players.black.junior, self.address().url);
        self.players.iter_mut().for_each(|player| player.fide_id = None);
        self.strip(Color::White);
        self.players.black.junior = is_junior;
        self.remove_address();
        self.tags.set(&["GameId"], Some(id));
        self.tags.set(&["Link"], url);
    }

    /// The tags that no field stands for, with the titles of these sides.
    fn essential_tags(&self, titled: &[Color]) -> Tags {
        let mut tags = Tags::default();
        let round = Vec::from_iter(self.round_numbers().iter().map(u32::to_string)).join(".");
        tags.set(&["Event"], self.event_name());
        tags.set(&["Round"], Some(round).filter(|round| !round.is_empty()));
        let mut keep = |name: &str, is_plain: &dyn Fn(&str) -> bool| {
            tags.set(&[name], self.tags.known(name).filter(|text| is_plain(text)));
        };
        keep("Termination", &|text| TERMINATIONS.contains(&text.to_lowercase().as_str()));
        keep("Result", &|text| !text.contains(char::is_alphabetic));
        for name in ["TimeControl", control_tag(Color::White), control_tag(Color::Black)] {
            keep(name, &is_plain_control);
        }
        for &side in titled {
            keep(&format!("{}Title", side_tag(side)), &|text| text.len() <= 3);
        }
        for side in Color::ALL {
            tags.set(&[erased_tag(side)], self.is_erased(side).then_some(1));
            let berserk = format!("{}Berserk", side_tag(side));
            tags.set(&[&berserk], self.is_berserk(side).then_some(true));
        }
        tags
    }

    /// The fields supply the other tags.
    fn replace_tags(&mut self, tags: Tags) {
        self.tags = tags;
        self.tags = self.current_tags();
        self.variations.texts.clear();
    }
}

fn is_plain_control(text: &str) -> bool {
    let is_known = |word: &str| {
        word.len() < 3 || CONTROL_WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word))
    };
    text.split(|c: char| !c.is_alphabetic()).all(is_known)
        && !matches!(TimingTag::parse(text, true, None), TimingTag::Unreadable)
}

fn is_trace(name: &str, text: &str) -> bool {
    if name.starts_with("UTC") {
        !text.contains(char::is_alphabetic)
    } else {
        IDS.contains(&name) || text.contains('.') && !text.contains(' ')
    }
}

fn erased_tag(side: Color) -> &'static str {
    side.fold_wb("KempelenWhiteErased", "KempelenBlackErased")
}
