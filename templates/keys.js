// The keyboard. An element of the class "one-stop" is one stop for Tab, and the arrows move inside it.

const STOPS = "a, button:not(.more)";
const stopsIn = (parent) => [...parent.querySelectorAll(STOPS)];
// Of groups inside each other, the outer one counts.
const groupOf = (node) => node.parentElement?.closest(".one-stop:not(.one-stop *)");

function oneTabStop(group, chosen = group.querySelector(STOPS)) {
  for (const stop of stopsIn(group)) stop.tabIndex = stop === chosen ? 0 : -1;
  return group;
}

function nextInList(group, from, key) {
  const stops = stopsIn(group);
  const at = stops.indexOf(from);
  const [before, after, last] = [at - 1, at + 1, stops.length - 1];
  const to = { ArrowLeft: before, ArrowUp: before, ArrowRight: after, ArrowDown: after, Home: 0, End: last };
  return key in to ? (stops[to[key]] ?? from) : null;
}

// The column that Up and Down keep to, even across a row that lacks it.
let wantedColumn = 0;

function nextInTable(table, from, key) {
  const row = from.closest("tr");
  const rowsDown = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10 }[key];
  if (!rowsDown) return nextInList(row, from, key);
  if (row.rowIndex + rowsDown >= table.rows.length - 1) table.querySelector(".more")?.click();
  const to = table.rows[Math.max(0, Math.min(row.rowIndex + rowsDown, table.rows.length - 1))];
  const stops = stopsIn(to);
  return stops.findLast((stop) => stop.closest("td, th").cellIndex <= wantedColumn) ?? from;
}

document.addEventListener("focusin", ({ target }) => {
  const group = target.matches(STOPS) && groupOf(target);
  if (!group) return;
  for (const stop of group.querySelectorAll('[tabindex="0"]')) stop.tabIndex = -1;
  target.tabIndex = 0;
  if (group.rows) wantedColumn = target.closest("td, th").cellIndex;
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const group = target.matches(STOPS) && groupOf(target);
  const next = group && (group.rows ? nextInTable : nextInList)(group, target, key);
  if (next) {
    event.preventDefault();
    const column = wantedColumn;
    next.focus();
    if (/Up|Down/.test(key)) wantedColumn = column;
  } else if (key === "/" && byId("search") && target !== byId("search")) {
    event.preventDefault();
    byId("search").select();
    byId("search").focus();
  }
});

for (const group of document.querySelectorAll(".one-stop:not(.one-stop *)")) oneTabStop(group);
