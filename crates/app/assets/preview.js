// What was understood of the files that wait, with a control to correct each part.

const SPEEDS = [["classical", "Classical"], ["rapid", "Rapid"], ["blitz", "Blitz"], ["bullet", "Bullet"]];
const POOLS = [["fide", "FIDE"], ["lichess", "Lichess"], ["chesscom", "Chess.com"]];
const ENCODINGS = [
  ["", "Unicode (UTF-8)"], ["windows-1252", "Western European"], ["windows-1250", "Central European"],
  ["windows-1251", "Cyrillic"], ["windows-1254", "Turkish"], ["windows-1253", "Greek"], ["windows-1257", "Baltic"],
  ["windows-1255", "Hebrew"], ["windows-1256", "Arabic"], ["windows-1258", "Vietnamese"], ["gbk", "Chinese"],
  ["shift_jis", "Japanese"], ["euc-kr", "Korean"], ["utf-16le", "Unicode (UTF-16)"],
];
const COLUMN_KINDS = [
  ["name", "the name"], ["surname", "the surname"], ["first-name", "the first name"], ["username", "the username"],
  ["fide-id", "the FIDE ID"], ["rating", "the rating"], ["rapid", "the rapid rating"], ["blitz", "the blitz rating"],
  ["born", "the year of birth"], ["age", "the age"], ["junior", "the junior mark"],
  ["provisional", "the provisional mark"], ["remarks", "remarks"], ["ignore", "nothing"],
];

// Kept with the place, so that a reload keeps them too. Those for a file go by its ID.
const choicesOf = (own) => (own.choices ??= { readings: {}, list: { columns: [] }, rounds: {}, players: {} });
const showAgain = () => show().catch(complain);

// `set` gets a key of the reading and its value. `read` tells what the file of this name said.
function readingFields(reading, set, read = {}, name) {
  const asRead = (options, counts = {}, isAssumed) => {
    const found = options.filter(([value]) => counts[value]).map(([, text]) => text).join(" and ");
    return found ? `${found}, ${isAssumed ? "assumed" : "as stated"}` : "As stated";
  };
  const choice = (text, key, options) => field(text, menu(options, reading[key], (value) => set(key, value), { "aria-label": name ? `${text} of ${name}` : text }));
  return [
    choice("Speed", "speed", [["", asRead(SPEEDS, reading.speed ? {} : read.speeds, read.speed_assumed)], ...SPEEDS]),
    choice("Ratings", "pool", [["", asRead(POOLS, reading.pool ? {} : read.pools, read.pool_assumed)], ...POOLS]),
    choice("Encoding", "encoding", ENCODINGS),
  ];
}

// `read` is missing if this file or an earlier one has a fault.
function fileSection(file, read, choices) {
  const holds = read && [
    read.events.length > 2 ? count(read.events.length, "event") : read.events.join("; "),
    [count(read.new, "new game"), read.known > 0 && `${read.known} here already`,
      read.corrected > 0 && `${read.corrected} of those corrected`, read.dropped > 0 && `${read.dropped} of those dropped`].filter(Boolean).join(", "),
  ];
  const change = ({ target }) => {
    if (target.value && target.reportValidity()) choices.rounds[file.id] = Number(target.value);
    else delete choices.rounds[file.id];
    showAgain();
  };
  const rounds = read?.rounds.length > 2 ? `${read.rounds[0]} to ${read.rounds.at(-1)}` : read?.rounds.join(", ");
  const round = html("input", { type: "number", min: 1, max: 99, value: choices.rounds[file.id], placeholder: rounds || "none", "aria-label": `Round of ${file.name}`, change });
  const reading = choices.readings[file.id] ?? {};
  const set = (key, value) => {
    choices.readings[file.id] = { ...reading, [key]: value };
    showAgain();
  };
  return html("div", { class: "file" },
    html("p", {}, html("span", {}, html("b", {}, file.name), (file.is_list ? ["the entry list"] : holds ?? []).filter(Boolean).map((text) => ` · ${text}`)),
      button("Remove", () => discard([file]), { "aria-label": `Remove ${file.name}` })),
    !file.is_list && html("div", { class: "fields" }, field("Round", round), readingFields(reading, set, read, file.name)));
}

// What the event has now, and will have no longer.
function changesSection({ games, ratings }) {
  const stated = ({ rating, junior }) => `${rating ?? "no rating"}${junior ? ", junior" : ""}`;
  const rows = [
    ...games.flatMap(({ number, white, black, differences }) =>
      differences.map(({ what, from, to }, at) => [at ? "" : `Game ${number}: ${white} – ${black}`, what, from, to])),
    ...ratings.map(({ name, from, to }) => [name, from.rating === to.rating ? "junior mark" : "rating", stated(from), stated(to)]),
  ];
  const whole = [games.length > 0 && count(games.length, "game"), ratings.length > 0 && count(ratings.length, "player")].filter(Boolean).join(" and ");
  return rows.length > 0 && html("details", { class: "caution changes", open: rows.length <= 20 },
    html("summary", {}, `This changes ${whole} that the event has already`),
    table({ headings: ["", "What", "Now", "Will be"], rows: rows.map((row) => row.map((text) => ({ text }))) }));
}

