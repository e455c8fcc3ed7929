// A student's row, in three forms: a cell a case on a wide screen, a few failures on a phone,
// and every failure on paper.

// Beyond this a row is too wide to read. A student's panel lists every case.
const MOST_CASE_COLUMNS = 250;
const MOST_FAILURES_ON_PHONE = 2;
const isDense = cases.length > 24;

// The cases that have a column, by problem, and in each those that most students failed first.
const caseColumns = (() => {
  const failed = cases.map(() => 0);
  for (const student of students) for (const index of casesWhere(student, isFailure)) failed[index]++;
  const hardest = [...cases.keys()].sort((a, b) => failed[b] - failed[a]).slice(0, MOST_CASE_COLUMNS);
  return hardest.sort((a, b) => problemOf(a) - problemOf(b));
})();
// A gap parts one problem's columns from the last one's.
const startsProblem = new Set(problems.map((one) => caseColumns.find((index) => hasCase(one, index))));
const gapBefore = (index) => (startsProblem.has(index) ? " first" : "");

const rank = (kind) => Object.keys(MEANINGS).indexOf(kind);
const mark = (kind) => ({ AC: "✓", PART: "◐", SKIP: "–" })[kind] ?? (isDense ? kind[0] : kind);
// keys.js makes one of the table's links its stop for Tab.
const cellLink = (href, attributes, ...content) =>
  element("a", { href, tabindex: -1, ...attributes }, content);

function nameCell(student) {
  const id = student.id && [" ", element("small", {}, student.id)];
  return element("div", {}, cellLink(address(student), {}, student.name, id), tags(student));
}

// The columns before the cases. `key` is the text or number that a column is sorted by.
const studentColumns = [
  { title: capitalized(byId("table")?.dataset.noun ?? "name"), class: "who", key: fullName, draw: nameCell },
  { title: "Score", class: "score", key: (one) => Number(one.score ?? -1), draw: (one) => one.score ?? "–" },
  { title: "Verdict", class: "standing", key: (one) => rank(one.verdict), draw: (one) => badge(one.verdict) },
  ...problems.map(({ name }, at) => ({
    title: name,
    class: "points",
    key: (one) => Number(one.problems[at].points ?? -1),
    draw: (one) => one.problems[at].points ?? "–",
  })),
  { title: "Language", class: "language", key: (one) => one.language ?? "", draw: (one) => one.language },
];
const phoneColumns = studentColumns.slice(0, 3);

const studentCells = (student, columns) =>
  columns.map((column) => element("td", { class: column.class }, column.draw(student)));

function reasonCell(student) {
  const reason = student.fault && cellLink(address(student), {}, student.fault);
  return element("td", { class: "reason" }, reason);
}

function wideRow(student) {
  const cell = (index) => {
    const kind = outcome(student.results[index]);
    const words = `${student.name}, ${cases[index].name}: ${MEANINGS[kind]}`;
    const attributes = { class: `mark ${kind}`, title: words, "aria-label": words };
    return element("td", { class: `cell${gapBefore(index)}` }, cellLink(address(student, index), attributes, mark(kind)));
  };
  const rest = hasRun(student) ? caseColumns.map(cell) : reasonCell(student);
  return element("tr", {}, studentCells(student, studentColumns), rest);
}

function phoneRow(student) {
  const failed = casesWhere(student, isFailure);
  const link = (index) =>
    cellLink(address(student, index), {}, badge(student.results[index][VERDICT]), cases[index].name);
  const more = failed.length - MOST_FAILURES_ON_PHONE;
  const links = [
    failed.slice(0, MOST_FAILURES_ON_PHONE).map(link),
    more > 0 && cellLink(address(student), {}, `${more} more`),
  ];
  const rest = failed.length > 0 ? element("td", { class: "failures" }, links) : reasonCell(student);
  return element("tr", {}, studentCells(student, phoneColumns), rest);
}

// As in "wrong answer: a, b", a line for each way in which the cases that `holds` did not pass.
function failureLines(student, holds, prefix) {
  const where = (test) => casesWhere(student, test).filter(holds);
  const line = (kind) => {
    const names = where((other) => other === kind).map(shortName);
    const whole = (name, at) => [at > 0 && ", ", element("span", { class: "whole" }, name)];
    const which = kind === "SKIP" ? plural(names.length, "case") : names.map(whole);
    return element("div", {}, element("b", {}, `${prefix}${MEANINGS[kind]}: `), which);
  };
  const kinds = where((kind) => kind !== "AC").map((index) => outcome(student.results[index]));
  return [...new Set(kinds)].map(line);
}

function failuresInWords(student) {
  if (!hasRun(student)) return student.fault;
  if (problems.length === 0) return failureLines(student, () => true, "");
  return student.problems.map((one) =>
    one.program.message
      ? element("div", {}, element("b", {}, `${one.name}: `), one.program.message)
      : failureLines(student, (index) => hasCase(one, index), `${one.name}, `),
  );
}

const paperRow = (student) =>
  element("tr", {}, studentCells(student, studentColumns), element("td", {}, failuresInWords(student)));
