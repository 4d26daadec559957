// Work that is kept across reloads, besides the outbox: drafts and recent answers.
import { config } from "./dom.js";
import * as store from "./store.js";

const MOST_RECENT = 30;
const MAX_CHARACTERS = 50000;
const LONGEST_KEPT = 1000;

const fullTexts = new Map();

/** Browser storage is small, so only the start of a document without marks is stored. */
export function truncate(assignment) {
  if (config.marksField || assignment.text.length <= LONGEST_KEPT) return assignment;
  fullTexts.set(assignment.id, assignment);
  if (fullTexts.size > MOST_RECENT) fullTexts.delete(fullTexts.keys().next().value);
  return { ...assignment, text: assignment.text.slice(0, LONGEST_KEPT), partial: true };
}

/** The inverse of `truncate`. It works until the page is closed. */
export const restoreText = (assignment) => fullTexts.get(assignment.id) ?? assignment;

export const draftOf = ({ id }) => store.read(`draft:${id}`);
export const forgetDraft = ({ id }) => store.remove(`draft:${id}`);
export const drafts = () => store.readAll("draft:");
export const saveDraft = (work) =>
  store.write(`draft:${work.assignment.id}`, { ...work, assignment: truncate(work.assignment) });

/** `{assignment, row}` for each, oldest first; `row` is null for a skip. */
export const recent = () => store.read("recent") ?? [];

export function saveRecent(list) {
  let remaining = MAX_CHARACTERS;
  const fits = ({ assignment }, index) => (remaining -= assignment.text.length) > 0 || !index;
  store.write("recent", list.slice(-MOST_RECENT).reverse().filter(fits).reverse());
}

export function remember(assignment, row) {
  const list = recent();
  const index = list.findIndex((each) => each.assignment.id === assignment.id);
  list[index < 0 ? list.length : index] = { assignment: truncate(assignment), row };
  saveRecent(list);
}

export const forget = ({ id }) => saveRecent(recent().filter((each) => each.assignment.id !== id));
