// One student's view: the mark, how it came about, and the cases, with the failures first.

function cost(result) {
  if (!result[MEMORY_KB]) return "";
  return `${result[CPU_MS]} ms · ${(result[MEMORY_KB] / 1024).toFixed(1)} MiB`;
}

function sameOutputBlock(student, index) {
  const output = student.results[index][OUTPUT];
  const isSame = (other) => other !== student && other.results[index]?.[OUTPUT] === output;
  const others = output == null ? [] : students.filter(isSame);
  if (others.length === 0) return null;
  const title = `${plural(others.length, "other")} printed the same`;
  return element("div", { class: "screen-only" }, titled(title, people(others, index)));
}

// The part of a result that the student's feedback leaves out, if any.
function secretPart(info, failure) {
  if (info.hidden) return "this case";
  const parts = [info.interactive && "the input", failure?.told != null && "what the checker said"];
  return parts.filter(Boolean).join(" and ");
}

function resultFold(student, index, isOpen) {
  const [result, info] = [student.results[index], cases[index]];
  const failure = failures[result[FAILURE]];
  const line = [
    badge(result[VERDICT]),
    element("b", {}, info.name),
    info.hidden && tag("SKIP", "hidden"),
    failure?.credit != null && tag("warning", `credit ${+(failure.credit * 100).toFixed(2)}%`),
    element("span", { class: "note" }, failure?.message),
    element("span", { class: "cost" }, cost(result)),
  ];
  const secret = byId("table") && secretPart(info, failure);
  const caution = `Feedback leaves out ${secret}, but a printout shows all that is open.`;
  const content = () => [
    secret && element("p", { class: "quiet screen-only" }, caution),
    failureBlocks(result[VERDICT], failure),
    isFailure(outcome(result)) ? caseInputBlocks(info) : inputBlocks(info),
    sameOutputBlock(student, index),
  ];
  const details = fold(line, content, isOpen);
  details.classList.toggle("secret", Boolean(secret));
  // The address follows the case that was opened last. The click comes before the change.
  details.firstChild.onclick = () => {
    if (!details.open) history.replaceState(null, "", address(student, index));
    else if (addressed().caseIndex === index) history.replaceState(null, "", address(student));
  };
  return details;
}

function stressBlock({ found, runs }) {
  if (!found) return runs > 0 && titled("Stress test", `Passed ${plural(runs, "generated input")}.`);
  const failure = failures[found.failure];
  const outputs = [textBlock("Expected", found.expected), textBlock("Printed", found.actual)];
  const saved = found.saved && `, saved as ${found.saved}`;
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
    element("p", { class: "lead quiet" }, `Seed ${found.seed}`, saved),
  );
}

function markBlock(student) {
  const passed = student.results.filter((result) => result[VERDICT] === "AC").length;
  const total = student.results.length;
  const score = student.score == null ? "No score" : total > 0 && `Score ${student.score}%`;
  const facts = [
    MEANINGS[student.verdict],
    hasRun(student) && `${passed} of ${plural(total, "case")} passed`,
  ];
  const rest = facts.filter(Boolean).join(" · ");
  return element("p", {}, score ? [element("b", {}, score), " · ", rest] : capitalized(rest));
}

function programBlocks(student) {
  const fact = (text) => text && element("p", { class: "quiet" }, text);
  const notes = student.fileNotes.map((note) => element("p", {}, note));
  return [
    fact(student.path),
    fact(student.entry && student.entry !== student.path && `Program: ${student.entry}`),
    fact(student.conditions),
    student.message && element("p", { class: `lead notice ${student.verdict}` }, student.message),
    notes.length > 0 && titled("Files renamed or left out", notes),
    textBlock("The compiler said", student.compiler),
  ];
}

function groupsBlock({ groups }) {
  const line = ([name, verdict, points]) =>
    element("p", { class: "line" }, badge(verdict), element("b", {}, name), points);
  return groups.length > 0 && titled("Groups", groups.map(line));
}

// The chosen case, then the other failures, what the stress test found, and the rest.
function caseBlocks(student, chosen) {
  const others = (test) => casesWhere(student, test).filter((index) => index !== chosen);
  const failed = others(isFailure);
  // What is open is printed, so a hidden case opens only when it is asked for.
  const opened = chosen ?? failed.find((index) => !cases[index].hidden);
  const draw = (index) => resultFold(student, index, index === opened);
  const list = (indices, kind) => appendGradually(element("div", { class: kind }), indices, draw, 250);
  const brief = (title, indices) => indices.length > 0 && titled(title, list(indices, "brief"));
  const failedList = list(failed, "failed");
  const openAll = action("Open all", () => {
    failedList.querySelector(".more")?.showAll();
    for (const details of failedList.children) details.open = true;
  });
  const isMore = chosen !== undefined && isFailure(outcome(student.results[chosen]));
  const title = [isMore ? "Also failed" : "Failed", failed.length > 1 && openAll];
  return [
    chosen !== undefined && titled("Case", draw(chosen)),
    failed.length > 0 && titled(title, failedList),
    stressBlock(student),
    brief("Not run", others((kind) => kind === "SKIP")),
    brief("Passed", others((kind) => kind === "AC")),
  ];
}

// A view is a `name` for the browser's tab, a `title` and a `body`.
function studentView(student, caseIndex) {
  const chosen = student.results[caseIndex] ? caseIndex : undefined;
  return {
    name: fullName(student),
    title: [fullName(student), badge(student.verdict), tags(student)],
    body: [
      markBlock(student),
      programBlocks(student),
      groupsBlock(student),
      hasRun(student) ? caseBlocks(student, chosen) : stressBlock(student),
    ],
  };
}
