// Renders a text of any length in blocks, which the browser skips while they are out of view.

// A block ends at a line's end if it can, else at a sentence's.
const BLOCK = /[^]{1,600}(?:\n|$)|[^]{1,600}[。！？]|[^]{1,600}/gu;

/** Where the terms occur, in UTF-16 units. Of two that start together, the longer wins. */
export function hitsOf(text, terms = []) {
  const escaped = terms
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (!escaped.length) return [];
  const found = text.matchAll(new RegExp(escaped.join("|"), "giu"));
  return Array.from(found, ({ index, 0: term }) => [index, index + term.length]);
}

/** `ranges` are marked. They are in UTF-16 units, in order, and do not overlap. */
export function blocksOf(text, ranges) {
  const fragment = new DocumentFragment();
  let next = 0;
  for (const { index, 0: piece } of text.matchAll(BLOCK)) {
    const block = fragment.appendChild(document.createElement("div"));
    const end = index + piece.length;
    let at = index;
    while (at < end && ranges[next]?.[0] < end) {
      const [from, to] = [Math.max(ranges[next][0], at), Math.min(ranges[next][1], end)];
      const mark = document.createElement("mark");
      mark.textContent = text.slice(from, to);
      block.append(text.slice(at, from), mark);
      if (to === ranges[next][1]) next++;
      at = to;
    }
    block.append(text.slice(at, end));
  }
  return fragment;
}
