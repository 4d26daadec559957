// Browser storage for one person in one project. Each record has its own key, so that two tabs
// never overwrite each other's work.
import { config } from "./dom.js";

const PREFIX = `baobian:${config.scope}:`;

export const read = (key) => JSON.parse(localStorage.getItem(PREFIX + key));
export const remove = (key) => localStorage.removeItem(PREFIX + key);

/** Returns false if the browser's storage is full. */
export function write(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function readAll(prefix) {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX + prefix))
    .map((key) => read(key.slice(PREFIX.length)))
    .filter(Boolean);
}

/** Call `listener` with the new record, or null, when another tab changes one in `prefix`. */
export function watch(prefix, listener) {
  addEventListener("storage", ({ key, newValue }) => {
    if (key?.startsWith(PREFIX + prefix)) listener(JSON.parse(newValue));
  });
}
