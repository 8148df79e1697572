// A game to step through, with its curves.

const clockText = (seconds) =>
  seconds < 3600
    ? `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`
    : `${Math.floor(seconds / 3600)}:${clockText(seconds % 3600).padStart(5, "0")}`;

// Lines over the plies of a game, with a cursor. Each series is a class and its points.
// Each column is a ply, a height and whether it is marked.
function timeline({ title, plies, heights, ticks, series = [], columns = [], signals = [], marks, go }) {
  const [width, height, left] = [440, 130, 50];
  const [x, y] = [scale([0, Math.max(plies, 1)], [left, width - 8]), scale(heights, [height - 8, 24])];
  const cursor = line(0, 20, 0, height - 4, "cursor");
  const click = ({ clientX, currentTarget }) => {
    const box = currentTarget.getBoundingClientRect();
    go(Math.round(scale([left, width - 8], [0, plies])(((clientX - box.left) * width) / box.width)));
  };
  const element = svg("svg", { class: "plot timeline", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title, click },
    label(0, 12, title, "start", { class: "axis" }),
    ticks.map(([at, text]) => [line(left, y(at), width - 8, y(at), "grid"), label(left - 6, y(at) + 4, text, "end")]),
    series.map(([kind, points]) => curve(points.map(([ply, value]) => [x(ply), y(value)]), kind)),
    columns.map(([ply, value, isMarked]) => line(x(ply), y(0), x(ply), y(value), isMarked ? "column marked" : "column")),
    signals.map(([ply, kind]) => fill(label(x(ply), 28, "▲", "middle", { class: "axis" }), {}, [svg("title", {}, kind)])),
    marks.map((ply) => label(x(ply), height, "★", "middle", { class: "star" })), cursor);
  return { element, show: (ply) => cursor.setAttribute("transform", `translate(${x(ply)})`) };
}

// Scores are for the side that is shown.
function timelines(game, forWhite, { evidence = [], signals }, shared) {
  const pawns = game.evaluations.map(([ply, centipawns]) => [ply, Math.max(-6, Math.min(6, centipawns / (forWhite ? 100 : -100)))]);
  const clocks = game.clocks.map((seconds, place) => [place + 1, seconds]).filter(([, seconds]) => seconds != null);
  const most = Math.max(1, extent(clocks.map(([, seconds]) => seconds))[1]);
  const clockOf = (side) => clocks.filter(([ply]) => (game.offset + ply - 1) % 2 === side);
  const times = game.seconds.map((seconds, place) => [place + 1, seconds]).filter(([ply, seconds]) => seconds != null && (game.offset + ply) % 2 === Number(forWhite));
  const longest = Math.max(1, extent(times.map(([, seconds]) => seconds))[1]);
  const inRun = new Set(evidence.filter(([, , isIn]) => isIn).map(([ply]) => ply));
  return [
    pawns.length > 0 && {
      title: `Pawns for ${forWhite ? "White" : "Black"}, at depth 8`,
      heights: [-6, 6],
      ticks: [[-5, "−5"], [0, "0"], [5, "+5"]],
      series: [["curve", pawns]],
    },
    evidence.length > 0 && {
      title: `Whose move each is more like${inRun.size ? "; a run is drawn thick" : ""}`,
      heights: [-3, 3],
      signals,
      ticks: [[-2, "person"], [0, ""], [2, "engine"]],
      columns: evidence.map(([ply, own, isIn]) => [ply, Math.max(-3, Math.min(3, own / 100)), isIn]),
    },
    times.length > 0 && {
      title: `Time for each of ${forWhite ? "White" : "Black"}'s moves`,
      heights: [0, longest],
      ticks: [0, longest].map((seconds) => [seconds, clockText(seconds)]),
      columns: times.map(([ply, seconds]) => [ply, seconds, inRun.has(ply)]),
    },
    clocks.length > 0 && {
      title: "Time left: White solid, Black dashed",
      heights: [0, most],
      ticks: [0, most].map((seconds) => [seconds, clockText(seconds)]),
      series: [["curve", clockOf(0)], ["curve broken", clockOf(1)]],
    },
  ].filter(Boolean).map((own) => timeline({ ...shared, ...own }));
}

