
// One student's results, or one case's, in the panel that a click opens.

const SIDES = { expected: "expected", actual: "printed", both: "", note: "" };
const panel = byId("panel");

function linesBlock(title, lines) {
  const line = ([kind, label, text]) =>
    element("div", { class: kind }, element("span", {}, label), text);
  return lines.length > 0 && titled(title, element("div", { class: "diff" }, lines.map(line)));
}

function diffBlock(diff) {
  const digits = String(Math.max(0, ...diff.map(([, at]) => at))).length;
  const label = (side, at) => SIDES[side].padEnd(10) + (at ? `line ${at}` : "").padEnd(5 + digits);
  return linesBlock("Difference", diff.map(([side, at, text]) => [side, label(side, at), text]));
}

function remarks(failure) {
  return [
    linesBlock("Exchange", failure.exchange.map(([from, text]) => [from, from.padEnd(10), text])),
    textBlock("The checker said", failure.checker),
    textBlock("Standard error", failure.stderr),
    failure.hint && element("p", { class: "notice JE" }, element("b", {}, "Hint"), failure.hint),
  ];
}

function failureBlocks(failure) {
  if (!failure) return [];
  return [
    failure.message && element("p", {}, failure.message),
    failure.credit != null && element("p", {}, `Credit: ${+(failure.credit * 100).toFixed(2)}%`),
    diffBlock(failure.diff),
    textBlock("Output", failure.output),
    remarks(failure),
  ];
}

function inputBlocks({ input, beams, truncated }) {
  const figure = ([picture, caption]) =>
    element("figure", {}, pictures[picture].cloneNode(true), element("figcaption", {}, caption));
  return element(
    "div",
    { class: "beside" },
    textBlock(truncated ? "The start of the input" : "Input", input),
    beams.length > 0 && titled("The right answer", beams.map(figure)),
  );
}

// A line that opens on a click. What it holds is drawn only then.
function fold(line, content, isOpen) {
  const details = element("details", {}, element("summary", {}, line));
  const fill = () =>
    details.children.length === 1 &&
    details.append(element("div", { class: "evidence" }, content()));
  details.addEventListener("toggle", fill);
  if (isOpen) fill();
  details.open = isOpen;
  return details;
}

function cost(result) {
  if (!result[MEMORY_KB]) return "";
  return `${result[CPU_MS]} ms · ${(result[MEMORY_KB] / 1024).toFixed(1)} MiB`;
}

function resultFold(student, index, isOpen) {
  const [result, info] = [student.results[index], cases[index]];
  const failure = failures[result[FAILURE]];
  const line = [
    badge(result[VERDICT]),
    element("b", {}, info.name),
    info.hidden && tag("SKIP", "hidden"),
    element("span", { class: "note" }, failure?.message),
    element("span", { class: "cost" }, cost(result)),
  ];
  const printedTheSame = (other) =>
    students[other] !== student && students[other].results[index]?.[OUTPUT] === result[OUTPUT];
  const content = () => {
    const others = result[OUTPUT] == null ? [] : [...students.keys()].filter(printedTheSame);
    return [
      failure ? failureBlocks(failure) : element("p", {}, MEANINGS[result[VERDICT]]),
      inputBlocks(info),
      others.length > 0 &&
        titled(`${plural(others.length, "other")} printed the same`, people(others)),
    ];
  };
  return fold(line, content, isOpen);
}

function stressBlocks({ found, runs }) {
  if (!found) return runs > 0 && titled("Stress test", `Passed ${plural(runs, "generated input")}.`);
  const failure = failures[found.failure];
  const outputs = [textBlock("Expected", found.expected), textBlock("Printed", found.actual)];
  const saved = found.saved ? `, saved as ${found.saved}` : "";
  return titled(
    "Found by the stress test",
    element("p", { class: "line" }, badge(found.verdict), failure?.message),
    element(
      "div",
      { class: "evidence" },
      inputBlocks(found),
      element("div", { class: "beside" }, outputs),
      failure && remarks(failure),
    ),
    element("p", { class: "lead quiet" }, `Seed ${found.seed}${saved}`),
  );
}

