//! The letter that tells a player of a case: one page, with no scripts.

use kempelen_games::Date;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{finding::FrozenGame, record::Case, step::Signed};
use crate::{
    error::{Error, Result},
    report::screening::plain,
    text::count,
};

const STYLE: &str = include_str!("../../assets/letter.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
/// More would not fit the page.
const MOST_GAMES: usize = 14;

/// Who writes to the player, and where the answer goes.
#[derive(Clone, Debug)]
pub struct Letter {
    /// Its text is the address for the answer.
    signed: Signed,
    reply_by: Option<Date>,
}

impl Letter {
    /// Without an address to `reply_to`, the player is asked to answer the `author`.
    /// The date to `reply_by` may be empty too.
    pub fn new(author: &str, reply_to: &str, reply_by: &str) -> Result<Letter> {
        let reply_by = (!reply_by.is_empty()).then(|| reply_by.parse()).transpose();
        let reply_by = reply_by.map_err(|_| {
            Error::Usage("the last day for a reply is a date such as 2027-03-01".into())
        })?;
        Ok(Letter { signed: Signed::new(author, reply_to)?, reply_by })
    }
}

impl Case {
    /// A web page that names nobody else, and has none of the case's notes.
    pub fn letter(&self, Letter { signed, reply_by }: &Letter) -> String {
        let (title, games) = ("A question about your games", &self.finding.games);
        let all = Vec::from_iter(games.iter().chain(&self.later));
        let (earlier, shown) = all.split_at(all.len().saturating_sub(MOST_GAMES));
        let to = if signed.text.is_empty() { &signed.author } else { &signed.text };
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (title) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    p.aside { "Confidential · " (jiff::Timestamp::now().strftime("%Y-%m-%d")) }
                    h1 { (title) }
                    p { "To " bdi { (self.name) } }
                    p {
                        "We check games with a program that compares the moves with those of people and of chess engines. On "
                        (self.opened()) " we opened a case about " (count(games.len(), "game")) " of yours, and we would like to hear from you."
                    }
                    h2 { "What was found" }
                    ul {
                        @for sentence in &self.finding.sentences { li { (sentence) } }
                        @if let Some(own) = self.follow_up.as_ref().filter(|own| !own.games.is_empty()) {
                            li { (plain::follow_up(own)) }
                        }
                        @for sentence in &self.corrections { li { (sentence) } }
                    }
                    h2 { "What it does not mean" }
                    p {
                        "This letter is not an accusation, and a program decides nothing. The first figure above is not the chance that you are honest. \
                        Among many honest players, some will reach it. Deep preparation, a rating that lags behind your strength, or a wrong record \
                        of a game can each explain a finding."
                    }
                    h2 { "How to answer" }
                    p {
                        "Please write to " bdi { (to) } @if let Some(date) = reply_by { " by " (date) } ". \
                        Tell us how you prepared and where you played, whether anyone else could use your account, and whether any game below is \
                        wrong or not yours. Ask for the case file if you want all of the evidence, and take advice if you wish. \
                        Your answer is kept with the case, for whoever decides it or hears an appeal."
                    }
                    p { bdi { (signed.author) } }
                    h2 { "The games" }
                    ul.games { @for game in shown { li { (line(game)) @if self.later.contains(game) { " (a later game)" } } } }
                    @if !earlier.is_empty() {
                        p.aside { "The case file also lists " (count(earlier.len(), "earlier game")) "." }
                    }
                }
            }
        };
        page.into_string()
    }
}

fn line(FrozenGame { index, date, round, address }: &FrozenGame) -> Markup {
    html! {
        "Game " (index)
        @if let Some(round) = round { ", round " (round) }
        @if let Some(date) = date { ", " (date) }
        @if let Some(url) = &address.url { ": " a href=(url) { (url) } }
        @else if let Some(id) = &address.game_id { ": " (id) }
    }
}
