// Tells the person what the server does not have yet, and why.
import { action, copy, fill, find, showCase } from "./dom.js";
import { answerElements } from "./mark-view.js";
import * as outbox from "./outbox.js";
import { showTrouble } from "./trouble.js";

function refusalElement({ key, assignment, verb, body, refusal }) {
  const element = copy("refusal", { text: assignment.text, detail: refusal.detail });
  element.dataset.entry = key;
  const said = body.label ? answerElements(assignment, body) : [body.text ?? body.reason];
  find(".answer", element).append(...said);
  action("reopen", element).hidden = verb === "question";
  return element;
}

export function showSaving(trouble) {
  const count = outbox.entries().length;
  const refused = outbox.refused();
  const status = fill(find("#saving"), { count });
  status.dataset.unsaved = count;
  status.classList.toggle("warning", Boolean(count && (trouble || refused.length)));
  showCase(status, count ? "unsaved" : "saved");
  showTrouble(trouble);

  const list = find("#refusals");
  const keys = refused.map((entry) => entry.key).join();
  if (list.dataset.keys !== keys) list.replaceChildren(...refused.map(refusalElement));
  list.dataset.keys = keys;
}

/** Only a revision that did not take the answer's place needs a word. */
export function showRevision({ id, item }, fate) {
  find(`#revisions [data-assignment="${id}"]`)?.remove();
  if (fate === "replaced") return;
  const notice = copy("revision", { item });
  notice.dataset.assignment = id;
  showCase(notice, fate);
  find("#revisions").append(notice);
}

export function refusalAt(button) {
  const key = button.closest("[data-entry]").dataset.entry;
  return outbox.refused().find((entry) => entry.key === key);
}