function listFields({ rows, columns, chosen, rated, juniors }, { list: reading }) {
  // By its number, since headings may be blank or the same.
  function column([heading, kind], at) {
    const own = chosen.find((choice) => choice.endsWith(`=${at + 1}`));
    // From then on the page names them all, also those that were chosen for the list before.
    const choose = (value) => {
      const others = chosen.filter((choice) => choice !== own && !(value !== "ignore" && choice.startsWith(`${value}=`)));
      [reading.columns, reading.afresh] = [value ? [...others, `${value}=${at + 1}`] : others, true];
      showAgain();
    };
    const found = own ? "as it was found" : kind ?? "not used";
    return field(heading, menu([["", found], ...COLUMN_KINDS], own?.split("=")[0], choose, { "aria-label": `Column ${heading}` }));
  }
  const effect = rated + juniors > 0 ? ` It gives ${count(rated, "player")} a rating, and marks ${count(juniors, "junior")}.` : "";
  return [
    html("h2", {}, "The entry list"),
    rows > 0 && html("p", {}, `It has ${count(rows, "row")}.${effect} The event keeps it for later rounds.`),
    html("div", { class: "fields" }, columns.map(column),
      field("Encoding of the list", menu(ENCODINGS, reading.encoding, (value) => { reading.encoding = value; showAgain(); }, { "aria-label": "Encoding of the list" }))),
  ];
}

// These choices are tried only when the games are added, so that typing is never interrupted.
function playerFields(players, choices) {
  function row(player) {
    const chosen = choices.players[player.handle] ?? {};
    const set = (key, value) => {
      chosen[key] = value === player[key] ? undefined : value;
      if (Object.values(chosen).some((own) => own != null)) choices.players[player.handle] = chosen;
      else delete choices.players[player.handle];
    };
    const input = (key, attributes, read) => html("input", { ...attributes, input: ({ target }) => set(key, read(target)) });
    const name = input("name", { value: chosen.name ?? player.name, list: "players", "aria-label": `Name of ${player.name}` }, (box) => box.value.trim() || undefined);
    const take = (handle) => button(`Same as ${handle}`, () => set("name", (name.value = handle)));
    const rating = input("rating", { type: "number", min: 100, max: 4500, value: chosen.rating ?? player.rating, "aria-label": `Rating of ${player.name}` },
      (box) => (box.value ? Math.max(0, Math.min(9999, Math.round(box.value))) : undefined));
    const junior = input("junior", { type: "checkbox", checked: chosen.junior ?? player.junior, "aria-label": `${player.name} is a junior` }, (box) => box.checked);
    return [
      { content: name }, { content: html("label", { class: "unit" }, html("span", {}, "Rating "), rating) },
      { content: html("label", { class: "unit" }, html("span", {}, "Junior "), junior) },
      { content: player.is_new && (EVENT.games.length > 0 || player.like.length > 0) && [EVENT.games.length > 0 && "New here. ", player.like.map(take)] },
    ];
  }
  const fresh = players.filter((player) => player.is_new);
  const known = players.filter((player) => !player.is_new);
  const part = (own) => table({ headings: ["Name", "Rating", "Junior", ""], rows: own.map(row) });
  const handles = new Set([...EVENT.players, ...players].map(({ handle }) => handle));
  return [
    html("h2", {}, count(players.length, "player")),
    html("p", { class: "aside" }, "Type over a name to correct it, or to merge it with another. Play far above a junior's rating does not count against them."),
    html("datalist", { id: "players" }, [...handles].map((value) => html("option", { value }))),
    fresh.length > 0 && part(fresh),
    known.length > 0 && html("details", {}, html("summary", {}, `${known.length} who have played here before`), part(known)),
  ];
}

function previewSection(preview) {
  const [choices, shownFiles] = [choicesOf(place), HOME.waiting.map(({ id }) => id)];
  async function add() {
    const { answer: { files, list: own }, entries } = await askEvent("add", { ...choices, files: shownFiles });
    const sum = (key) => files.reduce((total, file) => total + file[key], 0);
    delete place.choices;
    EVENT.revision = -1;
    await go(eventAddress([]));
    const games = files.length > 0 && `Added ${count(sum("new"), "game")}${sum("corrected") ? `, and corrected ${sum("corrected")}` : ""}.`;
    tell([games, own && "The entry list is kept for all rounds."].filter(Boolean).join(" "), { action: undoAction(entries) });
  }
  const cancel = () => {
    delete place.choices;
    return discard(HOME.waiting);
  };
  const advice = /did not decode/.test(preview.problem) && " Choose an encoding below under which the names look right.";
  const warnings = preview.warnings.map((text) => html("li", {}, sentence(text)));
  return [
    html("h1", {}, "Is this right?"),
    html("p", { class: "aside" }, "Nothing is added until you say so."),
    preview.problem && html("p", { class: "problem", role: "alert" },
      sentence(advice ? preview.problem.replace(/(did not decode).*/, "$1") : preview.problem), advice),
    HOME.waiting.map((file) => fileSection(file, preview.files.find(({ id }) => id === file.id), choices)),
    changesSection(preview),
    warnings.length > 0 && html("details", { class: "caution", open: warnings.length <= 6 },
      html("summary", {}, `${count(warnings.length, "thing")} to check`), html("ul", {}, warnings.slice(0, 200))),
    buttons(button("Add to the event", add, { class: "main", disabled: Boolean(preview.problem) }), button("Cancel", cancel)),
    preview.list && listFields(preview.list, choices),
    preview.players.length > 0 && playerFields(preview.players, choices),
    preview.players.length > 12 && buttons(button("Add to the event", add, { class: "main" })),
    dropZone("Drop more files here"),
  ];
}
