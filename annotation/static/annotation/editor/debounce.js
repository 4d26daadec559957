// Nobody reads a sentence this fast, so an earlier answer is an accidental second key press.
const DELAY_MS = 400;

/** Ignores answers for a moment after a new item appears. */
export class Debounce {
  constructor(element) {
    this.element = element;
    this.release();
  }

  get isReady() {
    return this.element.hasAttribute("data-ready");
  }

  release() {
    clearTimeout(this.timer);
    this.element.toggleAttribute("data-ready", true);
  }

  start() {
    clearTimeout(this.timer);
    this.element.removeAttribute("data-ready");
    this.timer = setTimeout(() => this.release(), DELAY_MS);
  }
}
