// A case file, a rating or a coaching report for one player.

const DOCUMENTS = {
  case: {
    title: "A complaint",
    name: "Case file",
    verb: "Make the case file",
    lead: "A case file sets out the evidence from all of one player's games, for a panel and for the player. It shows nobody else's findings. Never judge by only the games that a complainant points to.",
  },
  rating: {
    title: "Rating and coaching",
    name: "Rating",
    verb: "Estimate the rating",
    lead: "A rating is estimated from the moves, with an honest interval. Coaching names the habits that a player should work on, with positions to study.",
  },
};
DOCUMENTS.coaching = { ...DOCUMENTS.rating, name: "Coaching", verb: "Find habits to work on" };
const FIELDS = [["", "Not known"], ["beginners", "A beginner"], ["club", "A club player"], ["strong", "A strong player"], ["masters", "A master"]];

// A browser may print the address, so that of an anonymised document has no name.
const orderAddress = ({ kind, key, anonymise }) => [kind, "player", anonymise ? "~" : key];

function orderForm(kind, key, problem) {
  const chosen = key ?? (EVENT.settings.unscreened ? EVENT.players.toSorted((a, b) => b.games - a.games)[0]?.key : null);
  const option = ({ key: own, name, rating, games }) => [own, `${name} (${[rating, count(games, "game")].filter(Boolean).join(", ")})`];
  const submit = patiently(async ({ currentTarget: { elements }, submitter }) => {
    const order = {
      kind: submitter.value, key: elements.key.value, complaint: elements.why?.value === "complaint", anonymise: Boolean(elements.anonymise?.checked),
      field: elements.field?.value || null, progress_from: elements.progress_from?.value || null,
    };
    await askEvent("document", order);
    await go(eventAddress(orderAddress(order)));
  });
  const start = (own, attributes) => html("button", { value: own, class: own === kind && "main", ...attributes }, DOCUMENTS[own].verb);
  const reason = (value, text, checked) => html("label", { class: "tick" }, html("input", { type: "radio", name: "why", value, checked }), html("span", {}, text));
  return [
    html("h1", {}, DOCUMENTS[kind].title),
    html("p", {}, DOCUMENTS[kind].lead),
    problem && html("p", { class: "problem", role: "alert" }, sentence(problem)),
    html("form", { submit },
      field("Player", menu([["", "Choose…"], ...EVENT.players.map(option)], chosen, null, { name: "key", required: true })),
      kind === "case"
        ? [
            reason("complaint", "Someone has complained about this player", true),
            reason("routine", "Nobody has complained: the routine screen raised it"),
            tick("Give numbers for names, for a first opinion by someone who should not know the player", { name: "anonymise" }),
            buttons(start("case")),
          ]
        : [
            field("What kind of player, which steadies an estimate from few games", menu(FIELDS, null, null, { name: "field" })),
            field("For coaching: compare the games before and from this day, in place of the two halves", html("input", { type: "date", name: "progress_from" })),
            buttons(start("rating"), start("coaching", { disabled: !HOME.engine })),
          ]),
    kind !== "case" && engineAdvice(),
  ];
}

async function documentView(kind, [, key]) {
  const { order, standing } = STATUS.document ?? {};
  const isOrdered = order?.kind === kind && orderAddress(order)[2] === key;
  const page = isOrdered && standing.state === "done" && (await askEvent("document"));
  const { name } = DOCUMENTS[kind];
  return () => {
    const title = `${EVENT.name}: ${name}`;
    if (isOrdered && standing.state === "running") {
      const words = "You can use the rest of the app meanwhile, and come back to this address.";
      return { title, watchesDocument: true, elements: [html("h1", {}, name), documentLine.element, BLOCKS.aside(words)] };
    }
    if (!page) return { title, isForm: true, elements: orderForm(kind, key, isOrdered && standing.why) };

    usePage(page, [kind]);
    page.keys = [key];
    const file = `${page.title} - ${page.players[0].name}.html`;
    const save = html("a", { class: "button", href: `${eventPath()}/document.html`, download: file }, "Save as a file");
    const hasDrills = page.players[0].blocks.some((own) => own.drills);
    const drills = hasDrills && html("a", { class: "button", href: `${eventPath()}/drills.pgn`, download: `Drills - ${page.players[0].name}.pgn` }, "Save the drills as PGN");
    const own = pageView(addressParts().slice(3));
    const top = own.keys
      ? html("p", { class: "aside back no-print" }, "‹ ", own.trail[0])
      : [buttons(button("Print", () => print(), { class: "main" }), save, drills, button("Make another", () => askEvent("document", null).then(() => show()))),
         html("p", { class: "only-print" }, html("b", {}, `Kempelen: ${page.title}`))];
    return { ...own, watchesDocument: true, elements: [top, own.elements] };
  };
}
