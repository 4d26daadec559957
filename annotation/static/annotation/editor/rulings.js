// The arbiter's page. A ruling stays on screen, and in the browser, until the server has saved it.
import { call } from "./api.js";
import { showComparison, showOutcome } from "./comparison.js";
import { Composer } from "./composer.js";
import { action, config, fill, find, findAll, onActions, showCase } from "./dom.js";
import { stateOf } from "./draft.js";
import { refreshSettings } from "./live-settings.js";
import { Debounce } from "./debounce.js";
import { isComposing, listenForKeys } from "./keys.js";
import { confirmLabel } from "./override.js";
import { isStopped } from "./current-user.js";
import { Passage } from "./passage.js";
import { RulingDraft } from "./ruling-draft.js";
import { valueIn } from "./ruling-values.js";
import { showDocument } from "./document-dialog.js";
import * as store from "./store.js";
import { showError } from "./errors.js";
import { fetchWords } from "./words.js";

// Whole documents are fetched one at a time, or a slow connection would time out.
const BATCH = config.hasTopics ? 1 : 5;
const RETRY_MS = 3000;
const MAX_SKIP = 10000;
const TEMPORARY_PROBLEMS = ["offline", "server", "login"];

const page = find("#editor");
const debounce = new Debounce(page);
const passage = new Passage();
const composer = new Composer(passage, debounce, { onEdit: saveDraft, onAnswer: rule });

let disputes = [];
let count = 0;
/** The last item that was left for later: the list is read from just after it. */
let passed = null;
/** After meeting another arbiter, the list is read from this item to its end, then from `passed`. */
let detour = null;
let ruling = null;
let busy = false;

function setBusy(value) {
  busy = value;
  page.setAttribute("aria-busy", value);
}

async function request(path, body) {
  setBusy(true);
  const reply = await call(path, body);
  setBusy(false);
  showError(reply.problem ? reply : null);
  return reply;
}

async function fetchDisputes(query) {
  const reply = await request(`projects/${config.project}/disputes/?${query}`);
  count = reply.data?.count ?? count;
  if (reply.data) showThirdAnswers(reply.data.third_answers);
  if (!reply.data || reply.data.edition === config.edition) return reply;
  // Answers that were read under an older scheme would lose their new fields and spans.
  setBusy(true);
  const isCurrent = await refreshSettings(reply.data.edition);
  setBusy(false);
  if (isCurrent) redraw();
  else showError({ problem: "offline" });
  return isCurrent ? reply : { problem: "offline" };
}

function showThirdAnswers(count) {
  for (const link of findAll(".third-answers")) fill(link, { count }).hidden = !count;
}

/** Fetch a chosen item, whether or not it waits for a ruling. */
async function fetchDispute(id) {
  const { data, problem } = await fetchDisputes(`item=${id}`);
  return { dispute: data && { ...data.disputes[0], chosen: true }, problem };
}

async function load(skip = 0) {
  if (config.item) {
    disputes = [(await fetchDispute(config.item)).dispute].filter(Boolean);
    return showCase(find("#no-item"), "stalled");
  }
  const { data } = await fetchDisputes(`limit=${BATCH}&after=${detour ?? passed ?? 0}&skip=${skip}`);
  disputes = data?.disputes ?? [];
  if (data && !disputes.length && (skip || detour)) {
    detour = null;
    return load();
  }
  if (skip) detour = disputes[0]?.id;
  showCase(find("#no-item"), data ? (count ? "passed" : "finished") : "stalled");
}

function show() {
  const [dispute] = disputes;
  ruling = dispute ? new RulingDraft(dispute) : null;
  debounce.start();
  for (const dialog of findAll("dialog[open]")) dialog.close();
  fill(find("#waiting"), { count }).hidden = Boolean(config.item);
  fill(find("#item-name"), { item: dispute?.item });
  find("#no-item").hidden = Boolean(ruling);
  find("#item").hidden = !ruling;
  action("source").disabled = !ruling;
  action("reopen").disabled = !lastRuled() || lastRuled() === dispute?.id;
  if (!ruling) return setComposing(false);
  showCase(find("#item-state"), dispute.flagged ? "flagged" : dispute.state);
  passage.show(dispute);
  fetchWords(disputes);
  const own = store.read(`own:${dispute.id}`);
  if (own?.stamp === dispute.stamp || !dispute.answers.length) compose();
  else compare();
}

function lastRuled() {
  const id = store.read("last-ruled");
  return config.item && id !== config.item ? null : id;
}

function setComposing(composing) {
  find("#comparison").hidden = action("reopen").hidden = composing;
  find("#composing").hidden = !composing;
  if (!composing) composer.close();
}

function compare() {
  setComposing(false);
  showComparison(passage, ruling);
}

function compose() {
  const { id, gold } = ruling.dispute;
  const { isUntouched, marks, values } = ruling;
  const override = config.impliedLabels || !config.hasScheme ? null : ruling.label;
  const start = gold && isUntouched ? stateOf(gold) : stateOf(null, { marks, values, override });
  setComposing(true);
  composer.open(store.read(`own:${id}`)?.state ?? start);
}

function redraw() {
  if (composer.draft) composer.followScheme();
  else if (ruling) compare();
}

function showCurrentPart() {
  showComparison(passage, ruling);
  find(".part[aria-current]").scrollIntoView({ block: "nearest" });
}

