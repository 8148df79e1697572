// Building elements. Children that are strings become text nodes, so no text is ever markup.

// The page that is being drawn, and how the addresses within it begin.
let [DATA, ROOT] = [null, "#"];

// `player` is a place in the list of players. The address has their key, which outlasts their rank.
const address = ({ player, game, ply }) =>
  `${ROOT}player/${encodeURIComponent(DATA.keys[player])}${game == null ? "" : `/game/${game}`}${ply == null ? "" : `/${ply}`}`;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) element.append(child);
  }
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const siteLink = (url) => html("a", { href: url, target: "_blank", rel: "noreferrer" }, url);

// Each level has a shape of its own, so that colour is never the only sign.
const SHAPES = {
  "too-few-moves": "M-4 -1H4V1H-4Z",
  "not-measured": "M-4 -1H4V1H-4Z",
  ordinary: "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0",
  watch: "M0 -6L6 5H-6Z",
  review: "M0 -7L7 0L0 7L-7 0Z",
};

const shape = (level = "ordinary", attributes = {}) =>
  svg("path", { d: SHAPES[level], class: `shape ${level}`, ...attributes });

const badge = (level) =>
  html("span", { class: `badge ${level}` },
    svg("svg", { viewBox: "-8 -8 16 16", "aria-hidden": true }, shape(level)),
    level.replaceAll("-", " "));

const range = (length) => Array.from({ length }, (_, place) => place);

// A spread would overflow the stack on a long list.
const extent = (values) =>
  values.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);
