// What explains one result: the diff, the input, the pictures, and the line that unfolds to them.

const SIDES = { expected: "expected", actual: "printed", both: "", note: "" };

function linesBlock(title, lines) {
  const line = ([kind, label, text]) =>
    element("div", { class: kind }, element("span", {}, label), element("samp", {}, text));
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
    textBlock("The student was told", failure.told),
    textBlock("Standard error", failure.stderr),
    failure.hint && element("p", { class: "notice JE" }, element("b", {}, "Hint"), failure.hint),
  ];
}

function failureBlocks(verdict, failure) {
  const said = [capitalized(MEANINGS[verdict]), failure?.message].filter(Boolean).join(": ");
  if (!failure) return element("p", {}, said);
  return [
    element("p", {}, said),
    textBlock("Command", failure.command),
    textBlock("The test said", failure.test),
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

// The report keeps an input only if it is small and somebody failed on it.
function caseInputBlocks(info) {
  if (info.input != null) return inputBlocks(info);
  return element("p", { class: "lead quiet" }, "The input is not on this page: see the case's files.");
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
