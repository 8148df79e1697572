//! Whether a game was played over days, where books and often engines are allowed.

use crate::{
    tags::Tags,
    timing::TimingTag,
    words::{has_stem, is_in, latin_words},
};

/// In the Latin alphabet and without accents.
const STEMS: &str = "correspond corrispond korrespond korespond fernschach fernturnier fernpartie \
    remoteschach lechenicher perepisk zaochn postsjakk kirjeshak levelezesi";
const WORDS: &str = "bdf corr corres iccf iecg iecc ficgs email";
const EVENT_PHRASES: &str = "dailychess letsplay postalchess emailchess turnbased";
/// Most of their games take days, but some have a clock.
const SLOW_SITES: &str =
    "chessworld dailychess gameknot itsyourturn queenalice redhotpawn schemingmind";

pub(crate) fn is_correspondence(tags: &Tags) -> bool {
    let words = |name| tags.get(name).map_or(Vec::new(), latin_words);
    let says = |words: &[String]| words.iter().any(|it| is_in(WORDS, it) || has_stem(STEMS, it));
    let is = |name, values| is_in(values, &words(name).concat());
    let site = words("Site");
    // The PGN standard's modes for electronic and paper mail, and the sites of databases.
    let is_stated = tags.has_kind("correspondence")
        || says(&site)
        || says(&words("EventType"))
        || is("Mode", "em pm")
        || is_in("cr lss mail post postal", &site.concat())
        || is("TimeClass", "daily correspondence")
        || tags.get("Link").is_some_and(|link| link.contains("/daily/") || link.contains("iccf."));
    is_stated
        || match tags.known("TimeControl").map(|text| TimingTag::parse(text, true, None)) {
            Some(TimingTag::Correspondence) => true,
            Some(TimingTag::Clock(_)) => false,
            _ => {
                let event = words("Event");
                let is_iccfs = |(name, _): (&str, &str)| name.to_lowercase().contains("iccf");
                says(&event)
                    || says(&words("Source"))
                    || tags.iter().any(is_iccfs)
                    || has_stem(EVENT_PHRASES, &event.concat())
                    || has_stem(SLOW_SITES, &site.concat())
            }
        }
}
