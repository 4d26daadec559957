// The annotator's page: which item is on screen, and where its answer goes.
import { call } from "./api.js";
import { Composer } from "./composer.js";
import { action, config, copy, fill, find, onActions, showCase } from "./dom.js";
import { stateOf, suggestedState } from "./draft.js";
import { refreshSettings } from "./live-settings.js";
import { Debounce } from "./debounce.js";
import { History, fetchAnswers, latestAnswer } from "./history.js";
import { listenForKeys } from "./keys.js";
import * as savedWork from "./saved-work.js";
import * as outbox from "./outbox.js";
import { Passage } from "./passage.js";
import { Queue } from "./queue.js";
import { refusalAt, showRevision, showSaving } from "./save-status.js";
import { showDocument } from "./document-dialog.js";
import { OwnStatistics } from "./own-statistics.js";
import { Stopwatch } from "./stopwatch.js";
import { showDialogError } from "./errors.js";
import { fetchWords } from "./words.js";

const page = find("#editor");
const debounce = new Debounce(page);
const stopwatch = new Stopwatch();
const passage = new Passage();
const composer = new Composer(passage, debounce, { onEdit: saveDraft, onAnswer: answer });
const ownStatistics = new OwnStatistics();
const history = new History((assignment, row) => revisit(assignment, row, Boolean(row)));
const queue = new Queue(() => {
  if (work && (work.revisit || !isRemoved())) render();
  else showNext();
  ownStatistics.refresh();
  followSettings();
}, showRevision);

/** On screen: `{assignment, state, seconds?, revisit?, revise?}`, or null. */
let work = null;
let justAnswered = false;
let hasSubmitted = false;
/** By assignment, what was typed into a dialog and not sent. */
const unsentText = new Map();

// A key that is pressed by habit may now give another option.
async function followSettings() {
  const offered = () =>
    JSON.stringify([config.labels.map(({ name }) => name), config.fields, config.markFields, config.spans]);
  const before = offered();
  if (!(await refreshSettings(queue.edition))) return;
  composer.followScheme();
  if (before !== offered()) find("#scheme-notice").replaceChildren(copy("scheme-notice"));
}

function swapUnsentText(from, to) {
  const fields = [find("#question"), find("#skip-reason")];
  unsentText.set(from, fields.map((field) => field.value));
  fields.forEach((field, index) => (field.value = unsentText.get(to)?.[index] ?? ""));
}

function show(next) {
  swapUnsentText(work?.assignment.id, next?.assignment.id);
  work = next;
  find("#item").hidden = !work;
  if (work) {
    work.assignment = savedWork.restoreText(work.assignment);
    passage.show(work.assignment);
    if (work.assignment.partial) fetchFullText(work);
    composer.open(work.state);
    stopwatch.start(work.seconds);
    if (justAnswered) debounce.start();
    justAnswered = false;
  } else {
    composer.close();
  }
  render();
}

async function fetchFullText(shown) {
  const { data } = await call(`assignments/${shown.assignment.id}/`);
  if (!data || work !== shown) return;
  work.assignment = data.assignment;
  passage.show(work.assignment);
}

// Lets the person go back to answers that they gave or revised in another browser.
async function fetchRecent() {
  if (outbox.entries().length) return;
  const { data } = await fetchAnswers();
  if (!data || hasSubmitted) return;
  const list = data.answers.map(({ assignment, answer: row }) => ({ assignment, row }));
  savedWork.saveRecent(list.reverse());
  render();
}

function isRemoved() {
  return queue.end?.reason === "removed";
}

function showNext() {
  if (isRemoved()) return show(null);
  const [assignment] = queue.held;
  // A draft comes first even if its lease has expired, because a late answer is still stored.
  const [draft] = savedWork.drafts();
  if (draft || !assignment) return show(draft ?? null);
  show({ assignment, state: suggestedState(assignment) });
}

function revisit(assignment, row, revise) {
  justAnswered = false;
  debounce.release();
  show(savedWork.draftOf(assignment) ?? { assignment, state: stateOf(row), revisit: true, revise });
}

function previous() {
  const recent = savedWork.recent();
  const index = recent.findIndex((each) => each.assignment.id === work?.assignment.id);
  return index < 0 || !work.revisit ? recent.at(-1) : recent[index - 1];
}

