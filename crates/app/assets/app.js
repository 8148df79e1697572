// The frame, and the address that picks a view: # for the events, or #event/NAME with what follows.

let [HOME, EVENT] = [null, null];

// What the view on the screen was made from.
const shown = { kind: null, revision: 0, document: null, isLoading: false, turn: 0 };

const eventAddress = (parts, name = EVENT.name) => `#${["event", name, ...parts].map(encodeURIComponent).join("/")}`;
const playerAddress = ({ key }) => eventAddress(["player", key]);

function usePage(page, parts = []) {
  [DATA, ROOT] = [page, `${eventAddress(parts)}/`];
  page.record.notes = page.record.notes.map(plain);
}

// Each takes the rest of the address, and gives a function that draws the view.
const VIEWS = {
  sheet: () => sheetView,
  add: addView,
  players: playersView,
  player: playerView,
  games: (parts) => () => gamesView(parts),
  game: gameView,
  history: () => historyView,
  cases: casesView,
  case: (parts) => documentView("case", parts),
  rating: (parts) => documentView("rating", parts),
  coaching: (parts) => documentView("coaching", parts),
};

function tabs(current) {
  const { unscreened, followed } = EVENT.settings;
  const hasGames = EVENT.games.length > 0;
  // The way back to a document that is being made, or is done.
  const documentAddress = (...kinds) => {
    const order = STATUS?.document?.order;
    return kinds.includes(order?.kind) && !kinds.includes(current) ? orderAddress(order) : [kinds[0]];
  };
  const all = [
    hasGames && !unscreened && ["Round sheet", [], ["sheet"]],
    [followed ? "Add games (following)" : "Add games", ["add"], ["add"]],
    hasGames && ["Players", ["players"], ["players", "player"]],
    hasGames && ["Games", ["games"], ["games", "game"]],
    hasGames && !unscreened && ["Complaint", documentAddress("case"), ["case"]],
    ((hasGames && !unscreened) || EVENT.cases.length > 0) && ["Cases", ["cases"], ["cases"]],
    hasGames && ["Rating and coaching", documentAddress("rating", "coaching"), ["rating", "coaching"]],
    EVENT.log.length > 0 && ["History", ["history"], ["history"]],
  ];
  const tab = ([text, parts, kinds]) => html("a", { href: eventAddress(parts), "aria-current": kinds.includes(current) && "page" }, text);
  return html("nav", { class: "tabs no-print", "aria-label": "This event" }, all.filter(Boolean).map(tab));
}

async function quit() {
  await ask("quit", null);
  // A view that is still loading would fail, and draw its error over this page.
  shown.turn += 1;
  EVENT = null;
  document.body.replaceChildren(html("h1", {}, "Kempelen has stopped"), BLOCKS.text("Everything is saved. You can close this page."));
}

function framed(own, kind) {
  const trail = [html("a", { href: "#" }, "Kempelen"), EVENT && html("b", {}, EVENT.name)].filter(Boolean);
  const top = html("nav", { class: "top no-print" }, trail.map((step) => html("span", {}, step)),
    EVENT && statusBox, html("span", { class: "end" }, EVENT && !own.isForm && button("Print", () => print()), button("Quit", quit)));
  return { ...own, elements: [top, EVENT && [tabs(kind), troubleLines], html("main", {}, own.elements), notice] };
}

// A click is lost if the page is drawn anew between its press and its release.
let isPressed = false;
addEventListener("pointerdown", () => (isPressed = true));
for (const kind of ["pointerup", "pointercancel", "blur"]) addEventListener(kind, () => setTimeout(() => (isPressed = false)));

// Reads all that the address needs, and only then draws. What the user did not ask for gives way to them.
async function show({ isUnasked } = {}) {
  const [turn, [, name, wanted, ...rest]] = [++shown.turn, addressParts()];
  let [kind, draw] = [null, homeView];
  shown.isLoading = true;
  try {
    const path = eventPath(name ?? "");
    const [home, status] = await Promise.all([ask("home"), name ? ask(`${path}/status`) : null]);
    const isKnown = EVENT?.name === name && EVENT?.revision === status?.revision;
    const event = !name ? null : isKnown ? EVENT : await ask(path);
    if (turn !== shown.turn) return;
    [HOME, STATUS, EVENT] = [home, status, event];
    if (EVENT) {
      const first = EVENT.settings.unscreened ? "players" : "sheet";
      kind = !EVENT.games.length && !["history", "cases"].includes(wanted) ? "add" : Object.hasOwn(VIEWS, wanted ?? "") ? wanted : first;
      [shown.revision, shown.document] = [EVENT.revision, documentState()];
      // A form keeps what the user has filled in, and only what is around it changes.
      draw = isUnasked && view.isForm && kind === shown.kind ? null : await VIEWS[kind](rest);
    }
  } catch (error) {
    if (turn !== shown.turn) return;
    if (EVENT?.name !== name) EVENT = null;
    shown.revision = STATUS?.revision ?? 0;
    draw = () => ({ title: "Kempelen", elements: [html("h1", {}, "This cannot be shown"), html("p", { class: "problem", role: "alert" }, sentence(error.message))] });
  }
  if (turn !== shown.turn) return;
  shown.isLoading = false;
  if (isUnasked && (isPressed || document.querySelector("dialog"))) return void (shown.revision = -1);
  drawStatus();
  shown.kind = kind;
  if (draw) return turnTo(() => framed(draw(), kind));
  document.querySelector(".tabs").replaceWith(tabs(kind));
  view.update?.();
}

// Unlike a link, it tells when the view is there.
function go(hash) {
  notice.replaceChildren();
  if (hash !== (location.hash || "#")) history.pushState(null, "", hash);
  return show();
}

async function start() {
  // The ticket has been used.
  history.replaceState(null, "", location.pathname + location.hash);
  const { event, problems } = await ask("arrival", null);
  await (event ? go(eventAddress([], event)) : show());
  if (problems.length > 0) tell(problems.map(sentence).join(" "), { isProblem: true });
  keepPolling();
}

addEventListener("hashchange", () => {
  notice.replaceChildren();
  show();
});
start().catch(() => show());
