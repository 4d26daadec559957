// What the composer asks for, and which of it has the number keys. A question is `{field, mark}`:
// `mark` is a mark's index, or null for the item. The label is the item's field `label`.
import { action, config, find, findAll } from "./dom.js";
import { Form } from "./form.js";
import { isEmpty, isMissing, own } from "./marks.js";

const LABEL = { name: "label", type: "choice", required: true };
const indexOf = (asked, list) =>
  list.findIndex(({ field, mark }) => mark === asked?.mark && field.name === asked.field.name);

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
    const form = (root, fields, markOf) =>
      new Form(
        root,
        fields,
        (values, field, isDone) => onChange(values, { field, mark: markOf() }, isDone),
        (field) => onEnter({ field, mark: markOf() }),
      );
    const fields = [config.labelField ?? [], config.fields].flat();
    this.item = form(find("#item-fields"), fields, () => null);
    const root = find("#mark-fields");
    this.mark = root && form(root, config.markFields, () => this.composer.formMark);
    const labelsFirst = fields.length && config.hasLabels && !config.labelField;
    find(labelsFirst ? "#item-values" : "#last-row").prepend(find("#labels"));
    find("#item-values").hidden = !fields.length;
    this.numbered = findAll("#labels [data-action=label]:not([data-key=Space])");
  }

  #valuesOf(mark) {
    const { label, state } = this.composer.draft;
    if (mark === null) return { ...state.values, label };
    return state.marks[mark]?.values ?? state.carried;
  }

  of(mark) {
    this.#build();
    if (mark < 0) return [];
    // A hidden field is still offered to an answer that has it, so that it can be emptied.
    const fields = [...(mark === null ? this.item : this.mark).controls.values()]
      .map(({ field }) => field)
      .filter((field) => !field.hidden || !this.isEmpty({ field, mark }));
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
    const later = shown.slice(indexOf(question, shown) + 1).find(this.isEmpty);
    return (later?.mark === question?.mark ? later : null) ?? missing ?? later;
  }

  get next() {
    const { shown } = this;
    return shown[(indexOf(this.active, shown) + 1) % shown.length];
  }

  /** Brings the active one into view, and lets its search box take what is typed. */
  focus() {
    // A preview must not take the focus from the page around it.
    if (!this.active || (config.example && !document.hasFocus())) return;
    const { field, mark } = this.active;
    (mark === null ? this.item : this.mark).controls.get(field.name)?.focus();
  }

  render() {
    const { shown } = this;
    const { formMark, draft, isPicking } = this.composer;
    const open = formMark === draft.state.marks.length ? this.of(formMark) : shown;
    this.active = open[indexOf(this.active, open)] ?? open[0];
    // While a selection waits for its polarity, the number keys give that.
    const isWaiting = isPicking && draft.hasPick && !config.polarityFrom;
    const activeIn = (mark) => !isWaiting && this.active?.mark === mark && this.active.field.name;
    this.item.show(this.#valuesOf(null), activeIn(null));
    const isIdle = !isWaiting && activeIn(null) !== "label";
    for (const button of this.numbered) button.toggleAttribute("data-idle", isIdle);
    action("next-field").hidden = shown.length < 2;
    if (!config.marksField) return;
    this.mark.show(this.#valuesOf(isWaiting ? -1 : formMark), activeIn(formMark));
    find("#mark-fields").hidden = !config.markFields.length;
    find("#mark-fields").disabled = formMark < 0 || isWaiting;
    // A candidate word's polarity has the keys until it is given.
    const isGiven = !isPicking && shown.length && draft.state.marks.length;
    find("#polarities").toggleAttribute("data-idle", Boolean(isGiven));
  }
}
