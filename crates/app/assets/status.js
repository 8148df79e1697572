// The work in the background. It is drawn in place, so that a view stays as the reader has it.

const POLL = 700;
let STATUS = null;

function timeLeft({ share, seconds_left: seconds }) {
  if (share >= 1) return "finishing";
  const left = seconds < 50 ? "under a minute" : `about ${count(Math.round(seconds / 60), "minute")}`;
  return `${Math.floor(100 * share)}%${seconds == null ? "" : `, ${left} left`}`;
}

// Returns the element, and a function that shows how a job stands.
function progressLine(name, stop) {
  const [bar, words] = [html("progress", { "aria-label": name }), html("span")];
  const element = html("p", { class: "progress no-print" }, words, bar, button("Stop", stop));
  function update(standing) {
    element.hidden = standing?.state !== "running";
    if (element.hidden) return;
    words.textContent = `${name}: ${timeLeft(standing)}`;
    if (standing.share < 1) bar.value = standing.share;
    else bar.removeAttribute("value");
  }
  return { element, update };
}

const setAnalysis = (runs) => askEvent("analysis", runs).then(poll);
const analysisLine = progressLine("Analysing", () => setAnalysis(false));
const documentLine = progressLine("Working", () => askEvent("document", null).then(poll));
const [pauseWords, troubleLines] = [html("span"), html("div", { class: "no-print" })];
const pauseLine = html("p", { class: "progress" }, pauseWords, button("Resume", () => setAnalysis(true)));
const statusBox = html("div", { class: "status" }, analysisLine.element, pauseLine);

function drawStatus() {
  const { analysis, troubles = [], document: own } = STATUS ?? {};
  analysisLine.update(analysis);
  documentLine.update(own?.standing);
  pauseLine.hidden = !["stopped", "failed"].includes(analysis?.state);
  pauseWords.textContent = analysis?.why ? "The analysis failed." : "The analysis is stopped. Its work so far is kept.";
  const lines = [analysis?.why, ...troubles].filter(Boolean).map(sentence);
  if (troubleLines.textContent !== lines.join("")) troubleLines.replaceChildren(...lines.map((line) => html("p", { class: "problem" }, line)));
}

const documentState = () => JSON.stringify([STATUS?.document?.order, STATUS?.document?.standing.state]);

// Also draws the view again if it is out of date.
async function poll() {
  const event = EVENT;
  if (!event) return;
  const status = await askEvent("status").catch((error) => ({ ...STATUS, troubles: [error.message] }));
  if (EVENT?.name !== event.name) return;
  STATUS = status;
  drawStatus();
  await refresh();
}

async function refresh() {
  const isOld = EVENT && STATUS && (STATUS.revision > shown.revision || (view.watchesDocument && documentState() !== shown.document));
  if (isOld && !shown.isLoading && !document.querySelector("dialog")) await show({ isUnasked: true });
}

async function keepPolling() {
  await poll().catch(complain);
  setTimeout(keepPolling, POLL);
}
