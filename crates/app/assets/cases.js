// Cases: from a flag to a letter, a decision and an appeal.

const ACTS = {
  opening: { done: "Opened the case" },
  note: { done: "Note", verb: "Add a note", prompt: "The note, which the player does not see" },
  reply: { done: "The player's reply", verb: "Record the reply", prompt: "What the player wrote or said" },
  decision: { done: "Decision", verb: "Decide", prompt: "The reasons" },
  appeal: { done: "Appeal", verb: "Record an appeal", prompt: "Its grounds" },
};
const STATUSES = [["referred", "Referred to a panel or a site"], ["cleared", "Cleared"], ["sanctioned", "Sanctioned"], ["open", "Open again"]];

const caseAddress = ({ id }) => eventAddress(["cases", id]);
const latestCase = ({ key }) => EVENT.cases.findLast((own) => own.key === key);
const isClosed = ({ status }) => ["cleared", "sanctioned"].includes(status);
const caseStanding = ({ status, under_appeal }) => status + (under_appeal ? ", under appeal" : "");
const timeText = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

// It is typed once in a run.
let author = "";
const authorField = () => field("Your name, for the record", html("input", { name: "author", required: true, value: author, change: ({ target }) => (author = target.value) }));
const textField = (prompt, required) => field(prompt, html("textarea", { name: "text", rows: 6, required }));

async function addStep(player, act, form) {
  const step = { player, act, author: form.get("author"), text: form.get("text"), complaint: form.has("complaint") };
  const { answer: id, entries } = await askEvent("step", step);
  document.querySelector("dialog").close();
  await go(caseAddress({ id }));
  tell(`Recorded ${entries[0].text}.`, { action: undoAction(entries) });
}

const openDialog = (player) =>
  dialog(`Open a case on ${player.name}`, [
    html("p", {}, "The finding is kept as it stands now. Their later games are then tested alone, which is a fair and a stronger test."),
    tick("Someone has complained about this player", { name: "complaint" }),
    textField("Why, if you wish to say", false), authorField(),
  ], "Open the case", (form) => addStep(player.handle, { act: "opening" }, form));

function stepDialog(own, act) {
  const { verb, prompt } = ACTS[act];
  const handle = EVENT.players.find(({ key }) => key === own.key)?.handle ?? own.name;
  const status = act === "decision" && field("The case is now", menu([["", "Choose…"], ...STATUSES], null, null, { name: "status", required: true }));
  dialog(`${verb}: ${own.name}`, [status, textField(prompt, true), authorField()], "Save", (form) =>
    addStep(handle, { act, status: form.get("status") ?? undefined }, form));
}

const letterDialog = (own) =>
  dialog(`A letter to ${own.name}`, [
    html("p", {}, "It is one page, which says what was found, what that does not mean, and how to answer. You print it or send it yourself."),
    field("Where the answer should go", html("input", { name: "reply_to" })),
    field("The last day for it", html("input", { name: "reply_by", type: "date" })), authorField(),
  ], "Save the letter", (form) =>
    html("a", { href: `${eventPath()}/case/${own.id}/letter.html?${new URLSearchParams(form)}`, download: `Letter - ${own.name}.html` }).click());

const joinDialog = () =>
  dialog("Join another officer's copy", [
    html("p", {}, "First drop their casebook on the list of events. This event then gains the games, corrections and cases that it lacks, and theirs stays as it is."),
    field("Their copy", menu([["", "Choose…"], ...HOME.events.filter(({ name }) => name !== EVENT.name).map(({ name }) => [name, name])], null, null, { name: "event", required: true })),
  ], "Join", (form) =>
    correct({ join: form.get("event") }, ({ entries, games }) =>
      [entries ? `Joined the copy, which brought ${count(games, "new game")} and changed ${entries} of the entries.` : "That copy has nothing new."]));

async function alikeDialog(player) {
  const pairs = await askEvent(`player/${encodeURIComponent(player.key)}/alike`);
  const row = ({ second, second_games, likeness }) => [{ text: second }, number(second_games), { text: likeness.toFixed(1) }];
  dialog(`Who plays most like ${player.name}`, [
    html("p", {}, pairs.length ? "By openings, style, pace and strength. Someone is always first, so this says only where to look." : "Nobody else has four games at this speed."),
    table({ headings: ["Player", ">Games", ">Likeness"], rows: pairs.slice(0, 10).map(row) }),
  ], "Close", () => {});
}

function caseButtons(player) {
  const [own, path] = [latestCase(player), `${eventPath()}/player/${encodeURIComponent(player.key)}`];
  return [
    own && linkButton("The case", caseAddress(own), "main"),
    EVENT.is_current && (!own || (isClosed(own) && !own.under_appeal)) && button("Open a case…", () => openDialog(player)),
    EVENT.findings && html("a", { class: "button", href: `${path}/moves.csv`, download: `Moves - ${player.name}.csv` }, "Save the moves"),
    button("Similar players…", () => alikeDialog(player)),
  ];
}

async function casesView([id]) {
  const own = EVENT.cases.find((one) => one.id === Number(id));
  if (own) {
    const later = EVENT.is_current ? await askEvent(`case/${own.id}/follow-up`) : "The latest games are not analysed yet.";
    return () => caseView(own, later);
  }
  const row = (one) => [{ text: one.name, href: caseAddress(one) }, { text: caseStanding(one) }, { text: timeText(one.steps[0].time) }, { text: one.finding.level, level: one.finding.level }];
  return () => ({
    title: `${EVENT.name}: Cases`,
    elements: [
      html("h1", {}, "Cases"),
      EVENT.cases.length > 0 ? table({ headings: ["Player", "Status", "Opened", "Level then"], rows: EVENT.cases.toReversed().map(row) }) : BLOCKS.text("No case has been opened. You open one on a player's page."),
      buttons(button("Join another officer's copy…", joinDialog)),
    ],
  });
}

function caseView(own, later) {
  const step = ({ act, status, time, author: by, text }) =>
    html("li", {}, html("b", {}, ACTS[act].done + (status ? `: ${status}` : "")), html("span", { class: "aside" }, ` · ${by} · ${timeText(time)}`), html("p", { class: "lines" }, text));
  const act = (kind) => button(`${ACTS[kind].verb}…`, () => stepDialog(own, kind));
  const isLatest = !own.key || own === latestCase(own);
  return {
    title: `${EVENT.name}: The case on ${own.name}`,
    footer: `The case on ${own.name} · Confidential`,
    elements: [
      html("h1", {}, "The case on ", own.key ? playerLink(own) : own.name),
      BLOCKS.aside(`It is ${caseStanding(own)}.`),
      buttons(isLatest && [act("note"), button("Write to the player…", () => letterDialog(own)), act("reply"), act("decision"), isClosed(own) && !own.under_appeal && act("appeal")]),
      html("h2", {}, "The finding as it stood"),
      html("div", { class: "finding" }, badge(own.finding.level), own.finding.sentences.map(BLOCKS.text)),
      buttons(html("a", { class: "button", href: `${eventPath()}/case/${own.id}/finding.html`, download: `Finding - ${own.name}.html` }, "Save that day's case file")),
      html("h2", {}, "The later games"), BLOCKS.text(later ?? "None has been tested yet."),
      html("h2", {}, "The record"), html("ol", { class: "steps" }, own.steps.map(step)),
    ],
  };
}