function goBack() {
  const { assignment, row } = previous();
  revisit(assignment, row, Boolean(row));
}

function render() {
  showSaving(queue.error);
  fill(find("#item-name"), { item: work?.assignment.item });
  find("#revisiting").hidden = !work?.revisit;
  find("#calibrating").hidden = !work?.assignment.calibration;
  action("back").disabled = !previous();
  action("undo").disabled = action("back").disabled && !composer.draft?.canUndo;
  action("source").disabled = !work;
  find("#question-form").hidden = !work;
  const upcoming = queue.held.filter(({ id }) => id !== work?.assignment.id);
  if (work) fetchWords([work.assignment, ...upcoming]);
  action("skip").disabled = !work || Boolean(work.revise);
  const noItem = fill(find("#no-item"), { message: queue.end?.message });
  noItem.hidden = Boolean(work);
  const stalled = queue.error || outbox.refused().length;
  if (queue.end?.disputes) showCase(noItem, "disputes");
  else if (queue.end) showCase(noItem, queue.end.reason === "finished" ? "finished" : "nothing");
  else showCase(noItem, stalled ? "stalled" : "loading");
}

function saveDraft(state) {
  savedWork.saveDraft({ ...work, state, seconds: stopwatch.seconds });
  render();
}

function answer(row) {
  const revision = work.revise && { revise: true };
  const details = { seconds: stopwatch.seconds, guideline_version: config.guidelineVersion };
  submit("answer", { ...row, ...details, ...revision }, row);
}

function skip(reason) {
  if (reason.trim()) submit("skip", { reason: reason.trim() }, null);
}

function submit(verb, body, row) {
  const { assignment, revisit: isRevisit } = work;
  if (!outbox.add(savedWork.truncate(assignment), verb, body)) return composer.hint("storage");
  hasSubmitted = true;
  if (row && !work.revise) ownStatistics.countAnswer();
  const replaced = outbox.refused().filter((entry) => entry.assignment.id === assignment.id);
  if (isRevisit) replaced.filter(outbox.endsItem).forEach(outbox.remove);
  savedWork.forgetDraft(assignment);
  savedWork.remember(assignment, row);
  queue.drop(assignment);
  justAnswered = true;
  showNext();
  queue.sync();
}

onActions(page, {
  undo: () => (composer.draft?.canUndo ? composer.undo() : goBack()),
  back: goBack,
  resume() {
    savedWork.forgetDraft(work.assignment);
    showNext();
  },
  history: () => history.open(),
  questions: () => ownStatistics.openQuestions(),
  source: () => showDocument(`assignments/${work.assignment.id}/document/`, work.assignment),
  async "open-asked"(button) {
    const isOnScreen = Number(button.value) === work?.assignment.id;
    const reply = isOnScreen ? {} : await call(`assignments/${button.value}/`);
    if (reply.problem) return showDialogError(find("#question-dialog"), reply);
    find("#question-dialog").close();
    const row = reply.data && latestAnswer(reply.data);
    if (reply.data) revisit(reply.data.assignment, row, Boolean(row));
  },
  dismiss: (button) => button.closest(".notice").remove(),
  skip: () => find("#skip-dialog").showModal(),
  "skip-because": (button) => skip(button.value),
  "skip-other": () => find("#skip-reason").focus(),
  reopen(button) {
    const { assignment, body } = refusalAt(button);
    revisit(assignment, body, true);
  },
  discard(button) {
    const entry = refusalAt(button);
    outbox.remove(entry);
    if (outbox.endsItem(entry)) savedWork.forget(entry.assignment);
    ownStatistics.expectChange();
    render();
    queue.sync();
  },
});

find("#skip-form").addEventListener("submit", (event) => {
  const reason = find("#skip-reason").value;
  event.target.reset();
  skip(reason);
});

find("#question-form").addEventListener("submit", (event) => {
  const body = { text: find("#question").value.trim() };
  if (!outbox.add(savedWork.truncate(work.assignment), "question", body)) return composer.hint("storage");
  event.target.reset();
  ownStatistics.expectChange();
  render();
  composer.hint("asked");
  queue.sync();
});

// Unsent answers are stored in the browser, but only this page can send them.
addEventListener("beforeunload", (event) => {
  if (queue.error?.problem === "offline" && outbox.waiting().length) event.preventDefault();
});

listenForKeys();
showNext();
queue.sync();
fetchRecent();
