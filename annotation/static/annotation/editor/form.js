// The controls for a list of fields: those of the item, or those of one mark.
import { controlFor, planeFor } from "./controls.js";
import { find } from "./dom.js";
import { isEmpty, own } from "./marks.js";

export class Form {
  /**
   * `onChange(values, field, isDone)` gets the changed values. `onEnter(field)` is called when a
   * field's box takes the focus. The field named `first` is asked for before the others.
   */
  constructor(root, fields, { onChange, onEnter, first }) {
    const numbers = fields.filter((field) => field.type === "number" && !field.hidden);
    const pair = numbers.length === 2 ? numbers : [];
    const leading = pair.some(({ name }) => name === first) ? pair : [];
    const rank = (field) => (field.name === first ? 0 : leading.includes(field) ? 1 : 2);
    this.fields = [...fields].sort((a, b) => rank(a) - rank(b));
    this.planes = [];
    this.controls = this.fields.map((field) => {
      const control = controlFor(field, (value, isDone) => onChange({ [field.name]: value }, field, isDone));
      control.element.addEventListener("focusin", ({ target }) => target.matches("input") && onEnter(field));
      if (control.isFine && !pair.length) this.#addPlane(find(".body", control.element), [field], onChange);
      return control;
    });
    const list = document.createElement("div");
    list.append(...this.controls.map((control) => control.element));
    root.replaceChildren(list);
    if (pair.length) this.#addPlane(root, this.fields.filter((field) => pair.includes(field)), onChange);
  }

  #addPlane(parent, fields, onChange) {
    const plane = planeFor(fields, (values) => onChange(values, fields.at(-1), true));
    parent.append(plane.element);
    this.planes.push(plane);
  }

  /** A hidden field is still offered to an answer that has it, so that it can be emptied. */
  offered(values) {
    return this.fields.filter(({ name, hidden }) => !hidden || !isEmpty(own(values, name)));
  }

  controlOf(name) {
    return this.controls.find((control) => control.field.name === name);
  }

  reset() {
    for (const control of this.controls) control.reset?.();
  }

  show(values, active) {
    for (const each of this.controls) each.show(own(values, each.field.name), each.field.name === active);
    for (const plane of this.planes) plane.show(values);
  }
}
