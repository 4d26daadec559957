// An unfinished answer, with undo. `state` is plain data, so it can be stored directly.
import { config } from "./dom.js";
import { VOID, anchorOf, impliedLabel, isEnabled, isOffered, marksOf } from "./marks.js";
import { fittedValues, placesOf, sameSpan, valuesOf, withValues } from "./marks.js";
import { isSpan, overlapRatio, overlap } from "./text.js";

// The selection, of which the next mark is made. `awaited` names the span that the next drag
// gives, and `carried` has the values of a mark whose spans are being changed.
const NOTHING_PICKED =
  { target: null, phrase: null, spans: {}, implicit: false, awaited: null, carried: null };
const BLANK =
  { marks: [], values: {}, override: null, reason: "", suggested: false, ...NOTHING_PICKED };

export function stateOf(row, extra = {}) {
  if (!row) return { ...BLANK, note: "", ...extra };
  const marks = marksOf(row);
  const label = row.label ?? (config.hasLabels ? null : "");
  const override = marks.length && label === impliedLabel(marks) ? null : label;
  const [values, reason, note] = [valuesOf(row), row.reason ?? "", row.note ?? ""];
  return { ...BLANK, marks, values, override, reason, note, ...extra };
}

/** For a candidate word, only the suggested mark on that word is used. */
export function suggestedState({ suggestion, candidate }) {
  const state = stateOf(suggestion, { suggested: Boolean(suggestion) });
  if (!candidate || !state.marks.length) return state;
  const marks = state.marks.filter((mark) => sameSpan(mark.span, candidate));
  return marks.length ? { ...state, marks } : stateOf(null);
}

/** No control shows a value that the scheme has lost, so nobody could take it out. */
function fittedState(state) {
  const fit = (mark) => withValues(mark, fittedValues(mark.values, config.markFields));
  const marks = config.markFields.length ? state.marks.map(fit) : state.marks;
  return { ...state, marks, values: fittedValues(state.values, config.fields) };
}

export class Draft {
  #past = [];

  constructor(state) {
    this.state = fittedState({ ...BLANK, ...state });
  }

  followScheme() {
    this.state = fittedState(this.state);
    this.#past = this.#past.map(fittedState);
  }

  /** Null until the answer has a label that is enabled; "" where the scheme has no labels. */
  get label() {
    const { override, marks } = this.state;
    if (!config.hasLabels && override !== VOID) {
      return marks.length || override === "" || !config.marksField ? "" : null;
    }
    const label = override ?? (marks.length ? impliedLabel(marks) : null);
    return isEnabled(label) ? label : null;
  }

  get hasPick() {
    const { target, phrase, spans, implicit } = this.state;
    return [target, phrase, implicit, ...Object.values(spans)].some(Boolean);
  }

