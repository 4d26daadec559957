// Answers, skips and questions wait here until the server has saved them. An entry is `{key, order,
// assignment, verb, body, refusal?}`. A refused one stays until the person decides.
import { TIMEOUT_MS } from "./api.js";
import * as store from "./store.js";

const PREFIX = "outbox:";
const LOCK = "sender";
const TAB = Math.random().toString(36).slice(2);

export const entries = () => store.readAll(PREFIX).sort((a, b) => a.order - b.order);
export const waiting = () => entries().filter((entry) => !entry.refusal);
export const refused = () => entries().filter((entry) => entry.refusal);
export const endsItem = (entry) => entry.verb !== "question";
export const remove = (entry) => store.remove(entry.key);
export const watch = (listener) => store.watch(PREFIX, listener);

/** Returns false if the browser could not store it. */
export function add(assignment, verb, body) {
  const order = Math.max(Date.now(), (entries().at(-1)?.order ?? 0) + 1);
  const key = `${PREFIX}${order}:${TAB}`;
  return store.write(key, { key, order, assignment, verb, body });
}

export function refuse(entry, detail) {
  if (store.read(entry.key)) store.write(entry.key, { ...entry, refusal: { detail } });
}

/**
 * One tab sends at a time, so that a revision never arrives before the answer that it revises. Web
 * Locks would do this, but browsers do not provide them on plain HTTP.
 */
export function acquireLock() {
  const lock = store.read(LOCK);
  if (lock && lock.tab !== TAB && Math.abs(Date.now() - lock.since) < TIMEOUT_MS) return false;
  store.write(LOCK, { tab: TAB, since: Date.now() });
  return true;
}

export function releaseLock() {
  if (store.read(LOCK)?.tab === TAB) store.remove(LOCK);
}

addEventListener("pagehide", releaseLock);
