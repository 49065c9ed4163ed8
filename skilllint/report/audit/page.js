const table = document.querySelector("table");
const skills = [...table.tBodies];
const headings = [...table.tHead.rows[0].cells];
const [search, needs, has, shown] = ["search", "needs", "has", "shown"].map((id) => document.getElementById(id));

// The source lines are left out, so that a match is always something that the skill can do.
const words = new Map(skills.map((skill) => {
  const parts = [...skill.querySelectorAll("th, .path, summary")];
  return [skill, parts.map((part) => part.textContent).join("\n").toLowerCase()];
}));

function filter() {
  const wanted = search.value.toLowerCase().split(/\s+/);
  for (const skill of skills) {
    skill.hidden = !(
      wanted.every((word) => words.get(skill).includes(word)) &&
      (!needs.value || skill.dataset.needs === needs.value) &&
      (!has.value || skill.dataset.has.split(" ").includes(has.value))
    );
  }
  shown.value = `${skills.filter((skill) => !skill.hidden).length} of ${skills.length} shown`;
}

// Names start from A, and everything else from the most.
function sort(column) {
  const heading = headings[column];
  const cell = (skill) => skill.rows[0].cells[column];
  const byName = skills.length > 0 && !cell(skills[0]).dataset.order;
  const before = heading.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : byName;
  const compare = byName
    ? (a, b) => cell(a).textContent.localeCompare(cell(b).textContent)
    : (a, b) => cell(a).dataset.order - cell(b).dataset.order;
  table.append(...[...skills].sort((a, b) => (ascending ? compare(a, b) : compare(b, a))));
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
}

function unfold(skill, open) {
  skill.rows[1].hidden = !open;
  skill.querySelector("[aria-expanded]").setAttribute("aria-expanded", open);
}

table.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const skill = button.closest("tbody");
  if (!skill) {
    sort(button.parentElement.cellIndex);
  } else if (button.dataset.opens) {
    const [field, index] = button.dataset.opens.split(" ");
    const ability = skill.querySelector(`[data-field="${field}"]`).children[index];
    unfold(skill, true);
    ability.open = true;
    ability.scrollIntoView({ block: "nearest" });
  } else {
    unfold(skill, skill.rows[1].hidden);
  }
});
for (const control of [search, needs, has]) control.addEventListener("input", filter);
sort(0);
filter();
