// The first click of a double click often shows another item or moves the page, so the second click
// would hit something that the person has not seen. It is accepted only on a button with
// `data-repeats`, such as Undo, and only if the first click was on the same button.

let first = null;

function isAccidental({ detail, target }) {
  if (detail < 2 || !first) return false;
  const isSame = target.closest("button")?.dataset.action === first.dataset.action;
  return !(isSame && "repeats" in first.dataset);
}

function ignoreAccidental(event) {
  if (event.type === "mousedown" && event.detail < 2) first = event.target.closest("button");
  if (!isAccidental(event)) return;
  event.preventDefault();
  // The picker has already started a drag, and needs this event to cancel it.
  if (event.type !== "mousedown") event.stopImmediatePropagation();
}

for (const type of ["mousedown", "click", "dblclick"]) addEventListener(type, ignoreAccidental, true);
