// The annotator's page: which item is on screen, and where its answer goes.
import { call } from "./api.js";
import { Composer } from "./composer.js";
import { action, config, fill, find, onActions, showCase } from "./dom.js";
import { stateOf, suggestedState } from "./draft.js";
import { renew } from "./edition.js";
import { Gate } from "./debounce.js";
import { History, fetchAnswers, latestAnswer } from "./history.js";
import { listenForKeys } from "./keys.js";
import * as memory from "./memory.js";
import * as outbox from "./outbox.js";
import { Passage } from "./passage.js";
import { Queue } from "./queue.js";
import { refusalAt, showRevision, showSaving } from "./saving.js";
import { showSource } from "./source.js";
import { Standing } from "./own-statistics.js";
import { Stopwatch } from "./stopwatch.js";
import { showFailure } from "./trouble.js";
import { fetchWords } from "./words.js";

const page = find("#workbench");
const gate = new Gate(page);
const stopwatch = new Stopwatch();
const passage = new Passage();
const composer = new Composer(passage, gate, { onEdit: keepDraft, onAnswer: answer });
const standing = new Standing();
const history = new History((assignment, row) => revisit(assignment, row, Boolean(row)));
const queue = new Queue(() => {
  if (work && (work.revisit || !isRemoved())) render();
  else showNext();
  standing.keepFresh();
  renew(queue.edition).then((renewed) => renewed && work && composer.render());
}, showRevision);

/** On screen: `{assignment, state, seconds?, revisit?, revise?}`, or null. */
let work = null;
let justAnswered = false;
let hasHandedIn = false;
/** By assignment, what was typed into a dialog and not sent. */
const halfTyped = new Map();

function swapHalfTyped(from, to) {
  const fields = [find("#question"), find("#skip-reason")];
  halfTyped.set(from, fields.map((field) => field.value));
  fields.forEach((field, index) => (field.value = halfTyped.get(to)?.[index] ?? ""));
}

function show(next) {
  swapHalfTyped(work?.assignment.id, next?.assignment.id);
  work = next;
  find("#item").hidden = !work;
  if (work) {
    work.assignment = memory.whole(work.assignment);
    passage.show(work.assignment);
    if (work.assignment.partial) fetchRest(work);
    composer.open(work.state);
    stopwatch.start(work.seconds);
    if (justAnswered) gate.close();
    justAnswered = false;
  } else {
    composer.close();
  }
  render();
}

async function fetchRest(shown) {
  const { data } = await call(`assignments/${shown.assignment.id}/`);
  if (!data || work !== shown) return;
  work.assignment = data.assignment;
  passage.show(work.assignment);
}

// What was answered in another browser, or revised there, can be gone back to from this one.
async function fetchRecent() {
  if (outbox.entries().length) return;
  const { data } = await fetchAnswers();
  if (!data || hasHandedIn) return;
  const list = data.answers.map(({ assignment, answer: row }) => ({ assignment, row }));
  memory.keepRecent(list.reverse());
  render();
}

function isRemoved() {
  return queue.end?.reason === "removed";
}

function showNext() {
  if (isRemoved()) return show(null);
  const [assignment] = queue.held;
  // A draft comes first even if its lease has run out: a late answer is still stored.
  const [draft] = memory.drafts();
  if (draft || !assignment) return show(draft ?? null);
  show({ assignment, state: suggestedState(assignment) });
}

function revisit(assignment, row, revise) {
  justAnswered = false;
  gate.open();
  show(memory.draftOf(assignment) ?? { assignment, state: stateOf(row), revisit: true, revise });
}

function previous() {
  const recent = memory.recent();
  const index = recent.findIndex((each) => each.assignment.id === work?.assignment.id);
  return index < 0 || !work.revisit ? recent.at(-1) : recent[index - 1];
}

function goBack() {
  const { assignment, row } = previous();
  revisit(assignment, row, Boolean(row));
}

function render() {
  showSaving(queue.trouble);
  fill(find("#item-name"), { item: work?.assignment.item });
  find("#revisiting").hidden = !work?.revisit;
  find("#calibrating").hidden = !work?.assignment.calibration;
  action("back").disabled = !previous();
  action("undo").disabled = action("back").disabled && !composer.draft?.canUndo;
  action("source").disabled = !work;
  find("#question-form").hidden = !work;
  const coming = queue.held.filter(({ id }) => id !== work?.assignment.id);
  if (work) fetchWords([work.assignment, ...coming]);
  action("skip").disabled = !work || Boolean(work.revise);
  const rest = fill(find("#rest"), { message: queue.end?.message });
  rest.hidden = Boolean(work);
  const stalled = queue.trouble || outbox.refused().length;
  if (queue.end?.disputes) showCase(rest, "disputes");
  else if (queue.end) showCase(rest, queue.end.reason === "finished" ? "finished" : "nothing");
  else showCase(rest, stalled ? "stalled" : "loading");
}

function keepDraft(state) {
  memory.keepDraft({ ...work, state, seconds: stopwatch.seconds });
  render();
}

function answer(row) {
  const revision = work.revise && { revise: true };
  const details = { seconds: stopwatch.seconds, guideline_version: config.guidelineVersion };
  hand("answer", { ...row, ...details, ...revision }, row);
}

function skip(reason) {
  if (reason.trim()) hand("skip", { reason: reason.trim() }, null);
}

function hand(verb, body, row) {
  const { assignment, revisit: isRevisit } = work;
  if (!outbox.add(memory.slim(assignment), verb, body)) return composer.hint("storage");
  hasHandedIn = true;
  if (row && !work.revise) standing.countAnswer();
  const replaced = outbox.refused().filter((entry) => entry.assignment.id === assignment.id);
  if (isRevisit) replaced.filter(outbox.endsItem).forEach(outbox.remove);
  memory.forgetDraft(assignment);
  memory.remember(assignment, row);
  queue.drop(assignment);
  justAnswered = true;
  showNext();
  queue.sync();
}

onActions(page, {
  undo: () => (composer.draft?.canUndo ? composer.undo() : goBack()),
  back: goBack,
  resume() {
    memory.forgetDraft(work.assignment);
    showNext();
  },
  history: () => history.open(),
  questions: () => standing.openQuestions(),
  source: () => showSource(`assignments/${work.assignment.id}/document/`, work.assignment),
  async "open-asked"(button) {
    const isOnScreen = Number(button.value) === work?.assignment.id;
    const reply = isOnScreen ? {} : await call(`assignments/${button.value}/`);
    if (reply.problem) return showFailure(find("#question-dialog"), reply);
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
    if (outbox.endsItem(entry)) memory.forget(entry.assignment);
    standing.expectChange();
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
  if (!outbox.add(memory.slim(work.assignment), "question", body)) return composer.hint("storage");
  event.target.reset();
  standing.expectChange();
  render();
  composer.hint("asked");
  queue.sync();
});

// Waiting answers are safe here, but only this page can send them.
addEventListener("beforeunload", (event) => {
  if (queue.trouble?.problem === "offline" && outbox.waiting().length) event.preventDefault();
});

listenForKeys();
showNext();
queue.sync();
fetchRecent();
