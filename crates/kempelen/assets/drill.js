// A coach's drills, one at a time. `place` keeps which is open.

// How each position went, by the position, so that it outlasts a tab and a new report: "shown", or the move that solved it.
const progress = {
  kept: new Map(),
  get(key) {
    try {
      return localStorage.getItem(`kempelen-drill ${key}`) ?? this.kept.get(key);
    } catch {
      return this.kept.get(key);
    }
  },
  set(key, result) {
    this.kept.set(key, result);
    try {
      localStorage.setItem(`kempelen-drill ${key}`, result);
    } catch {
      // Without storage it lasts as long as the page.
    }
  },
};

function drills(list, player) {
  const stage = html("div", { class: "drill no-print" });
  const state = (place.drills ??= { open: 0 });
  // The report may have been written anew since.
  state.open %= list.length;
  const view = ({ game, ply }) => [replay(DATA.games[game]).positions[ply - 1], playsWhite(player, game)];
  const record = (result) => progress.set(view(list[state.open]).join(" "), result);
  const resultOf = (drill) => ["shown", ...drill.solutions].find((own) => own === progress.get(view(drill).join(" ")));
  const isSolved = (result) => Boolean(result) && result !== "shown";
  const task = (number) => `Drill ${number + 1} of ${list.length}: ${view(list[number])[1] ? "White" : "Black"} to play.`;
  let [picked, remark] = [null, ""];

  function attempt(move) {
    const { solutions, played } = list[state.open];
    const solution = solutions.find((own) => own.startsWith(move));
    if (solution) record(solution);
    else remark = played.startsWith(move) ? "That is what you played. Try again." : "There is a better move. Try again.";
  }

  function tap(name) {
    const { legal } = list[state.open];
    remark = "";
    if (picked && legal.some((own) => own.startsWith(picked + name))) attempt(picked + name);
    picked = name !== picked && legal.some((own) => own.startsWith(name)) ? name : null;
    draw(name);
  }

  function turn(step) {
    [state.open, picked, remark] = [(state.open + step + list.length) % list.length, null, ""];
  }

  // `focused` names the control that keeps the keyboard's focus.
  function draw(focused) {
    const [drill, result] = [list[state.open], resultOf(list[state.open])];
    const [position, fromWhite] = view(drill);
    const found = isSolved(result) ? result : null;
    const arrows = result ? [[drill.played, "played"], [found ?? drill.solutions[0], "engine"]] : [];
    const praise = found === drill.solutions[0] ? "Solved. " : "Solved: yours is as good as the best. ";
    const legend = `The solid arrow is your move in the game, and the dashed one ${found ? "your solution" : "the best"}.`;
    const squares = range(64).map((seen) => {
      const at = fromWhite ? seen : 63 - seen;
      const name = "abcdefgh"[at % 8] + (8 - Math.floor(at / 8));
      const isUseful = drill.legal.some((own) => own.startsWith(name) || own.startsWith(picked + name));
      return html("button", { "aria-label": name, "aria-pressed": String(name === picked), tabindex: isUseful ? 0 : -1, click: () => tap(name) });
    });
    const button = (name, action) => html("button", { "aria-label": name, click: () => { action(); draw(name); } }, name);
    const solved = list.map(resultOf).filter(isSolved).length;
    stage.replaceChildren(
      html("p", {}, html("b", {}, task(state.open)), html("span", { class: "aside" }, ` ${solved} solved`)),
      html("div", { class: "puzzle" }, diagram(found ? afterMove(position, found) : position, { fromWhite, arrows, lit: found, description: task(state.open) }), !result && html("div", { class: "squares" }, squares)),
      html("p", { class: "controls" }, button("Previous", () => turn(-1)),
        result ? button("Try again", () => record("")) : button("Show answer", () => record("shown")),
        button("Next", () => turn(1))),
      html("p", { class: "verdict", role: "status" }, found && html("b", {}, praise), result ? [drill.answer, " ", legend, " "] : remark,
        result && html("a", { href: address({ player, game: drill.game, ply: drill.ply - 1 }) }, "See the game")));
    if (focused) (stage.querySelector(`[aria-label="${focused}"]`) ?? stage.querySelector("[aria-label=Next]")).focus({ preventScroll: true });
  }

  draw();
  const sheet = list.map((drill, number) => {
    const [position, fromWhite] = view(drill);
    return html("figure", { class: "moment" }, diagram(position, { fromWhite, description: task(number) }), html("figcaption", {}, task(number)));
  });
  return [stage, html("div", { class: "only-print" }, html("div", { class: "moments" }, sheet),
    html("ol", { class: "answers" }, list.map((drill) => html("li", {}, drill.answer))))];
}
