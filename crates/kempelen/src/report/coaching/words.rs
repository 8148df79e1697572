//! The coach's sentences.

use crate::report::row::count;
use crate::{Coaching, Drill, Example, Facts, Habit, HabitFinding, Priority, Standing};

pub(crate) const DRILLS: &str = "You went wrong in each of these. Tap a piece and then its square. Those that stronger players solve and your peers miss come first.";
const TOO_LITTLE: &str = "That is too little to tell a habit from chance: it takes 5 games and 100 unforced moves, and 30 games tell far more.";

/// A habit's title, what a lapse in it is, and what to do about it.
pub(super) fn of(habit: Habit) -> (&'static str, &'static str, &'static str) {
    match habit {
        Habit::HangingPieces => (
            "Hanging pieces",
            "leaving a piece or pawn to be taken",
            "Before you let go of a piece, ask what the opponent can then capture.",
        ),
        Habit::MissedCaptures => (
            "Missed captures",
            "not taking what is there to be won",
            "After each of the opponent's moves, look at every capture that you have.",
        ),
        Habit::AllowedMates => (
            "Mates allowed",
            "walking into a mate in three moves or fewer",
            "Look at each check that the opponent would have, and count your king's free squares.",
        ),
        Habit::MissedMates => (
            "Missed mates",
            "passing up a mate in three moves or fewer",
            "When the other king has few squares, try all your checks first. Drill the mating patterns.",
        ),
        Habit::Forks => (
            "Forks",
            "allowing or missing an attack on two men at once",
            "Keep your pieces guarded, and see where each knight and queen can go next.",
        ),
        Habit::Pins => (
            "Pins",
            "allowing or missing a pin that wins material",
            "Notice what stands in line with a king or queen. A pinned piece guards nothing.",
        ),
        Habit::Skewers => (
            "Skewers",
            "allowing or missing an attack through one piece to another",
            "Keep your king and heavy pieces off one open line.",
        ),
        Habit::DiscoveredAttacks => (
            "Discovered attacks",
            "allowing or missing a move that uncovers a second attack",
            "Follow each rook, bishop and queen through the piece that stands in its way.",
        ),
        Habit::Sacrifices => (
            "Unsound sacrifices",
            "giving a piece for less, with too little to show for it",
            "Give material only when you can see mate or see it come back. Count attackers and defenders first.",
        ),
        Habit::Exchanges => (
            "Exchanges",
            "misjudging what to capture, or whether to",
            "Play each capture out in your head until nothing more can be taken, and then compare the results.",
        ),
        Habit::Conversion => (
            "Converting won games",
            "letting a winning position slip with no tactic to blame",
            "When you are winning, stop the counterplay first, and trade pieces.",
        ),
        Habit::Castling => (
            "Castling",
            "putting it off when it is best, or losing the right",
            "Once you can castle, ask what another move gains that cannot wait.",
        ),
        Habit::Development => (
            "Development",
            "another move when a knight or bishop should come out",
            "Bring out a new knight or bishop before you move the queen, or any piece twice.",
        ),
        Habit::FirstMistakes => (
            "First mistakes",
            "the first of a game (the longer you hold out, the more are usual)",
            "Slow down at the first position that you do not know.",
        ),
        Habit::Blunders => (
            "Blunders",
            "a move that loses over three pawns",
            "Before each move, look for checks and captures: first your own, then the replies.",
        ),
        Habit::PawnStructure => (
            "Pawn structure",
            "doubling or isolating your pawns without need",
            "Before a pawn captures, see whether a piece can, and which pawns it leaves alone.",
        ),
        Habit::Opening => (
            "Opening",
            "a mistake of a pawn or more, up to move 12",
            "Replay these openings up to the mistake, and learn the idea of the better move.",
        ),
        Habit::Middlegame => (
            "Middlegame",
            "a mistake of a pawn or more, after move 12",
            "Ask what the last move threatens, and compare two moves before you choose.",
        ),
        Habit::Endgame => (
            "Endgame",
            "a mistake of a pawn or more, with few pieces left",
            "Play your endings out again against an engine, from before the mistake.",
        ),
    }
}

pub(crate) fn headline(player: &Coaching) -> String {
    let mut parts = vec![count(player.games, "game")];
    parts.extend(
        player.rating.filter(|_| !player.rating_estimated).map(|own| format!("rated {own}")),
    );
    parts.extend(
        player
            .estimate
            .map(|own| format!("playing like {} ({} to {})", own.rating, own.low, own.high)),
    );
    parts.extend(player.rough.then(|| "which is a rough estimate".into()));
    format!("{}; scale: {}", parts.join(", "), player.scale)
}

pub(crate) fn band(player: &Coaching) -> String {
    let band = match player.band {
        Some([low, high]) => format!("Your band is {low} to {high}"),
        None => format!("Your band is taken to be that around {}", player.compared_with),
    };
    format!(
        "{band}. \"Usual\" is how many lapses it makes in the very positions that you had, and the cost is in points. One move can be a lapse in several habits."
    )
}

