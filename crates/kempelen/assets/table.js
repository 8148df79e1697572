// Tables, and the search and sorting of a live one.

const COLLATOR = new Intl.Collator("en", { numeric: true, sensitivity: "base" });

// "muller" finds Müller.
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// So does "mueller".
const contracted = (word) => (word.length > 4 ? word.replace(/([aou])e/g, "$1") : word);
const NO_NAME = /^(w?[gifc]m|dr|fide|lichess|chesscom)$/;

// With more columns than this, a row wraps on a phone.
const NARROW = 3;

// A program that makes its own tables may give a cell an `href` with `terms` to search, or `content`.
function cellContent({ text, link, href, url, content, level, bar }) {
  if (content) return content;
  if (url) return siteLink(url);
  if (level) return badge(level);
  if (link || href) return html("a", { href: href ?? address(link) }, text);
  if (bar == null) return text;
  const style = `left: ${50 + 50 * Math.min(bar, 0)}%; width: ${50 * Math.abs(bar)}%`;
  return [text, html("span", { class: "bar" }, html("span", { style }))];
}

function table({ headings, rows, live }) {
  const columns = headings
    .map((heading, at) => ({ at, name: heading.replace(/^>/, ""), class: heading.startsWith(">") ? "right" : heading === "Date" ? "date" : "" }))
    .filter(({ at }) => rows.some((row) => row[at].text || row[at].content));
  function cell(row, column) {
    const own = row[column.at];
    const leads = own === row.find(({ link, href }) => link || href);
    const heading = !leads && !own.level && !own.content && column.name;
    return html("td", { class: `${column.class} ${leads ? "lead" : ""}`, "data-heading": heading || null }, cellContent(own) || null);
  }
  const lines = rows.map((row) => ({ row, element: html("tr", {}, columns.map((column) => cell(row, column))) }));
  const body = html("tbody", {}, lines.map(({ element }) => element));
  const heads = columns.map((column) =>
    html("th", { scope: "col", class: column.class },
      live && column.name ? html("button", { click: () => sort(column) }, column.name) : column.name));

  function sort(column, descends) {
    const head = heads[columns.indexOf(column)];
    const cellOf = ({ row }) => row[column.at];
    const byValue = lines.some((line) => cellOf(line).value != null);
    descends ??= head.ariaSort ? head.ariaSort === "ascending" : byValue;
    const compare = (a, b) => (byValue ? a.value - b.value : COLLATOR.compare(a.text, b.text));
    const isBlank = (line) => (byValue ? cellOf(line).value == null : !cellOf(line).text);
    const sorted = lines.filter((line) => !isBlank(line));
    sorted.sort((a, b) => compare(cellOf(a), cellOf(b)) * (descends ? -1 : 1));
    fill(body, {}, [...sorted, ...lines.filter(isBlank)].map(({ element }) => element));
    for (const other of heads) other.ariaSort = null;
    head.ariaSort = descends ? "descending" : "ascending";
    place.sort = [column.name, descends];
  }

  const sorted = live && columns.find(({ name }) => name === place.sort?.[0]);
  if (sorted) sort(sorted, place.sort[1]);
  const whole = html("table", { class: columns.length > NARROW && "stacked" }, html("thead", {}, html("tr", {}, heads)), body);
  const frame = html("div", { class: "scroll" }, whole);
  return live ? [searchBox(lines), frame] : frame;
}

function searchBox(lines) {
  const [found, printed] = [html("span", { class: "aside", role: "status" }), html("div", { class: "only-print" })];
  const namesIn = (row) =>
    row.filter(({ link, href }) => link || href).map(({ text, link, terms = "" }) => `${folded(text)} ${link ? DATA.search[link.player] : terms}`).join(" ");
  function search(text) {
    const words = folded(text).split(/[\s,.:]+/).filter((word) => !NO_NAME.test(word));
    for (const line of lines) {
      line.names ??= namesIn(line.row);
      line.element.hidden = !words.every((word) => line.names.includes(word) || line.names.includes(contracted(word)));
    }
    const shown = `${lines.filter(({ element }) => !element.hidden).length} of ${lines.length}`;
    found.textContent = text ? shown : "";
    printed.replaceChildren(text && BLOCKS.caution(`This list is filtered by “${text}”, and shows only ${shown} rows.`));
    place.search = text;
  }
  const input = ({ target }) => search(target.value);
  const box = html("input", { type: "search", placeholder: "Find a player", "aria-label": "Find a player", input });
  // Set like this, it leaves the caret at the end.
  box.value = place.search ?? "";
  if (box.value) search(box.value);
  return [html("p", { class: "search no-print" }, box, found), printed];
}
