// One case, from its opening to a letter, a decision and an appeal.
//
// A `desk` is where it is kept. It has `addStep`, the paths of the `letter` and the `finding`, and perhaps
// further fields for a form: the author's `signature`, and a `complaint`.

const ACTS = {
  opening: { done: "Opened the case" },
  note: { done: "Note", verb: "Add a note", prompt: "The note, which the player does not see" },
  reply: { done: "The player's reply", verb: "Record the reply", prompt: "What the player wrote or said" },
  decision: { done: "Decision", verb: "Decide", prompt: "The reasons" },
  appeal: { done: "Appeal", verb: "Record an appeal", prompt: "Its grounds" },
};
const STATUSES = [["referred", "Referred to a panel or a site"], ["cleared", "Cleared"], ["sanctioned", "Sanctioned"], ["open", "Open again"]];

const isClosed = ({ status }) => ["cleared", "sanctioned"].includes(status);
const caseStanding = ({ status, under_appeal }) => status + (under_appeal ? ", under appeal" : "");
const timeText = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

const textField = (prompt, required) => field(prompt, html("textarea", { name: "text", rows: 6, required }));

const openDialog = (name, desk) =>
  dialog(`Open a case on ${name}`, [
    html("p", {}, "The finding is kept as it stands now. Their later games are then tested alone, which is a fair and a stronger test."),
    desk.complaint?.(), textField("Why, if you wish to say", false), desk.signature?.(),
  ], "Open the case", (form) => desk.addStep({ act: "opening" }, form));

function stepDialog(name, act, desk) {
  const { verb, prompt } = ACTS[act];
  const status = act === "decision" && field("The case is now", menu([["", "Choose…"], ...STATUSES], null, null, { name: "status", required: true }));
  dialog(`${verb}: ${name}`, [status, textField(prompt, true), desk.signature?.()], "Save", (form) =>
    desk.addStep({ act, status: form.get("status") ?? undefined }, form));
}

const letterDialog = (name, desk) =>
  dialog(`A letter to ${name}`, [
    html("p", {}, "It is one page, which says what was found, what that does not mean, and how to answer. You print it or send it yourself."),
    field("Where the answer should go", html("input", { name: "reply_to" })),
    field("The last day for it", html("input", { name: "reply_by", type: "date" })), desk.signature?.(),
  ], "Save the letter", (form) => save(`${desk.letter}?${new URLSearchParams(form)}`, `Letter - ${name}.html`));

// `later` is what the later games show, and `subject` stands for the player in the heading.
function caseView(own, later, subject, desk) {
  const step = ({ act, status, time, author: by, text }) =>
    html("li", {}, html("b", {}, ACTS[act].done + (status ? `: ${status}` : "")), html("span", { class: "aside" }, ` · ${by} · ${timeText(time)}`), html("p", { class: "lines" }, text));
  const act = (kind) => button(`${ACTS[kind].verb}…`, () => stepDialog(own.name, kind, desk));
  return {
    title: `The case on ${own.name}`,
    footer: `The case on ${own.name} · Confidential`,
    elements: [
      html("h1", {}, "The case on ", subject),
      BLOCKS.aside(`It is ${caseStanding(own)}.`),
      buttons([act("note"), button("Write to the player…", () => letterDialog(own.name, desk)), act("reply"), act("decision"), isClosed(own) && !own.under_appeal && act("appeal")]),
      html("h2", {}, "The finding as it stood"),
      html("div", { class: "finding" }, badge(own.finding.level), own.finding.sentences.map(BLOCKS.text)),
      buttons(button("Save that day's case file", () => save(desk.finding, `Finding - ${own.name}.html`))),
      html("h2", {}, "The later games"), BLOCKS.text(later ?? "None has been tested yet."),
      html("h2", {}, "The record"), html("ol", { class: "steps" }, own.steps.map(step)),
    ],
  };
}
