// On the page a mark is `{span, target, polarity}`, where `target` is a span or null. These
// functions convert to and from the API's rows, whose fields depend on the project's kind.
import { config } from "./dom.js";
import { slice } from "./text.js";

export const VOID = "void";
export const TONES = { 1: "positive", "-1": "negative", 0: "neutral" };
export const SIGNS = { 1: "+", "-1": "−", 0: "○" };

export const readMark = (raw) => ({
  span: raw[`${config.spanField}_span`],
  target: raw.target_span ?? null,
  polarity: raw.polarity,
});

export const marksOf = (row) => (row[config.marksField] ?? []).map(readMark);
export const sameSpan = (a, b) => String(a) === String(b);

export function rowOf(text, label, marks) {
  if (!config.marksField) return { label };
  const write = ({ span, target, polarity }) => ({
    ...(config.hasTargets && { target: slice(text, target), target_span: target }),
    [config.spanField]: slice(text, span),
    [`${config.spanField}_span`]: span,
    polarity,
  });
  return { label, [config.marksField]: label === VOID ? [] : marks.map(write) };
}

/** The label derived from the marks, or null if the kind has no marks. */
export function impliedLabel(marks) {
  const has = (polarity) => marks.some((mark) => mark.polarity === polarity);
  return config.impliedLabels?.[(has(1) ? "+" : "") + (has(-1) ? "-" : "")] ?? null;
}

export const isEnabled = (label) => config.offered.includes(label);

export const contradicts = (label, marks) => marks.length > 0 && label !== impliedLabel(marks);
