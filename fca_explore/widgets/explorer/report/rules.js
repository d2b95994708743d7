// Searches and sorts each table of rules.

const FIRST_RULES = 15;

function animateRules(box) {
  const [search, body, output, more] = ["input", "tbody", "output", ".more"].map((name) => box.querySelector(name));
  const heads = [...box.querySelectorAll("th")];
  const rows = [...body.rows];
  const names = new Map(rows.map((row) => [row, `${row.cells[0].textContent}\n${row.cells[1].textContent}`.toLowerCase()]));
  let all = false;

  function show() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = rows.filter((row) => words.every((word) => names.get(row).includes(word)));
    const shown = all ? found : found.slice(0, FIRST_RULES);
    body.replaceChildren(...shown);
    more.hidden = found.length <= FIRST_RULES;
    more.textContent = all ? "Show fewer" : "Show all";
    const matching = words.length ? ` with “${search.value.trim()}”` : "";
    output.textContent = found.length ? `${shown.length} of ${found.length}${matching}.` : `No rule${matching}.`;
  }

  function sort(column) {
    const numeric = "value" in rows[0].cells[column].dataset;
    const before = heads[column].ariaSort;
    const descending = before ? before === "ascending" : numeric;
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    const order = (a, b) => (numeric ? a.dataset.value - b.dataset.value : compare(a.textContent, b.textContent));
    rows.sort((a, b) => (descending ? -1 : 1) * order(a.cells[column], b.cells[column]));
    for (const head of heads) head.ariaSort = null;
    heads[column].ariaSort = descending ? "descending" : "ascending";
    show();
  }

  for (const [column, head] of heads.entries()) head.addEventListener("click", () => sort(column));
  search.addEventListener("input", show);
  more.addEventListener("click", () => {
    all = !all;
    show();
    more.scrollIntoView({ block: "nearest" });
  });
  show();
}

for (const box of document.querySelectorAll(".rules")) animateRules(box);
