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

// The chosen case stands above the problems, so its name has its problem's.
function resultFold(student, index, isOpen, isChosen = false) {
  const [result, info] = [student.results[index], cases[index]];
  const failure = failures[result[FAILURE]];
  const line = [
    badge(result[VERDICT]),
    element("b", {}, isChosen ? info.name : shortName(index)),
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

const fact = (text) => text && element("p", { class: "quiet" }, text);

function programBlocks(program, path) {
  const notes = program.fileNotes.map((note) => element("p", {}, note));
  return [
    fact(program.entry && program.entry !== path && `Program: ${program.entry}`),
    fact(program.conditions),
    program.message && element("p", { class: `lead notice ${program.verdict}` }, program.message),
    notes.length > 0 && titled("Files renamed or left out", notes),
    textBlock("The compiler said", program.compiler),
    groupsBlock(program),
  ];
}

function groupsBlock({ groups }) {
  const line = ([name, verdict, points]) =>
    element("p", { class: "line" }, badge(verdict), element("b", {}, name), points);
  return groups.length > 0 && titled("Groups", groups.map(line));
}

// The cases that `holds`, but for the chosen one: the failures, what the stress test found, the rest.
function caseBlocks(student, program, chosen, holds = () => true) {
  if (!casesWhere(student, (kind) => kind !== "SKIP").some(holds)) return stressBlock(program);
  const others = (test) => casesWhere(student, test).filter((index) => index !== chosen && holds(index));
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
  const isMore = chosen !== undefined && holds(chosen) && isFailure(outcome(student.results[chosen]));
  const title = [isMore ? "Also failed" : "Failed", failed.length > 1 && openAll];
  return [
    failed.length > 0 && titled(title, failedList),
    stressBlock(program),
    brief("Not run", others((kind) => kind === "SKIP")),
    brief("Passed", others((kind) => kind === "AC")),
  ];
}

function problemBlock(student, problem, chosen) {
  const { name, outOf, program } = problem;
  return [
    element("h3", { class: "problem line" }, badge(program.verdict), element("b", {}, name), outOf),
    programBlocks(program, student.path),
    caseBlocks(student, program, chosen, (index) => hasCase(problem, index)),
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
      sumBlocks(student),
      fact(student.path),
      programBlocks(student.program, student.path),
      chosen !== undefined && hasRun(student) && titled("Case", resultFold(student, chosen, true, true)),
      problems.length === 0 && caseBlocks(student, student.program, chosen),
      !student.program.message && student.problems.map((one) => problemBlock(student, one, chosen)),
    ],
  };
}
