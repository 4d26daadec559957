// The controls for a list of fields: those of the item, or those of one mark.
import { controlFor, snapped } from "./controls.js";
import { find, findAll } from "./dom.js";
import { byName, own } from "./marks.js";
import { named } from "./value-view.js";

export class Form {
  controls = new Map();

  /** Calls `onChange(changed values, field, isDone)`, and `onEnter(field)` when a box has focus. */
  constructor(root, fields, onChange, onEnter) {
    for (const element of findAll("[data-field]", root)) {
      const field = named(fields, element.dataset.field);
      const change = (value, isDone) => onChange({ [field.name]: value }, field, isDone);
      this.controls.set(field.name, controlFor(element, field, change));
      find("input", element)?.addEventListener("focus", () => onEnter(field));
    }
    // One click sets a number along a line, or two on a plane.
    this.planes = findAll(".plane", root).map((plane) => {
      const axes = Object.values(plane.dataset).map((name) => named(fields, name));
      plane.onclick = ({ clientX, clientY }) => {
        const { left, bottom, width, height } = plane.getBoundingClientRect();
        const shares = [(clientX - left) / width, (bottom - clientY) / height];
        const valueOf = (axis) =>
          snapped(axis, axis.min + shares[axes.indexOf(axis)] * (axis.max - axis.min));
        onChange(byName(axes, valueOf), axes.at(-1), true);
      };
      return { axes, dot: find("i", plane) };
    });
  }

  show(values, active) {
    for (const [name, control] of this.controls) control.show(own(values, name), name === active);
    for (const { axes, dot } of this.planes) {
      dot.hidden = axes.some(({ name }) => own(values, name) === null);
      axes.forEach(({ name, min, max }, axis) => {
        const share = (own(values, name) - min) / (max - min);
        dot.style[axis ? "bottom" : "left"] = `${share * 100}%`;
      });
    }
  }
}
