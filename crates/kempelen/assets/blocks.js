// The blocks that pages are made of. `player` is a place in the list of players.

const BLOCKS = {
  heading: (text) => html("h2", {}, text),
  text: (text) => html("p", {}, text),
  list: (lines) => html("ul", {}, lines.map((line) => html("li", {}, line))),
  aside: (text) => html("p", { class: "aside" }, text),
  caution: (text) => html("p", { class: "caution" }, text),
  terms: (terms) => html("dl", {}, terms.map(([term, text]) => [html("dt", {}, term), html("dd", {}, text)])),
  table,
  plot,
  ruler,
  drills,
  break: () => html("div", { class: "new-page" }),
  unprinted: (own, player) => html("div", { class: "no-print" }, blocks(own, player)),
  moves: (_, player) =>
    html("div", { class: "only-print" }, html("h2", {}, "The games"), isFlagged(player) && BLOCKS.aside("★ marks a key move."),
      html("div", { class: "scores" }, DATA.players[player].games.map(([index]) => scoreSheet(player, index)))),
  moments: ([from, to], player) =>
    html("div", { class: "moments" }, DATA.players[player].moments.slice(from, to).map((moment) => momentCard(moment, player))),
};

const blocks = (list, player) =>
  list.flatMap(Object.entries).map(([kind, content]) => BLOCKS[kind](content, player));

const isFlagged = (player) => ["watch", "review"].includes(DATA.players[player].level);

const playsWhite = (player, index) => DATA.players[player]?.games.find(([own]) => own === index)[1] ?? true;

function momentCard(moment, player) {
  const { game: index, ply, opponent } = moment;
  const game = DATA.games[index];
  const title = `Game ${index} against ${opponent}`;
  const options = { fromWhite: playsWhite(player, index), arrows: arrowsOf(moment), description: title };
  return html("figure", { class: "moment" },
    html("a", { href: address({ player, game: index, ply: ply - 1 }) }, diagram(replay(game).positions[ply - 1], options), title),
    html("figcaption", {}, choices(moment)));
}

function scoreSheet(player, index) {
  const game = DATA.games[index];
  const keyMoves = new Set(DATA.players[player].moments.filter((own) => own.game === index).map((own) => own.ply));
  const moves = game.san.split(" ").map((_, place, san) => numbered(game, san, place) + (isFlagged(player) && keyMoves.has(place + 1) ? "★" : ""));
  return html("p", {}, html("b", {}, `Game ${index}: `, html("bdi", {}, game.names[0]), " – ", html("bdi", {}, game.names[1])),
    ` ${moves.join(" ")} `, html("b", {}, game.result));
}

function arrowsOf({ played, engine }) {
  const differs = engine[0].uci !== played.uci;
  return [[played.uci, "played"], ...(differs ? [[engine[0].uci, "engine"]] : [])];
}

// What was played, what people play, and what the engine prefers.
function choices({ rating, played, people, engine, remark }) {
  const share = (choice) =>
    html("li", {}, html("span", {}, choice.notation),
      html("span", { class: "share" }, html("span", { style: `width: ${100 * choice.probability}%` })), choice.share);
  const listed = people.some((choice) => choice.uci === played.uci) ? people : [...people, played];
  const arrowKey = (kind) => svg("svg", { class: `arrow key ${kind}`, viewBox: "0 0 36 12", "aria-hidden": true }, line(0, 6, 36, 6));
  const differs = engine[0].uci !== played.uci;
  return html("div", { class: "choices" },
    html("p", {}, arrowKey("played"), "Played: ", html("b", {}, played.notation)),
    html("p", {}, arrowKey(differs ? "engine" : "played"), "Engine: ", html("b", {}, engine[0].notation),
      html("span", { class: "aside" }, ` ${engine[1]}`)),
    html("p", { class: "aside" }, `Players rated ${rating}, by the model:`),
    html("ul", {}, listed.map(share)),
    remark && html("p", {}, remark));
}
