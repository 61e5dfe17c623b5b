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
  const names = headers.flatMap((th, at) =>
    endings[at].map((end) => csvText((th.dataset.savedAs ?? th.textContent) + end)),
  );
  const rows = [...table.querySelectorAll("tbody tr:not([hidden])")].map((row) =>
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
  link.download = `${fileName(table)}.csv`;
  link.click();
}

// No two tables of a page save under one name.
function fileName(table) {
  const nameOf = ({ dataset }) => `${dataset.of}-${dataset.name}`;
  const alike = [...document.querySelectorAll("table")].filter((each) => nameOf(each) === nameOf(table));
  return nameOf(table) + (alike[0] === table ? "" : `-${alike.indexOf(table) + 1}`);
}

function keepRowsWith(box) {
  const words = box.value.toLowerCase().split(/\s+/);
  const rows = [...box.parentElement.querySelector("tbody").rows];
  for (const row of rows) {
    const text = [...row.cells].map((cell) => cell.firstChild?.textContent).join(" ").toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  const count = box.closest("details").querySelector("summary small");
  const kept = rows.filter((row) => !row.hidden).length;
  count.dataset.all ??= count.textContent;
  count.textContent = kept < rows.length ? `${kept} of ${count.dataset.all}` : count.dataset.all;
  box.parentElement.querySelector(".none").hidden = kept > 0;
}

document.addEventListener("input", ({ target }) => target.matches(".rows > input") && keepRowsWith(target));

// On a phone, a table that is too wide gives each row a block of its own, with every cell named.
const phone = matchMedia("screen and (max-width: 40rem)");
const hints = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    const isTooWide = () => target.scrollWidth > target.clientWidth + 1;
    if (phone.matches && isTooWide()) {
      const names = [...target.querySelectorAll("th")].map((each) => each.textContent);
      for (const cell of target.querySelectorAll("td")) cell.dataset.name = names[cell.cellIndex];
      requestAnimationFrame(() => target.classList.add("stacked"));
    }
    target.previousElementSibling.hidden = phone.matches || !isTooWide();
  }
});
for (const each of document.querySelectorAll(".rows > .scroll")) hints.observe(each);

// Not every browser unfolds what a link leads into.
function unfold(link) {
  let fold = document.getElementById(decodeURIComponent(link.hash.slice(1)));
  while ((fold = fold?.parentElement.closest("details"))) fold.open = true;
}

// Commands name their files from this page's folder. With its present path, they work from anywhere.
if (location.protocol === "file:") {
  const windows = /^\/[a-z]:/i.test(location.pathname) || location.host !== "";
  const path = decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "");
  const folder = location.host ? `//${location.host}${path}` : path.slice(windows ? 1 : 0);
  const quoted = (word) =>
    /^[\w=:./+-]+$/.test(word) ? word : windows ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
  for (const command of document.querySelectorAll(".command pre")) {
    command.textContent = command.textContent.replace(
      / "?(\w+=)?\.(\/[^\s"]*)?"?(?= |$)/g,
      (_, key = "", rest = "") => ` ${quoted(key + folder + rest)}`,
    );
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("th")) sortBy(target.closest("th"));
  if (target.matches("a[href^='#']")) unfold(target);
  if (target.closest(".save")) save(target.closest("details").querySelector("table"));
});
