// Shows the answers of a dispute side by side, and as bands under the text.
import { action, config, copy, find, findAll, withKey } from "./dom.js";
import { answerElements, bandsOf, labelElement, markElements, highlightsOf } from "./mark-view.js";
import { isEmpty } from "./marks.js";
import { hasFields } from "./ruling-parts.js";
import { valuePartElement, voteElement } from "./ruling-values.js";
import { slice } from "./text.js";
import { valueElement } from "./value-view.js";

const NAMES = [..."ABCDEFGHI"];
// The row under the digits, without O, which opens the document.
const WHOLE_KEYS = [..."QWERTYUIP"];

/** With one part, a side's key saves the ruling, so the label that it leads to is shown too. */
function sideElements(ruling, part, side) {
  const { text, answers, candidate } = ruling.dispute;
  const own = labelElement(answers[side], candidate);
  if (part.type === "label" || ruling.isVoid(side)) return [own];
  if (part.type === "answer") return answerElements(ruling.dispute, answers[side]);
  const hasLabel = config.hasTargets && part.movesLabel && ruling.parts.length === 1;
  const label = hasLabel ? [labelElement(ruling.rowWith(side))] : [];
  if (part.type === "value") {
    const vote = voteElement(part, part.given.get(side) ?? null);
    return part.field.type === "number" ? [vote, ...label] : [vote];
  }
  const marks = markElements(text, part.votes[side]);
  if (candidate) return marks.length ? marks : [own];
  return [...label, ...(marks.length ? marks : [copy("no-mark")])];
}

function partElement(ruling, part, index) {
  const { text, answers } = ruling.dispute;
  const isCurrent = index === ruling.current;
  const name = part.type === "marks" && !part.span ? "spanless" : part.type;
  const element =
    name === "value" ? valuePartElement(ruling, index) : copy(`${name}-part`, { text: slice(text, part.span) });
  if (isCurrent) element.setAttribute("aria-current", "true");
  const buttons = answers.map((_, side) => {
    const button = withKey(copy("side", { name: NAMES[side] }), isCurrent ? `${side + 1}` : null);
    Object.assign(button.dataset, { part: index, side });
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
    const marks = open.flatMap((part) => part.votes[side]);
    return bandsOf(marks, () => NAMES[side]).map((band) => ({ ...band, lane: side }));
  });
  const highlights = ruling.parts
    .filter((part, index) => part.span && (part === current || !ruling.choices[index]))
    .map((part) => ({ span: part.span, tone: part === current ? "open current" : "open" }));
  const commonBands = bandsOf(ruling.settled.common.map((mark) => ruling.filled(mark)), () => "✓");
  passage.draw([...highlightsOf(ruling.marks), ...highlights], [...bands, ...commonBands]);
}

function showAnswer(selector, elements) {
  find(selector).hidden = !elements.length;
  find(`${selector} .answer`).replaceChildren(...elements);
}

function settledElements({ dispute, parts, settled }) {
  const marks = settled.common.filter((mark) => parts.every((part) => part.mark !== mark));
  const fields = config.fields.filter(({ name }) => !isEmpty(dispute.values[name]));
  return [
    ...fields.map((field) => valueElement(field, dispute.values[field.name])),
    ...markElements(dispute.text, marks),
  ];
}

/** What a choice changes. The parts stay as they are, as one may have a box that is being typed in. */
export function showOutcome(passage, ruling) {
  for (const button of findAll("#parts .side")) {
    button.ariaPressed = ruling.isChosen(Number(button.dataset.part), Number(button.dataset.side));
  }
  findAll("#parts .part").forEach((part, index) => part.classList.toggle("unruled", !ruling.choices[index]));
  action("rule").disabled = !ruling.isComplete;
  const shown = answerElements(ruling.dispute, ruling.row);
  const known = shown.filter((element) => !element.isEqualNode(copy("nothing")));
  find("#outcome").replaceChildren(...(ruling.isComplete ? shown : [...known, copy("undecided")]));
  drawOverText(passage, ruling);
}

export function showComparison(passage, ruling) {
  const { answers, gold } = ruling.dispute;
  const parts = ruling.parts.map((part, index) => partElement(ruling, part, index));
  find("#parts").replaceChildren(...parts);
  const wholes = answers.map((answer, side) => wholeElement(ruling.dispute, answer, side));
  find("#wholes").replaceChildren(...wholes);
  find("#parts").hidden = !answers.length;
  const hasMore = config.marksField || (hasFields && ruling.parts[0].type !== "answer");
  find("#wholes-section").hidden = !answers.some((answer) => hasMore || answer.note);
  showAnswer("#settled", settledElements(ruling));
  showAnswer("#gold", gold ? answerElements(ruling.dispute, gold) : []);
  for (const element of findAll("[data-several]")) element.hidden = parts.length === 1;
  // With a scheme, a side is less than the whole gold even if it is the only part.
  const isWhole = parts.length === 1 && (ruling.parts[0].type === "answer" || !config.hasScheme);
  find("#outcome-row").hidden = isWhole;
  action("rule").hidden = parts.length === 1 && !find("#parts .other");
  showOutcome(passage, ruling);
}