// A further edit cancels a ruling that could not be sent, because that ruling is outdated.
function saveDraft(state) {
  const { id, stamp } = ruling.dispute;
  store.remove(`unsent:${id}`);
  store.write(`own:${id}`, { stamp, state });
}

async function moveOn(skip = 0) {
  const { id, chosen } = disputes.shift();
  if (detour && !chosen) detour = id;
  if (config.next) return location.assign(config.next);
  if (config.item) showCase(find("#no-item"), "ruled");
  else if (skip || !disputes.length) await load(skip);
  show();
}

const mayAct = () => !busy && debounce.isReady;

function rule(row) {
  if (!mayAct()) return;
  const { id, item, stamp } = ruling.dispute;
  confirmLabel(ruling.dispute, row, (confirmed) => {
    const entry = { id, item, body: { stamp, ...confirmed } };
    store.write(`unsent:${id}`, entry);
    if (!busy) send(entry);
  });
}

async function send({ id, item, body }) {
  const { problem, detail } = await request(`items/${id}/ruling/`, { override: false, ...body });
  if (TEMPORARY_PROBLEMS.includes(problem)) return;
  store.remove(`unsent:${id}`);
  const isOnScreen = ruling?.dispute.id === id;
  if (problem === "conflict") {
    return isOnScreen ? showChanged(detail) : showError({ problem: "gone", detail: item });
  }
  if (problem) return;
  store.remove(`own:${id}`);
  store.write("last-ruled", id);
  if (!isOnScreen) return;
  if (isWaiting(ruling.dispute)) count--;
  await moveOn();
}

async function sendUnsent() {
  for (const entry of store.readAll("unsent:")) {
    if (!busy && store.read(`unsent:${entry.id}`)) await send(entry);
  }
}

const isWaiting = ({ flagged, state }) => flagged || ["disputed", "third"].includes(state);

// The arbiter must see what changed. Their own marks are kept under "Mark it myself".
async function showChanged(detail) {
  const { id, item, stamp, chosen } = ruling.dispute;
  const { dispute, problem } = await fetchDispute(id);
  if (TEMPORARY_PROBLEMS.includes(problem)) return;
  if (dispute?.stamp === stamp) return showError({ problem: "refused", detail });
  const isStillOpen = dispute && (chosen || isWaiting(dispute));
  if (isStillOpen) {
    disputes[0] = { ...dispute, chosen };
    show();
  } else {
    // Whoever ruled first has the same list, and would come first on its next items too.
    await moveOn(Math.min(Math.ceil(count * (0.25 + Math.random() / 2)), MAX_SKIP));
  }
  showError({ problem: isStillOpen ? "conflict" : "gone", detail: item });
}

// Any API call shows which user is logged in now.
async function checkUser() {
  const wasStopped = isStopped();
  const { data } = await call(`projects/${config.project}/disputes/?limit=1`);
  if (data && wasStopped) showError(null);
}

async function restart() {
  passed = detour = null;
  await load();
  show();
}

function choose(part, choice) {
  store.remove(`unsent:${ruling.dispute.id}`);
  ruling.choose(part, choice);
}

function confirmChoice() {
  ruling.goToOpenPart();
  showCurrentPart();
  if (ruling.parts.length === 1) rule(ruling.row);
}

// The arbiter's own value is in the gold to be saved as it is typed, and Enter confirms it.
find("#parts").addEventListener("input", ({ target }) => {
  const value = valueIn(target);
  choose(Number(target.dataset.part), value === null ? null : { value });
  showOutcome(passage, ruling);
});
find("#parts").addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!target.matches("input, select") || isComposing(event)) return;
  if (key !== "Escape" && key !== "Enter") return;
  event.preventDefault();
  event.stopPropagation();
  if (key === "Escape") showCurrentPart();
  else if (target.reportValidity() && valueIn(target) !== null && mayAct()) confirmChoice();
});

onActions(page, {
  side({ dataset }) {
    if (!mayAct()) return;
    choose(Number(dataset.part), { side: Number(dataset.side) });
    confirmChoice();
  },
  other: (button) => find("input, select", button.parentElement).focus(),
  step(button) {
    ruling.step(Number(button.value));
    showCurrentPart();
  },
  rule: () => rule(ruling.row),
  whole: ({ dataset }) => rule(ruling.whole(ruling.dispute.answers[dataset.side])),
  "keep-gold": () => rule(ruling.whole(ruling.dispute.gold)),
  compose,
  compare,
  undo: () => composer.draft.canUndo && composer.undo(),
  source: () => showDocument(`items/${ruling.dispute.id}/document/`, ruling.dispute),
  async reopen() {
    const { dispute } = busy ? {} : await fetchDispute(lastRuled());
    if (!dispute) return;
    disputes = [dispute, ...disputes.filter(({ id }) => id !== dispute.id)];
    show();
  },
  later() {
    if (!mayAct()) return;
    if (!ruling.dispute.chosen && !detour) passed = ruling.dispute.id;
    showError(null);
    moveOn();
  },
  restart,
});

listenForKeys();
// Load the item first, so that it is on screen when a ruling from before a reload is sent.
await restart();
debounce.release();
sendUnsent();
setInterval(() => (isStopped() ? checkUser() : sendUnsent()), RETRY_MS);
addEventListener("focus", checkUser);
