
// Students against cases: sorted by any column, searched, and drawn as the reader scrolls.

function drawTable(table) {
  // Beyond this a row is too wide to read. A student's panel lists every case.
  const shownCases = cases.slice(0, 250);
  const rowsAtOnce = shownCases.length > 60 ? 30 : 50;
  const isDense = shownCases.length > 24;
  const rank = (verdict) => Object.keys(MEANINGS).indexOf(verdict);
  const collator = new Intl.Collator(undefined, { numeric: true });
  const fold = (text) => text.normalize("NFC").toLowerCase();
  const searched = students.map((one) =>
    fold([one.name, one.id, one.language, one.late && "late"].filter(Boolean).join(" ")),
  );
  const view = { column: null, direction: 1, verdict: null };
  let drawRest;

  const byNumber = (key) => (a, b) => key(a) - key(b);
  const byText = (key) => (a, b) => collator.compare(key(a), key(b));
  const columns = [
    { title: table.dataset.noun, class: "who", compare: byText(fullName) },
    { title: "Score", class: "score", compare: byNumber((one) => Number(one.score ?? -1)) },
    { title: "Verdict", class: "", compare: byNumber((one) => rank(one.verdict)) },
    { title: "Language", class: "", compare: byText((one) => one.language ?? "") },
    ...shownCases.map((info, index) => ({
      title: info.name,
      class: info.hidden ? "case secret" : "case",
      compare: byNumber((one) => rank(one.results[index]?.[VERDICT])),
    })),
  ];

  function heading(column) {
    const button = element("button", { title: `Sort by ${column.title}` });
    button.append(element("span", {}, column.title));
    const cell = element("th", { class: column.class, scope: "col" }, button);
    cell.onclick = () => {
      view.direction = view.column === column ? -view.direction : 1;
      view.column = column;
      table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
      cell.setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
      redraw();
    };
    return cell;
  }

  function caseCells(student, index) {
    if (student.results.every((result) => result[VERDICT] === "SKIP")) {
      const attributes = { class: "reason", colspan: shownCases.length + 1, "data-student": index };
      return element("td", attributes, student.fault);
    }
    const cell = (info, at) => {
      const verdict = student.results[at]?.[VERDICT] ?? "SKIP";
      const title = `${info.name}: ${MEANINGS[verdict]}`;
      const attributes = { class: verdict, title, "data-student": index, "data-case": at };
      const mark = { AC: "✓", SKIP: "–" }[verdict] ?? (isDense ? verdict[0] : verdict);
      return element("td", { class: "cell" }, element("button", attributes, mark));
    };
    return [shownCases.map(cell), element("td", {})];
  }

  function row(index) {
    const student = students[index];
    const name = element("button", { "data-student": index }, student.name);
    const id = student.id && element("small", {}, student.id);
    const bar = element("i", { style: `width:${Number(student.score)}%` });
    const track = element("span", { class: student.verdict === "AC" ? "track AC" : "track" }, bar);
    return element(
      "tr",
      {},
      element("td", { class: "who" }, name, id, tags(student)),
      element("td", { class: "score" }, element("span", {}, student.score ?? "–"), track),
      element("td", {}, badge(student.verdict)),
      element("td", { class: "quiet" }, student.language),
      caseCells(student, index),
    );
  }

  function redraw() {
    const words = fold(byId("search").value).split(/\s+/);
    const matches = (index) =>
      words.every((word) => searched[index].includes(word)) &&
      (!view.verdict || students[index].verdict === view.verdict);
    const order = [...students.keys()].filter(matches);
    if (view.column) {
      order.sort((a, b) => view.direction * view.column.compare(students[a], students[b]));
    }
    const body = element("tbody", {});
    const asRow = (more) => element("tr", {}, element("td", { colspan: columns.length + 1 }, more));
    drawRest = appendGradually(body, order, row, rowsAtOnce, asRow);
    table.tBodies[0].replaceWith(body);
    const rows = order.length < students.length ? `${order.length} of ${students.length}` : "";
    const cut = shownCases.length < cases.length ? `the first ${shownCases.length} cases` : "";
    byId("shown").textContent = [rows, cut].filter(Boolean).join(", ");
  }

  function filter(verdict) {
    const count = students.filter((one) => one.verdict === verdict).length;
    const attributes = { class: `verdict ${verdict}`, title: MEANINGS[verdict] };
    const button = element("button", attributes, `${verdict} ${count}`);
    button.onclick = () => {
      view.verdict = view.verdict === verdict ? null : verdict;
      for (const other of byId("filters").children) {
        other.setAttribute("aria-pressed", other === button && view.verdict !== null);
      }
      redraw();
    };
    return count > 0 ? [button] : [];
  }

  table.classList.toggle("dense", isDense);
  byId("filters").append(...Object.keys(MEANINGS).flatMap(filter));
  const headings = element("tr", {}, columns.map(heading), element("th", {}));
  table.append(element("thead", {}, headings), element("tbody", {}));
  byId("search").oninput = redraw;
  addEventListener("beforeprint", () => drawRest());
  redraw();
}

if (byId("table")) drawTable(byId("table"));
