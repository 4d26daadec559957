// The controls that build one answer. The editor and the ruling page both use them.
import { action, config, copy, fill, find, findAll, onActions, showCase } from "./dom.js";
import { Draft } from "./draft.js";
import { bandsOf, markElements, highlightsOf } from "./mark-view.js";
import { VOID, contradicts, impliedLabel, rowOf } from "./marks.js";
import { Picker } from "./picker.js";
import { slice } from "./text.js";
import { modifierIn } from "./words.js";

export class Composer {
  draft = null;
  #previewed = null;
  #chosenMark = 0;

  /** `onEdit(state)` is called after each change, and `onAnswer(row)` with the finished answer. */
  constructor(passage, debounce, { onEdit, onAnswer }) {
    Object.assign(this, { passage, debounce, onEdit, onAnswer });
    this.root = find("#composer");
    this.note = find("#note");
    this.picker = new Picker(passage, this);
    this.note.addEventListener("input", () => {
      this.draft.state = { ...this.draft.state, note: this.note.value };
      debounce.release();
      onEdit(this.draft.state);
    });
    this.root.addEventListener("click", () => this.picker.settle(), true);
    const markOf = (button) => Number(button.closest("li").dataset.index);
    onActions(this.root, {
      polarity: (button) => this.#choosePolarity(Number(button.value)),
      reuse: () => this.#edit((draft) => draft.reuseTarget()),
      "reuse-phrase": () => this.#edit((draft) => draft.reusePhrase()),
      swap: () => this.#edit((draft) => draft.swapPick()),
      drop: () => this.#edit((draft) => draft.dropPick()),
      clear: () => this.#edit((draft) => draft.clear()),
      flip: (button) => this.#edit((draft) => draft.flipMark(markOf(button))),
      remove: (button) => this.#edit((draft) => draft.removeMark(markOf(button))),
      "next-mark": () => this.#chooseNextMark(),
      label: (button) => this.#chooseLabel(button.value),
      void: () => {
        debounce.release();
        find("#void-dialog").showModal();
      },
      reason: (button) => this.#answer(VOID, [], button.value),
      note: () => this.note.focus(),
      submit: () => this.#submit(),
    });
  }

  get isPicking() {
    return Boolean(this.draft && config.marksField && !this.passage.candidate);
  }

  open(state) {
    this.draft = new Draft(state);
    this.#previewed = null;
    this.#chosenMark = state.marks.length - 1;
    this.note.value = state.note;
    this.root.hidden = false;
    this.picker.reset();
    this.render();
  }

  close() {
    this.draft = null;
    this.root.hidden = true;
    this.picker.reset();
    this.passage.sentence.classList.remove("picking");
  }

  preview(span) {
    this.#previewed = span;
    this.render();
  }

  pick(span) {
    this.#edit((draft) => draft.pick(span));
  }

  undo() {
    this.picker.settle();
    this.#edit((draft) => draft.undo());
  }

  hint(name) {
    showCase(find("#hint"), name);
  }

