// Joins the builder, its JSON field and the preview, on the new-project page and in the settings.
import { Builder } from "./builder.js";
import { Preview } from "./preview.js";

const config = JSON.parse(document.querySelector("#builder-config").textContent);
const root = document.querySelector("#builder");
const form = root.closest("form");
const { scheme: json, allow_neutral: neutral, corpus, copy_from: original, kind: cards } = form.elements;
const csrfToken = form.elements.csrfmiddlewaretoken.value;
const preview = new Preview(document.querySelector("#scheme-preview"), csrfToken, (where) => builder.pointAt(where));
const builder = new Builder(root, config, write);

const isCopy = () => cards?.value === "copy";
const corpusId = () => config.corpus ?? corpus.value.split(":")[0];
const kind = () => config.kind ?? (isCopy() ? config.originals[original.value] : config.presets[cards.value]?.kind) ?? "triple";

function write() {
  json.value = JSON.stringify(builder.scheme, null, 2);
  showPreview();
}

function showPreview() {
  preview.update({
    kind: kind(),
    scheme: json.value,
    allow_neutral: neutral?.checked ? "on" : "",
    corpus: corpusId(),
    project: config.project ?? (isCopy() ? original.value : ""),
  });
}

/** JSON that is only half typed leaves the controls as they are. The preview says what is wrong. */
function read() {
  let scheme;
  try {
    scheme = JSON.parse(json.value);
  } catch {}
  if (scheme || !builder.kind) builder.show(kind(), scheme ?? {});
  showPreview();
}

// What was built on one card is still there after a look at another.
const drafts = new Map();
let chosen;
const choice = () => (isCopy() ? `copy ${original.value}` : cards.value);

async function choose() {
  drafts.set(chosen, builder.kind && { scheme: builder.scheme, allow_neutral: neutral.checked });
  const wanted = choice();
  const start = drafts.get(wanted) ?? config.presets[wanted]
    ?? await fetch(`/api/v1/projects/${original.value}/`).then((reply) => reply.json()).catch(() => ({}));
  if (wanted !== choice()) return;
  chosen = start.scheme && wanted;
  neutral.checked = Boolean(start.allow_neutral);
  builder.show(kind(), start.scheme ?? {});
  // If the original could not be read here, an empty field lets the server copy it.
  if (start.scheme) write();
  else json.value = "";
}

function offerColumns() {
  builder.columns = cards ? config.columns[corpusId()] ?? [] : config.stored.context ?? [];
}

function start() {
  offerColumns();
  chosen = cards && choice();
  if (json.value) read();
  else if (cards) choose();
}

json.addEventListener("input", read);
neutral?.addEventListener("input", showPreview);
corpus?.addEventListener("change", () => {
  offerColumns();
  write();
});
form.addEventListener("change", ({ target }) => {
  if (target === original) cards.value = "copy";
  if (target === original || target.name === "kind") choose();
});
// After Back or a reload, the browser puts the form's old values back as the page is shown.
if (performance.getEntriesByType("navigation")[0].type === "navigate") start();
else addEventListener("pageshow", () => setTimeout(start), { once: true });
