// The person's earlier answers, from the server, so that any browser can go back to them.
import { call } from "./api.js";
import { action, config, copy, find, onActions, showCase, withKey } from "./dom.js";
import { answerElements } from "./mark-view.js";
import * as outbox from "./outbox.js";
import { showDialogError } from "./errors.js";

const PAGE = 30;
const TYPING_MS = 250;

const dialog = find("#history-dialog");
const search = find("#history-search");

export const fetchAnswers = (query = {}) =>
  call(`projects/${config.project}/me/answers/?${new URLSearchParams({ limit: PAGE, ...query })}`);

/** An answer in the outbox is newer than the one on the server. */
export function latestAnswer({ assignment, answer }) {
  const isAnswer = (entry) => entry.verb === "answer" && entry.assignment.id === assignment.id;
  return outbox.waiting().findLast(isAnswer)?.body ?? answer;
}

export class History {
  #entries = [];
  #requests = 0;

  /** `onChoose(assignment, row)` is called with the chosen answer. `row` is null for a skip. */
  constructor(onChoose) {
    onActions(dialog, {
      revisit: (button) => {
        const entry = this.#entries[button.value];
        dialog.close();
        onChoose(entry.assignment, latestAnswer(entry));
      },
      older: () => this.#load(this.#entries),
      search: () => search.focus(),
    });
    search.addEventListener("input", () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.#load([]), TYPING_MS);
    });
  }

  open() {
    search.value = "";
    this.#show([], "loading");
    dialog.showModal();
    this.#load([]);
  }

  async #load(shown) {
    const request = ++this.#requests;
    const before = shown.at(-1)?.assignment.id ?? 0;
    const reply = await fetchAnswers({ before, search: search.value });
    if (request !== this.#requests) return;
    const { data } = reply;
    if (!data) {
      this.#show(shown, null, true);
      return showDialogError(dialog, reply);
    }
    const entries = [...shown, ...data.answers];
    this.#show(entries, entries.length ? null : "empty", data.answers.length === PAGE);
  }

  #show(entries, state, hasOlder = false) {
    this.#entries = entries;
    const rows = entries.map((entry, index) => {
      const { item, text, topic, columns = {} } = entry.assignment;
      const about = [topic?.query, ...Object.values(columns)].filter(Boolean).join(" · ");
      const row = copy("history-row", { item, text, topic: about });
      withKey(action("revisit", row), index < 9 ? `${index + 1}` : null).value = index;
      const answer = latestAnswer(entry);
      if (answer) find(".answer", row).replaceChildren(...answerElements(entry.assignment, answer));
      return row;
    });
    find("ol", dialog).replaceChildren(...rows);
    showCase(dialog, state);
    action("older").hidden = !hasOlder;
  }
}