/// A title, and the sentences under it.
pub(crate) fn priority(priority: &Priority, player: &Coaching) -> (String, Vec<String>) {
    let &Priority { habit, gain, goal, confidence, games, on_squares, .. } = priority;
    let ((title, lapse, remedy), finding) = (of(habit), &player.habits[habit as usize]);
    let sure = match confidence {
        0.95.. => "That gap is almost surely real",
        0.8.. => "That gap is probably real",
        _ => "That gap could be chance",
    };
    let beyond = finding
        .beyond
        .map(|rating| format!(", and the habit is typical of players under {rating}"));
    let sentences = [
        Some(format!(
            "You did it {} in {games} of {}, where a player rated {} would average {goal:.1}.",
            count(finding.lapses, "time"),
            count(player.games, "game"),
            player.goal_rating,
        )),
        priority
            .squares
            .as_ref()
            .map(|squares| format!("Of those, {on_squares} were on {squares}.")),
        Some(format!("{sure}{}.", beyond.unwrap_or_default())),
        Some(match gain {
            ..0.05 => "Closing it is worth little.".into(),
            _ => format!("Closing it is worth about {gain:.1} points in ten games."),
        }),
        fact(habit, player),
        Some(remedy.into()),
    ];
    (format!("{title}: {lapse}."), sentences.into_iter().flatten().collect())
}

/// What went wrong, how it goes on, and the better move.
pub(crate) fn lesson(
    Example { better, missed, explanation, refutation, line, .. }: &Example,
) -> String {
    let (more, first) = if *missed { (line, better) } else { (refutation, explanation) };
    let is_named =
        [" ", ",", "."].iter().any(|end| explanation.contains(&format!("{better}{end}")));
    let mut sentences = vec![explanation.clone()];
    sentences.extend((!first.contains(more.as_str())).then(|| format!("The line is {more}.")));
    sentences.extend((!is_named).then(|| format!("Better is {better}.")));
    sentences.join(" ")
}

pub(crate) fn solved(&Drill { solved, solved_above, .. }: &Drill, goal_rating: u16) -> String {
    let [own, above] = [solved, solved_above].map(|share| 100.0 * share);
    format!(
        "By the model, {own:.0}% of those who play as you do find a good move, and {above:.0}% of players rated {goal_rating}."
    )
}

pub(crate) fn summary(player: &Coaching) -> Vec<String> {
    if !player.enough {
        return [TOO_LITTLE.into()].into_iter().chain(rating_is_missing(player)).collect();
    }
    let titles = |habits: Vec<Habit>| {
        let titles = Vec::from_iter(habits.into_iter().map(|habit| of(habit).0.to_lowercase()));
        (!titles.is_empty()).then(|| titles.join(", "))
    };
    let that_are = |wanted| {
        let own = player.habits.iter().filter(|&&HabitFinding { standing, .. }| standing == wanted);
        titles(own.map(|finding| finding.habit).collect())
    };
    let work = titles(player.priorities.iter().map(|own| own.habit).collect());
    let sentences = [
        Some(work.map_or("No habit stands out as the one to work on.".into(), |own| {
            format!("There is most to win in: {own}.")
        })),
        (!player.priorities.is_empty()).then(|| {
            format!("Each is measured against a player rated {}, which is 200 points over what your moves show.", player.goal_rating)
        }),
        conversion(player),
        that_are(Standing::Lower).map(|own| format!("Typical of a lower band than yours: {own}.")),
        that_are(Standing::Higher)
            .map(|own| format!("Typical of a higher band than yours: {own}.")),
        rating_is_missing(player),
        progress_is_missing(player),
    ];
    sentences.into_iter().flatten().collect()
}

fn rating_is_missing(player: &Coaching) -> Option<String> {
    player.rating_estimated.then(|| match player.rating {
        Some(_) => "The games give no rating, so your band comes from the moves.".into(),
        None => format!("The games give no rating, and too little to estimate one. So you are compared with a player rated {}.", player.compared_with),
    })
}

fn progress_is_missing(player: &Coaching) -> Option<String> {
    player.periods.is_empty().then(|| match player.games - player.dated {
        0 => "Progress would take five games in each of two periods.".into(),
        undated => format!("Progress would take five dated games in each of two periods, and the date is missing in {}.", count(undated, "game")),
    })
}

fn conversion(
    &Coaching { facts: Facts { games_winning, games_converted, .. }, .. }: &Coaching,
) -> Option<String> {
    (games_winning > games_converted + 1).then(|| {
        format!("You were winning in {games_winning} games, and won {games_converted} of them.")
    })
}

fn fact(habit: Habit, player: &Coaching) -> Option<String> {
    let Facts { games_castled, castling_move, .. } = player.facts;
    let in_games = |some: usize| format!("in {some} of {}", count(player.games, "game"));
    let when = |number: Option<f32>| {
        number.map_or(String::new(), |n| format!(", on average at move {n:.0}"))
    };
    Some(match habit {
        Habit::Castling => {
            format!("You castled {}{}.", in_games(games_castled), when(castling_move))
        }
        Habit::Development => format!(
            "Your queen and rooks waited for all the knights and bishops {}.",
            in_games(player.facts.games_minor_pieces_first)
        ),
        Habit::PawnStructure => format!(
            "At half way you had isolated or doubled pawns {}.",
            in_games(player.facts.games_with_weak_pawns)
        ),
        _ => return None,
    })
}
