// The ways in which games come into an event.

async function saveSettings(changes) {
  await askEvent("settings", changes);
  await show();
}

function addressForm() {
  const box = html("input", { required: true, placeholder: "https://lichess.org/broadcast/…", "aria-label": "Address", autocomplete: "off" });
  const download = patiently(async () => {
    const warnings = await ask("download", box.value);
    await show();
    if (warnings.length > 0) tell(warnings.map(sentence).join(" "), { isProblem: true });
  });
  const follow = () => box.reportValidity() && saveSettings({ followed: { address: box.value.trim() } });
  return html("form", { submit: download },
    html("p", { class: "line" }, box, html("button", {}, "Get the games"), button("Follow it", follow)),
    html("p", { class: "aside" }, "A broadcast, a tournament or a player on Lichess or Chess.com. This needs the internet. ",
      `Of a player, it gets the latest ${HOME.latest_games} games.`));
}

// It is drawn in place, so that an address that was typed stays.
function tokenForm() {
  // A browser would offer to keep what is typed in a field for passwords.
  const box = html("input", { class: "secret", required: true, placeholder: "lip_…", "aria-label": "Lichess token", autocomplete: "off", spellcheck: "false" });
  async function save(token) {
    await ask("token", token);
    HOME = await ask("home");
    notice.replaceChildren();
    element.replaceWith(tokenForm());
  }
  const element = html("details", {},
    html("summary", {}, HOME.has_token ? "Kempelen has your Lichess token" : "A broadcast may need a Lichess token"),
    html("form", { submit: patiently(() => save(box.value)) },
      html("p", { class: "line" }, box, html("button", {}, "Save the token"), HOME.has_token && button("Forget the token", () => save(null))),
      html("p", { class: "aside" }, html("a", { href: HOME.token_page, target: "_blank", rel: "noreferrer" }, "Make one on Lichess"),
        " and paste it here. It is sent only to Lichess. It stays on this computer, and is in no event's files.")));
  return element;
}

const gamesSoFar = html("p", { role: "status" });
const countGames = () =>
  gamesSoFar.replaceChildren(EVENT.games.length > 0 ? html("a", { href: eventAddress(["games"]) }, `${count(EVENT.games.length, "game")} so far`) : "No game so far");

function following() {
  const { followed, reading } = EVENT.settings;
  const folder = html("code", {}, EVENT.folder);
  if (!followed) {
    return [
      html("p", {}, "Have your boards or your pairing program save PGN files in ", folder, ". Each game is added once it has a result."),
      buttons(button("Follow this folder", () => saveSettings({ followed: "folder" }))),
    ];
  }
  const set = (key, value) => saveSettings({ reading: { ...reading, [key]: value } }).catch(complain);
  return html("div", { class: "finding" },
    html("p", {}, html("b", {}, "Following "), followed.address ? html("code", {}, followed.address) : folder),
    html("p", { class: "aside" }, `Each game is added once it has a result${followed.address ? ", within a minute" : ""}, for as long as Kempelen runs.`),
    gamesSoFar,
    html("div", { class: "fields" }, readingFields(reading, set)),
    buttons(button("Stop following", () => saveSettings({ followed: null }))));
}

async function addView() {
  // A player's choices bear on nothing that a preview shows.
  const own = placeName === location.pathname + location.hash ? place : recall(location.pathname + location.hash);
  const preview = HOME.waiting.length > 0 && (await askEvent("preview", { ...choicesOf(own), players: {} }));
  return () => {
    if (preview) {
      place.choices = own.choices;
      return { title: `${EVENT.name}: Preview`, isForm: true, elements: previewSection(preview) };
    }
    delete place.choices;
    const { list: entryList, unscreened } = EVENT.settings;
    const elements = [
      html("h1", {}, "Add games"),
      dropZone(unscreened ? "Drop the games here" : "Drop the round's games and the entry list here"),
      html("p", { class: "aside" }, "Games are PGN, plain or zipped. A file may repeat earlier rounds. An entry list is CSV, Excel or TRF, and gives ratings and juniors."),
      entryList && html("p", {}, "This event has an entry list. An updated one is read with the same columns. Withdraw a wrong one under ",
        html("a", { href: eventAddress(["history"]) }, "History"), "."),
      html("h2", {}, "Or paste an address"), addressForm(), tokenForm(),
      html("h2", {}, EVENT.settings.followed ? "Games that come by themselves" : "Or follow a folder"), following(),
    ];
    countGames();
    return { title: `${EVENT.name}: Add games`, isForm: true, elements, update: countGames };
  };
}
