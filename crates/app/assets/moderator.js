// The moderators' pages of a site: # for the queue, #player/ACCOUNT, #case/ACCOUNT and #decisions.

const QUEUE_PAGE = 100;
const accountAddress = (kind, account) => `#${kind}/${encodeURIComponent(account)}`;
const accountPath = (account) => `v1/players/${encodeURIComponent(account)}`;
const rarityText = (p) => (p == null ? "" : p > 0.5 ? "common" : `1 in ${Math.floor(1 / p + 0.001).toLocaleString("en")}`);
const figure = (value) => ({ text: String(value || ""), value });

// Nothing here is drawn anew unasked.
const refresh = () => {};

function useToken(token) {
  HEADERS = token ? { Authorization: `Bearer ${token}` } : {};
  if (token) sessionStorage.setItem("token", token);
  else sessionStorage.clear();
}

function signInView(problem) {
  const submit = patiently(({ currentTarget }) => {
    useToken(currentTarget.elements.token.value.trim());
    return show();
  });
  const token = html("input", { name: "token", type: "password", required: true, pattern: "\\s*\\w+\\s*", autocomplete: "current-password" });
  return {
    title: "Kempelen: Sign in",
    elements: [
      html("h1", {}, "Sign in"), problem && html("p", { class: "problem", role: "alert" }, sentence(problem)),
      html("form", { submit }, field("Your moderator's token", token), buttons(html("button", { class: "main" }, "Sign in"))),
      BLOCKS.aside("It is kept until you close this tab. Whoever runs the server gives you one."),
    ],
  };
}

async function queueView([after]) {
  const offset = Number(after) || 0;
  const players = await ask(`v1/queue?offset=${offset}&limit=${QUEUE_PAGE}`);
  const row = (own) => [
    { text: own.account, href: accountAddress("player", own.account) }, { text: own.level, level: own.level }, { text: rarityText(own.p_value) },
    { text: own.reasons.join(", ") }, figure(own.screened.length), figure(own.reports),
    { text: own.case && [caseStanding(own.case), own.case.follow_up?.replace("-", " ")].filter(Boolean).join(", "), href: own.case && accountAddress("case", own.account) },
  ];
  const submit = patiently(({ currentTarget }) => (location.hash = accountAddress("player", currentTarget.elements.account.value)));
  return () => ({
    title: "Kempelen: Queue",
    elements: [
      html("h1", {}, "Queue"),
      BLOCKS.aside("Rarity is how many honest players score as high in twelve games. It is evidence, not a verdict: among a thousand honest accounts, ten or more will be here."),
      players.length > 0 ? table({ headings: ["Account", "Level", ">Rarity", "Why", ">Games screened", ">Reports", "Case"], rows: players.map(row) }) : BLOCKS.text("Nobody needs a moderator."),
      buttons(players.length === QUEUE_PAGE && linkButton("The next", `#queue/${offset + QUEUE_PAGE}`)),
      html("form", { submit, class: "no-print" }, field("Any account, by its exact name", html("input", { name: "account", required: true })), buttons(html("button", {}, "Show"))),
    ],
  });
}

const deskOf = (account) => ({
  letter: `${accountPath(account)}/case/letter`,
  finding: `${accountPath(account)}/case/finding`,
  async addStep(act, form) {
    await ask(`${accountPath(account)}/case`, { ...act, text: form.get("text") });
    history.pushState(null, "", accountAddress("case", account));
    await show();
  },
});

// A page takes seconds to make, so the latest is kept while its games are the same.
let kept = {};

async function playerView([account, ...rest]) {
  const standing = await ask(accountPath(account));
  const name = JSON.stringify([account, standing.screened]);
  if (kept.name !== name) {
    tell("Working out the evidence, which takes some seconds…");
    kept = { name, page: await ask(`${accountPath(account)}/page`) };
    notice.replaceChildren();
  }
  const { case: own, expired, games, reports, screened } = standing;
  const lines = [
    `The account has ${count(games, "game")} here and ${count(reports, "report")}. Its level rests on ${screened.length}, each chosen before its moves were read.`,
    expired && `${count(expired.games, "earlier game")} expired, with a level of ${expired.level} at the highest.`,
  ];
  const top = [
    BLOCKS.aside(lines.filter(Boolean).join(" ")),
    buttons(own && linkButton(`The case: ${caseStanding(own)}`, accountAddress("case", account), "main"),
      kept.page && (!own || (isClosed(own) && !own.under_appeal)) && button("Open a case…", () => openDialog(account, deskOf(account)))),
  ];
  return () => {
    if (!kept.page) return { title: account, elements: [html("h1", {}, account), top, BLOCKS.text("None of its games has been screened yet.")] };
    [DATA, ROOT] = [{ ...kept.page, keys: [account] }, "#"];
    const page = pageView(["player", account, ...rest], rest.length ? null : top);
    return { ...page, elements: [page.keys && html("p", { class: "aside back no-print" }, "‹ ", page.trail[0]), page.elements] };
  };
}

async function accountCaseView([account]) {
  const { case: own, later } = await ask(`${accountPath(account)}/case`);
  return () => caseView(own, later, html("a", { href: accountAddress("player", account) }, account), deskOf(account));
}

async function decisionsView() {
  const rows = await ask("v1/concordance");
  const row = ({ level, sanctioned, cleared, undecided }) => [
    { text: level, level }, ...[sanctioned, cleared, undecided].map((own) => ({ text: String(own) })),
    { text: sanctioned + cleared ? `${Math.round((100 * sanctioned) / (sanctioned + cleared))}%` : "" },
  ];
  return () => ({
    title: "Kempelen: Decisions",
    elements: [
      html("h1", {}, "How the levels agreed with the decisions"),
      BLOCKS.aside("Moderators see the level before they decide, so agreement does not show that either was right."),
      rows.length > 0 ? table({ headings: ["Level when the case was opened", ">Sanctioned", ">Cleared", ">Undecided", ">Sanctioned, of those decided"], rows: rows.map(row) }) : BLOCKS.text("No case has been opened."),
      buttons(button("Save the decisions as CSV", () => save("v1/labels.csv", "labels.csv"))),
    ],
  });
}

const VIEWS = { queue: queueView, player: playerView, case: accountCaseView, decisions: decisionsView };
let turn = 0;

function signOut() {
  useToken(null);
  places.clear();
  kept = {};
  history.replaceState(null, "", "#");
  return show();
}

async function show() {
  const [own, [kind, ...rest]] = [++turn, addressParts()];
  let draw = () => signInView();
  try {
    if (HEADERS.Authorization) draw = await (Object.hasOwn(VIEWS, kind) ? VIEWS[kind] : queueView)(rest);
  } catch (error) {
    notice.replaceChildren();
    if ([401, 403].includes(error.status)) useToken(null);
    const failure = { title: "Kempelen", elements: [html("h1", {}, "This cannot be shown"), html("p", { class: "problem", role: "alert" }, sentence(error.message))] };
    draw = () => (HEADERS.Authorization ? failure : signInView(error.message));
  }
  if (own !== turn) return;
  const links = HEADERS.Authorization && [
    html("span", {}, html("a", { href: "#decisions" }, "Decisions")),
    html("span", { class: "end" }, button("Print", () => print()), button("Sign out", signOut)),
  ];
  turnTo(() => {
    const page = draw();
    return { ...page, elements: [html("nav", { class: "top no-print" }, html("span", {}, html("a", { href: "#" }, "Queue")), links), html("main", {}, page.elements), notice] };
  });
}

useToken(sessionStorage.getItem("token"));
addEventListener("hashchange", show);
show();
