// The list of events, and how files come in.

const ENGINE_STEPS = {
  windows: "Download it for Windows from stockfishchess.org, unpack it, and put its program in this folder:",
  macos: "Install it with “brew install stockfish”, or download it from stockfishchess.org and put its program in this folder:",
  linux: "Install it with “sudo apt install stockfish”, or download it from stockfishchess.org and put its program in this folder:",
};

function engineAdvice() {
  if (HOME.engine) return null;
  const lead = HOME.engine_trouble ? sentence(HOME.engine_trouble) : "Kempelen is running without a chess engine.";
  return html("div", { class: "caution" },
    html("p", {}, html("b", {}, lead), " Its screen is then the weaker kind, and it cannot coach."),
    html("p", {}, `The engine that it needs is Stockfish, which is free. ${ENGINE_STEPS[HOME.system] ?? ENGINE_STEPS.linux} `,
      html("code", {}, HOME.program), ". Then start Kempelen again."));
}

const renameDialog = (name) =>
  dialog(`Rename ${name}`, field("The new name", html("input", { name: "name", required: true, maxlength: 60, value: name, autocomplete: "off", "aria-label": "The new name" })),
    "Rename", async (form) => {
      await ask(`${eventPath(name)}/rename`, form.get("name"));
      await show();
    });

const deleteDialog = (name) =>
  dialog(`Delete ${name}`, [
    html("p", {}, "Its casebook is deleted, with all games, corrections and findings. Your own files, copies and printouts stay."),
    html("p", {}, html("b", {}, "This cannot be undone.")),
  ], "Delete for good", async () => {
    const folder = await ask(`${eventPath(name)}/delete`, null);
    forgetPlaces();
    await show();
    tell(`Deleted ${name}.${folder ? ` The files that were saved in ${folder} are still there.` : ""}`);
  });

function homeView() {
  const isWaiting = HOME.waiting.length > 0;
  const open = (name) => eventAddress(isWaiting ? ["add"] : [], name);
  const start = patiently(async ({ currentTarget: form }) => {
    const name = await ask("events", { name: form.elements.name.value, unscreened: form.elements.unscreened.checked });
    location.hash = eventAddress(["add"], name);
  });
  const row = ({ name, changed }) => [
    { text: name, href: open(name) },
    { text: new Date(changed * 1000).toLocaleDateString("en-GB", { dateStyle: "medium" }) },
    { content: [button("Rename…", () => renameDialog(name), { "aria-label": `Rename ${name}` }), " ", button("Delete…", () => deleteDialog(name), { "aria-label": `Delete ${name}` })] },
  ];
  return {
    title: "Kempelen",
    elements: [
      html("h1", {}, "Your events"),
      html("p", { class: "aside" }, "Kempelen tells how strong a player is, and whether the play is human. It gives evidence, never a verdict."),
      engineAdvice(),
      isWaiting && html("div", { class: "finding" },
        html("p", {}, html("b", {}, "Which event are these for? "), HOME.waiting.map((file) => file.name).join(", ")),
        html("p", { class: "aside" }, "Open it below, or start a new one. ", button("Discard them", () => discard(HOME.waiting)))),
      HOME.events.length > 0 && table({ headings: ["Event", ">Last changed", ">"], rows: HOME.events.map(row) }),
      html("h2", {}, "Start an event"),
      html("form", { submit: start },
        html("p", { class: "line" },
          html("input", { name: "name", required: true, maxlength: 60, placeholder: "Spring Open 2027", "aria-label": "The event's name", autocomplete: "off" }),
          html("button", { class: "main" }, "Start")),
        tick("These are a pupil's or a newcomer's games: rate and coach, but screen nobody", { name: "unscreened" })),
      dropZone("Drop games, an entry list or a casebook here"),
      html("p", { class: "aside" }, "Each event is one file, a casebook, in ", html("code", {}, HOME.folder),
        `. Games and findings stay on this computer.${HOME.engine ? ` The engine is ${HOME.engine}.` : ""}`),
    ],
  };
}

async function receive(files) {
  const tooLarge = files.find((file) => file.size > HOME.upload_limit);
  if (tooLarge) throw new Error(`${tooLarge.name} is too large: the app takes up to ${HOME.upload_limit / 1e6} MB at a time`);
  let imported, failure;
  for (const file of files) {
    // A folder looks like a file until it is read.
    const unread = () => Promise.reject(new Error(`${file.name} cannot be read; if it is a folder, drop the files that are in it`));
    const sent = file.arrayBuffer().then((bytes) => ask(`upload?name=${encodeURIComponent(file.name)}`, new Blob([bytes])), unread);
    imported = (await sent.catch((error) => void (failure ??= error))) ?? imported;
  }
  await go(imported ? eventAddress([], imported) : EVENT ? eventAddress(["add"]) : "#");
  if (failure) throw failure;
}

async function discard(files) {
  await ask("discard", files.map((file) => file.id));
  await show();
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  if (!document.querySelector("dialog")) receive([...event.dataTransfer.files]).catch(complain);
});
