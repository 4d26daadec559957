// On the page a mark is `{span, target, polarity, spans, values}`. `span` is its phrase, or null.
// `target` and each of the further `spans` is a span, a string that stands outside the text, or
// null. These functions convert to and from the API's rows, whose keys depend on the scheme.
import { config } from "./dom.js";
import { isSpan, slice } from "./text.js";

export const VOID = "void";
export const TONES = { 1: "positive", "-1": "negative", 0: "neutral", null: "neutral" };
export const SIGNS = { 1: "+", "-1": "−", 0: "○", null: "?" };

export const byName = (parts, valueOf) =>
  Object.fromEntries(parts.map((part) => [part.name, valueOf(part)]));
/** A field may have the name of something that every object has, such as `constructor`. */
export const own = (values, name) => (values && Object.hasOwn(values, name) ? values[name] : null);
export const furtherSpans = () => config.spans.slice(2);
export const isOffered = (name) => config.spans.some((span) => span.name === name && !span.hidden);

export const isEmpty = (value) =>
  (value ?? null) === null || (typeof value === "object" && !Object.keys(value).length);
/** A list of options or a grid may be empty, even if it is required. */
export const isMissing = ({ name, type, required }, values) =>
  required && !["choices", "grid"].includes(type) && isEmpty(own(values, name));

export const valuesOf = (row, fields = config.fields) =>
  byName(fields, ({ name, type }) => own(row, name) ?? { choices: [], grid: {} }[type] ?? null);

/** The part of a value that its field can hold. The scheme may have changed since it was given. */
function fitted({ type, options, rows, min, max }, value) {
  const isOption = (name) => options.some((option) => option.name === name);
  if (type === "choices") return [value].flat().filter(isOption);
  if (type === "choice") return isOption(value) ? value : null;
  if (type === "number") return Number.isFinite(value) && min <= value && value <= max ? value : null;
  const given = rows.filter(({ name }) => isOption(own(value, name)));
  return byName(given, ({ name }) => value[name]);
}

export const fittedValues = (values, fields) =>
  byName(fields, (field) => fitted(field, own(values, field.name)));

export function readMark(raw) {
  const placeOf = ({ name }) => raw[`${name}_span`] ?? own(raw, name);
  return {
    span: raw[`${config.spanField}_span`] ?? null,
    target: placeOf({ name: "target" }),
    polarity: raw.polarity,
    spans: byName(furtherSpans(), placeOf),
    values: valuesOf(raw, config.markFields),
  };
}

export const marksOf = (row) => (row[config.marksField] ?? []).map(readMark);
export const sameSpan = (a, b) => String(a) === String(b);
/** In the order of `config.spans`. */
export const placesOf = ({ span, target, spans }) =>
  [span, target, ...furtherSpans().map(({ name }) => own(spans, name))];
export const anchorOf = (mark) => placesOf(mark).find(isSpan) ?? null;

/** A polarity that follows from a number is null until that number is given. */
export function withValues(mark, changes) {
  const values = { ...mark.values, ...changes };
  if (!config.polarityFrom) return { ...mark, values };
  const { name, middle, margin } = config.polarityFrom;
  const number = own(values, name);
  const sign = Math.abs(number - middle) <= margin ? 0 : Math.sign(number - middle);
  return { ...mark, values, polarity: number === null ? null : sign };
}

function writeMark(text, mark) {
  const places = placesOf(mark);
  const spans = config.spans.flatMap(({ name }, index) => [
    [name, slice(text, places[index]) ?? null],
    [`${name}_span`, isSpan(places[index]) ? places[index] : null],
  ]);
  const values = valuesOf(mark.values, config.markFields);
  return { ...Object.fromEntries(spans), polarity: mark.polarity, ...values };
}

export function rowOf(text, label, marks, values = {}) {
  const written = label === VOID ? [] : marks.map((mark) => writeMark(text, mark));
  return {
    ...(label && { label }),
    ...(config.marksField && { [config.marksField]: written }),
    ...(label !== VOID && valuesOf(values)),
  };
}

/** The label derived from the marks, or null if the scheme's labels do not follow from marks. */
export function impliedLabel(marks) {
  const has = (polarity) => marks.some((mark) => mark.polarity === polarity);
  return config.impliedLabels?.[(has(1) ? "+" : "") + (has(-1) ? "-" : "")] ?? null;
}

export const isEnabled = (label) => config.offered.includes(label);

export const contradicts = (label, marks) =>
  Boolean(config.impliedLabels) && marks.length > 0 && label !== impliedLabel(marks);
