// How the values of fields look, in lists of marks and answers.
import { copy } from "./dom.js";
import { isEmpty, isMissing, own } from "./marks.js";

export const named = (list, name) => list.find((each) => each.name === name) ?? { title: name };

/** A value's parts, each as `{text, tone?}`. */
function cellsOf({ type, options, rows }, value) {
  if (isEmpty(value)) return [{ text: "–" }];
  if (Number.isFinite(value) && type === "number") return [{ text: Number(value.toPrecision(12)) }];
  if (type !== "grid") return [value].flat().map((name) => ({ text: named(options, name).title }));
  return rows
    .filter((row) => own(value, row.name) !== null)
    .map((row) => {
      const { title, tone } = named(options, value[row.name]);
      return { text: `${row.title} ${title}`, tone };
    });
}

export function captioned(title, cells) {
  const element = copy("value", { title });
  for (const { text, tone } of cells) {
    const cell = copy("cell", { text });
    if (tone) cell.classList.add(tone);
    element.append(cell, " ");
  }
  return element;
}

export const valueElement = (field, value) => captioned(field.title, cellsOf(field, value));

/** The values that are given, and a warning for each required one that is not. */
export const valueElements = (fields, values) =>
  fields.flatMap((field) => {
    if (isMissing(field, values)) return captioned(field.title, [{ text: "?", tone: "warning" }]);
    const value = own(values, field.name);
    return isEmpty(value) ? [] : valueElement(field, value);
  });
