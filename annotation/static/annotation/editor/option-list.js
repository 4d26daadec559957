// The buttons of a field's options, and its search box if it has more of them than number keys.
import { find, showCase, withKey } from "./dom.js";
import { isComposing, pressKey } from "./keys.js";
import { matching } from "./option-search.js";

export class OptionList {
  #cursor = 0;

  constructor(root, options) {
    this.list = find(".options", root);
    this.options = options.map((option, at) => ({ ...option, button: this.list.children[at] }));
    this.help = find(".help", root);
    this.input = this.help && find("input", root);
    if (!this.input) return;
    // Number keys choose a match, as in an input method, unless they are needed to type a name.
    this.typesDigits = options.some((option) => /\d/.test(option.title));
    this.input.oninput = () => this.#moveTo(0);
    this.input.onkeydown = (event) => isComposing(event) || this.#press(event);
    this.input.onblur = () => this.clear();
    // Losing the focus would list all options again, under the pointer.
    this.list.onmousedown = (event) => event.preventDefault();
  }

  #press(event) {
    const { key, code, ctrlKey, metaKey } = event;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const shortcuts = ctrlKey || metaKey ? { KeyZ: "Z" } : { Space: code, Enter: code };
    const passed = !this.#isSearched && shortcuts[code];
    if (step) this.#moveTo(Math.max(0, Math.min(this.#cursor + step, this.matches.length - 1)));
    else if (key === "Escape") this.input.blur();
    else if (passed || (!this.typesDigits && /^\d$/.test(key))) pressKey(passed || key, event);
    else if (key === "Enter") this.matches[this.#cursor]?.button.click();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  get #isSearched() {
    return Boolean(this.input?.value.trim() || this.#cursor);
  }

  #moveTo(cursor) {
    this.#cursor = cursor;
    this.show(this.chosen, this.isActive);
    this.matches[cursor]?.button.scrollIntoView({ block: "nearest" });
  }

  clear() {
    if (!this.#isSearched) return;
    this.input.value = "";
    this.#moveTo(0);
  }

  /** A hidden option is shown while it is chosen. The others keep their keys, if nine will do. */
  show(chosen, isActive) {
    const { options, input, list } = this;
    const isChosen = ({ name }) => chosen.includes(name);
    const isListed = (option) => isChosen(option) || (!option.hidden && (isActive || !input));
    const matches = matching(options.filter(isListed), input?.value ?? "");
    const buttons = matches.map((option, at) => {
      const number = (options.length > 9 ? at : options.indexOf(option)) + 1;
      const { button } = option;
      withKey(button, number > 9 || this.typesDigits ? null : number);
      button.ariaPressed = isChosen(option);
      button.classList.toggle("cursor", this.#isSearched && at === this.#cursor);
      return button;
    });
    const isSame = buttons.every((button, at) => button === list.children[at]);
    if (!isSame || buttons.length !== list.children.length) list.replaceChildren(...buttons);
    if (input) showCase(this.help, isActive && (matches.length ? "keys" : "none"));
    Object.assign(this, { chosen, isActive, matches });
  }
}
