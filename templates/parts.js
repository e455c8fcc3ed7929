"use strict";
// The data, and the small pieces that the table and the panels are built from.
// Text reaches the page only as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const { cases, students, failures } = JSON.parse(byId("data").textContent);
const problem = document.querySelector("h1").textContent;
const pictures = byId("pictures").content.children;
// The places in a result.
const [VERDICT, CPU_MS, MEMORY_KB, FAILURE, OUTPUT] = [0, 1, 2, 3, 4];
// The verdicts, and PART, which is how the page tells apart an AC that lost credit.
const MEANINGS = {
  AC: "accepted",
  PART: "partial credit",
  WA: "wrong answer",
  TLE: "time limit exceeded",
  MLE: "memory limit exceeded",
  OLE: "output limit exceeded",
  RE: "run-time error",
  CE: "did not build, or nothing to run",
  JE: "could not be judged",
  SKIP: "not run",
};

// A child may be text, a node, a list of children, or something false, which is left out.
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

function outcome(result) {
  if (!result) return "SKIP";
  const isPartial = result[VERDICT] === "AC" && (failures[result[FAILURE]]?.credit ?? 1) < 1;
  return isPartial ? "PART" : result[VERDICT];
}

const isFailure = (kind) => kind !== "AC" && kind !== "SKIP";
const hasRun = (student) => student.results.some((result) => result[VERDICT] !== "SKIP");
const casesWhere = (student, test) =>
  [...student.results.keys()].filter((index) => test(outcome(student.results[index])));

// A homework's problems, which are the same for every student. A single problem has none.
const problems = students[0]?.problems ?? [];
const hasCase = ({ cases: [first, count] }, index) => index >= first && index < first + count;
const problemOf = (index) => problems.findIndex((one) => hasCase(one, index));
// A case's name, where its problem's is plain from what is around it.
const shortName = (index) => cases[index].name.slice((problems[problemOf(index)]?.name.length ?? -1) + 1);

const plural = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const capitalized = (text) => text[0].toUpperCase() + text.slice(1);
const fullName = (student) => (student.id ? `${student.name} (${student.id})` : student.name);
const tag = (tone, text) => element("span", { class: `tag ${tone}` }, text);
const titled = (title, ...content) => element("div", {}, element("h3", {}, title), content);
const textBlock = (title, text) =>
  text != null && titled(title, element("pre", {}, text.replace(/\n$/, "") || "(nothing)"));

function badge(verdict) {
  const words = { role: "img", "aria-label": MEANINGS[verdict], title: MEANINGS[verdict] };
  return element("span", { class: `verdict ${verdict}`, ...words }, verdict);
}

function action(text, onclick) {
  return Object.assign(element("button", { class: "action" }, text), { onclick });
}

// `[tone, text]` for each thing to know beside a student's name. The search finds these too.
function labels(student) {
  return [
    ...student.labels.map((text) => ["warning", text]),
    student.unexpected && ["bad", "not as its folder says"],
    student.doubtful && ["warning", "check the files"],
    student.missing && ["SKIP", "missing"],
    student.stillWrong && ["bad", "still wrong"],
  ].filter(Boolean);
}

const tags = (student) => labels(student).map(([tone, text]) => tag(tone, text));

// Links to students, on the given case. The panel prints no name but its own student's.
function people(list, caseIndex) {
  const link = (student) => element("a", { href: address(student, caseIndex) }, fullName(student));
  return oneTabStop(element("span", { class: "people one-stop screen-only" }, list.map(link)));
}

// Appends `step` items now, and the next ones as the reader nears the end.
// The button at the end has a method `showAll`, for printing.
function appendGradually(parent, items, draw, step, wrapButton = (button) => button) {
  let drawn = 0;
  const button = element("button", { class: "more" }, "Show more");
  const end = wrapButton(button);
  const watcher = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && more(step));
  function more(count) {
    const nodes = items.slice(drawn, (drawn += count)).map(draw);
    for (const node of nodes) end.before(node);
    if (document.activeElement === button) nodes[0].querySelector("a, summary").focus();
    watcher.disconnect();
    if (drawn < items.length) watcher.observe(end);
    else end.remove();
  }
  button.onclick = () => more(step);
  button.showAll = () => more(items.length);
  parent.append(end);
  more(step);
  return parent;
}
