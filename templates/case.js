// One case's view: its input, and the students who failed it, those with the same output together.

function failersByOutput(index) {
  const alike = new Map();
  for (const student of students) {
    const result = student.results[index];
    if (!isFailure(outcome(result))) continue;
    const key = `${result[VERDICT]} ${result[OUTPUT]}`;
    if (!alike.has(key)) alike.set(key, []);
    alike.get(key).push(student);
  }
  return [...alike.values()].sort((a, b) => b.length - a.length);
}

function caseView(index) {
  const groups = failersByOutput(index);
  const draw = (members) => {
    const result = members[0].results[index];
    // Only wrong answers are known to be the same. Two crashes may have different causes.
    const isSame = result[OUTPUT] != null || members.length === 1;
    const failure = isSame ? failures[result[FAILURE]] : null;
    const line = [
      badge(result[VERDICT]),
      element("b", {}, plural(members.length, "student")),
      element("span", { class: "note" }, failure?.message ?? MEANINGS[outcome(result)]),
    ];
    const content = () => [failureBlocks(outcome(result), failure), people(members, index)];
    return fold(line, content, members === groups[0]);
  };
  const info = cases[index];
  const list = appendGradually(element("div", {}), groups, draw, 100);
  return {
    name: info.name,
    title: [info.name, info.hidden && tag("SKIP", "hidden")],
    body: [
      info.group && element("p", { class: "quiet" }, `In the group ${info.group}`),
      caseInputBlocks(info),
      groups.length > 0 ? titled("What went wrong", list) : element("p", {}, "Nobody failed it."),
    ],
  };
}
