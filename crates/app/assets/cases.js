// An event's cases.

const caseAddress = ({ id }) => eventAddress(["cases", id]);
const latestCase = ({ key }) => EVENT.cases.findLast((own) => own.key === key);
// It is typed once in a run.
let author = "";
const authorField = () => field("Your name, for the record", html("input", { name: "author", required: true, value: author, change: ({ target }) => (author = target.value) }));

async function addStep(player, act, form) {
  const step = { player, act, author: form.get("author"), text: form.get("text"), complaint: form.has("complaint") };
  const { answer: id, entries } = await askEvent("step", step);
  document.querySelector("dialog").close();
  await go(caseAddress({ id }));
  tell(`Recorded ${entries[0].text}.`, { action: undoAction(entries) });
}

const deskOf = (handle, id) => ({
  signature: authorField,
  complaint: () => tick("Someone has complained about this player", { name: "complaint" }),
  addStep: (act, form) => addStep(handle, act, form),
  letter: `${eventPath()}/case/${id}/letter.html`,
  finding: `${eventPath()}/case/${id}/finding.html`,
});

const joinDialog = () =>
  dialog("Join another officer's copy", [
    html("p", {}, "First drop their casebook on the list of events. This event then gains the games, corrections and cases that it lacks, and theirs stays as it is."),
    field("Their copy", menu([["", "Choose…"], ...HOME.events.filter(({ name }) => name !== EVENT.name).map(({ name }) => [name, name])], null, null, { name: "event", required: true })),
  ], "Join", (form) =>
    correct({ join: form.get("event") }, ({ entries, games, conflicts }) =>
      [entries ? `Joined the copy, which brought ${count(games, "new game")} and changed ${entries} of the entries.` : "That copy has nothing new.", conflicts.map((own) => ` ${own}`).join("")]));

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
    EVENT.is_current && (!own || (isClosed(own) && !own.under_appeal)) && button("Open a case…", () => openDialog(player.name, deskOf(player.handle))),
    EVENT.findings && button("Save the moves", () => save(`${path}/moves.csv`, `Moves - ${player.name}.csv`)),
    button("Similar players…", () => alikeDialog(player)),
  ];
}

async function casesView([id]) {
  const own = EVENT.cases.find((one) => one.id === Number(id));
  if (own) {
    const later = EVENT.is_current ? await askEvent(`case/${own.id}/follow-up`) : "The latest games are not analysed yet.";
    const player = EVENT.players.find(({ key }) => key === own.key);
    const title = player ? playerLink(player) : own.name;
    return () => caseView(own, later, title, deskOf(`case:${own.id}`, own.id));
  }
  const row = (one) => [{ text: one.name, href: caseAddress(one) }, { text: caseStanding(one) }, { text: timeText(one.steps.find(({ id }) => id === one.id).time) }, { text: one.finding.level, level: one.finding.level }];
  return () => ({
    title: `${EVENT.name}: Cases`,
    elements: [
      html("h1", {}, "Cases"),
      EVENT.cases.length > 0 ? table({ headings: ["Player", "Status", "Opened", "Level then"], rows: EVENT.cases.toReversed().map(row) }) : BLOCKS.text("No case has been opened. You open one on a player's page."),
      buttons(button("Join another officer's copy…", joinDialog)),
    ],
  });
}
