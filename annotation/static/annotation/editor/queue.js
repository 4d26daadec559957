// Keeps the next items in the browser and empties the outbox, one request at a time.
import { call } from "./api.js";
import { config } from "./dom.js";
import * as outbox from "./outbox.js";

const AHEAD = 8;
const RETRY_MS = [1000, 2000, 4000, 8000];
const IDLE_MS = 10000;
const MAX_IDS = 40;
// A reply has only a few long documents. Ask again until this many are held.
const MIN_HELD = 3;

export class Queue {
  held = [];
  /** Why the server has nothing more: `{reason, message, disputes?}`, or null. */
  end = null;
  /** The last failed request's `{problem, detail}`, or null. */
  error = null;
  /** Changes when the project's labels or guideline do. */
  edition;
  #busy = false;
  #again = false;
  #hasMore = false;
  #failures = 0;
  #answered = new Set();

  /** `onRevised(assignment, outcome)` is called with the result of each revision. */
  constructor(onChange, onRevised) {
    Object.assign(this, { onChange, onRevised });
    outbox.watch((entry) => {
      if (entry && outbox.endsItem(entry)) this.drop(entry.assignment);
      onChange();
      if (!entry && !outbox.waiting().length) this.sync();
      else this.#syncIn(RETRY_MS[0]);
    });
    for (const type of ["online", "focus"]) addEventListener(type, () => this.sync());
    document.addEventListener("visibilitychange", () => document.hidden || this.sync());
  }

  drop({ id }) {
    this.#answered.add(id);
    this.held = this.held.filter((assignment) => assignment.id !== id);
  }

  async sync() {
    this.#again = this.#busy;
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.timer);
    const { sent, error } = await this.#sendWaiting();
    const asked = sent ? null : await this.#request(`projects/${config.project}/next/`, {});
    this.error = error ?? (asked?.problem ? asked : null);
    this.#failures = this.error ? this.#failures + 1 : 0;
    this.#busy = false;
    this.onChange();
    if (this.error) this.#syncIn(RETRY_MS[this.#failures - 1] ?? RETRY_MS.at(-1));
    else if (this.#again || (this.#hasMore && this.held.length < MIN_HELD)) this.sync();
    else if (outbox.waiting().length || this.end?.reason === "preparing") this.#syncIn(RETRY_MS[0]);
    // A hidden tab should not take items from people who are working.
    else if (!this.held.length && !document.hidden) this.#syncIn(IDLE_MS);
  }

  #syncIn(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sync(), delay);
  }

  async #sendWaiting() {
    const outcome = { sent: false, error: null };
    // After a server error, an answer blocks its own revisions but no other item.
    const stuck = new Set();
    const next = () => outbox.waiting().find((entry) => !stuck.has(entry.assignment.id));
    for (let entry; (entry = next()) && outbox.acquireLock(); ) {
      const { assignment, verb, body } = entry;
      const reply = await this.#request(`assignments/${assignment.id}/${verb}/`, body);
      if (reply.data) {
        outbox.remove(entry);
        if (reply.data.revision) this.onRevised(assignment, reply.data.revision);
        outcome.sent ||= outbox.endsItem(entry);
      } else if (["refused", "conflict"].includes(reply.problem)) {
        outbox.refuse(entry, reply.detail);
      } else {
        outcome.error = reply;
        if (reply.problem !== "server") break;
        stuck.add(assignment.id);
      }
      this.onChange();
    }
    outbox.releaseLock();
    return outcome;
  }

  // A reply still lists items that were answered during the request, here or in another tab.
  async #request(path, body) {
    const ended = outbox.entries().filter(outbox.endsItem);
    this.#answered = new Set(ended.map((entry) => entry.assignment.id));
    const known = new Map(this.held.map((assignment) => [assignment.id, assignment]));
    const have = [...known.keys(), ...this.#answered].slice(0, MAX_IDS);
    const query = path.endsWith("/question/") ? "" : `?ahead=${AHEAD}&have=${have}`;
    const reply = await call(path + query, body);
    if (reply.data?.held) {
      const { held, reason, message, disputes, edition, more } = reply.data;
      const open = held.filter(({ id }) => !this.#answered.has(id));
      this.held = open.map((assignment) => known.get(assignment.id) ?? assignment);
      this.edition = edition;
      this.#hasMore = more;
      this.end = held.length ? null : { reason, message, disputes };
    }
    return reply;
  }
}
