// A student's mark: the score, the sum that leads to it, and the teacher's comment.

function markBlock(student) {
  const passed = student.results.filter((result) => result[VERDICT] === "AC").length;
  const total = student.results.length;
  const score = student.score == null ? "No score" : total > 0 && `Score ${student.score}%`;
  const facts = [
    problems.length === 0 && MEANINGS[student.verdict],
    hasRun(student) && `${passed} of ${plural(total, "case")} passed`,
  ];
  const rest = facts.filter(Boolean).join(" · ");
  return element("p", {}, score ? [element("b", {}, score), rest && " · ", rest] : capitalized(rest));
}

function sumBlocks({ steps, comment }) {
  const row = ([what, amount]) =>
    element("tr", {}, element("th", { scope: "row" }, what), element("td", {}, amount));
  return [
    steps.length > 0 && element("table", { class: "sum" }, steps.map(row)),
    comment && titled("The teacher's comment", element("p", { class: "comment" }, comment)),
  ];
}
