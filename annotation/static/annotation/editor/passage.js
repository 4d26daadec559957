// Shows the sentence with its context, and draws marks as bands under it. The bands are in a
// separate layer, so that marking never moves a character sideways.
import { action, config, copy, fill, find, findAll, onActions } from "./dom.js";
import { blocksOf, hitsOf } from "./long-text.js";
import { cellsOf, overlap } from "./text.js";

const LONG_TEXT = 90;
// A text of this length or more, without marks, scrolls in its own box.
const DOCUMENT = 400;

function inLanes(bands) {
  const placed = [];
  for (const band of bands) {
    let lane = band.lane ?? 0;
    while (placed.some((other) => other.lane === lane && overlap(other.span, band.span))) lane++;
    placed.push({ ...band, lane });
  }
  return placed;
}

export class Passage {
  text = "";
  cells = [];
  bands = [];
  candidate = null;
  #hit = -1;

  constructor() {
    this.root = find("#passage");
    this.sentence = find("#sentence");
    this.layer = find("#bands");
    new ResizeObserver(() => this.#drawBands()).observe(this.sentence);
    onActions(this.root, { "next-hit": () => this.#showNextHit() });
  }

  show({ text, before, after, topic, candidate, partial, columns }) {
    const { sentence } = this;
    Object.assign(this, { text, candidate, cells: config.marksField ? cellsOf(text) : [] });
    const hits = hitsOf(text, topic?.terms);
    sentence.replaceChildren(config.marksField ? this.#cellElements() : blocksOf(text, hits));
    const isLong = text.length > LONG_TEXT;
    const most = config.fields.length ? LONG_TEXT : DOCUMENT;
    const isDocument = Boolean(topic) || (!config.marksField && text.length > most);
    sentence.className = isDocument ? "document" : isLong ? "long" : "";
    sentence.ariaLive = isDocument ? "off" : "polite";
    // Space is reserved for the first bands, so that the lines do not move.
    this.fewestLanes = config.marksField && !candidate ? (isLong ? 1 : 2) : 0;
    const { key, query, description, narrative } = topic ?? {};
    fill(this.root, { before, after, key, query, description, narrative, hits: hits.length });
    find("#topic").hidden = !topic;
    const named = config.context.map(({ name, title }) => ({ title, value: columns?.[name] }));
    find("#columns").replaceChildren(...named.map((column) => copy("column", column)));
    find("#columns").hidden = !named.length;
    find("#partial").hidden = !partial;
    action("next-hit").disabled = !hits.length;
    this.#hit = -1;
    this.draw([], []);
    if (isDocument) sentence.tabIndex = 0;
    else sentence.removeAttribute("tabindex");
    // These need a layout, so they wait until the rest of the page has changed too.
    queueMicrotask(() => {
      scrollTo(0, 0);
      sentence.scrollTop = 0;
      // With the focus, a document scrolls by the arrow and page keys.
      const isTyping = document.activeElement.matches(".fields input");
      if (isDocument && !isTyping && !config.example) sentence.focus({ preventScroll: true });
    });
  }

  #cellElements() {
    const fragment = new DocumentFragment();
    for (const cell of this.cells) {
      cell.element = fragment.appendChild(document.createElement("span"));
      cell.element.textContent = cell.text;
      if (this.candidate && overlap(cell.span, this.candidate)) cell.element.dataset.candidate = "";
    }
    return fragment;
  }

  #showNextHit() {
    const hits = findAll("mark", this.sentence);
    hits[this.#hit]?.removeAttribute("aria-current");
    this.#hit = (this.#hit + 1) % hits.length;
    hits[this.#hit].ariaCurrent = true;
    hits[this.#hit].scrollIntoView({ block: "nearest" });
    fill(this.root, { hits: `${this.#hit + 1} / ${hits.length}` });
  }

  /** `highlights` are `{span, tone}`, the last on top; `bands` are `{span, tone, tag, lane?}`. */
  draw(highlights, bands) {
    for (const { span, element } of this.cells) {
      const tone = highlights.findLast((highlight) => overlap(highlight.span, span))?.tone ?? "";
      if (element.className !== tone) element.className = tone;
    }
    this.bands = inLanes(bands);
    const lanes = Math.max(this.fewestLanes, ...this.bands.map((band) => band.lane + 1));
    this.root.style.setProperty("--lanes", lanes);
    this.#drawBands();
  }

  /** Where a point lies, counted in cells: 2.5 is the middle of the third. */
  positionAt(x, y) {
    let nearest = { distance: Infinity, position: 0 };
    this.cells.forEach(({ element }, index) => {
      const box = element.getClientRects()[0];
      if (!box?.width) return;
      // The bands below a line belong to it, so its centre is taken to be a little lower.
      const down = Math.round(Math.abs(y - box.top - box.height * 0.7) / 8);
      const distance = down * 1e4 + Math.max(box.left - x, x - box.right, 0);
      const within = Math.min(Math.max((x - box.left) / box.width, 0), 0.999);
      if (distance < nearest.distance) nearest = { distance, position: index + within };
    });
    return nearest.position;
  }

  #linesOf(span) {
    const lines = [];
    for (const cell of this.cells.filter((each) => overlap(each.span, span))) {
      const box = cell.element.getClientRects()[0];
      if (!box?.width) continue;
      const line = lines.at(-1);
      if (line && box.top < line.bottom) line.right = box.right;
      else lines.push({ left: box.left, right: box.right, bottom: box.bottom });
    }
    return lines;
  }

  #drawBands() {
    const strips = this.bands.flatMap(({ span, tone, tag, lane }) => {
      const origin = this.layer.getBoundingClientRect();
      return this.#linesOf(span).map(({ left, right, bottom }) => {
        const strip = document.createElement("span");
        strip.className = `band ${tone}`;
        strip.textContent = tag;
        strip.style.left = `${left - origin.left}px`;
        strip.style.top = `${bottom - origin.top}px`;
        strip.style.width = `${right - left}px`;
        strip.style.setProperty("--lane", lane);
        return strip;
      });
    });
    this.layer.replaceChildren(...strips);
  }
}
