// The first click of a double click often brings another item, or moves the page, so the second
// would land on something that the person has not seen. It counts only on a button with
// `data-repeats`, such as Undo, and only if the first click was on the same.

let first = null;

function isStray({ detail, target }) {
  if (detail < 2 || !first) return false;
  const isSame = target.closest("button")?.dataset.action === first.dataset.action;
  return !(isSame && "repeats" in first.dataset);
}

function screen(event) {
  if (event.type === "mousedown" && event.detail < 2) first = event.target.closest("button");
  if (!isStray(event)) return;
  event.preventDefault();
  // The picker has begun a drag by now, and must hear of this to give it up.
  if (event.type !== "mousedown") event.stopImmediatePropagation();
}

for (const type of ["mousedown", "click", "dblclick"]) addEventListener(type, screen, true);
