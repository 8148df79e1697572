use super::{Answer, Request, State, games::Game};

const EARLIEST: i64 = 1_356_998_400_070;

pub fn answer(state: &State, request: &Request) -> Answer {
    let agent = request.headers.get("user-agent").map_or("", String::as_str);
    if agent.is_empty() || ["curl", "ureq", "python"].iter().any(|name| agent.starts_with(name)) {
        return Answer::page(404);
    }
    let accepted = state.token.as_ref().map(|token| format!("Bearer {token}"));
    if request.headers.get("authorization").is_some_and(|sent| Some(sent) != accepted.as_ref()) {
        return Answer::json(401, r#"{"error":"No such token"}"#);
    }
    route(state, request).unwrap_or_else(|| Answer::json(404, r#"{"error":"Not found"}"#))
}

fn route(state: &State, request: &Request) -> Option<Answer> {
    let games = |name: String| state.sources.get(&format!("lichess:{name}"));
    let is_closed = |name: &str| state.closed.contains(&format!("lichess:{}", name.to_lowercase()));
    let parts: Vec<&str> = request.path.strip_prefix("/api/")?.split('/').collect();
    let games: Vec<&Game> = match parts[..] {
        ["user", name] if is_closed(name) => {
            return Some(Answer::json(200, r#"{"disabled":true}"#));
        }
        ["user", name] => {
            games(name.to_lowercase())?;
            return Some(Answer::json(200, format!(r#"{{"id":"{name}"}}"#)));
        }
        ["swiss", id] => {
            let goes_on = games(format!("swiss/{id}"))?.iter().any(Game::is_unfinished);
            let status = if goes_on { "started" } else { "finished" };
            return Some(Answer::json(200, format!(r#"{{"status":"{status}"}}"#)));
        }
        ["games", "user", name] if !is_closed(name) => {
            let Some(games) = select(games(name.to_lowercase())?, request) else {
                return Some(Answer::json(400, r#"{"error":"Time out of range"}"#));
            };
            games
        }
        ["games", "export", "_ids"] => {
            let all = || state.sources.values().flatten();
            let has_id =
                |game: &Game, id| game.tag("Site") == Some(&format!("https://lichess.org/{id}"));
            let ids = request.body.split(',').take(300);
            ids.filter_map(|id| all().find(|game| has_id(game, id))).collect()
        }
        ["tournament", id, "games"] => games(format!("arena/{id}"))?.iter().rev().collect(),
        ["swiss", id, "games"] => games(format!("swiss/{id}"))?.iter().collect(),
        ["broadcast", _, _, round] => {
            let has_round = |(_, rounds): &&(_, Vec<String>)| rounds.iter().any(|it| it == round);
            return Some(overview(state, &state.group.iter().find(has_round)?.0));
        }
        ["broadcast", file] => {
            let id = file.trim_end_matches(".pgn");
            match state.group.iter().find(|(own, _)| own == id) {
                Some(_) if id == file => return Some(overview(state, id)),
                Some((_, rounds)) => {
                    rounds.iter().filter_map(|id| games(format!("round/{id}"))).flatten().collect()
                }
                None if id == file => {
                    return games(format!("broadcast/{id}")).map(|_| overview(state, id));
                }
                None => games(format!("broadcast/{id}"))?.iter().collect(),
            }
        }
        ["broadcast", "round", id] => {
            games(format!("round/{}", id.strip_suffix(".pgn")?))?.iter().collect()
        }
        _ => return None,
    };
    let clocks = request.query.get("clocks").map_or(parts[0] == "broadcast", |it| it == "true");
    let text =
        |game: &&Game| if clocks { game.0.clone() } else { game.without_clocks() } + "\n\n\n";
    Some(Answer::new(200, "application/x-chess-pgn", games.iter().map(text).collect::<String>()))
}

/// What the answers about a tournament and about one of its rounds have in common.
fn overview(state: &State, id: &str) -> Answer {
    let tour = |id: &str| format!(r#"{{"id":"{id}","name":"Section {id}"}}"#);
    let group = match &Vec::from_iter(state.group.iter().map(|(id, _)| tour(id)))[..] {
        [] | [_] => String::new(),
        tours => format!(r#","group":{{"id":"Group001","tours":[{}]}}"#, tours.join(",")),
    };
    Answer::json(200, format!(r#"{{"tour":{}{group}}}"#, tour(id)))
}

/// `None` if a time is earlier than the API allows.
fn select<'a>(games: &'a [Game], request: &Request) -> Option<Vec<&'a Game>> {
    let text = |name| request.query.get(name).map(String::as_str);
    let number = |name| text(name).and_then(|text| text.parse::<i64>().ok());
    if ["since", "until"].into_iter().filter_map(number).any(|time| time < EARLIEST) {
        return None;
    }
    let is_selected = |game: &&Game| {
        let start = game.start_in_milliseconds();
        number("since").is_none_or(|since| start > since)
            && number("until").is_none_or(|until| start < until)
            && text("perfType").is_none_or(|list| list.split(',').any(|it| it == perf_type(game)))
            && (text("ongoing") == Some("true") || !game.is_unfinished())
    };
    let mut games: Vec<&Game> = games.iter().filter(is_selected).collect();
    if text("sort") != Some("dateAsc") {
        games.reverse();
    }
    games.truncate(number("max").map_or(usize::MAX, |max| max as usize));
    Some(games)
}

fn perf_type(game: &Game) -> String {
    if let Some(variant) = game.tag("Variant").filter(|&variant| variant != "Standard") {
        return variant.to_lowercase();
    }
    let seconds = game.tag("TimeControl").and_then(|control| {
        let (base, increment) = control.split_once('+')?;
        Some(base.parse::<u32>().ok()? + 40 * increment.parse::<u32>().ok()?)
    });
    let name = match seconds {
        Some(..30) => "ultraBullet",
        Some(..180) => "bullet",
        Some(..480) => "blitz",
        Some(..1500) => "rapid",
        Some(_) => "classical",
        None => "correspondence",
    };
    name.to_owned()
}