  get isMarkable() {
    return config.needsPhrase ? Boolean(this.state.phrase) : this.hasPick;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  undo() {
    this.state = { ...this.#past.pop(), note: this.state.note };
  }

  /** The selection once `span` is picked. Picking over the target or phrase corrects it. */
  withPick(span) {
    const { target, phrase, spans, awaited } = this.state;
    if (awaited) return { spans: { ...spans, [awaited]: span }, awaited: null };
    const { name } = config.spans.find((each) => !each.hidden);
    if (name !== config.spanField) return this.#withSpan(name, span);
    if (this.#correctsTarget(span)) return { target: span };
    const wasTarget = isOffered("target") && !target && phrase && !overlap(phrase, span);
    return { target: wasTarget ? phrase : target, phrase: span };
  }

  #withSpan(name, place) {
    const { spans } = this.state;
    return name === "target" ? { target: place } : { spans: { ...spans, [name]: place } };
  }

  /** Extending a one-character selection, as a double click does, is not a separate undo step. */
  pick(span) {
    const { target, phrase, spans, awaited } = this.state;
    const grows = (old) => !awaited && isSpan(old) && old[1] - old[0] === 1 && overlap(old, span);
    const further = this.#past.at(-1)?.awaited;
    const extendsFurther = grows(spans[further]);
    const change = extendsFurther ? this.#withSpan(further, span) : this.withPick(span);
    const isExtension = extendsFurther || grows(change.phrase ? phrase : target);
    if (isExtension) this.state = { ...this.state, ...change };
    else this.#change(change);
  }

  // A target without a phrase is not replaced, because a phrase may overlap its target.
  #correctsTarget(span) {
    const { target, phrase } = this.state;
    return isSpan(target) && phrase && overlapRatio(target, span) > overlapRatio(phrase, span);
  }

  /** A lone selection becomes this further span. Otherwise the next drag does. */
  pickFurther(name) {
    const { target, phrase, awaited, carried } = this.state;
    const slot = isOffered("phrase") ? !target && "phrase" : "target";
    const lone = slot && { target, phrase }[slot];
    if (isSpan(lone) && !carried) this.#change({ ...this.#withSpan(name, lone), [slot]: null });
    else this.#change({ ...this.#withSpan(name, null), awaited: awaited === name ? null : name });
  }

  type(name, string) {
    const before = { target: this.state.target, ...this.state.spans }[name];
    this.#change(this.#withSpan(name, string.trim() || null));
    if (typeof before === "string") this.#past.pop();
  }

  pickNothing() {
    this.#change({ ...NOTHING_PICKED, implicit: true });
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

  /** Add a mark with the selection as its target, and all else as in the latest mark. */
  reusePhrase() {
    const { target, phrase, marks, spans } = this.state;
    const last = marks.at(-1);
    this.#add({ ...last, target: target ?? phrase, spans: { ...last.spans, ...spans } });
  }

  addMark(polarity, values = {}) {
    const { phrase: span, target, spans, carried } = this.state;
    this.#add(withValues({ span, target, polarity, spans, values: carried }, values));
  }

  /** A candidate word has one mark at most. */
  markCandidate(span, polarity, values = {}) {
    const mark = { ...this.state.marks[0], span, target: null, polarity };
    this.#changeMarks([withValues(mark, values)]);
  }

  /** Turn a mark back into the selection. */
  reselect(index) {
    const mark = this.state.marks[index];
    const { span: phrase, target, spans = {}, values: carried = {} } = mark;
    const picked = { phrase, target, spans, carried, implicit: !anchorOf(mark) };
    this.#changeMarks(this.state.marks.filter((each) => each !== mark), picked);
  }

  removeMark(index) {
    this.#changeMarks(this.state.marks.filter((_, each) => each !== index));
  }

  flipMark(index) {
    const { polarities } = config;
    const next = (polarity) => polarities[(polarities.indexOf(polarity) + 1) % polarities.length];
    this.#changeMark(index, (mark) => ({ ...mark, polarity: next(mark.polarity) }));
  }

  setMarkValues(index, values) {
    this.#changeMark(index, (mark) => withValues(mark, values));
  }

  setValues(changes) {
    const { values, override } = this.state;
    const label = override === VOID ? null : override;
    this.#change({ values: { ...values, ...changes }, override: label, suggested: false });
  }

  setLabel(label, marks = this.state.marks) {
    const follows = marks.length && label === impliedLabel(marks);
    this.#change({ override: follows ? null : label, marks, suggested: false });
  }

  clear() {
    this.#change({ ...BLANK, values: this.state.values });
  }

  // Marking the same spans again corrects the mark, unless its values may tell the two apart.
  #add(mark) {
    const isAlone = config.markFields.length || !placesOf(mark).some(Boolean);
    const differs = (other) => isAlone || placesOf(other).join("|") !== placesOf(mark).join("|");
    this.#changeMarks([...this.state.marks.filter(differs), mark], NOTHING_PICKED);
  }

  #changeMark(index, change) {
    this.#changeMarks(this.state.marks.map((mark, each) => (each === index ? change(mark) : mark)));
  }

  // A label that follows from marks is kept only if the person chose it to override existing ones.
  #changeMarks(marks, extra = {}) {
    const { override, suggested, marks: before } = this.state;
    const isChosen = config.impliedLabels ? before.length && !suggested : override;
    const keep = isChosen && override !== VOID;
    this.#change({ marks, override: keep ? override : null, suggested: false, ...extra });
  }

  #change(fields) {
    this.#past.push(this.state);
    this.state = { ...this.state, ...fields };
  }
}
