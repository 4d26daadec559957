// Shows the selection and the marks of a draft, and enables the buttons that apply to them.
import { config, copy, fill, find, findAll, showCase } from "./dom.js";
import { bandsOf, highlightsOf, markElements } from "./mark-view.js";
import { furtherSpans, own } from "./marks.js";
import { isSpan, slice } from "./text.js";
import { named } from "./value-view.js";

const buttons = (name) => findAll(`#composer [data-action=${name}]`);

function enable(name, enabled) {
  for (const button of buttons(name)) button.disabled = !enabled;
}

export function showCandidate(passage, { state }) {
  passage.draw([], []);
  showCase(fill(find("#pick"), { phrase: slice(passage.text, passage.candidate) }), "candidate");
  enable("polarity", true);
  for (const button of buttons("polarity")) {
    button.setAttribute("aria-pressed", Number(button.value) === state.marks[0]?.polarity);
  }
}

/** `previewed` is the span that is being dragged over, or null. */
export function showSelection(passage, draft, previewed) {
  const { text, sentence } = passage;
  const state = { ...draft.state, ...(previewed && draft.withPick(previewed)) };
  const { marks, awaited, implicit, target, phrase, spans } = state;
  const picks = [
    ...[...Object.values(spans), target].map((span) => ({ span, tone: "picked-target" })),
    { span: phrase, tone: "picked" },
  ].filter((pick) => isSpan(pick.span));
  sentence.classList.add("picking");
  passage.draw([...highlightsOf(marks), ...picks], bandsOf(marks, (index) => index + 1));

  const texts = { target: slice(text, target), phrase: slice(text, phrase) };
  const bar = fill(find("#pick"), { ...texts, awaited: named(config.spans, awaited).title });
  const picked = target ? (phrase ? "both" : "target") : phrase ? "phrase" : null;
  showCase(bar, awaited ? "awaited" : (picked ?? (implicit ? "implicit" : "nothing")));
  for (const button of buttons("span")) {
    fill(button, { picked: slice(text, own(spans, button.value)) });
    button.ariaPressed = button.value === awaited;
  }
  for (const input of findAll("[data-span]")) {
    const place = own({ target, ...spans }, input.dataset.span);
    const typed = isSpan(place) ? "" : (place ?? "");
    if (input.value.trim() !== typed) input.value = typed;
  }
  enable("polarity", previewed || draft.isMarkable);
  enable("swap", (target || phrase) && typeof target !== "string");
  enable("drop", previewed || draft.hasPick || awaited);
  enable("reuse", marks.some((mark) => mark.target));
  enable("reuse-phrase", marks.at(-1)?.span && !target !== !phrase);
  enable("next-mark", marks.length > 1);
  enable("reselect", !draft.hasPick);
  enable("clear", marks.length);
}

export function showMarks(text, marks, chosen) {
  const rows = marks.map((mark, index) => {
    const row = copy("mark-row");
    row.dataset.index = index;
    find(".number", row).textContent = index + 1;
    find(".number", row).after(...markElements(text, [mark]));
    if (config.polarityFrom) find("[data-action=flip]", row).remove();
    if (index === chosen) row.setAttribute("aria-current", "true");
    else for (const button of findAll("[data-key]", row)) delete button.dataset.key;
    return row;
  });
  find("#marks").replaceChildren(...rows);
  find("#marks-section").hidden = !marks.length;
  buttons("reselect")[0].hidden = !config.markFields.length && !furtherSpans().length;
}
