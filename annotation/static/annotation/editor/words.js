// Word boundaries for a double click. The server segments texts in advance, several at once. The
// browser's less accurate segmentation is used until the result arrives.
import { call } from "./api.js";
import { config } from "./dom.js";
import { roughWordAround } from "./text.js";

const MAX_TEXT_LENGTH = 5000;
const BATCH = 16;
const SOON = 3;
const MAX_KEPT = 200;
const RETRY_MS = 5000;

const endsOf = new Map();

/** `items` are in the order in which they will be shown. */
export async function fetchWords(items) {
  if (!config.marksField) return;
  const isMissing = ({ text, candidate }) =>
    !candidate && text.length <= MAX_TEXT_LENGTH && !endsOf.has(text);
  if (!items.slice(0, SOON).some(isMissing)) return;
  if (endsOf.size > MAX_KEPT) endsOf.clear();
  const texts = items.filter(isMissing).slice(0, BATCH).map((item) => item.text);
  for (const text of texts) endsOf.set(text, null);
  const { data } = await call(`projects/${config.project}/words/`, { texts });
  if (data) texts.forEach((text, index) => endsOf.set(text, data.ends[index]));
  else setTimeout(() => texts.forEach((text) => endsOf.delete(text)), RETRY_MS);
}

/** The word that contains the cell at `span`. */
export function wordAround(text, span) {
  const ends = endsOf.get(text);
  if (!ends) return roughWordAround(text, span);
  return [ends.findLast((end) => end <= span[0]) ?? 0, ends.find((end) => end >= span[1])];
}

/** The negator or degree word at an edge of an opinion word, if there is one. */
export function modifierIn(word) {
  if (!config.modifiers || !word || config.modifiers.fixed.includes(word)) return null;
  const { before, after, fixed } = config.modifiers;
  const leads = (each) => word.startsWith(each) && word !== each;
  const trails = (each) => word.endsWith(each) && word !== each;
  // In 不错得很 the modifier is the ending, not the 不.
  const ending = after.find(trails);
  return (ending && fixed.some(leads) ? ending : (before.find(leads) ?? ending)) ?? null;
}
