// The event's log, and the ways to take its entries back.

const idsOf = (entries) => entries.map(({ id }) => id);
const described = (entries) => entries[0].text + (entries.length > 1 ? `, and ${entries.length - 1} more` : "");

const undo = (entries) => correct({ undo: idsOf(entries) }, (undone) => [`Took back ${described(undone)}.`], { isFinal: true });
const undoAction = (entries) => entries.length > 0 && button("Undo", () => undo(entries));
const withdraw = (entry) => correct({ withdraw: [entry.id] }, () => [`Withdrew ${entry.text}.`]);

// An undo cannot be undone. So additions, which may come by themselves, are withdrawn under History.
function undoButton() {
  const entries = EVENT.latest_entries;
  const isCorrection = entries.length > 0 && entries.every(({ kind }) => !["games", "list"].includes(kind));
  return isCorrection && button(`Undo ${described(entries)}`, () => undo(entries));
}

function historyView() {
  function control(entry) {
    if (!entry.in_force) return html("span", { class: "aside" }, "taken back");
    if (entry.kind === "erasure") return html("span", { class: "aside" }, "for good");
    if (entry.kind === "join") return EVENT.latest_entries[0]?.id === entry.id && undoAction(EVENT.latest_entries);
    const [verb, work] = entry.kind === "withdrawal" ? ["Undo", () => undo([entry])] : ["Withdraw", () => withdraw(entry)];
    return button(verb, work, { class: "no-print", "aria-label": `${verb} ${entry.text}` });
  }
  const row = (entry) => [
    number(entry.id),
    { text: entry.time && timeText(entry.time) },
    { content: html(entry.in_force ? "span" : "s", {}, entry.text.replace(/^the (.)/, (_, first) => first.toUpperCase())) },
    { content: control(entry) },
  ];
  const elements = [
    html("h1", {}, "History"),
    BLOCKS.aside("This is all that the event was told, with the latest first. Withdraw an entry, and the event is as if it had never come. A game that another file has too stays."),
    table({ headings: [">Entry", "Date", "What", ">"], rows: EVENT.log.toReversed().map(row) }),
  ];
  return { title: `${EVENT.name}: History`, elements };
}
