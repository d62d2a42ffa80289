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

  const ranked = JSON.parse(byId("rows").textContent).map((cells, rank) => ({
    cells,
    rank,
    name: cells[NAME].toLowerCase(),
    decision: cells[DECISION].split(" ")[0],
  }));
  let sorted = ranked;
  let decision = "";
  let limit = body.rows.length;

  function draw() {
    const query = byId("search").value.trim().toLowerCase();
    const matching = sorted.filter((row) => row.decision.startsWith(decision) && row.name.includes(query));
    const rows = document.createDocumentFragment();
    for (const row of matching.slice(0, limit)) {
      const element = rows.appendChild(document.createElement("tr"));
      element.dataset.decision = row.decision;
      for (const text of row.cells) element.insertCell().textContent = text;
    }
    body.replaceChildren(rows);
    const [shown, all] = [body.rows.length, matching.length].map((count) => count.toLocaleString("en"));
    const what = matching.length < ranked.length ? " that match the filter" : "";
    byId("shown").textContent = matching.length ? `Showing ${shown} of ${all}${what}.` : "No feature matches.";
    byId("more").hidden = matching.length <= limit;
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
      const rises = heading.hasAttribute("aria-sort") ? heading.getAttribute("aria-sort") !== "ascending" : risesFirst;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", rises ? "ascending" : "descending");
      sorted = [...ranked].sort(comparison(column, rises ? 1 : -1));
      draw();
    });
  });
  for (const filter of filters) {
    filter.addEventListener("click", () => {
      decision = filter.value;
      for (const other of filters) other.setAttribute("aria-pressed", other === filter);
      draw();
    });
  }
  byId("search").addEventListener("input", draw);
  byId("more").addEventListener("click", () => {
    limit += STEP;
    draw();
  });
  headings[DECISION].setAttribute("aria-sort", "ascending");
  byId("controls").hidden = false;
  draw();
})();