// Returns the page's elements, and what each key does on it. It may be of no player.
function gamePage(player, index, firstPly, extra) {
  const game = DATA.games[index];
  const { uci, san, positions } = replay(game);
  const moments = new Map((DATA.players[player]?.moments ?? []).filter((own) => own.game === index).map((own) => [own.ply, own]));
  const marks = [...moments.keys()].sort((a, b) => a - b);
  let [ply, fromWhite] = [0, playsWhite(player, index) !== Boolean(place.flipped)];

  const [stage, note] = [html("div"), html("div", { class: "note", "aria-live": "polite" })];
  const marked = { evidence: DATA.players[player]?.evidence[index], signals: DATA.players[player]?.signals[index] };
  const curves = timelines(game, playsWhite(player, index), marked, { plies: uci.length, marks, go });
  const moves = san.map((_, at) =>
    html("button", { tabindex: -1, click: () => go(at + 1) }, numbered(game, san, at), moments.has(at + 1) && "★"));
  const list = html("div", { class: "moves" }, moves, html("b", {}, game.result));
  const reveal = () => list.scrollTo(0, (moves[ply - 1]?.offsetTop ?? 0) - list.clientHeight / 2 + 14);

  function go(target) {
    moves[ply - 1]?.removeAttribute("aria-current");
    ply = Math.max(0, Math.min(uci.length, target));
    const [coming, played, seconds] = [moments.get(ply + 1), moments.get(ply), game.clocks[ply - 1]];
    const title = ply ? `${moveNumber(game, ply)} ${san[ply - 1]}` : "The start";
    // A key move is a choice, so its arrows are on the position that faced the player.
    stage.replaceChildren(diagram(positions[ply], { fromWhite, lit: uci[ply - 1], arrows: coming && arrowsOf(coming), description: title }));
    const time = seconds != null && html("span", { class: "aside" }, ` ${clockText(seconds)} left`);
    const remark = (coming && html("b", {}, " · ★ Key move next")) || (played && html("b", {}, " ★ Key move"));
    note.replaceChildren(html("p", {}, html("b", {}, title), time, remark), remark ? choices(coming ?? played) : "");
    moves[ply - 1]?.setAttribute("aria-current", true);
    for (const own of curves) own.show(ply);
    if (!list.isConnected) return;
    reveal();
    keepPly(ply);
  }

  const actions = [
    ["Home", "Start", () => go(0)],
    ["ArrowLeft", "Back", () => go(ply - 1)],
    ["ArrowRight", "Next", () => go(ply + 1)],
    ["End", "End", () => go(uci.length)],
    ["f", "Flip", () => { [fromWhite, place.flipped] = [!fromWhite, !place.flipped]; go(ply); }],
    ...(marks.length ? [["k", "★ Key move", () => go((marks.find((at) => at - 1 > ply) ?? marks[0]) - 1)]] : []),
  ];
  go(firstPly);
  const elements = [
    html("h1", {}, html("bdi", {}, game.names[0]), " – ", html("bdi", {}, game.names[1])),
    html("p", { class: "aside" }, game.about, game.url ? [" · ", siteLink(game.url)] : game.game_id && ` · ID ${game.game_id}`),
    html("div", { class: "game" },
      html("div", { class: "stage" }, stage,
        html("p", { class: "controls no-print" }, actions.map(([, name, click]) => html("button", { click }, name))),
        html("p", { class: "aside wide no-print" }, `Keys: ← and → step, Home and End jump, F flips${marks.length ? ", K finds the next key move" : ""}.`)),
      html("div", { class: "beside" }, list, note, curves.map((own) => own.element)), html("div", {}, extra)),
  ];
  // On a small screen, the board and the moves matter more than what is above them.
  function shown() {
    reveal();
    const [board, below] = [stage, list].map((own) => own.getBoundingClientRect());
    return Math.max(board.bottom + 50, below.bottom) + scrollY > innerHeight ? board.top + scrollY - 8 : 0;
  }
  return { elements, shown, keys: new Map(actions.map(([key, , action]) => [key.toLowerCase(), action])) };
}
