// Shows what the address names, in a panel over the table. Only the address opens a panel.

const panel = byId("panel");
const pageTitle = document.title;

function openPanel({ name, title, body }) {
  const heading = element("h2", { id: "panel-title", class: "title", tabindex: -1 }, title);
  const actions = [action("Print", () => print()), action("Close", () => panel.close())];
  const bar = element("div", { class: "bar" }, heading, actions);
  panel.replaceChildren(element("div", {}, element("p", { class: "purpose paper-only" }, problem), bar, body));
  if (!panel.open) panel.showModal();
  panel.scrollTop = 0;
  heading.focus();
  document.title = `${name} · ${problem}`;
}

function showAddressed() {
  const { student, caseIndex, unknown } = addressed();
  const notice = unknown && element("p", { class: "notice warning" }, unknown);
  if (byId("single")) {
    const { title, body } = studentView(students[0], caseIndex);
    byId("single").replaceChildren(element("div", {}, element("h2", { class: "title" }, title), notice, body));
  } else if (student) {
    const view = studentView(student, caseIndex);
    openPanel({ ...view, body: [notice, view.body] });
  } else if (unknown) {
    openPanel({ name: "Not found", title: "Not found", body: notice });
  } else if (caseIndex !== undefined) {
    openPanel(caseView(caseIndex));
  } else {
    panel.close();
  }
}

panel.onclose = () => {
  if (panel.open) return;
  document.title = pageTitle;
  if (location.hash) history.pushState(null, "", "#");
  // A panel that an address opened has no link to give the focus back to.
  if (document.activeElement.closest("main")) return;
  document.querySelector('#table [tabindex="0"]')?.focus({ preventScroll: true });
};

// A click closes the panel only if it both began and ended outside, which a selection of text does not.
const isOutside = (event) => event.target === panel && event.clientX < panel.getBoundingClientRect().left;
let beganOutside = false;
panel.addEventListener("mousedown", (event) => (beganOutside = isOutside(event)));
panel.addEventListener("click", (event) => beganOutside && isOutside(event) && panel.close());

// The first half of a double click on a link changes what is under the pointer, so the second is dropped.
let followedLink = false;
function dropSecondClick(event) {
  if (event.detail < 2) {
    followedLink = Boolean(event.target.closest("a"));
  } else if (followedLink) {
    event.preventDefault();
    event.stopPropagation();
  }
}
addEventListener("mousedown", dropSecondClick, true);
addEventListener("click", dropSecondClick, true);

addEventListener("beforeprint", () => {
  for (const more of document.querySelectorAll("#panel[open] .more, #single .more")) more.showAll();
});
addEventListener("hashchange", showAddressed);
showAddressed();