function studentView(student, chosenCase) {
  const verdicts = student.results.map((result) => result[VERDICT]);
  const opened = chosenCase ?? verdicts.findIndex(isFailure);
  const ran = verdicts.some((verdict) => verdict !== "SKIP");
  const list = element("div", {});
  const draw = (index) => resultFold(student, index, index === opened);
  if (ran) appendGradually(list, [...verdicts.keys()], draw, 250);
  const passed = verdicts.filter((verdict) => verdict === "AC").length;
  const facts = [
    student.score == null && "No score",
    student.score != null && verdicts.length > 0 && `Score ${student.score}%`,
    ran && `${passed} of ${plural(verdicts.length, "case")} passed`,
    student.path,
  ];
  const group = ([name, verdict, points]) =>
    element("p", { class: "line" }, badge(verdict), element("b", {}, name), points);
  return [
    element("h2", { class: "title" }, fullName(student), badge(student.verdict), tags(student)),
    element("p", {}, facts.filter(Boolean).join(" · ")),
    element("p", { class: "quiet" }, student.conditions),
    student.message && element("p", { class: `lead notice ${student.verdict}` }, student.message),
    textBlock("The compiler said", student.compiler),
    student.groups.length > 0 && titled("Groups", student.groups.map(group)),
    // With no failed case to look at, what the stress test found is the news.
    opened < 0 && stressBlocks(student),
    ran && titled("Cases", list),
    opened >= 0 && stressBlocks(student),
  ];
}

// The students who failed a case, those with the same output together.
function caseView(index) {
  const alike = new Map();
  students.forEach(({ results }, student) => {
    const result = results[index];
    if (!result || !isFailure(result[VERDICT])) return;
    const key = `${result[VERDICT]} ${result[OUTPUT]}`;
    if (!alike.has(key)) alike.set(key, []);
    alike.get(key).push(student);
  });
  const groups = [...alike.values()].sort((a, b) => b.length - a.length);
  const draw = (members) => {
    const result = students[members[0]].results[index];
    // Only wrong answers are known to be the same. Two crashes may have different causes.
    const isSame = result[OUTPUT] != null || members.length === 1;
    const failure = isSame ? failures[result[FAILURE]] : null;
    const line = [
      badge(result[VERDICT]),
      element("b", {}, plural(members.length, "student")),
      element("span", { class: "note" }, failure?.message ?? MEANINGS[result[VERDICT]]),
    ];
    const said = failure ? failureBlocks(failure) : element("p", {}, MEANINGS[result[VERDICT]]);
    return fold(line, () => [said, people(members)], members === groups[0]);
  };
  const list = element("div", {});
  appendGradually(list, groups, draw, 100);
  const info = cases[index];
  return [
    element("h2", { class: "title" }, info.name, info.hidden && tag("SKIP", "hidden")),
    info.group && element("p", { class: "quiet" }, `In the group ${info.group}`),
    inputBlocks(info),
    titled("What went wrong", list),
  ];
}

function openPanel(view, showsOneResult) {
  const close = element("button", { class: "close" }, "Close");
  close.onclick = () => panel.close();
  panel.replaceChildren(element("div", {}, close, view));
  if (!panel.open) panel.showModal();
  panel.scrollTop = 0;
  if (showsOneResult) panel.querySelector("details[open]")?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", ({ target }) => {
  if (target === panel) return panel.close();
  const chosen = target.closest("[data-student], [data-case]")?.dataset;
  if (!chosen) return;
  const index = chosen.case === undefined ? undefined : Number(chosen.case);
  if (chosen.student === undefined) openPanel(caseView(index), false);
  else openPanel(studentView(students[chosen.student], index), index !== undefined);
});

byId("single")?.append(element("div", {}, studentView(students[0])));
