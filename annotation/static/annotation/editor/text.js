// Spans are code points, end excluded, as on the server. A cell is what a reader sees as one
// character, such as a whole emoji sequence, and is the unit of selection.

const graphemes = new Intl.Segmenter("zh", { granularity: "grapheme" });
const words = new Intl.Segmenter("zh", { granularity: "word" });

function segment(segmenter, text) {
  let end = 0;
  return Array.from(segmenter.segment(text), ({ segment: piece }) => {
    const start = end;
    end += [...piece].length;
    return { text: piece, span: [start, end] };
  });
}

export const cellsOf = (text) => segment(graphemes, text);
/** A target may be a string instead, if it stands outside the text. */
export const isSpan = Array.isArray;
export const slice = (text, span) => (isSpan(span) ? [...text].slice(...span).join("") : span);
export const overlap = (a, b) => a[0] < b[1] && b[0] < a[1];
/** The length of two spans' intersection, divided by the length that they cover together. */
export const overlapRatio = (a, b) =>
  Math.max(Math.min(a[1], b[1]) - Math.max(a[0], b[0]), 0) /
  (Math.max(a[1], b[1]) - Math.min(a[0], b[0]));
export const roughWordAround = (text, span) =>
  segment(words, text).find((word) => overlap(word.span, span)).span;

/** The span of cells `from` up to `to`, without spaces at its edges; null if nothing is left. */
export function spanOfCells(cells, from, to) {
  const visible = cells.slice(from, to).filter((cell) => cell.text.trim());
  return visible.length ? [visible[0].span[0], visible.at(-1).span[1]] : null;
}