  #edit(change) {
    const count = this.draft.state.marks.length;
    change(this.draft);
    const { marks } = this.draft.state;
    if (marks.length !== count) this.#chosenMark = marks.length - 1;
    this.render();
    this.debounce.release();
    this.onEdit(this.draft.state);
  }

  #chooseNextMark() {
    this.#chosenMark = (this.#chosenMark + 1) % this.draft.state.marks.length;
    this.render();
  }

  #choosePolarity(polarity) {
    const { candidate } = this.passage;
    if (!candidate) return this.#edit((draft) => draft.addMark(polarity));
    const marks = [{ span: candidate, target: null, polarity }];
    this.#answer(impliedLabel(marks), marks);
  }

  #chooseLabel(label) {
    if (!this.debounce.isReady) return this.hint("too-soon");
    if (this.draft.hasPick) return this.hint("unfinished");
    const { marks, suggested } = this.draft.state;
    const nothingHere = label === config.emptyLabel && (suggested || !marks.length);
    if (nothingHere || !this.isPicking) this.#answer(label, []);
    else this.#edit((draft) => draft.setLabel(label));
  }

  #submit() {
    const { label, hasPick, state } = this.draft;
    if (hasPick) this.hint("unfinished");
    else if (!label) this.hint(this.isPicking ? "empty" : "choose");
    else this.#answer(label, state.marks, label === VOID && state.reason);
  }

  #answer(label, marks, reason) {
    if (!this.debounce.isReady) return this.hint("too-soon");
    const note = this.note.value.trim();
    const row = rowOf(this.passage.text, label, marks);
    this.onAnswer({ ...row, ...(reason && { reason }), ...(note && { note }) });
  }

  render() {
    const { label, state } = this.draft;
    for (const button of findAll("[data-action=label], [data-action=void]", this.root)) {
      const isInapplicable = "unmarked" in button.dataset && state.marks.length > 0;
      button.setAttribute("aria-pressed", button.value === label && !isInapplicable);
      button.disabled = isInapplicable && !state.suggested && this.isPicking;
      showCase(button, this.isPicking ? "sentence" : "candidate");
    }
    this.root.classList.toggle("suggested", state.suggested);
    showCase(action("submit"), state.suggested ? "accept" : "submit");
    this.root.classList.toggle("candidate", Boolean(this.passage.candidate));
    this.hint(this.#currentHint());
    if (this.passage.candidate) return this.#renderCandidate();
    if (!config.marksField) return;
    this.#renderPick();
    this.#renderMarks();
  }

  #currentHint() {
    const { label, state } = this.draft;
    const spans = this.isPicking ? [state.phrase, ...state.marks.map((mark) => mark.span)] : [];
    const word = spans.map((span) => slice(this.passage.text, span)).find(modifierIn);
    fill(find("#hint"), { word, modifier: modifierIn(word) });
    if (word) return "modifier";
    if (contradicts(label, state.marks)) return "contradiction";
    return state.suggested ? "suggested" : null;
  }

  #renderCandidate() {
    const { text, candidate } = this.passage;
    const [mark] = this.draft.state.marks;
    this.passage.draw([], []);
    showCase(fill(find("#pick"), { phrase: slice(text, candidate) }), "candidate");
    for (const button of findAll("[data-action=polarity]")) {
      button.disabled = false;
      button.setAttribute("aria-pressed", Number(button.value) === mark?.polarity);
    }
  }

  #renderPick() {
    const { marks } = this.draft.state;
    const { text, sentence } = this.passage;
    const picked = this.#previewed ? this.draft.withPick(this.#previewed) : this.draft.state;
    const { target, phrase } = picked;
    const picks = [
      { span: target, tone: "picked-target" },
      { span: phrase, tone: "picked" },
    ].filter((pick) => pick.span);
    sentence.classList.add("picking");
    this.passage.draw([...highlightsOf(marks), ...picks], bandsOf(marks, (index) => index + 1));

    const bar = fill(find("#pick"), { target: slice(text, target), phrase: slice(text, phrase) });
    showCase(bar, target ? (phrase ? "both" : "target") : phrase ? "phrase" : "nothing");
    const enable = (name, enabled) => {
      for (const button of findAll(`[data-action=${name}]`)) button.disabled = !enabled;
    };
    enable("polarity", phrase);
    enable("swap", picks.length);
    enable("drop", picks.length);
    enable("reuse", marks.some((mark) => mark.target));
    enable("reuse-phrase", marks.length && picks.length === 1);
    enable("next-mark", marks.length > 1);
    enable("clear", marks.length);
  }

  #renderMarks() {
    const { marks } = this.draft.state;
    const rows = marks.map((mark, index) => {
      const row = copy("mark-row", { number: index + 1 });
      row.dataset.index = index;
      find(".number", row).after(...markElements(this.passage.text, [mark]));
      if (index === this.#chosenMark) row.setAttribute("aria-current", "true");
      else for (const button of findAll("[data-key]", row)) delete button.dataset.key;
      return row;
    });
    find("#marks").replaceChildren(...rows);
    find("#marks-section").hidden = !marks.length;
  }
}
