// The question about one value: a field, a grid's row, or one option of several.
import { copy, find, showCase } from "./dom.js";
import { markElements } from "./mark-view.js";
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
  for (const { name, title } of others) {
    find("select", element).add(new Option(title, JSON.stringify(name), false, name === choice?.value));
  }
  return element;
}

/** The value in such a box, or null if it has none that is valid. */
export function valueIn(box) {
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
    find("input, select", other).dataset.part = index;
    find("button", other).disabled = index !== ruling.current;
    element.append(other);
  }
  return element;
}
