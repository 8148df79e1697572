// The players and the games of an event. They need no analysis, and show its findings when there are any.

const number = (value) => ({ text: String(value ?? ""), value });
const nameAt = (at) => EVENT.players[at]?.name ?? "?";
const searchTerms = (player) => [player?.search, player?.fide_id].join(" ");
const pairing = ({ round, players, result }) => [round && `round ${round}`, players.map(nameAt).join(" – "), result].filter(Boolean).join(", ");
const gamesOf = (player) => EVENT.games.filter(({ players }) => players.some((at) => EVENT.players[at]?.key === player.key));

function playersTable(players, live) {
  const row = (player) => [
    { text: player.name, href: playerAddress(player), terms: searchTerms(player) }, number(player.rating), { text: player.junior ? "yes" : "" },
    number(player.games), number(player.performance.points), number(player.performance.rating),
  ];
  return table({ headings: ["Player", ">Rating", "Junior", ">Games", ">Points", ">Performance"], rows: players.map(row), live });
}

function gamesTable(games, live) {
  const row = (game) => [
    number(game.number), number(game.round),
    { text: game.players.map(nameAt).join(" – "), href: eventAddress(["game", game.number]), terms: game.players.map((at) => searchTerms(EVENT.players[at])).join(" ") },
    { text: game.result }, number(game.moves), { text: game.date },
  ];
  return table({ headings: [">Game", ">Round", "Players", "Result", ">Moves", "Date"], rows: games.map(row), live });
}

const staleness = () => !EVENT.is_current && BLOCKS.caution("The latest games are not analysed yet. These findings are from before them.");

async function playersView() {
  const page = await askEvent("field");
  return () => {
    const title = `${EVENT.name}: Players`;
    if (!page) {
      // A pupil has the most games.
      const players = EVENT.settings.unscreened ? EVENT.players.toSorted((a, b) => b.games - a.games) : EVENT.players;
      const lead = EVENT.settings.unscreened ? "Choose a player to rate or to coach." : "Their levels will be here once the games are analysed.";
      const screen = EVENT.settings.unscreened && button("Screen these players too", () => saveSettings({ unscreened: false }));
      return { title, elements: [html("h1", {}, "Players"), BLOCKS.aside(lead), playersTable(players, true), buttons(undoButton(), screen)] };
    }
    usePage(page);
    const others = EVENT.players.filter(({ key }) => !page.keys.includes(key));
    const elements = [
      html("h1", {}, "Players"), staleness(), caution(), blocks(page.overview.filter((block) => !block.heading)),
      others.length > 0 && [html("h2", {}, "Not screened"), playersTable(others)], buttons(undoButton()), closing(),
    ];
    return { title, elements };
  };
}

function gamesView([wanted]) {
  const rounds = [...new Set(EVENT.games.map((game) => game.round))].filter(Boolean).sort((a, b) => a - b);
  const round = wanted ?? String(EVENT.sheet.round ?? "all");
  const choice = (value, text) => html("a", { class: "button", href: eventAddress(["games", value]), "aria-current": String(value) === round && "true" }, text);
  const games = EVENT.games.filter((game) => round === "all" || game.round === Number(round));
  const title = round === "all" ? "All games" : `Games of round ${round}`;
  const elements = [
    html("h1", {}, title), rounds.length > 0 && buttons(rounds.map((own) => choice(own, String(own))), choice("all", "All")),
    BLOCKS.aside("Open a game to play through it, to replace it or to drop it."), gamesTable(games, true),
    buttons(button("Drop several games…", dropDialog), undoButton()),
  ];
  return { title: `${EVENT.name}: ${title}`, elements };
}

// A page comes first without all that needs the engine, which then follows.
const fullPages = new Map();
async function pageAt(path) {
  const name = `${EVENT.name}/${EVENT.revision}/${path}`;
  if (fullPages.get(name)) return fullPages.get(name);
  const outline = await askEvent(path);
  if (outline && !fullPages.has(name)) {
    if (fullPages.size > 50) fullPages.clear();
    fullPages.set(name, null);
    askEvent(`${path}?full=true`).then((page) => {
      fullPages.set(name, page);
      if (view.path === path) shown.revision = -1;
      return refresh();
    }).catch(() => fullPages.delete(name));
  }
  return outline;
}

async function playerView([key, , index]) {
  const player = EVENT.players.find((own) => own.key === key);
  if (!player) throw new Error("there is no such player in this event");
  const path = `player/${encodeURIComponent(player.key)}`;
  const page = await pageAt(path);
  if (index && !page?.games[index]) return gameView([index]);
  return () => {
    if (page) {
      usePage(page);
      const own = pageView(addressParts().slice(2), index ? gameButtons(Number(index)) : [staleness(), playerButtons(player)]);
      const back = own.keys && html("p", { class: "aside back no-print" }, "‹ ", own.trail[0]);
      return { ...own, path, elements: [back, own.elements] };
    }
    const about = [player.rating && `rated ${player.rating}`, player.junior && "junior", count(player.games, "game")];
    const elements = [
      html("h1", {}, player.name), BLOCKS.aside(about.filter(Boolean).join(" · ")),
      !EVENT.settings.unscreened && BLOCKS.text(EVENT.is_current ? "None of this player's games can be screened." : "This player's games are not analysed yet."),
      playerButtons(player), gamesTable(gamesOf(player)),
    ];
    return { title: `${EVENT.name}: ${player.name}`, elements };
  };
}

async function gameView([index]) {
  const path = `game/${Number(index)}`;
  const page = await pageAt(path);
  return () => {
    usePage(page);
    const parts = addressParts();
    const own = gamePage(null, Number(index), Number(parts[parts.lastIndexOf("game") + 2]) || 0, gameButtons(Number(index)));
    return { ...own, path, title: `${EVENT.name}: Game ${index}` };
  };
}
