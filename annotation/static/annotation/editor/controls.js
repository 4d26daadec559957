// What each type of field does with its part of the page. A control keeps no value of its own: it
// calls `onChange(value, isDone)`, and is then shown again. Its keys work only while it is active.
import { fill, find, findAll, onActions } from "./dom.js";
import { isEmpty, own } from "./marks.js";
import { OptionList } from "./option-list.js";
import { named } from "./value-view.js";

class Control {
  constructor(element, field, onChange) {
    Object.assign(this, { element, field, onChange });
    this.options = field.type === "number" ? null : new OptionList(element, field.options);
    onActions(element, {
      unset: () => this.choose(null),
      option: ({ value }) => {
        this.options.clear();
        this.choose(field.options[value].name);
      },
    });
  }

  choose(name) {
    if (this.field.type !== "choices") return this.onChange(name, true);
    const others = (this.value ?? []).filter((each) => each !== name);
    const isAdded = others.length === (this.value?.length ?? 0);
    this.onChange(name === null ? [] : isAdded ? [...others, name] : others, false);
  }

  show(value, isActive, chosen = value) {
    this.value = value;
    this.element.toggleAttribute("data-idle", !isActive);
    this.element.hidden = this.field.hidden && isEmpty(value);
    this.options?.show([chosen].flat(), isActive);
  }

  /** Only a search box takes the focus. All other keys work without it. */
  focus() {
    if (!this.rows) this.options?.input?.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: "nearest" });
  }
}

/** A letter goes to a row, and a number gives its option. */
class Grid extends Control {
  rows = findAll("[data-row]", this.element);

  constructor(element, field, onChange) {
    super(element, field, onChange);
    const goTo = (button) => {
      for (const row of this.rows) row.ariaCurrent = row.contains(button) || null;
    };
    onActions(element, {
      row: (button) => {
        goTo(button);
        onChange(this.value, false);
        button.scrollIntoView({ block: "nearest" });
        this.options.input?.focus();
      },
      cell: (button) => {
        goTo(button);
        this.choose(button.ariaPressed === "true" ? null : field.options[button.value].name);
      },
    });
  }

  get current() {
    return this.rows.findIndex((row) => row.ariaCurrent);
  }

  choose(name) {
    const row = this.field.rows[this.current];
    if (!row) return;
    const cells = Object.entries({ ...this.value, [row.name]: name });
    this.options.input?.blur();
    this.onChange(Object.fromEntries(cells.filter(([, each]) => each !== null)), false);
  }

  show(value, isActive) {
    const { current, field } = this;
    super.show(value, isActive, own(value, field.rows[current]?.name));
    field.rows.forEach(({ name, hidden }, at) => {
      const chosen = own(value, name);
      const [head, ...cells] = findAll("button", this.rows[at]);
      fill(this.rows[at], { chosen: named(field.options, chosen).title });
      this.rows[at].hidden = hidden && chosen === null;
      for (const cell of cells) {
        const option = field.options[cell.value];
        cell.ariaPressed = option.name === chosen;
        cell.hidden = option.hidden && option.name !== chosen;
      }
      // With more rows than letters, the same letter again goes on to its next row.
      const isPassed = at <= current && (current - at) % 26 === 0;
      head.toggleAttribute("data-idle", isPassed && current + 26 < this.rows.length);
    });
  }
}

/** The nearest value that the field's steps allow. */
export function snapped({ min, max, step }, number) {
  const near = min + Math.round((number - min) / step) * step;
  return Math.min(Math.max(Number(near.toFixed(9)), min), max);
}

class NumberControl extends Control {
  input = find("input", this.element);

  constructor(element, field, onChange) {
    super(element, field, onChange);
    const { min, max, step } = field;
    this.input.onchange = ({ target }) =>
      target.reportValidity() && onChange(target.value ? target.valueAsNumber : null, false);
    onActions(element, {
      stop: ({ value }) => this.choose(Number(value)),
      nudge: ({ value }) =>
        onChange(snapped(field, (this.value ?? (min + max) / 2) + value * step)),
    });
  }

  show(value, isActive) {
    if (value !== this.value || !this.input.matches(":focus")) this.input.value = value ?? "";
    super.show(value, isActive);
    const stops = findAll("[data-action=stop]", this.element);
    for (const stop of stops) stop.ariaPressed = Number(stop.value) === value;
    const isOnStop = value === null || stops.some((stop) => stop.ariaPressed === "true");
    this.input.parentNode.hidden = isOnStop && !this.input.closest("[data-fine]");
  }
}

export const controlFor = (element, field, onChange) =>
  new ({ grid: Grid, number: NumberControl }[field.type] ?? Control)(element, field, onChange);
