// The controls that build one answer. The editor, the ruling page and the preview all use them.
import { action, config, fill, find, findAll, onActions, showCase } from "./dom.js";
import { Draft } from "./draft.js";
import { VOID, contradicts, isEmpty, isMissing, rowOf } from "./marks.js";
import { Picker } from "./picker.js";
import { Questions } from "./questions.js";
import { showCandidate, showMarks, showSelection } from "./selection-view.js";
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
    this.questions = new Questions(this, {
      onChange: (values, question, isDone) => this.#setValues(values, question, isDone),
      onEnter: (question) => this.#ask(question, false),
    });
    this.note.addEventListener("input", () => {
      this.draft.state = { ...this.draft.state, note: this.note.value };
      debounce.release();
      onEdit(this.draft.state);
    });
    this.root.addEventListener("input", ({ target: { dataset, value } }) => {
      if (dataset.span) this.#edit((draft) => draft.type(dataset.span, value));
    });
    this.root.addEventListener("click", () => this.picker.settle(), true);
    const markOf = (button) => Number(button.closest("li").dataset.index);
    onActions(this.root, {
      polarity: (button) => this.#choosePolarity(Number(button.value)),
      span: (button) => this.#edit((draft) => draft.pickFurther(button.value)),
      type: (button) => find("input", button.previousElementSibling).focus(),
      implicit: () => this.#edit((draft) => draft.pickNothing()),
      reuse: () => this.#edit((draft) => draft.reuseTarget()),
      "reuse-phrase": () => this.#edit((draft) => draft.reusePhrase()),
      swap: () => this.#edit((draft) => draft.swapPick()),
      drop: () => this.#edit((draft) => draft.dropPick()),
      clear: () => this.#edit((draft) => draft.clear()),
      flip: (button) => this.#edit((draft) => draft.flipMark(markOf(button))),
      remove: (button) => this.#edit((draft) => draft.removeMark(markOf(button))),
      reselect: () => this.#edit((draft) => draft.reselect(this.#chosenMark)),
      "next-mark": () => this.#chooseMark((this.#chosenMark + 1) % this.draft.state.marks.length),
      "choose-mark": (button) => this.#chooseMark(markOf(button)),
      "next-field": () => this.#ask(this.questions.next),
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

  /**
   * The index of the mark whose fields are shown, or -1. Where polarity follows from a number, the
   * first value makes the mark, so this may be the index of the mark to come.
   */
  get formMark() {
    const { isMarkable, state } = this.draft;
    const isNew = this.passage.candidate ? !state.marks.length : isMarkable;
    return config.polarityFrom && isNew ? state.marks.length : this.#chosenMark;
  }

  open(state) {
    this.#leaveBox();
    this.draft = new Draft(state);
    this.#previewed = null;
    this.#chosenMark = state.marks.length - 1;
    this.note.value = state.note;
    this.root.hidden = false;
    this.picker.reset();
    for (const row of findAll(".rows [aria-current]")) row.ariaCurrent = null;
    const { missing, shown } = this.questions;
    const isUnmarked = config.marksField && !state.marks.length;
    // A required grid or list is never missing, as it may stay empty. It still keeps its turn.
    const isOpen = (each) => each.field.required && this.questions.isEmpty(each);
    const first = missing && !state.suggested && shown.find(isOpen);
    this.#ask(first || missing || shown[0], Boolean(missing) && !isUnmarked);
  }

  followScheme() {
    this.draft?.followScheme();
    if (this.draft) this.render();
  }

  close() {
    this.#leaveBox();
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
    this.#leaveBox();
    this.#edit((draft) => draft.pick(span));
  }

  undo() {
    this.picker.settle();
    this.#leaveBox();
    this.#edit((draft) => draft.undo());
    const { missing } = this.questions;
    if (missing && !this.draft.hasPick) this.#ask(missing, false);
  }

  hint(name) {
    showCase(find("#hint"), name);
  }

  #leaveBox() {
    find("input:focus:not(#note)", this.root)?.blur();
  }

  /** Change the draft. `nextOf()` then gives the question to go on to, if any. */
  #edit(change, nextOf) {
    const count = this.draft.state.marks.length;
    change(this.draft);
    const { marks } = this.draft.state;
    if (marks.length !== count) this.#chosenMark = marks.length - 1;
    const next = nextOf?.();
    if (next) this.#ask(next, this.questions.isEmpty(next));
    else this.render();
    this.debounce.release();
    this.onEdit(this.draft.state);
  }

  #ask(question, takesFocus = true) {
    this.questions.active = question;
    if (this.draft.state.marks[question?.mark]) this.#chosenMark = question.mark;
    if (takesFocus) this.#leaveBox();
    this.render();
    if (takesFocus) this.questions.focus();
  }

  #chooseMark(index) {
    this.#chosenMark = index;
    const asked = this.questions.of(index);
    this.#ask(asked.find(this.questions.isEmpty) ?? asked[0] ?? this.questions.active, false);
  }

  #choosePolarity(polarity) {
    const { candidate } = this.passage;
    const { questions } = this;
    if (candidate && !questions.of(0).length && !questions.of(null).length) {
      const marks = [{ span: candidate, target: null, polarity }];
      return this.#answer(new Draft({ marks }).label, marks);
    }
    this.#edit(
      (draft) => (candidate ? draft.markCandidate(candidate, polarity) : draft.addMark(polarity)),
      () => questions.of(this.#chosenMark).find(questions.isEmpty) ?? questions.after(null),
    );
  }

  #setValues(values, question, isDone) {
    const { field, mark } = question;
    const { questions, draft } = this;
    const { candidate } = this.passage;
    if (field.name === "label" && mark === null) return this.#chooseLabel(values.label);
    const asked = questions.shown.filter((each) => !(each.field.name in values));
    if (isDone && !config.marksField && !config.hasLabels && !asked.length) {
      return this.#answer("", [], null, { ...draft.state.values, ...values });
    }
    const before = mark === null ? draft.state.values : draft.state.marks[mark]?.values;
    // Going to a grid's row changes nothing.
    if (field.type === "grid" && values[field.name] === (before?.[field.name] ?? null)) {
      return this.#ask(question, false);
    }
    if (isDone) this.#leaveBox();
    questions.active = question;
    this.#edit(
      () => {
        if (mark === null) draft.setValues(values);
        else if (draft.state.marks[mark]) draft.setMarkValues(mark, values);
        else if (candidate) draft.markCandidate(candidate, null, values);
        else draft.addMark(null, values);
      },
      () => isDone && questions.after(question),
    );
  }

  #chooseLabel(label) {
    if (!this.debounce.isReady) return this.hint("too-soon");
    if (this.draft.hasPick) return this.hint("unfinished");
    const { marks, suggested, values } = this.draft.state;
    const isUnmarked = suggested || !marks.length || !this.isPicking;
    const nothingHere = label === config.emptyLabel && isUnmarked;
    const fields = config.fields.filter((field) => !field.hidden);
    const needsMore = nothingHere
      ? fields.some((field) => isMissing(field, {})) || !Object.values(values).every(isEmpty)
      : config.marksField || fields.length;
    this.#leaveBox();
    if (!needsMore) return this.#answer(label, []);
    this.#edit(
      (draft) => draft.setLabel(label, nothingHere ? [] : marks),
      () => this.questions.after({ field: { name: "label" }, mark: null }),
    );
  }

  #submit() {
    const { label, hasPick, state } = this.draft;
    const { missing } = this.questions;
    if (hasPick) return this.hint("unfinished");
    if (label === VOID) return this.#answer(label, [], state.reason);
    if (label !== null && !missing) return this.#answer(label, state.marks);
    const isUnmarked = this.isPicking && !state.marks.length && config.emptyLabel !== null;
    if (label === null && isUnmarked) return this.hint("empty");
    if (missing) this.#ask(missing);
    fill(find("#hint"), { field: missing?.field.title });
    this.hint(missing?.field.title ? "missing" : "choose");
  }

  #answer(label, marks, reason, values = this.draft.state.values) {
    if (!this.debounce.isReady) return this.hint("too-soon");
    const note = this.note.value.trim();
    const row = rowOf(this.passage.text, label, marks, values);
    this.onAnswer({ ...row, ...(reason && { reason }), ...(note && { note }) });
  }

  render() {
    const { draft, passage } = this;
    const { label, state } = draft;
    for (const button of findAll("[data-action=label], [data-action=void]", this.root)) {
      const isInapplicable = "unmarked" in button.dataset && state.marks.length > 0;
      button.setAttribute("aria-pressed", button.value === label && !isInapplicable);
      button.disabled = isInapplicable && !state.suggested && this.isPicking;
      showCase(button, this.isPicking ? "sentence" : "candidate");
    }
    this.root.classList.toggle("suggested", state.suggested);
    showCase(action("submit"), state.suggested ? "accept" : "submit");
    this.root.classList.toggle("candidate", Boolean(passage.candidate));
    this.questions.render();
    this.hint(this.#currentHint());
    if (passage.candidate) return showCandidate(passage, draft);
    if (!config.marksField) return;
    showMarks(passage.text, state.marks, this.#chosenMark);
    showSelection(passage, draft, this.#previewed);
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
}
