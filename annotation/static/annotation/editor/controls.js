// A control for each type of field: `{element, show(value, isActive), focus()}`. It keeps no value
// of its own, and calls `onChange(value, isDone)`. Its keys work only while it is active.
import { copy, find, showCase, withKey } from "./dom.js";
import { isComposing, pressKey } from "./keys.js";
import { isEmpty, own } from "./marks.js";
import { matching } from "./option-search.js";

const NUMBER_KEYS = 9;
const MOST_IN_ROW = 4;
const ROW_KEYS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

function button(template, texts, onclick, key, sign) {
  const element = Object.assign(withKey(copy(template, texts), key, sign), { onclick });
  if (texts.tone) element.classList.add(texts.tone);
  return element;
}

const box = (className) => Object.assign(document.createElement("div"), { className });

/** Buttons for options, with a search box if there are more of them than number keys. */
class OptionList {
  #buttons = new Map();
  #matches = [];
  #cursor = 0;

  constructor(row, { title, options }, onChoose) {
    Object.assign(this, { options, onChoose });
    this.list = row.appendChild(box("options"));
    this.isLong = options.filter((option) => !option.hidden).length > NUMBER_KEYS;
    if (!this.isLong) return;
    // Number keys choose a match, as in an input method, unless they are needed to type a name.
    this.typesDigits = options.some((option) => /\d/.test(option.title));
    this.list.classList.add("long");
    this.finder = row.insertBefore(copy("search"), this.list);
    this.input = Object.assign(find("input", this.finder), { ariaLabel: title });
    this.input.oninput = () => this.#moveTo(0);
    this.input.onkeydown = (event) => isComposing(event) || this.#press(event);
  }

