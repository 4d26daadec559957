// The question about one value: a field, a grid's row, or one option of several.
import { copy, find, findAll, showCase } from "./dom.js";
import { isComposing } from "./keys.js";
import { markElements } from "./mark-view.js";
import { matching } from "./option-search.js";
import { named } from "./value-view.js";

export function voteElement({ field, cell }, value) {
  if (value === null) {
    const element = copy("no-value");
    showCase(element, ["grid", "choices"].includes(field.type) ? field.type : "other");
    return element;
  }
  const option = named(field.options ?? [], field.type === "choices" ? cell : value);
  const element = copy("cell", { text: field.type === "number" ? value : option.title });
  if (option.tone) element.classList.add(option.tone);
  return element;
}

/** A box for a value that nobody gave. One option of several is either chosen or not. */
function otherElement({ field, given }, choice) {
  if (field.type === "number") {
    const element = copy("other-number");
    const { min, max } = field;
    Object.assign(find("input", element), { min, max, value: choice?.value ?? "" });
    return element;
  }
  const offered = [...given.values()];
  const others = field.options.filter(({ name, hidden }) => !hidden && !offered.includes(name));
  if (field.type === "choices" || !others.length) return null;
  const element = copy("other-option");
  const [search, select] = findAll("input, select", element);
  const list = (options, chosen) =>
    select.replaceChildren(
      new Option(),
      ...options.map(({ name, title }) => new Option(title, JSON.stringify(name), false, name === chosen)),
    );
  list(others, choice?.value);
  if (field.options.length <= 9) search.remove();
  search.oninput = () => {
    const matches = matching(others, search.value);
    list(matches, search.value.trim() ? matches[0]?.name : null);
  };
  search.onkeydown = (event) => {
    const step = !isComposing(event) && { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    select.selectedIndex = Math.max(0, Math.min(select.selectedIndex + step, select.length - 1));
    select.dispatchEvent(new Event("input", { bubbles: true }));
  };
  return element;
}

/** The value in such a box, or null if it has none that is valid. */
export function valueIn(box) {
  if (box.type === "search") return valueIn(find("select", box.closest(".other")));
  if (!box.value || !box.validity.valid) return null;
  return box.type === "number" ? box.valueAsNumber : JSON.parse(box.value);
}

export function valuePartElement(ruling, index) {
  const part = ruling.parts[index];
  const { field, cell, mark } = part;
  const detail = cell === null ? null : named(field.type === "grid" ? field.rows : field.options, cell);
  const element = copy("value-part", { field: [field.title, detail?.title].filter(Boolean).join(" · ") });
  if (mark) find(".answer", element).append(...markElements(ruling.dispute.text, [mark]));
  const other = otherElement(part, ruling.choices[index]);
  if (other) {
    for (const box of findAll("input, select", other)) box.dataset.part = index;
    find("button", other).disabled = index !== ruling.current;
    element.append(other);
  }
  return element;
}
