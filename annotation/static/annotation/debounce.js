// Nobody reads a sentence this fast, so an answer that comes sooner is a key that bounced.
const UNSEEN_MS = 400;

/** Holds back what would act on an item that has only just replaced the last one. */
export class Gate {
  constructor(element) {
    this.element = element;
    this.open();
  }

  get isOpen() {
    return this.element.hasAttribute("data-ready");
  }

  open() {
    clearTimeout(this.timer);
    this.element.toggleAttribute("data-ready", true);
  }

  close() {
    clearTimeout(this.timer);
    this.element.removeAttribute("data-ready");
    this.timer = setTimeout(() => this.open(), UNSEEN_MS);
  }
}
