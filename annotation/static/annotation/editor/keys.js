// A shortcut clicks the first enabled button that lists it in `data-key`, so keyboard, mouse and
// touch run the same code. Keys are read by position (`event.code`), which input methods do not
// change.
import { find, findAll } from "./dom.js";
import "./double-click.js";
import { isStopped } from "./current-user.js";

// A dialog that was just closed keeps the focus until the next frame.
const FIELDS = ":is(input, textarea, select):not(dialog:not([open]) *)";
const CONTROLS = "button, a[href], summary";

/** The key's name, or null if it belongs to a text field, an input method or the browser. */
export function shortcutOf(event) {
  if (isStopped() || event.isComposing || event.target.closest(FIELDS)) return null;
  const name = event.code.replace(/^(Key|Digit|Numpad)/, "");
  if (event.altKey) return null;
  if (event.ctrlKey || event.metaKey) return name === "Z" && !event.shiftKey ? name : null;
  return name;
}

// Safari ends the composition before its last key arrives, but still gives that key code 229.
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

function leaveField(event) {
  const { key, target } = event;
  if (isComposing(event)) return;
  if (key === "Escape" || (key === "Enter" && target.reportValidity())) target.blur();
}

function press(event) {
  if (event.target.matches("[data-leaves]")) return leaveField(event);
  const name = shortcutOf(event);
  if (!name) return;
  if (["Enter", "Space"].includes(name) && event.target.closest(CONTROLS)) {
    if (event.repeat) event.preventDefault();
    return;
  }
  // A row's letter also gives its grid the keys. Else the next number would go to another field.
  const goesToRow = (idle) => event.shiftKey && pressKey(`Shift+${name}`, event, idle);
  if (!goesToRow() && !goesToRow("button[data-idle]")) pressKey(name, event);
}

/** Of several fields, only one has the keys. The others are `data-idle`. */
export function pressKey(name, event, idle = "[data-idle]") {
  const buttons = findAll(`[data-key~="${name}"]`, find("dialog[open]") ?? document).filter(
    (button) => !button.closest(idle) && button.offsetParent,
  );
  if (buttons.length) event.preventDefault();
  if (!event.repeat) buttons.find((button) => !button.matches(":disabled"))?.click();
  return buttons.length > 0;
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
