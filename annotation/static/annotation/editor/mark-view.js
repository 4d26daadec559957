// How marks and labels look, in lists and under the text.
import { config, copy, find, showCase } from "./dom.js";
import { SIGNS, TONES, VOID, anchorOf, furtherSpans, isOffered, marksOf, own } from "./marks.js";
import { isSpan, slice } from "./text.js";
import { captioned, named, valueElements } from "./value-view.js";

export const furtherElements = (text, spans) =>
  furtherSpans()
    .filter(({ name }) => own(spans, name))
    .map(({ name, title }) => captioned(title, [{ text: slice(text, spans[name]) }]));

function markElement(text, { span, target, polarity, spans, values }) {
  const element = copy("mark", { target: slice(text, target), phrase: slice(text, span) });
  const part = (name) => find(`[data-part=${name}]`, element);
  element.classList.add(TONES[polarity]);
  showCase(find(".polarity", element), TONES[polarity]);
  find(".polarity", element).hidden = polarity === null;
  showCase(part("target"), target ? "stated" : "implicit");
  showCase(part("phrase"), span ? "stated" : "implicit");
  const [hasTarget, hasPhrase] = [target || isOffered("target"), span || isOffered("phrase")];
  if (!(hasTarget && hasPhrase)) part("arrow").remove();
  if (!hasTarget) part("target").remove();
  if (!hasPhrase) part("phrase").remove();
  element.append(...furtherElements(text, spans), ...valueElements(config.markFields, values));
  return element;
}

export function labelElement(row, candidate) {
  const { reason } = row;
  const label = row.label ?? "";
  if (candidate && label === config.emptyLabel && !marksOf(row).length) return copy("no-word");
  if (!label) return new Text();
  const { title, tone } = named(config.labels, label);
  const titles = [title, reason && named(config.reasons, reason).title];
  const element = copy("label", { title: titles.filter(Boolean).join(" · ") });
  if (tone) element.classList.add(tone);
  return element;
}

export const markElements = (text, marks) => marks.map((mark) => markElement(text, mark));

export function answerElements({ text, candidate }, row) {
  const elements = [
    labelElement(row, candidate),
    ...(row.label === VOID ? [] : valueElements(config.fields, row)),
    ...markElements(text, marksOf(row)),
  ];
  return elements.some((element) => element.textContent) ? elements : [copy("nothing")];
}

/** The spans of a mark besides the one that carries its polarity, each with a prefix. */
function sideSpans(mark) {
  const further = furtherSpans().map(({ name, title }) => [own(mark.spans, name), `${title} `]);
  const anchor = anchorOf(mark);
  return [[mark.target, ""], ...further].filter(([span]) => isSpan(span) && span !== anchor);
}

export const highlightsOf = (marks) => [
  ...marks.flatMap(sideSpans).map(([span]) => ({ span, tone: "target" })),
  ...marks.filter(anchorOf).map((mark) => ({ span: anchorOf(mark), tone: TONES[mark.polarity] })),
];

/** A band for each phrase, and one for each target or holder however many marks share it. */
export function bandsOf(marks, nameOf) {
  const sides = new Map();
  const phrases = marks.map((mark, index) => {
    const name = nameOf(index);
    for (const [span, prefix] of sideSpans(mark)) {
      const names = sides.get(prefix + span)?.names ?? new Set();
      sides.set(prefix + span, { span, prefix, names: names.add(name) });
    }
    const { polarity } = mark;
    return { span: anchorOf(mark), tone: TONES[polarity], tag: `${name} ${SIGNS[polarity]}` };
  });
  const shared = [...sides.values()].map(({ span, prefix, names }) => ({
    span,
    tone: "target",
    tag: prefix + [...names].join(","),
  }));
  return [...phrases.filter((band) => band.span), ...shared];
}
