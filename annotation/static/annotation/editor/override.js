// A label that contradicts its marks is saved only after the arbiter confirms it.
import { action, find } from "./dom.js";
import { answerElements, labelElement } from "./mark-view.js";
import { contradicts, impliedLabel, marksOf } from "./marks.js";

const dialog = find("#override-dialog");

/** Calls `save` with the row that the arbiter chooses, asking first if necessary. */
export function confirmLabel(dispute, row, save) {
  const marks = marksOf(row);
  if (!contradicts(row.label, marks)) return save({ ...row, override: false });
  const following = { ...row, label: impliedLabel(marks), override: false };
  find(".answer", dialog).replaceChildren(...answerElements(dispute, row));
  for (const [name, choice] of Object.entries({ following, override: { ...row, override: true } })) {
    find(".label", action(name)).replaceChildren(labelElement(choice));
    action(name).onclick = () => save(choice);
  }
  dialog.showModal();
}
