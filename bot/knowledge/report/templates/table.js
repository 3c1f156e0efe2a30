const table = document.getElementById("patterns");
const search = document.getElementById("search");
const headings = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const words = rows.map((row) => `${row.textContent} ${row.dataset.words}`.toLowerCase());

function filter() {
  const wanted = search.value.toLowerCase().split(/\s+/);
  rows.forEach((row, index) => (row.hidden = !wanted.every((word) => words[index].includes(word))));
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").value = shown < rows.length ? `${shown} of ${rows.length}` : "";
}

function sortBy(heading) {
  const isCount = heading.classList.contains("count");
  const descends = heading.ariaSort ? heading.ariaSort === "ascending" : isCount;
  const key = (row) => row.cells[heading.cellIndex].dataset.key;
  const ascending = (a, b) => (isCount ? key(a) - key(b) : key(a).localeCompare(key(b)));
  headings.forEach((each) => each.removeAttribute("aria-sort"));
  heading.ariaSort = descends ? "descending" : "ascending";
  table.tBodies[0].append(...[...rows].sort((a, b) => ascending(a, b) * (descends ? -1 : 1)));
}

search.addEventListener("input", filter);
// Going back to the page restores the search box without an input event.
addEventListener("pageshow", filter);
for (const heading of headings) heading.addEventListener("click", () => sortBy(heading));
