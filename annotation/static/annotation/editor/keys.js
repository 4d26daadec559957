// A shortcut clicks the first enabled button that lists it in `data-key`, so keyboard, mouse and
// touch run the same code. Keys are read by position (`event.code`), which input methods do not
// change.
import { find, findAll } from "./dom.js";
import "./double-click.js";
import { isStopped } from "./current-user.js";

const FIELDS = "input, textarea, select";
const CONTROLS = "button, a[href], summary";

/** The key's name, or null if it belongs to a text field, an input method or the browser. */
export function shortcutOf(event) {
  if (isStopped() || event.isComposing || event.target.closest(FIELDS)) return null;
  const name = event.code.replace(/^(Key|Digit|Numpad)/, "");
  if (event.altKey) return null;
  if (event.ctrlKey || event.metaKey) return name === "Z" && !event.shiftKey ? name : null;
  return name;
}

function leaveField(event) {
  // Safari ends the composition before its last key arrives, but still gives that key code 229.
  if (event.isComposing || event.keyCode === 229) return;
  if (event.key === "Escape" || event.key === "Enter") event.target.blur();
}

function press(event) {
  if (event.target.matches("#note, #history-search")) return leaveField(event);
  const name = shortcutOf(event);
  if (!name) return;
  if (["Enter", "Space"].includes(name) && event.target.closest(CONTROLS)) {
    if (event.repeat) event.preventDefault();
    return;
  }
  const buttons = findAll("[data-key]", find("dialog[open]") ?? document).filter(
    (button) => button.dataset.key.split(" ").includes(name) && button.offsetParent,
  );
  if (buttons.length) event.preventDefault();
  if (!event.repeat) buttons.find((button) => !button.disabled)?.click();
}

export function listenForKeys() {
  document.addEventListener("keydown", press);
  // A button that kept the focus after a click would receive the next Enter.
  document.addEventListener(
    "click",
    (event) => event.detail && event.target.closest("button, summary")?.blur(),
    true,
  );
}
