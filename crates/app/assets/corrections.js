// The buttons that set an event right. All but an erasure can be undone.

// Returns a function that tells where the page's player or game is after a correction, which may
// have given them another name or taken them away.
function whereNext() {
  const [, , kind, key, ...rest] = addressParts();
  const player = kind === "player" && EVENT.players.find((own) => own.key === key);
  const sides = !player ? [] : gamesOf(player).map(({ number, players }) => [number, players.indexOf(EVENT.players.indexOf(player))]);
  const gameOf = (number) => EVENT.games.find((game) => game.number === Number(number));
  return () => {
    if (kind === "game" && !gameOf(key)) return eventAddress(["games"]);
    if (!player) return location.hash;
    const heir = EVENT.players.find((own) => own.key === key) ?? sides.map(([number, side]) => EVENT.players[gameOf(number)?.players[side]]).find(Boolean);
    return eventAddress(heir ? ["player", heir.key, ...(gameOf(rest[1]) ? rest : [])] : ["players"]);
  };
}

// `after` gets the answer once the event is read again, and returns what to tell and perhaps where to go.
async function correct(correction, after, { isFinal } = {}) {
  const next = whereNext();
  const { answer, entries } = await askEvent("correct", correction);
  EVENT = await ask(eventPath());
  const [text, target] = after(answer);
  document.querySelector("dialog")?.close();
  await go(target ?? next());
  tell(text, { action: !isFinal && undoAction(entries) });
}

const playerCalled = (text) => EVENT.players.find(({ handle }) => handle === text.trim());

const merge = (player, into) =>
  correct({ merge: { player: player.handle, into } }, (games) => [`Gave ${count(games, "game")} of ${player.name} to ${playerCalled(into)?.name ?? into}.`]);

const nameList = (id) => html("datalist", { id }, EVENT.players.map(({ name, handle }) => html("option", { value: handle }, name !== handle && name)));

const mergeDialog = (player) =>
  dialog(`Merge or rename ${player.name}`, [
    html("p", {}, "All their games, also later ones, will count under this name. It may be another player's, or a better spelling."),
    field("The name to keep", html("input", { name: "into", required: true, list: "names", autocomplete: "off" })), nameList("names"),
  ], "Merge", (form) => merge(player, form.get("into")));

function pairDialog(pair) {
  const busier = pair[1].games > pair[0].games ? 1 : 0;
  const option = (player, at) =>
    html("label", { class: "tick" }, html("input", { type: "radio", name: "kept", value: at, checked: at === busier }),
      html("span", {}, `${player.name} (${[player.rating, count(player.games, "game")].filter(Boolean).join(", ")})`));
  dialog("Merge two names", [html("p", {}, "All games of both, also later ones, will count under the name that you keep."), pair.map(option)],
    "Merge", (form) => merge(pair[1 - form.get("kept")], pair[form.get("kept")].handle));
}

const splitDialog = (player) =>
  dialog(`Split ${player.name}`, [
    html("p", {}, "If two people share this name, tick the other one's games."),
    gamesOf(player).map((game) => tick(`Game ${game.number}: ${pairing(game)}`, { name: "game", value: game.number })),
    field("The other one's name", html("input", { name: "namesake", required: true, value: `${player.name} (2)`, autocomplete: "off" })),
  ], "Split", (form) => {
    const split = { player: player.handle, games: form.getAll("game").map(Number), namesake: form.get("namesake") };
    return correct({ split }, (games) => [`Gave ${count(games, "game")} of ${player.name} to ${split.namesake}.`]);
  });

const markJunior = (player) =>
  correct({ mark: { player: player.handle, mark: { junior: !player.junior } } }, () =>
    [player.junior ? `${player.name} no longer counts as a junior.` : `${player.name} counts as a junior, so play far above the rating is no evidence.`]);

const ratingDialog = (player) =>
  dialog(`The rating of ${player.name}`, [
    html("p", {}, "It will hold in all their games here, whatever the files and the entry list say."),
    field("Rating", html("input", { name: "rating", type: "number", min: 100, max: 4500, required: true, value: player.rating })),
  ], "Save", (form) =>
    correct({ mark: { player: player.handle, mark: { rating: Number(form.get("rating")) } } }, () => [`${player.name} is now rated ${form.get("rating")}.`]));

// They hold names, in addresses and in searches.
function forgetPlaces() {
  sessionStorage.clear();
  places.clear();
}

function eraseDialog(player) {
  const after = ({ games, warnings }) => {
    forgetPlaces();
    const words = [
      `Erased the player from ${count(games, "game")}.`,
      ...warnings.map(sentence),
      "Your own files, copies and printouts still have the name.",
    ];
    return [words.join(" "), eventAddress(["players"])];
  };
  dialog(`Erase ${player.name}`, [
    html("p", {}, "Their name, ID, ratings, evidence and cases are removed from this event. Their opponents keep the games."),
    html("p", {}, "The name also goes from the entry list, from downloads and from the files in a folder that was followed. Files that wait to be added are discarded."),
    html("p", {}, html("b", {}, "This cannot be undone.")),
  ], "Erase for good", () => correct({ erase: { player: player.handle } }, after, { isFinal: true }));
}

const dropGame = (number) =>
  correct({ drop: { games: [number] } }, () => [`Dropped game ${number}. It stays out, also if its file is added again.`]);

// For a part of a file that does not belong here.
function dropDialog() {
  const groups = new Map();
  for (const { event, round, number } of EVENT.games) {
    const name = [event ?? "No event", round && `round ${round}`].filter(Boolean).join(", ");
    groups.set(name, [...(groups.get(name) ?? []), number]);
  }
  dialog("Drop several games", [
    html("p", {}, "They stay out, also if their file is added again."),
    [...groups].map(([name, numbers]) => tick(`${name}: ${count(numbers.length, "game")}`, { name: "games", value: numbers.join() })),
  ], "Drop", (form) => {
    const games = form.getAll("games").flatMap((numbers) => numbers.split(",")).map(Number);
    return correct({ drop: { games } }, (dropped) => [`Dropped ${count(dropped, "game")}.`, eventAddress(["games"])]);
  });
}

async function replaceDialog(number) {
  const text = html("textarea", { name: "pgn", rows: 14, required: true, spellcheck: "false" }, await askEvent(`pgn/${number}`));
  const change = async ({ target }) => (text.value = await target.files[0].text());
  dialog(`Replace game ${number}`, [
    field("Correct the game here, or paste the right one. The result stands twice: in a tag, and after the moves.", text),
    field("Or take it from a file", html("input", { type: "file", accept: ".pgn,.txt", change })),
  ], "Replace", (form) =>
    correct({ replace: { game: number, pgn: form.get("pgn") } }, () => [`Replaced game ${number}.`]));
}

const playerButtons = (player) =>
  buttons(
    !EVENT.settings.unscreened && linkButton("Case file", eventAddress(["case", "player", player.key])),
    !EVENT.settings.unscreened && caseButtons(player),
    linkButton("Rating", eventAddress(["rating", "player", player.key])),
    linkButton("Coaching", eventAddress(["coaching", "player", player.key])),
    html("span", { class: "gap" }),
    button(player.junior ? "Not a junior" : "Mark as a junior", () => markJunior(player)),
    button("Set rating…", () => ratingDialog(player)),
    button("Merge…", () => mergeDialog(player)),
    player.games > 1 && button("Split…", () => splitDialog(player)),
    button("Erase…", () => eraseDialog(player)));

const gameButtons = (number) => buttons(button("Replace this game…", () => replaceDialog(number)), button("Drop this game", () => dropGame(number)));
