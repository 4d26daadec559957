// What the composer asks for, and which of it has the number keys. A question is `{field, mark}`:
// `mark` is a mark's index, or null for the item. The label is the item's field `label`.
import { action, config, find, findAll } from "./dom.js";
import { Form } from "./form.js";
import { isEmpty, isMissing, own } from "./marks.js";

const LABEL = { name: "label", type: "choice", required: true };
const same = (a, b) => a.mark === b?.mark && a.field.name === b.field.name;

export class Questions {
  active = null;
  #built = null;

  /** `onChange(values, question, isDone)`; `onEnter(question)` when a box takes the focus. */
  constructor(composer, handlers) {
    Object.assign(this, { composer, handlers });
  }

  // A change of the scheme replaces `config.fields`.
  #build() {
    if (this.#built === config.fields) return;
    this.#built = config.fields;
    const { onChange, onEnter } = this.handlers;
    const form = (root, fields, markOf, first) =>
      new Form(root, fields, {
        first,
        onChange: (values, field, isDone) => onChange(values, { field, mark: markOf() }, isDone),
        onEnter: (field) => onEnter({ field, mark: markOf() }),
      });
    const fields = [config.labelField ?? [], config.fields].flat();
    this.item = form(find("#item-fields"), fields, () => null);
    const root = find("#mark-fields") ?? document.createElement("div");
    this.mark = form(root, config.markFields, () => this.composer.formMark, config.polarityFrom?.name);
    find(fields.length && !config.labelField && config.hasLabels ? "#item-values" : "#last-row").prepend(find("#labels"));
    this.numbered = findAll("#labels [data-action=label]:not([data-key=Space])");
  }

  #valuesOf(mark) {
    const { label, state } = this.composer.draft;
    return mark === null ? { ...state.values, label } : (state.marks[mark]?.values ?? state.carried);
  }

  of(mark) {
    this.#build();
    if (mark < 0) return [];
    const fields = (mark === null ? this.item : this.mark).offered(this.#valuesOf(mark));
    if (mark === null && this.numbered.length) fields.unshift(LABEL);
    return fields.map((field) => ({ field, mark }));
  }

  /** Those on screen: the chosen mark's, then the item's. */
  get shown() {
    return [...this.of(this.composer.formMark), ...this.of(null)];
  }

  isEmpty = ({ field, mark }) => isEmpty(own(this.#valuesOf(mark), field.name));

  /** The first required one without a value. */
  get missing() {
    const all = [...this.composer.draft.state.marks.keys(), null].flatMap((mark) => this.of(mark));
    return all.find(({ field, mark }) => isMissing(field, this.#valuesOf(mark)));
  }

  /** The one after `question` that has no value, or else the first that must have one. */
  after(question) {
    const { shown, missing } = this;
    const later = shown.slice(shown.findIndex((each) => same(each, question)) + 1).find(this.isEmpty);
    return (later?.mark === question?.mark ? later : null) ?? missing ?? later;
  }

  get next() {
    const { shown } = this;
    return shown[(shown.findIndex((each) => same(each, this.active)) + 1) % shown.length];
  }

  reset() {
    this.#build();
    this.item.reset();
    this.mark.reset();
  }

  /** Brings the active one into view, and lets its search box take what is typed. */
  focus() {
    const control = this.active && (this.active.mark === null ? this.item : this.mark).controlOf(this.active.field.name);
    // A preview must not take the focus from the page around it.
    if (!control || (config.example && !document.hasFocus())) return;
    control.focus();
    if (config.marksField) control.element.scrollIntoView({ block: "nearest" });
  }

  render() {
    const { shown } = this;
    const { formMark, draft, isPicking } = this.composer;
    this.active = shown.find((each) => same(each, this.active)) ?? shown[0];
    // While a selection waits for its polarity, the number keys give that.
    const isWaiting = isPicking && draft.hasPick && !config.polarityFrom;
    const activeIn = (mark) => (!isWaiting && this.active?.mark === mark ? this.active.field.name : null);
    this.item.show(this.#valuesOf(null), activeIn(null));
    find("#item-values").hidden = !this.of(null).some(({ field }) => field !== LABEL) && find("#labels").parentNode.id !== "item-values";
    for (const button of this.numbered) button.toggleAttribute("data-idle", !isWaiting && activeIn(null) !== "label");
    action("next-field").hidden = shown.length < 2;
    if (!config.marksField) return;
    const values = formMark < 0 ? {} : this.#valuesOf(formMark);
    this.mark.show(values, activeIn(formMark));
    Object.assign(find("#mark-fields"), { hidden: !this.mark.offered(values).length, disabled: formMark < 0 || isWaiting });
    // A candidate word's polarity has the keys until it is given.
    const hasOthers = !isPicking && this.isAsked && draft.state.marks.length > 0;
    find("#polarities").toggleAttribute("data-idle", hasOthers);
  }

  /** Whether there is more to an answer than one label, or one candidate word's polarity. */
  get isAsked() {
    return [...config.fields, ...config.markFields].some((field) => !field.hidden);
  }
}
