// Keeps the scheme and the guideline current without a reload, which may fail on a slow connection.
import { TIMEOUT_MS } from "./api.js";
import { action, config, find, findAll, onActions } from "./dom.js";
import * as store from "./store.js";

const page = find("#editor");
let busy = false;

/** Copy the parts that can change from a new copy of this page. Returns whether it did. */
export async function refreshSettings(edition) {
  if (busy || edition === undefined || edition === config.edition) return false;
  busy = true;
  const html = await fetch(location.href, { signal: AbortSignal.timeout(TIMEOUT_MS) })
    .then((response) => response.text())
    .catch(() => "");
  busy = false;
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const refreshed = JSON.parse(find("#config", fresh)?.textContent ?? "{}");
  if (refreshed.owner !== config.owner) return false;
  Object.assign(config, refreshed);
  for (const part of findAll("[data-live]")) {
    part.replaceChildren(...find(`#${part.id}`, fresh).childNodes);
  }
  announceGuideline();
  return true;
}

function announceGuideline() {
  if (store.read("guideline") < config.guidelineVersion && store.read("guideline")) {
    find("#guideline-changed").hidden = false;
  }
  store.write("guideline", config.guidelineVersion);
}

function showGuideline(shown) {
  find("#guideline").hidden = !shown;
  action("guideline").setAttribute("aria-expanded", shown);
  store.write("guideline-hidden", !shown);
}

onActions(page, {
  guideline() {
    showGuideline(find("#guideline").hidden);
    find("#guideline").scrollIntoView({ block: "nearest" });
  },
});
showGuideline(!store.read("guideline-hidden"));
announceGuideline();
