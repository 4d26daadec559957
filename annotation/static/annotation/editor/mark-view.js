// How marks and labels look, in lists and under the text.
import { config, copy, find, showCase } from "./dom.js";
import { SIGNS, TONES, marksOf } from "./marks.js";
import { slice } from "./text.js";

function markElement(text, { span, target, polarity }) {
  const element = copy("mark", { target: slice(text, target), phrase: slice(text, span) });
  element.classList.add(TONES[polarity]);
  showCase(find(".polarity", element), TONES[polarity]);
  if (config.hasTargets) showCase(element, target ? "stated" : "implicit");
  return element;
}

export function labelElement(row, candidate) {
  const { label, reason } = row;
  if (candidate && label === config.emptyLabel && !marksOf(row).length) return copy("no-word");
  const titleOf = (list, name) => list.find((each) => each.name === name)?.title;
  const titles = [titleOf(config.labels, label) ?? label, titleOf(config.reasons, reason)];
  const element = copy("label", { title: titles.filter(Boolean).join(" · ") });
  element.classList.add(label);
  return element;
}

export const markElements = (text, marks) => marks.map((mark) => markElement(text, mark));
export const answerElements = ({ text, candidate }, row) => [
  labelElement(row, candidate),
  ...markElements(text, marksOf(row)),
];

export function highlightsOf(marks) {
  return [
    ...marks.filter((mark) => mark.target).map((mark) => ({ span: mark.target, tone: "target" })),
    ...marks.map((mark) => ({ span: mark.span, tone: TONES[mark.polarity] })),
  ];
}

/** A band for each phrase, and one for each target however many marks share it. */
export function bandsOf(marks, nameOf) {
  const targets = new Map();
  const phrases = marks.map(({ span, target, polarity }, index) => {
    const name = nameOf(index);
    if (target) {
      const names = targets.get(String(target))?.names ?? new Set();
      targets.set(String(target), { span: target, names: names.add(name) });
    }
    return { span, tone: TONES[polarity], tag: `${name} ${SIGNS[polarity]}` };
  });
  const shared = [...targets.values()].map(({ span, names }) => ({
    span,
    tone: "target",
    tag: [...names].join(","),
  }));
  return [...phrases, ...shared];
}
