// An unfinished answer, with undo. `state` is plain data, so it can be stored directly.
import { config } from "./dom.js";
import { VOID, impliedLabel, isEnabled, marksOf, sameSpan } from "./marks.js";
import { overlapRatio, overlap } from "./text.js";

const NOTHING_PICKED = { target: null, phrase: null };
const BLANK = { marks: [], override: null, reason: "", suggested: false, ...NOTHING_PICKED };

export function stateOf(row, extra = {}) {
  if (!row?.label) return { ...BLANK, note: "", ...extra };
  const marks = marksOf(row);
  const override = marks.length && row.label === impliedLabel(marks) ? null : row.label;
  return { ...BLANK, marks, override, reason: row.reason ?? "", note: row.note ?? "", ...extra };
}

/** For a candidate word, only the suggested mark on that word is used. */
export function suggestedState({ suggestion, candidate }) {
  const state = stateOf(suggestion, { suggested: Boolean(suggestion) });
  if (!candidate || !state.marks.length) return state;
  const marks = state.marks.filter((mark) => sameSpan(mark.span, candidate));
  return marks.length ? { ...state, marks } : stateOf(null);
}

export class Draft {
  #past = [];

  constructor(state) {
    this.state = state;
  }

  /** Null until the answer has a label that is enabled in the project. */
  get label() {
    const { override, marks } = this.state;
    const label = override ?? (marks.length ? impliedLabel(marks) : null);
    return isEnabled(label) ? label : null;
  }

  get hasPick() {
    return Boolean(this.state.target || this.state.phrase);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  undo() {
    this.state = { ...this.#past.pop(), note: this.state.note };
  }

  /** The target and phrase once `span` is picked. Picking over either of them corrects it. */
  withPick(span) {
    const { target, phrase } = this.state;
    if (this.#correctsTarget(span)) return { target: span, phrase };
    const wasTarget = config.hasTargets && !target && phrase && !overlap(phrase, span);
    return { target: wasTarget ? phrase : target, phrase: span };
  }

  /** Extending a one-character selection, as a double click does, is not a separate undo step. */
  pick(span) {
    const old = this.#correctsTarget(span) ? this.state.target : this.state.phrase;
    const grows = old && old[1] - old[0] === 1 && overlap(old, span);
    if (grows) this.state = { ...this.state, ...this.withPick(span) };
    else this.#change(this.withPick(span));
  }

  // A target without a phrase is not replaced, because a phrase may overlap its target.
  #correctsTarget(span) {
    const { target, phrase } = this.state;
    return Boolean(target && phrase) && overlapRatio(target, span) > overlapRatio(phrase, span);
  }

  dropPick() {
    this.#change(NOTHING_PICKED);
  }

  swapPick() {
    this.#change({ target: this.state.phrase, phrase: this.state.target });
  }

  /** Take the latest target again; each further call takes the one before. */
  reuseTarget() {
    const used = this.state.marks.map((mark) => mark.target).filter(Boolean).reverse();
    const targets = [...new Map(used.map((span) => [String(span), span])).values()];
    const index = targets.findIndex((span) => sameSpan(span, this.state.target));
    this.#change({ target: targets[(index + 1) % targets.length] });
  }

  /** Add a mark with the selection as its target, and the latest mark's phrase and polarity. */
  reusePhrase() {
    const { target, phrase, marks } = this.state;
    const { span, polarity } = marks.at(-1);
    this.#add({ span, target: target ?? phrase, polarity });
  }

  addMark(polarity) {
    this.#add({ span: this.state.phrase, target: this.state.target, polarity });
  }

  removeMark(index) {
    this.#changeMarks(this.state.marks.filter((_, each) => each !== index));
  }

  flipMark(index) {
    const { polarities } = config;
    const next = (polarity) => polarities[(polarities.indexOf(polarity) + 1) % polarities.length];
    const flip = (mark) => ({ ...mark, polarity: next(mark.polarity) });
    this.#changeMarks(this.state.marks.map((mark, each) => (each === index ? flip(mark) : mark)));
  }

  setLabel(label) {
    const { marks } = this.state;
    const follows = marks.length && label === impliedLabel(marks);
    this.#change({ override: follows ? null : label, suggested: false });
  }

  clear() {
    this.#change(BLANK);
  }

  #add(mark) {
    const differs = (m) => !(sameSpan(m.span, mark.span) && sameSpan(m.target, mark.target));
    this.#changeMarks([...this.state.marks.filter(differs), mark], NOTHING_PICKED);
  }

  // When marks change, the label is kept only if the person chose it to override existing marks.
  #changeMarks(marks, extra = {}) {
    const { override, suggested, marks: before } = this.state;
    const keep = before.length && !suggested && override !== VOID;
    this.#change({ marks, override: keep ? override : null, suggested: false, ...extra });
  }

  #change(fields) {
    this.#past.push(this.state);
    this.state = { ...this.state, ...fields };
  }
}
