// Requests to the program, and its messages.

const GONE = "Kempelen has stopped. Nothing is lost: start it again, and it goes on where it was";

// Those of every request.
let HEADERS = {};

// With a body, it changes something. It fails with a message for the user.
async function request(path, body) {
  const isFile = body instanceof Blob;
  const post = { method: "POST", body: isFile ? body : JSON.stringify(body), headers: isFile ? HEADERS : { ...HEADERS, "Content-Type": "application/json" } };
  const response = await fetch(path, body === undefined ? { headers: HEADERS } : post).catch(() => {
    throw new Error(GONE);
  });
  if (!response.ok) throw Object.assign(new Error((await response.text()) || response.statusText), { status: response.status });
  return response;
}

const ask = async (path, body) => (await request(path, body)).json();

async function save(path, name) {
  // With its own type, a page could be opened as if it were one of the program's.
  const file = new Blob([await (await request(path)).blob()], { type: "application/octet-stream" });
  html("a", { href: URL.createObjectURL(file), download: name }).click();
}

const eventPath = (name = EVENT.name) => `event/${encodeURIComponent(name)}`;
const askEvent = (path, body) => ask(`${eventPath()}/${path}`, body);

// The library's messages may end with advice for the command line, which has buttons here.
const plain = (text) =>
  text
    .replace(/make a token with .* LICHESS_TOKEN/, "enter one under Add games")
    .replace(/(, or pass|,? with) (--[a-z-]+( \w+=HEADING( or born=HEADING)?)?|`kempelen[^`]*`)/g, "")
    .replace(/; [^;]*?( --[a-z]|(?<= )--[a-z]|`kempelen)[^;]*?(?=;|\.?$)/g, "");

// A file's name at the start keeps its spelling.
function sentence(text) {
  const words = plain(text).replace(/^[a-z]+\b(?![-.\d_:])/, (word) => word[0].toUpperCase() + word.slice(1));
  return /[.?!]$/.test(words) ? words : `${words}.`;
}

const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
