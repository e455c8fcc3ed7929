// The table of students: sorted by any column, searched, and drawn as the reader scrolls.

// Text as the search compares it, without case or accents.
const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize().toLowerCase();

function searchedText(student) {
  const words = labels(student).map(([, text]) => text);
  return plain([fullName(student), student.language, ...words].join(" "));
}

// What the marks and verdicts on this page mean. A phone's rows have no marks.
function legend(hasMarks) {
  const ofCases = new Set();
  for (const { results } of students.filter(hasRun)) for (const one of results) ofCases.add(outcome(one));
  const entry = (kind) => {
    const isMark = hasMarks && ofCases.has(kind);
    const isCode = students.some((one) => one.verdict === kind) || (ofCases.has(kind) && kind !== "PART");
    const symbols = [
      isMark && element("span", { class: `mark ${kind}` }, mark(kind)),
      isCode && !(isMark && mark(kind) === kind) && element("span", { class: `verdict ${kind}` }, kind),
    ];
    return symbols.some(Boolean) ? [element("span", {}, symbols, MEANINGS[kind])] : [];
  };
  return Object.keys(MEANINGS).flatMap(entry);
}

function drawTable(table, search) {
  const phone = matchMedia("screen and (max-width: 700px)");
  const rowsAtOnce = 30;
  const collator = new Intl.Collator(undefined, { numeric: true });
  const searched = students.map(searchedText);
  const view = { column: null, direction: 1, verdict: null, students };
  const wideColumns = studentColumns.concat(
    caseColumns.map((index) => ({
      title: shortName(index),
      problem: problems[problemOf(index)]?.name,
      class: (cases[index].hidden ? "case secret" : "case") + gapBefore(index),
      key: (one) => rank(outcome(one.results[index])),
    })),
  );

  function heading(column) {
    const attributes = { title: `Sort by ${column.title}`, tabindex: -1 };
    const button = element("button", attributes, element("span", {}, column.title));
    const cell = element("th", { class: column.class, scope: "col" }, button);
    if (column.problem) cell.dataset.problem = column.problem;
    cell.onclick = () => {
      view.direction = view.column === column ? -view.direction : 1;
      view.column = column;
      table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
      cell.setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
      drawRows();
    };
    return cell;
  }

  function chosenStudents() {
    const words = plain(search.value).split(/[\s,]+/);
    const matches = (student, index) =>
      words.every((word) => searched[index].includes(word)) &&
      (!view.verdict || student.verdict === view.verdict);
    const chosen = students.filter(matches);
    if (!view.column) return chosen;
    const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
    return chosen.sort((a, b) => view.direction * compare(view.column.key(a), view.column.key(b)));
  }

  function drawCaptions() {
    const count = view.students.length;
    const asked = [search.value.trim() && `“${search.value.trim()}”`, MEANINGS[view.verdict]];
    const filter = asked.filter(Boolean).join(" and ");
    const isCut = !phone.matches && caseColumns.length < cases.length;
    const cut = isCut ? `the ${caseColumns.length} hardest cases` : "hardest cases first";
    byId("shown").replaceChildren(
      filter && `${count} of ${students.length}: ${filter} `,
      phone.matches ? "" : element("span", { class: "screen-only" }, filter && "· ", cut),
    );
    byId("nobody").textContent = count > 0 ? "" : `No ${table.dataset.noun} matches ${filter}.`;
  }

  function drawRows() {
    view.students = chosenStudents();
    const asRow = (more) => {
      more.tabIndex = -1;
      return element("tr", {}, element("td", {}, more));
    };
    const row = phone.matches ? phoneRow : wideRow;
    table.tBodies[0].replaceWith(appendGradually(element("tbody", {}), view.students, row, rowsAtOnce, asRow));
    table.parentElement.scrollTop = 0;
    const focused = table.contains(document.activeElement) ? document.activeElement : null;
    oneTabStop(table, focused ?? table.querySelector("td a") ?? undefined);
    drawCaptions();
  }

  function drawAll() {
    const headings = (phone.matches ? phoneColumns : wideColumns).map(heading);
    table.replaceChildren(element("thead", {}, element("tr", {}, headings)), element("tbody", {}));
    byId("legend").replaceChildren(...legend(!phone.matches));
    drawRows();
  }

  function drawForPaper() {
    const titles = [...studentColumns.map((column) => column.title), "Not passed"];
    const head = element("thead", {}, element("tr", {}, titles.map((title) => element("th", {}, title))));
    byId("printed").replaceChildren(head, element("tbody", {}, view.students.map(paperRow)));
  }

  function filterButton(verdict) {
    const count = students.filter((one) => one.verdict === verdict).length;
    const words = { title: MEANINGS[verdict], "aria-label": `${MEANINGS[verdict]}: ${count}` };
    const attributes = { class: `verdict ${verdict}`, "aria-pressed": false, ...words };
    const button = element("button", attributes, `${verdict} ${count}`);
    button.onclick = () => {
      view.verdict = view.verdict === verdict ? null : verdict;
      for (const other of byId("filters").children) {
        other.setAttribute("aria-pressed", other === button && view.verdict !== null);
      }
      drawRows();
    };
    return count > 0 ? [button] : [];
  }

  // Enter opens the first row, or the student whose whole name or id was typed.
  function openFound() {
    const typed = plain(search.value.trim());
    const isExact = (one) => [one.name, one.id].some((text) => text && plain(text) === typed);
    const student = view.students.find(isExact) ?? view.students[0];
    if (student) location.hash = address(student);
  }

  search.oninput = drawRows;
  search.onkeydown = (event) => {
    if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter") openFound();
    else table.querySelector("td a")?.focus();
  };
  byId("skip").onclick = () => search.focus();
  byId("class").classList.toggle("dense", isDense);
  byId("filters").append(...Object.keys(MEANINGS).flatMap(filterButton));
  oneTabStop(byId("filters"));
  phone.onchange = drawAll;
  addEventListener("beforeprint", () => byId("panel").open || drawForPaper());
  addEventListener("afterprint", () => byId("printed").replaceChildren());
  drawAll();
}

if (byId("table")) drawTable(byId("table"), byId("search"));
