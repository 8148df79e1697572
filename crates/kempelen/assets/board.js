// Positions and their diagrams. The moves are known to be legal, so they need only be carried out.

const FOOT = "M10 38v-3q0-2 2-2h21q2 0 2 2v3z";
// On a square of 45 units: the outline, and any lines within it.
const PIECES = {
  p: ["M13 38v-2q6-4 7-11h-4v-2l3-2a6 6 0 1 1 7 0l3 2v2h-4q1 7 7 11v2z"],
  r: [`M14 33l1.5-15-3.5-3v-7h5v3h3v-3h5v3h3v-3h5v7l-3.5 3 1.5 15z${FOOT}`, "M16 18h13"],
  n: [`M14 33q0-5 7-11-3 0-6 2l-3 2q-4 0-4-4l7-10v-5l4 3q15 1 14 23z${FOOT}`, "M17 15v.5"],
  b: [`M16 33l2-5q-9-8 3-18a2.5 2.5 0 1 1 3 0q12 10 3 18l2 5z${FOOT}`, "M26 15l-4 6M18.5 28h8"],
  q: [`M13 33l-6-20 8 9v-13l5 11 2.5-14 2.5 14 5-11v13l8-9-6 20z${FOOT}`, "M14 28h17"],
  k: [`M14 33q-10-11-4-16 5-4 11 2v-7h-3.5v-3h3.5v-4h3v4h3.5v3h-3.5v7q6-6 11-2 6 5-4 16z${FOOT}`, "M22.5 20v8M13 28h19"],
};

// Squares count from a8, as in a FEN.
const square = (name) => "abcdefgh".indexOf(name[0]) + 8 * (8 - Number(name[1]));
const ends = (uci) => [square(uci), square(uci.slice(2))];
const isWhite = (piece) => piece < "a";

function afterMove(before, uci) {
  const [squares, [from, to]] = [[...before], ends(uci)];
  const [piece, files] = [before[from], (to % 8) - (from % 8)];
  if (/p/i.test(piece) && files && before[to] === ".") squares[from + files] = ".";
  // In Chess960 a king castles onto its own rook, and the two end where they do in chess.
  const rook = isWhite(piece) ? "R" : "r";
  if (/k/i.test(piece) && (before[to] === rook || Math.abs(files) === 2)) {
    const rank = from - (from % 8);
    squares[from] = squares[before[to] === rook ? to : rank + (files > 0 ? 7 : 0)] = ".";
    [squares[rank + (files > 0 ? 6 : 2)], squares[rank + (files > 0 ? 5 : 3)]] = [piece, rook];
    return squares.join("");
  }
  const promoted = uci[4] && (isWhite(piece) ? uci[4].toUpperCase() : uci[4]);
  [squares[from], squares[to]] = [".", promoted || piece];
  return squares.join("");
}

// A game's moves, and the position after each number of plies.
function replay(game) {
  const [uci, san] = [game.uci, game.san].map((moves) => moves.split(" ").filter(Boolean));
  const positions = [game.start.replaceAll("/", "").replace(/\d/g, (empty) => ".".repeat(empty))];
  for (const move of uci) positions.push(afterMove(positions.at(-1), move));
  return { uci, san, positions };
}

// "12." or "12…", for the ply that counts from 1.
function moveNumber(game, ply) {
  const plies = game.offset + ply - 1;
  return `${Math.floor(plies / 2) + 1}${plies % 2 ? "…" : "."}`;
}

// "12.Nf3", or "Nc6" unless Black's move is the first.
function numbered(game, san, place) {
  const number = moveNumber(game, place + 1);
  return (place === 0 || number.endsWith(".") ? number : "") + san[place];
}

// `lit` is a move whose squares are marked, and each arrow a move with its kind.
function diagram(position, { fromWhite, lit, arrows = [], description }) {
  const corner = (at) => {
    const seen = fromWhite ? at : 63 - at;
    return [45 * (seen % 8), 45 * Math.floor(seen / 8)];
  };
  const tile = (at, kind) => {
    const [x, y] = corner(at);
    return svg("rect", { x, y, width: 45, height: 45, class: kind });
  };
  const piece = (letter, at) =>
    letter !== "." &&
    svg("g", { class: `piece ${isWhite(letter) ? "white" : "black"}`, transform: `translate(${corner(at)})` },
      PIECES[letter.toLowerCase()].map((d, part) => svg("path", { d, class: part ? "detail" : null })));
  const arrow = ([uci, kind]) => {
    const [[x1, y1], [x2, y2]] = ends(uci).map(corner);
    const [length, angle] = [Math.hypot(x2 - x1, y2 - y1), (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI];
    return svg("g", { class: `arrow ${kind}`, transform: `translate(${x1 + 22.5} ${y1 + 22.5}) rotate(${angle})` },
      line(10, 0, length - 18, 0), svg("path", { d: `M${length - 2} 0l-16 -9v18z` }));
  };
  const edge = (place) => [
    label(45 * place + 43, 358, "abcdefgh"[fromWhite ? place : 7 - place], "end"),
    label(2, 45 * place + 10, fromWhite ? 8 - place : place + 1),
  ];
  return svg("svg", { class: "board", viewBox: "0 0 360 360", role: "img", "aria-label": description, "data-position": position },
    range(64).map((at) => tile(at, (at + Math.floor(at / 8)) % 2 ? "dark" : "light")),
    lit && ends(lit).map((at) => tile(at, "lit")),
    range(8).map(edge), [...position].map(piece), arrows.map(arrow));
}