  #press(event) {
    const { key, code, ctrlKey, metaKey } = event;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const isBlank = !this.input.value.trim() && !this.#cursor;
    const digit = !this.typesDigits && /^\d$/.test(key) && key;
    const passed = digit || (isBlank && (["Enter", "Space"].includes(code) ? code : null));
    if (step) this.#moveTo(Math.max(0, Math.min(this.#cursor + step, this.#matches.length - 1)));
    else if (key === "Escape") this.#leave();
    else if (isBlank && code === "KeyZ" && (ctrlKey || metaKey)) pressKey("Z", event);
    else if (passed) pressKey(passed, event);
    else if (key === "Enter") event.repeat || this.#buttons.get(this.#matches[this.#cursor])?.click();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  #moveTo(cursor) {
    this.#cursor = cursor;
    this.show(this.chosen, this.isActive);
    this.#buttons.get(this.#matches[cursor])?.scrollIntoView({ block: "nearest" });
  }

  #leave() {
    this.input.value = "";
    this.input.blur();
    this.#moveTo(0);
  }

  #buttonOf(option) {
    const choose = () => {
      if (this.input) this.input.value = "";
      this.#cursor = 0;
      this.onChoose(option.name);
    };
    if (!this.#buttons.has(option)) this.#buttons.set(option, button("option", option, choose));
    return this.#buttons.get(option);
  }

  /** A hidden option is shown while it is chosen. The others keep their keys, if there are enough. */
  show(chosen, isActive) {
    Object.assign(this, { chosen, isActive });
    const { options, input, list } = this;
    if (input && !isActive) input.value = "";
    const isChosen = (option) => chosen.includes(option.name);
    const isListed = (option) => isChosen(option) || (!option.hidden && (isActive || !input));
    const matches = matching(options.filter(isListed), input?.value ?? "");
    const numbered = options.length > NUMBER_KEYS ? matches : options;
    const isSearched = Boolean(input?.value.trim() || this.#cursor);
    const buttons = matches.map((option, index) => {
      const number = numbered.indexOf(option) + 1;
      const key = number <= NUMBER_KEYS && !this.typesDigits ? `${number}` : undefined;
      const element = this.#buttonOf(option);
      if (element.dataset.key !== key) withKey(element, key);
      element.ariaPressed = isChosen(option);
      element.classList.toggle("cursor", isSearched && index === this.#cursor);
      return element;
    });
    const isSame = String(matches.map((each) => options.indexOf(each))) === this.listed;
    if (!isSame) list.replaceChildren(...buttons);
    this.listed = String(matches.map((each) => options.indexOf(each)));
    this.#matches = matches;
    if (input) showCase(find(".small", this.finder), isActive && (matches.length ? "keys" : "none"));
  }
}

class Control {
  constructor(field, onChange) {
    Object.assign(this, { field, onChange });
    this.element = Object.assign(copy("control", field), { ariaLabel: field.title });
    this.element.dataset.field = field.name;
    find("[data-optional]", this.element).hidden = field.required;
    this.row = find(".row", this.element);
  }

  offerUnset(key, onclick = () => this.onChange(null, true)) {
    this.unset = this.row.appendChild(button("unset", {}, onclick, key));
  }

  show(value, isActive) {
    this.value = value;
    this.element.toggleAttribute("data-idle", !isActive);
    this.element.hidden = this.field.hidden && isEmpty(value);
  }

  /** Only a search box takes the focus. All other keys work without it. */
  focus() {
    this.options?.input?.focus({ preventScroll: true });
  }
}

class Choice extends Control {
  constructor(field, onChange) {
    super(field, onChange);
    const toggled = (name) =>
      this.chosen.includes(name) ? this.chosen.filter((each) => each !== name) : [...this.chosen, name];
    this.options = new OptionList(this.row, field, (name) =>
      field.type === "choices" ? onChange(toggled(name), false) : onChange(name, true),
    );
    if (!field.required) this.offerUnset("0");
  }

  show(value, isActive) {
    super.show(value, isActive);
    this.chosen = [value ?? []].flat();
    this.options.show(this.chosen, isActive);
  }
}

/** A letter goes to a row, and a number gives its option. */
class Grid extends Control {
  current = null;

  constructor(field, onChange) {
    super(field, onChange);
    this.options = new OptionList(this.row, field, (name) => this.#set(this.current, name));
    this.offerUnset("0", () => this.#set(this.current, null));
    const inline = field.options.length > MOST_IN_ROW ? [] : field.options;
    const table = find(".body", this.element).appendChild(box("grid"));
    this.rows = field.rows.map((row, index) => {
      const element = Object.assign(table.appendChild(box("")), { role: "group", ariaLabel: row.title });
      const head = button("option", row, () => this.#goTo(index));
      const cells = inline.map((option) => {
        const toggle = () => this.#set(index, own(this.value, row.name) === option.name ? null : option.name);
        const cell = button("option", { title: option.sign ?? option.title, tone: option.tone }, toggle);
        return Object.assign(cell, { ariaLabel: option.title, title: option.title, tabIndex: -1 });
      });
      const tag = copy("cell");
      element.append(head, ...cells, tag);
      return { ...row, element, head, cells, tag };
    });
  }

  #goTo(index) {
    this.current = index;
    this.onChange(this.value, false);
    this.rows[index].element.scrollIntoView({ block: "nearest" });
    this.options.input?.focus();
  }

  #set(index, option) {
    if (index === null) return;
    this.current = index;
    const cells = Object.entries({ ...this.value, [this.rows[index].name]: option });
    this.options.input?.blur();
    this.onChange(Object.fromEntries(cells.filter(([, each]) => each !== null)), false);
  }

  reset() {
    this.current = null;
  }

  focus() {}

  show(value, isActive) {
    super.show(value, isActive);
    const { options } = this.field;
    const { length } = ROW_KEYS;
    this.rows.forEach(({ name, hidden, element, head, cells, tag }, index) => {
      const chosen = own(value, name);
      element.hidden = hidden && chosen === null;
      element.ariaCurrent = index === this.current;
      cells.forEach((cell, at) => {
        cell.ariaPressed = options[at].name === chosen;
        cell.hidden = options[at].hidden && options[at].name !== chosen;
      });
      tag.hidden = cells.length > 0 || chosen === null;
      if (!tag.hidden) tag.textContent = options.find((each) => each.name === chosen)?.title ?? chosen;
      // With more rows than letters, the same letter again goes on to its next row.
      const letter = ROW_KEYS[index % length];
      if (!head.dataset.key) withKey(head, `Shift+${letter}`, `⇧${letter}`);
      const isPassed = (this.current - index) % length === 0 && this.current >= index;
      const hasLater = this.current !== null && this.current + length < this.rows.length;
      head.dataset.key = isPassed && hasLater ? "none" : `Shift+${letter}`;
    });
    this.row.classList.toggle("waiting", this.current === null);
    this.options.show([own(value, this.rows[this.current]?.name)], isActive);
  }
}

/** The nearest value that the field's steps allow. */
export function snapped({ min, max, step }, number) {
  const near = min + Math.round((number - min) / step) * step;
  return Math.min(Math.max(Number(near.toFixed(9)), min), max);
}

/** `[value, key]`s. Where it can be, a key is the number itself. */
function stopsOf(field) {
  const { min, max, step } = field;
  const upTo = (count, valueAt) => Array.from({ length: count + 1 }, (_, index) => valueAt(index));
  const steps = Math.ceil((max - min) / step - 1e-9);
  const whole = upTo(10, Number).filter((number) => snapped(field, number) === number);
  if (whole.length > 2 && min >= 0 && max <= 10) {
    return whole.map((number) => [number, number < 10 ? `${number}` : min ? "0" : "Backslash"]);
  }
  if (steps < NUMBER_KEYS) return upTo(steps, (at) => [snapped(field, min + at * step), `${at + 1}`]);
  const count = Math.min(steps, 10);
  return upTo(count, (at) => [snapped(field, min + (at * (max - min)) / count), at < 10 ? `${at}` : "Backslash"]);
}

class NumberControl extends Control {
  constructor(field, onChange) {
    super(field, onChange);
    const { min, max, step, title } = field;
    this.stops = stopsOf(field).map(([value, key]) => {
      const sign = key === "Backslash" ? "\\" : key;
      const element = button("option", { title: value }, () => onChange(value, true), key, sign);
      element.classList.toggle("own-key", key === `${value}`);
      return { value, element };
    });
    this.row.appendChild(box("options")).append(...this.stops.map((stop) => stop.element));
    this.exact = this.row.appendChild(copy("number"));
    this.isFine = (max - min) / step > this.stops.length - 1 + 1e-9;
    this.input = Object.assign(find("input", this.exact), { min, max, ariaLabel: title });
    this.input.dataset.leaves = "";
    this.input.onchange = ({ target }) =>
      target.reportValidity() && onChange(target.value ? target.valueAsNumber : null, false);
    this.exact.onclick = ({ target }) => {
      const by = target.closest("button")?.value * step;
      if (by) onChange(snapped(field, (this.value ?? (min + max) / 2) + by), false);
    };
    if (!field.required) this.offerUnset("U");
  }

  show(value, isActive) {
    const isChanged = value !== this.value;
    super.show(value, isActive);
    for (const stop of this.stops) stop.element.ariaPressed = stop.value === value;
    this.exact.hidden = !this.isFine && (value === null || this.stops.some((stop) => stop.value === value));
    if (isChanged || document.activeElement !== this.input) this.input.value = value ?? "";
  }
}

const CONTROLS = { choice: Choice, choices: Choice, grid: Grid, number: NumberControl };
export const controlFor = (field, onChange) => new CONTROLS[field.type](field, onChange);

/** Sets one number along a line, or two on a plane, with one click. */
export function planeFor(fields, onChange) {
  const [x, y] = fields;
  const caption = (field) => field && `${field.title} ${field.min} → ${field.max}`;
  const element = copy("plane", { x: y && caption(x), y: caption(y) });
  const dot = find("i", element);
  element.classList.toggle("line", !y);
  element.onclick = ({ clientX, clientY }) => {
    if (element.closest("fieldset:disabled")) return;
    const { left, bottom, width, height } = element.getBoundingClientRect();
    const shares = [(clientX - left) / width, (bottom - clientY) / height];
    const at = (field, axis) => snapped(field, field.min + shares[axis] * (field.max - field.min));
    onChange(Object.fromEntries(fields.map((field, axis) => [field.name, at(field, axis)])));
  };
  function show(values) {
    const share = ({ name, min, max }) => ((own(values, name) ?? min) - min) / (max - min);
    dot.hidden = fields.every(({ name }) => own(values, name) === null);
    dot.style.left = `${share(x) * 100}%`;
    dot.style.bottom = `${y ? share(y) * 100 : 50}%`;
  }
  return { element, show };
}
