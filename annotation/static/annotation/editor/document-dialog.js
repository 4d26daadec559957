// The whole document that an item comes from, in a dialog.
import { call } from "./api.js";
import { fill, find, showCase } from "./dom.js";
import { blocksOf, hitsOf } from "./long-text.js";
import { slice } from "./text.js";
import { showDialogError } from "./errors.js";

const dialog = find("#source-dialog");
const box = find(".document", dialog);
let latest = null;

export async function showDocument(path, { item, text, topic, partial }) {
  latest = path;
  box.replaceChildren();
  fill(dialog, { id: "" });
  showCase(dialog, "loading");
  dialog.showModal();
  const reply = topic && !partial ? { data: { id: item, text } } : await call(path);
  if (latest !== path) return;
  const { data } = reply;
  if (!data) return showDialogError(dialog, reply);
  showCase(dialog, null);
  const sentence = data.span && [data.span.map((edge) => slice(data.text, [0, edge]).length)];
  fill(dialog, { id: data.id });
  box.replaceChildren(blocksOf(data.text, sentence ?? hitsOf(data.text, topic?.terms)));
  if (sentence) find("mark", box).scrollIntoView({ block: "center" });
}
