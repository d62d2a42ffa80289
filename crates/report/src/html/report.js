// Sorts and filters the table of features. Only the rows on show are in the document.
(() => {
  "use strict";
  const byId = (id) => document.getElementById(id);
  const body = byId("ranking").tBodies[0];
  const headings = [...byId("ranking").tHead.rows[0].cells];
  const filters = [...byId("controls").querySelectorAll("button")];
  const [NAME, DECISION, STEP] = [0, 1, 500];
  const wordColumns = byId("ranking").dataset.words.split(" ").map(Number);
  const isLowBest = (column) => /[pq]-value$/.test(headings[column].textContent);

  const table = JSON.parse(byId("rows").textContent);
  const ranked = table.cells.map((cells, rank) => ({
    cells,
    rank,
    name: cells[NAME].toLowerCase(),
    decision: cells[DECISION].split(" ")[0],
  }));
  const untested = table.untested.map(([name, role]) => ({
    cells: headings.map((_, column) => [name, role][column] ?? "-"),
    name: name.toLowerCase(),
    decision: "untested",
  }));
  // The view is kept in the browser's history, so that Back brings the controls and the rows back together.
  const view = { decision: "", query: "", column: DECISION, rises: true, limit: body.rows.length, ...history.state };
  const sort = () => [...ranked].sort(comparison(view.column, view.rises ? 1 : -1));
  let sorted = sort();

  function remember() {
    try {
      history.replaceState(view, "");
    } catch {
      // A sandboxed frame has no history of its own. The view then lasts as long as the page.
    }
  }

  function draw() {
    const { decision, limit } = view;
    for (const filter of filters) filter.setAttribute("aria-pressed", filter.value === decision);
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[view.column].setAttribute("aria-sort", view.rises ? "ascending" : "descending");
    const query = view.query.trim().toLowerCase();
    const matching = (query ? [...sorted, ...untested] : sorted)
      .filter((row) => row.decision.startsWith(decision) && row.name.includes(query))
      .sort((a, b) => (b.name === query) - (a.name === query));
    const rows = document.createDocumentFragment();
    for (const row of matching.slice(0, limit)) {
      const element = rows.appendChild(document.createElement("tr"));
      element.dataset.decision = row.decision;
      for (const text of row.cells) element.insertCell().textContent = text;
      if (table.charts[row.rank]) {
        const link = Object.assign(document.createElement("a"), { href: `#chart-${table.charts[row.rank]}` });
        link.textContent = row.cells[NAME];
        element.cells[NAME].replaceChildren(link);
      }
    }
    body.replaceChildren(rows);
    const [shown, all] = [body.rows.length, matching.length].map((count) => count.toLocaleString("en"));
    const what = matching.length < ranked.length ? " that match the filter" : "";
    byId("shown").textContent = matching.length ? `Showing ${shown} of ${all}${what}.` : "No feature matches.";
    byId("more").hidden = matching.length <= limit;
    remember();
  }

  function comparison(column, sign) {
    const collator = new Intl.Collator("en", { numeric: true });
    if (column === NAME) return (a, b) => sign * collator.compare(a.cells[NAME], b.cells[NAME]);
    if (column === DECISION) return (a, b) => sign * (a.rank - b.rank);
    if (wordColumns.includes(column)) {
      const isBlank = (row) => row.cells[column] === "-";
      return (a, b) => isBlank(a) - isBlank(b) || sign * collator.compare(a.cells[column], b.cells[column]);
    }
    const values = ranked.map((row) => parseFloat(row.cells[column]));
    // Rows with no value go last either way. Among figures that round alike, a better rank is the
    // higher score or the lower p-value or q-value.
    const tie = isLowBest(column) ? 1 : -1;
    return ({ rank: a }, { rank: b }) =>
      isNaN(values[a]) - isNaN(values[b]) || sign * (values[a] - values[b] || tie * (a - b));
  }

  headings.forEach((heading, column) => {
    heading.addEventListener("click", () => {
      const risesFirst = wordColumns.includes(column) || isLowBest(column);
      Object.assign(view, { rises: view.column === column ? !view.rises : risesFirst, column });
      sorted = sort();
      draw();
    });
  });
  for (const filter of filters) {
    filter.addEventListener("click", () => {
      view.decision = filter.value;
      draw();
    });
  }
  byId("search").addEventListener("input", () => {
    view.query = byId("search").value;
    draw();
  });
  byId("more").addEventListener("click", () => {
    view.limit += STEP;
    draw();
  });
  addEventListener("hashchange", remember);
  // Not every browser unfolds a section for a link into it.
  body.addEventListener("click", ({ target }) => {
    if (target.hash) byId(target.hash.slice(1)).closest("details")?.setAttribute("open", "");
  });
  byId("search").value = view.query;
  byId("controls").hidden = false;
  draw();
})();

// Copies and downloads the lists of names, and the command.
(() => {
  "use strict";
  async function copy(text) {
    try {
      await navigator.clipboard.writeText(text);
      return true;
    } catch {
      // A page served without HTTPS has only the older way.
      const focused = document.activeElement;
      const area = Object.assign(document.createElement("textarea"), { value: text });
      focused.parentElement.append(area);
      area.select();
      const isCopied = document.execCommand("copy");
      area.remove();
      focused.focus();
      return isCopied;
    }
  }

  function download(name, text) {
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  for (const bar of document.querySelectorAll(".take")) {
    bar.hidden = false;
    bar.addEventListener("click", async ({ target: { value: form } }) => {
      if (!form) return;
      const text =
        form === "command" ? bar.previousElementSibling.textContent : JSON.parse(bar.querySelector("script").text)[form];
      if (form === "csv" || form === "json") return download(`${bar.dataset.stem}.${form}`, text);
      bar.querySelector("span").textContent = (await copy(text)) ? "Copied." : "The browser refused to copy.";
    });
  }
})();
