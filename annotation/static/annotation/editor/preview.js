// The composer on one example, for someone who is building a scheme. Nothing is sent or stored.
import { Composer } from "./composer.js";
import { Debounce } from "./debounce.js";
import { config, fill, find, onActions } from "./dom.js";
import { stateOf } from "./draft.js";
import { listenForKeys } from "./keys.js";
import { answerElements } from "./mark-view.js";
import { Passage } from "./passage.js";

const page = find("#editor");
const passage = new Passage();
const composer = new Composer(passage, new Debounce(page), { onEdit() {}, onAnswer });

function onAnswer(row) {
  find("#result .answer").replaceChildren(...answerElements(config.example, row));
  fill(find("#result"), { row: JSON.stringify(row) }).hidden = false;
  composer.open(stateOf(null));
}

onActions(page, { undo: () => composer.draft.canUndo && composer.undo() });
listenForKeys();
passage.show(config.example);
composer.open(stateOf(null));
