// Shows the answers of a dispute side by side, and as bands under the text.
import { action, config, copy, find, findAll, withKey } from "./dom.js";
import { answerElements, bandsOf, labelElement, markElements, highlightsOf } from "./mark-view.js";
import { slice } from "./text.js";

const NAMES = ["A", "B", "C"];
const WHOLE_KEYS = ["Q", "W", "E"];

/** With one part, a side is that person's whole answer, so its label is shown too. */
function sideElements(ruling, part, side) {
  const { text, answers, candidate } = ruling.dispute;
  const marks = markElements(text, part.votes?.[side] ?? []);
  const label = labelElement(answers[side], candidate);
  if (!part.votes || ruling.isVoid(side)) return [label];
  if (candidate) return marks.length ? marks : [label];
  const shown = marks.length ? marks : [copy("no-mark")];
  return config.hasTargets && ruling.parts.length === 1 ? [label, ...shown] : shown;
}

function partElement(ruling, part, index) {
  const { text, answers } = ruling.dispute;
  const isCurrent = index === ruling.current;
  const element = copy(part.votes ? "part" : "label-part", { text: slice(text, part.span) });
  if (isCurrent) element.setAttribute("aria-current", "true");
  const buttons = answers.map((_, side) => {
    const button = withKey(copy("side", { name: NAMES[side] }), isCurrent ? `${side + 1}` : null);
    Object.assign(button.dataset, { part: index, side });
    button.setAttribute("aria-pressed", ruling.isChosen(index, side));
    find(".answer", button).append(...sideElements(ruling, part, side));
    return button;
  });
  find(".sides", element).append(...buttons);
  return element;
}

function wholeElement(dispute, answer, side) {
  const element = copy("whole", { name: NAMES[side], note: answer.note });
  withKey(action("whole", element), WHOLE_KEYS[side]).dataset.side = side;
  find(".answer", element).append(...answerElements(dispute, answer));
  return element;
}

function drawOverText(passage, ruling) {
  const open = ruling.parts.filter((part) => part.votes);
  const current = ruling.parts[ruling.current];
  const bands = ruling.dispute.answers.flatMap((_, side) => {
    // Only the current part's targets are drawn. All of them together would hide the differences.
    const marks = open.flatMap((part) =>
      part.votes[side].map((mark) => (part === current ? mark : { ...mark, target: null })),
    );
    return bandsOf(marks, () => NAMES[side]).map((band) => ({ ...band, lane: side }));
  });
  const highlights = open
    .filter((part) => part === current || ruling.sides[ruling.parts.indexOf(part)] === null)
    .map((part) => ({ span: part.span, tone: part === current ? "open current" : "open" }));
  const commonBands = bandsOf(ruling.common, () => "✓");
  passage.draw([...highlightsOf(ruling.marks), ...highlights], [...bands, ...commonBands]);
}

function showAnswer(selector, elements) {
  find(selector).hidden = !elements.length;
  find(`${selector} .answer`).replaceChildren(...elements);
}

export function showComparison(passage, ruling) {
  const { text, answers, gold } = ruling.dispute;
  const parts = ruling.parts.map((part, index) => partElement(ruling, part, index));
  find("#parts").replaceChildren(...parts);
  const wholes = answers.map((answer, side) => wholeElement(ruling.dispute, answer, side));
  find("#wholes").replaceChildren(...wholes);
  find("#parts").hidden = !answers.length;
  find("#wholes-section").hidden = !answers.some((answer) => config.marksField || answer.note);
  showAnswer("#settled", markElements(text, ruling.common));
  showAnswer("#gold", gold ? answerElements(ruling.dispute, gold) : []);
  for (const element of findAll("[data-several]")) element.hidden = parts.length === 1;
  action("rule").disabled = !ruling.isComplete;
  const outcome = ruling.isComplete
    ? answerElements(ruling.dispute, ruling.row)
    : [...markElements(text, ruling.marks), copy("undecided")];
  find("#outcome").replaceChildren(...outcome);
  drawOverText(passage, ruling);
}
