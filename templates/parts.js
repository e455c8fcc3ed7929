"use strict";
// The data, and the small pieces that the table and the panels are built from.
// Text reaches the page only as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const { cases, students, failures } = JSON.parse(byId("data").textContent);
const pictures = byId("pictures").content.children;
// The places in a result.
const [VERDICT, CPU_MS, MEMORY_KB, FAILURE, OUTPUT] = [0, 1, 2, 3, 4];
const MEANINGS = {
  AC: "accepted",
  WA: "wrong answer",
  TLE: "time limit exceeded",
  MLE: "memory limit exceeded",
  OLE: "output limit exceeded",
  RE: "run-time error",
  CE: "did not build, or nothing to run",
  JE: "could not be judged",
  SKIP: "not run",
};

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(3)) if (child) node.append(child);
  return node;
}

const isFailure = (verdict) => verdict !== "AC" && verdict !== "SKIP";
const plural = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const fullName = (student) => (student.id ? `${student.name} (${student.id})` : student.name);
const badge = (verdict) =>
  element("span", { class: `verdict ${verdict}`, title: MEANINGS[verdict] }, verdict);
const tag = (tone, text) => element("span", { class: `tag ${tone}` }, text);
const titled = (title, ...content) => element("div", {}, element("h3", {}, title), content);
const textBlock = (title, text) =>
  text != null && titled(title, element("pre", {}, text.replace(/\n$/, "") || "(nothing)"));

function tags(student) {
  return [
    student.late && tag("warning", "late"),
    student.unexpected && tag("bad", "not as its folder says"),
    student.missing && tag("SKIP", "missing"),
    student.found && student.verdict === "AC" && tag("bad", "still wrong"),
  ];
}

function people(indices) {
  const button = (index) => element("button", { "data-student": index }, fullName(students[index]));
  return element("span", { class: "people" }, indices.map(button));
}

// Appends `step` items now, and the next ones as the reader nears the end.
// Returns a function that appends all the rest.
function appendGradually(parent, items, draw, step, wrapButton = (button) => button) {
  let drawn = 0;
  const button = element("button", { class: "more" }, "Show more");
  const end = wrapButton(button);
  const watcher = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && more(step));
  function more(count) {
    watcher.disconnect();
    end.remove();
    for (const item of items.slice(drawn, drawn + count)) parent.append(draw(item));
    drawn += count;
    if (drawn >= items.length) return;
    parent.append(end);
    watcher.observe(end);
  }
  button.onclick = () => more(step);
  more(step);
  return () => more(items.length);
}
