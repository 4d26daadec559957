// The person's own counts, and their questions with the replies.
import { call } from "./api.js";
import { action, config, copy, fill, find, showCase } from "./dom.js";
import * as outbox from "./outbox.js";
import * as store from "./store.js";
import { showDialogError } from "./errors.js";

const FRESH_MS = 60000;

export class OwnStatistics {
  #counts = null;
  #questions = [];
  #isStale = true;
  #changes = 0;

  constructor() {
    setInterval(() => {
      this.#isStale = true;
      this.refresh();
    }, FRESH_MS);
    document.addEventListener("visibilitychange", () => this.refresh());
  }

  /** Fetches only when the outbox is empty. Otherwise the counts would miss the unsent answers. */
  async refresh() {
    if (!this.#isStale || document.hidden || outbox.waiting().length) return;
    this.#isStale = false;
    const changes = this.#changes;
    const reply = await call(`projects/${config.project}/me/`);
    const { data } = reply;
    if (!data) return showDialogError(find("#question-dialog"), reply);
    this.#questions = data.questions;
    if (changes === this.#changes) this.#counts = data;
    else this.#isStale = true;
    this.#render();
  }

  countAnswer() {
    this.#changes++;
    if (!this.#counts) return;
    this.#counts.answered++;
    this.#counts.today++;
    this.#render();
  }

  expectChange() {
    this.#isStale = true;
  }

  openQuestions() {
    showCase(find("#question-dialog"), null);
    find("#question-dialog").showModal();
    this.#render();
    this.expectChange();
    this.refresh();
  }

  #render() {
    const { answered, today } = this.#counts ?? {};
    fill(find("#progress"), { answered, today }).hidden = !this.#counts;
    const newest = this.#questions[0]?.replied_at;
    if (find("#question-dialog").open) {
      this.#listQuestions();
      if (newest) store.write("replies-seen", newest);
    }
    find("#new-reply").hidden = !newest || newest === store.read("replies-seen");
  }

  #listQuestions() {
    const unsent = outbox
      .waiting()
      .filter((entry) => entry.verb === "question")
      .map(({ assignment, body }) => ({ ...body, item: assignment.item, assignment: assignment.id }));
    const rows = [...unsent, ...this.#questions].map(({ assignment, item, text, reply }) => {
      const row = copy("question-row", { item, text, reply });
      action("open-asked", row).value = assignment;
      showCase(row, reply ? "replied" : "waiting");
      return row;
    });
    find("#question-dialog ol").replaceChildren(...rows);
  }
}
