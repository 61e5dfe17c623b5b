"use strict";

const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(header) {
  const table = header.closest("table");
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of table.querySelectorAll("th")) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const rows = [...table.tBodies[0].rows].sort((first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[header.cellIndex]);
    const blanks = (a.dataset.n === "") - (b.dataset.n === "");
    if (blanks) return blanks;
    if (a.dataset.n && b.dataset.n) return sign * (parseFloat(a.dataset.n) - parseFloat(b.dataset.n));
    return sign * collator.compare(a.textContent, b.textContent);
  });
  table.tBodies[0].append(...rows);
}

// A spreadsheet would run text that starts like a formula; an apostrophe keeps it text.
function csvText(text) {
  return `"${text.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
}

function csvOf(table) {
  const headers = [...table.tHead.rows[0].cells];
  const endings = headers.map((th) => ("interval" in th.dataset ? ["", " low", " high"] : [""]));
  const names = headers.flatMap((th, at) => endings[at].map((end) => csvText(th.textContent + end)));
  const rows = [...table.tBodies[0].rows].map((row) =>
    [...row.cells].flatMap((cell, at) => {
      const fields = cell.dataset.n?.split(" ") ?? [csvText(cell.textContent)];
      return endings[at].map((_, place) => fields[place] ?? "");
    }),
  );
  return [names, ...rows].map((fields) => fields.join(",") + "\r\n").join("");
}

function save(table) {
  const link = document.createElement("a");
  // The byte order mark tells Excel that the file is UTF-8.
  link.href = URL.createObjectURL(new Blob(["\ufeff", csvOf(table)], { type: "text/csv" }));
  link.download = `${table.dataset.name}.csv`;
  link.click();
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("th")) sortBy(target.closest("th"));
  if (target.closest(".save")) save(target.closest("details").querySelector("table"));
});

let folded = [];
addEventListener("beforeprint", () => {
  const isShort = (details) => details.querySelectorAll("tr").length < 100;
  folded = [...document.querySelectorAll("details:not([open])")].filter(isShort);
  for (const details of folded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of folded) details.open = false;
});
