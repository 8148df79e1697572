// The round sheet: whom to watch, and what to check before the next round.

// On paper each list has at most so many entries, so that the sheet is one page.
const PRINTED = { flagged: 12, rounds: 2, names: 20, pairs: 3, reasons: 3 };

function capped(entries, most, more) {
  entries.slice(most).forEach((entry) => entry.classList.add("no-print"));
  return [entries, entries.length > most && more(`and ${entries.length - most} more, which the screen shows`)];
}

const list = (items, most) => items.length > 0 && html("ul", { class: "checks" }, capped(items, most, (text) => html("li", { class: "only-print" }, text)));
const item = (content, ...actions) => html("li", {}, html("span", {}, content), actions.length > 0 && html("span", { class: "buttons no-print" }, actions));
const playerLink = (player) => html("a", { href: playerAddress(player) }, player.name);

function names(players, most) {
  const entries = players.map((player, order) => html("span", {}, order > 0 && "; ", playerLink(player)));
  return capped(entries, most, (text) => html("span", { class: "only-print inline" }, ` ${text}`));
}

// A sheet that lies open on a desk is not seen, so it counts only once the arbiter does something on it.
function markSeen() {
  if (!view.unseen || !EVENT) return;
  // If it fails, the same players are new once more.
  askEvent("seen", view.unseen).catch(() => {});
  view.unseen = null;
}
for (const kind of ["pointerdown", "keydown", "beforeprint"]) addEventListener(kind, markSeen);

function watchTable(players, most) {
  const row = (player) => [
    { text: player.name, href: playerAddress(player) },
    { text: player.rating },
    { text: player.level, level: player.level },
    { text: player.rarity },
    { text: player.advice, content: html("span", { class: "advice" }, player.advice) },
  ];
  const element = table({ headings: ["Player", ">Rating", "Level", ">Rarity", "What to do next"], rows: players.map(row) });
  element.classList.add("watched");
  return [element, capped([...element.querySelectorAll("tbody tr")], most, (text) => html("p", { class: "only-print" }, text))[1]];
}

function watchSection() {
  const { findings } = EVENT;
  if (!findings) return [html("h2", {}, "Newly flagged"), BLOCKS.caution("The games are not analysed yet, so nothing can be said of any player.")];
  const fresh = findings.players.filter((player) => player.is_new);
  const earlier = findings.players.filter((player) => !player.is_new);
  const unjudged = ({ why, keys }) =>
    item([html("b", {}, `${sentence(why)} `), names(EVENT.players.filter(({ key }) => keys.includes(key)), PRINTED.names)]);
  return [
    staleness(),
    html("h2", {}, "Newly flagged"),
    fresh.length > 0 ? watchTable(fresh, PRINTED.flagged) : html("p", {}, "Nobody is newly flagged since you last saw this sheet."),
    earlier.length > 0 && [html("h2", {}, "Flagged before"), watchTable(earlier, Math.max(PRINTED.flagged - fresh.length, 2))],
    html("p", { class: "aside" }, [
      findings.players.length > 0 && "Rarity is how many honest players score as high in an event. It is evidence, not a verdict.",
      ...findings.notes.map(plain),
      "An ordinary result clears nobody.",
    ].filter(Boolean).join(" ")),
    findings.unjudged.length > 0 && [html("h2", {}, "Not measured"), list(findings.unjudged.map(unjudged), PRINTED.reasons)],
  ];
}

function gameChecks() {
  const { empty_rounds, crowded_rounds, absences, doubled } = EVENT.sheet;
  const isFull = (EVENT.findings?.players.length ?? 0) + 2 * (EVENT.findings?.unjudged.length ?? 0) + doubled.length + EVENT.sheet.alike.length > 4;
  const gameLink = (number) => {
    const game = EVENT.games.find((own) => own.number === number);
    return [html("a", { href: eventAddress(["game", number]) }, `Game ${number}`), ` (${pairing(game)}, ${count(game.moves, "move")})`];
  };
  const rounds = (numbers) => `round${numbers.length > 1 ? "s" : ""} ${numbers.join(", ")}`;
  const absent = ({ round, players }) => item([html("b", {}, `No game in round ${round}: `), names(players.map((at) => EVENT.players[at]), PRINTED.names * (isFull ? 1 : 3))]);
  const isLatest = ({ round }) => round === EVENT.sheet.round;
  const earlier = absences.filter((own) => !isLatest(own));
  const lists = [
    list([
      empty_rounds.length > 0 && item(`There are no games of ${rounds(empty_rounds)}.`),
      crowded_rounds.length > 0 && item(`Most players have several games in ${rounds(crowded_rounds)}. If a file has the wrong round, add it again and set its round in the preview.`),
    ].filter(Boolean), 2),
    list(doubled.map(({ games, why }) =>
      item([gameLink(games[0]), " and ", gameLink(games[1]), `. ${why}`], games.map((number) => button(`Drop ${number}`, () => dropGame(number))))), PRINTED.pairs),
    list(absences.filter(isLatest).map(absent), 1),
    earlier.length > 0 && html("details", { class: !isFull && "no-print", open: place.showsEarlier, toggle: ({ target }) => (place.showsEarlier = target.open) },
      html("summary", {}, `Some players have no game in ${rounds(earlier.map(({ round }) => round).reverse())}`), list(earlier.map(absent), PRINTED.rounds)),
    !isFull && earlier.length > 0 && html("div", { class: "only-print" }, list(earlier.map(absent), PRINTED.rounds)),
    absences.length > 0 && html("p", { class: "aside" }, "A bye, a forfeit or a withdrawal explains that too. Otherwise the game is missing, or could not be read."),
  ];
  const unknown = EVENT.sheet.round == null && "The games have no round numbers, so missing games cannot be told.";
  return lists.some(Boolean) ? lists : html("p", {}, unknown || "No game is missing or doubled.");
}

function nameChecks() {
  const about = (player) => [playerLink(player), ` (${[player.rating, count(player.games, "game")].filter(Boolean).join(", ")})`];
  const pairs = EVENT.sheet.alike.map((pair) => pair.map((at) => EVENT.players[at]));
  return [
    list(pairs.map((pair) => item([about(pair[0]), " and ", about(pair[1])], button("Merge…", () => pairDialog(pair)))), PRINTED.pairs) ||
      html("p", {}, "No two names look like one person's."),
    list(EVENT.sheet.identities.map((text) => item(html("span", { class: "aside" }, text))), 2),
  ];
}

function sheetView() {
  const { round, games } = EVENT.sheet;
  const title = round ? `Round ${round}` : "The latest games";
  const now = new Date().toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
  return {
    title: `${EVENT.name}: ${title}`,
    footer: `${EVENT.name}: ${title} · Confidential`,
    unseen: EVENT.findings && EVENT.revision,
    elements: html("div", { class: "sheet" },
      html("h1", {}, title),
      html("p", { class: "aside" }, `${EVENT.name} · ${count(games, "game")}, and ${EVENT.games.length} in all · ${count(EVENT.players.length, "player")} · ${now}`),
      !HOME.engine && html("p", { class: "caution" }, "No chess engine takes part, so this is the weaker screen. ",
        html("a", { class: "no-print", href: "#" }, "How to get one")),
      watchSection(),
      html("h2", {}, "Games missing or doubled"), gameChecks(),
      html("h2", {}, "Names that may be one person"), nameChecks(),
      buttons(linkButton("Add the next round", eventAddress(["add"]), "main"), undoButton())),
  };
}
