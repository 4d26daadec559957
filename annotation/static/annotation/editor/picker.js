// Picks a span of the passage with a mouse, a finger or the arrow keys.
import { find } from "./dom.js";
import { shortcutOf } from "./keys.js";
import { spanOfCells } from "./text.js";
import { wordAround } from "./words.js";

// A drag must cover this share of a character to select it, because people start a little early.
const MIN_COVERAGE = 0.3;
const CLAUSE_END = /[\p{P}\n]/u;

export class Picker {
  #dragFrom = null;
  #touch = null;
  #caret = null;
  #anchor = null;

  /** `listener` has `isPicking`, `preview(span or null)` and `pick(span)`. */
  constructor(passage, listener) {
    this.passage = passage;
    this.listener = listener;
    const on = (type, handler) =>
      passage.sentence.addEventListener(type, (event) => listener.isPicking && handler(event));
    on("pointerdown", (event) => this.#startDrag(event));
    on("pointermove", (event) => this.#dragFrom !== null && listener.preview(this.#dragged(event)));
    on("pointerup", (event) => this.#dragFrom !== null && this.#finish(this.#dragged(event)));
    on("pointercancel", () => this.#finish(null));
    on("mousedown", (event) => event.defaultPrevented && this.#finish(null));
    on("touchmove", (event) => this.#claimSidewaysTouch(event));
    on("dblclick", (event) => this.#pickWord(event));
    document.addEventListener("keydown", (event) => listener.isPicking && this.#moveCaret(event));
  }

  reset() {
    this.#dragFrom = this.#anchor = null;
    this.#placeCaret(null);
  }

  /** Finish the selection that is being made with the arrow keys, if there is one. */
  settle() {
    if (this.#anchor !== null) this.#finish(this.#keyboardSpan());
  }

  #finish(span) {
    this.#dragFrom = this.#anchor = null;
    this.listener.preview(null);
    if (span) this.listener.pick(span);
  }

  #startDrag(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    this.settle();
    this.#placeCaret(null);
    this.passage.sentence.setPointerCapture(event.pointerId);
    this.#dragFrom = this.passage.positionAt(event.clientX, event.clientY);
    this.#touch = { x: event.clientX, y: event.clientY };
  }

  // Otherwise the browser treats a quick selection as a fling, and ignores the next tap.
  #claimSidewaysTouch(event) {
    if (this.#dragFrom === null || event.touches.length > 1) return;
    const [{ clientX, clientY }] = event.touches;
    const { x, y } = this.#touch;
    this.#touch.isSideways ??= Math.abs(clientX - x) > Math.abs(clientY - y);
    if (this.#touch.isSideways && event.cancelable) event.preventDefault();
  }

  #dragged({ clientX, clientY }) {
    const to = this.passage.positionAt(clientX, clientY);
    const [low, high] = [Math.min(this.#dragFrom, to), Math.max(this.#dragFrom, to)];
    const [start, end] = [Math.floor(low + MIN_COVERAGE), Math.ceil(high - MIN_COVERAGE)];
    if (start < end) return spanOfCells(this.passage.cells, start, end);
    const middle = Math.floor((low + high) / 2);
    return spanOfCells(this.passage.cells, middle, middle + 1);
  }

  #pickWord({ clientX, clientY }) {
    const { cells, text } = this.passage;
    const cell = cells[Math.floor(this.passage.positionAt(clientX, clientY))];
    if (cell.text.trim()) this.listener.pick(wordAround(text, cell.span));
  }

  #keyboardSpan() {
    const ends = [this.#anchor, this.#caret];
    return spanOfCells(this.passage.cells, Math.min(...ends), Math.max(...ends));
  }

  #moveCaret(event) {
    if (find("dialog[open]")) return;
    const { cells } = this.passage;
    const from = this.#caret ?? 0;
    const atClause = (index) => index > 0 && CLAUSE_END.test(cells[index - 1].text);
    const nextClause = (step) => {
      let index = from + step;
      while (index > 0 && index < cells.length && !atClause(index)) index += step;
      // Extending to the end of a clause leaves out its comma.
      const short = event.shiftKey && step > 0 && index > from + 1 && atClause(index);
      return short ? index - 1 : index;
    };
    // As in a text field, the first arrow without Shift only ends the selection.
    const isDeselecting = this.#anchor !== null && !event.shiftKey;
    const move = {
      ArrowLeft: () => (isDeselecting ? Math.min(from, this.#anchor) : from - 1),
      ArrowRight: () => (isDeselecting ? Math.max(from, this.#anchor) : from + 1),
      ArrowUp: () => nextClause(-1),
      ArrowDown: () => nextClause(1),
      Home: () => 0,
      End: () => cells.length,
    }[shortcutOf(event)];
    if (!move) return;
    event.preventDefault();
    const to = Math.min(Math.max(move(), 0), cells.length);
    if (event.shiftKey) this.#anchor ??= from;
    else this.settle();
    this.#placeCaret(to);
    if (event.shiftKey) this.listener.preview(this.#keyboardSpan());
  }

  #placeCaret(index) {
    const { cells, sentence } = this.passage;
    this.#caret = index;
    find("[data-caret]", sentence)?.removeAttribute("data-caret");
    if (index === null) return;
    const { element } = cells[index] ?? cells.at(-1);
    element.dataset.caret = index < cells.length ? "before" : "after";
    element.scrollIntoView({ block: "nearest" });
  }
}
