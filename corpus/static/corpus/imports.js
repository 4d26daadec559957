// Previews the chosen files, and again whenever an option changes.
import { zip } from "./zip.js";

const form = document.querySelector("form.import-form");
const part = (name) => form.querySelector(`[data-${name}]`);
const WITHOUT_EFFECT = ["name", "credit"];
let request;

function showError(message) {
  part("error").textContent = message;
  part("error").hidden = !message;
}

function setBusy(isBusy) {
  part("busy").hidden = !isBusy;
  part("result").ariaBusy = isBusy;
}

async function preview() {
  request?.abort();
  if (!form.elements.file.files.length) return setBusy(false);
  const { signal } = (request = new AbortController());
  setBusy(true);
  try {
    const reply = await fetch(form.dataset.preview, { method: "POST", body: new FormData(form), signal });
    if (!reply.ok || reply.redirected) throw new Error(reply.statusText);
    const html = await reply.text();
    const focused = document.activeElement.id;
    part("result").innerHTML = html;
    if (focused) document.getElementById(focused)?.focus();
    showError("");
  } catch {
    if (signal.aborted) return;
    showError(form.dataset.failed);
  }
  setBusy(false);
}

async function choose(input) {
  const files = [...input.files];
  const chosen = new DataTransfer();
  const folder = files[0]?.webkitRelativePath.split("/")[0];
  request?.abort();
  showError("");
  // The column menus belong to the previous file. After "Try again", its choices are hidden inputs.
  part("result").replaceChildren(...part("result").querySelectorAll(":scope > [type=hidden]"));
  if (files.reduce((sum, file) => sum + file.size, 0) > Number(form.dataset.mostBytes)) {
    showError(form.dataset.tooLarge);
  } else if (folder || files.length > 1) {
    form.elements.file.value = "";
    setBusy(true);
    const pathOf = (file) => (folder ? file.webkitRelativePath.slice(folder.length + 1) : file.name);
    const name = folder || `${files[0].name.replace(/\.[^.]*$/, "")} +${files.length - 1}`;
    await zip(files, pathOf, `${name}.zip`).then(
      (packed) => chosen.items.add(packed),
      () => showError(form.dataset.failed),
    );
  } else if (files.length) {
    chosen.items.add(files[0]);
  }
  input.value = "";
  form.elements.file.files = chosen.files;
  preview();
}

if (form) {
  const folderChoice = part("folder-choice");
  folderChoice.hidden = false;
  folderChoice.querySelector("button").addEventListener("click", () => folderChoice.querySelector("input").click());
  form.addEventListener("change", ({ target }) => {
    if (target.type === "file") choose(target);
    else if (!WITHOUT_EFFECT.includes(target.name)) preview();
  });
  form.addEventListener("submit", () => {
    request?.abort();
    form.querySelector("button.primary").disabled = true;
  });
  addEventListener("pageshow", () => {
    form.querySelector("button.primary").disabled = false;
    preview();
  });
}
