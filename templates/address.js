// Addresses such as #student=1004&case=sample. They hold ids and names, not places in the table,
// so a link still leads to the same student after a regrade.

// A key for each name. The second of two equal names gets "~2".
function uniqueKeys(names) {
  const counts = new Map();
  return names.map((name) => {
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return counts.get(name) === 1 ? name : `${name}~${counts.get(name)}`;
  });
}

const caseKeys = uniqueKeys(cases.map((info) => info.name));
uniqueKeys(students.map((one) => one.id ?? one.name)).forEach((key, at) => (students[at].key = key));

// Either argument may be undefined.
function address(student, caseIndex) {
  const parts = [
    student && `student=${encodeURIComponent(student.key)}`,
    caseIndex !== undefined && `case=${encodeURIComponent(caseKeys[caseIndex])}`,
  ];
  return `#${parts.filter(Boolean).join("&")}`;
}

// What the page's address names. `unknown` says what it names that is not in this report.
function addressed() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const student = students.find((one) => one.key === asked.get("student"));
  const caseIndex = caseKeys.indexOf(asked.get("case"));
  const unknown = [
    asked.has("student") && !student && `This report has nobody named “${asked.get("student")}”.`,
    asked.has("case") && caseIndex < 0 && `This report has no case “${asked.get("case")}”.`,
  ];
  return { student, caseIndex: caseIndex < 0 ? undefined : caseIndex, unknown: unknown.find(Boolean) };
}

// The overview is written with places, which only the script can turn into addresses.
for (const link of document.querySelectorAll("a[data-student], a[data-case]")) {
  link.href = address(students[link.dataset.student], link.closest("[data-case]")?.dataset.case);
}
