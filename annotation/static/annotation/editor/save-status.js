// Shows what has not been saved on the server yet, and why.
import { action, copy, fill, find, showCase } from "./dom.js";
import { answerElements } from "./mark-view.js";
import * as outbox from "./outbox.js";
import { showError } from "./errors.js";

function refusalElement({ key, assignment, verb, body, refusal }) {
  const element = copy("refusal", { text: assignment.text, detail: refusal.detail });
  element.dataset.entry = key;
  const content = verb === "answer" ? answerElements(assignment, body) : [body.text ?? body.reason];
  find(".answer", element).append(...content);
  action("reopen", element).hidden = verb === "question";
  return element;
}

export function showSaving(error) {
  const count = outbox.entries().length;
  const refused = outbox.refused();
  const status = fill(find("#saving"), { count });
  status.dataset.unsaved = count;
  status.classList.toggle("warning", Boolean(count && (error || refused.length)));
  showCase(status, count ? "unsaved" : "saved");
  showError(error);

  const list = find("#refusals");
  const keys = refused.map((entry) => entry.key).join();
  if (list.dataset.keys !== keys) list.replaceChildren(...refused.map(refusalElement));
  list.dataset.keys = keys;
}

/** A notice is needed only if the revision did not replace the answer. */
export function showRevision({ id, item }, outcome) {
  find(`#revisions [data-assignment="${id}"]`)?.remove();
  if (outcome === "replaced") return;
  const notice = copy("revision", { item });
  notice.dataset.assignment = id;
  showCase(notice, outcome);
  find("#revisions").append(notice);
}

export function refusalAt(button) {
  const key = button.closest("[data-entry]").dataset.entry;
  return outbox.refused().find((entry) => entry.key === key);
}
