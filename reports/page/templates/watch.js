// Steps through the notable games. Their words are only ever set as text.
{
  const element = (tag, content, className = "") => {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...[content].flat());
    return made;
  };

  const unpacked = (text) => {
    const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).json();
  };

  // Each line of a cell is marked if the same cell lacked it a move ago.
  const rowsOf = (rows, before) =>
    rows.map((row) => {
      const old = before.find((each) => each[0] === row[0]) ?? [];
      const cell = (text, place) => {
        const lines = old[place]?.split("\n") ?? [];
        const marked = (line) => (line && !lines.includes(line) ? element("mark", line) : line);
        return element("span", text.split("\n").flatMap((line) => ["\n", marked(line)]).slice(1));
      };
      return element("div", row.map(cell));
    });

  const tableOf = (step, before) => [
    ...rowsOf(step.table, before.table),
    ...step.seats.flatMap((rows, seat) =>
      rows.length ? [element("h4", `Only player ${seat + 1} sees`), ...rowsOf(rows, before.seats[seat])] : [],
    ),
  ];

  const moveOf = (step, title) => [
    element("p", [element("b", `${title}: `), step.seat === null ? "the game is set up" : `player ${step.seat + 1} ${step.words}`]),
    ...(step.why ? [element("p", `Why: ${step.why}${step.others.length ? ":" : "."}`, "why")] : []),
    ...(step.others.length ? [element("ul", step.others.map((each) => element("li", each)))] : []),
    ...step.events.map((event) => element("p", event)),
    ...(step.lead ? [element("p", step.lead, "lead")] : []),
  ];

  const start = async (viewer) => {
    const { steps, curve } = await unpacked(viewer.dataset.game);
    const part = (selector) => viewer.querySelector(selector);
    const slider = part("input");
    const last = steps.length - 1;

    const show = (wanted) => {
      const at = Math.max(0, Math.min(last, wanted));
      const title = at ? `Move ${at} of ${last}` : "Start";
      const chances = curve.findLast(([step]) => step <= at)?.[1];
      slider.value = at;
      slider.setAttribute("aria-valuetext", title);
      part(".viewer-move").replaceChildren(...moveOf(steps[at], title));
      part(".viewer-table").replaceChildren(...tableOf(steps[at], steps[Math.max(0, at - 1)]));
      part(".now")?.setAttribute("d", `M${(100 * at) / last} 0V100`);
      viewer.querySelectorAll(".legend b").forEach((label, seat) => {
        label.textContent = chances?.[seat] ?? "";
      });
    };

    const nextRound = (from) => {
      const found = steps.findIndex((step, at) => at > from && step.table[0][1] !== steps[from].table[0][1]);
      return found < 0 ? last : found;
    };

    slider.addEventListener("input", () => show(slider.valueAsNumber));
    part(".viewer-buttons").addEventListener("click", ({ target: { dataset } }) => {
      if ("round" in dataset) show(nextRound(slider.valueAsNumber));
      if (dataset.to || dataset.by) show(Number(dataset.to ?? slider.valueAsNumber + Number(dataset.by)));
    });
    part(".viewer-buttons").addEventListener("keydown", (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (by && !event.altKey && !event.metaKey) show(slider.valueAsNumber + by);
    });
    part(".curve svg")?.addEventListener("click", ({ clientX, currentTarget }) => {
      const { left, width } = currentTarget.getBoundingClientRect();
      show(Math.round((last * (clientX - left)) / width));
    });
    show(0);
  };

  for (const viewer of document.querySelectorAll(".viewer")) start(viewer);
}
