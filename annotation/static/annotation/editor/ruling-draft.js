// One dispute and what the arbiter has chosen so far. For each part that is null, a person's
// `{side}`, the arbiter's own `{value}`, or the `{marks}` that most people agree on.
import { config } from "./dom.js";
import { VOID, anchorOf, impliedLabel, marksOf, rowOf, valuesOf, withValues } from "./marks.js";
import { Parts, areSame } from "./ruling-parts.js";

/** The field's value with one more option, row or number. A null vote adds nothing. */
function withCell({ field, cell }, value, vote) {
  if (vote === null) return value;
  if (field.type === "grid") return { ...value, [cell]: vote };
  return field.type === "choices" ? [...value, cell] : vote;
}

export class RulingDraft {
  isUntouched = true;
  /** Whose marks were chosen last. */
  #lastSide = null;

  constructor(dispute) {
    this.dispute = dispute;
    this.settled = new Parts(dispute);
    this.parts = this.settled.list;
    this.#reset();
    this.current = Math.max(this.choices.indexOf(null), 0);
  }

  #reset() {
    this.choices = this.parts.map((part) => (part.settled ? { marks: part.settled } : null));
    this.#lastSide = null;
  }

  isVoid(side) {
    return this.dispute.answers[side]?.label === VOID;
  }

  get isComplete() {
    return !this.choices.includes(null);
  }

  #marksAt(index) {
    const choice = this.choices[index];
    return choice?.marks ?? this.parts[index].votes?.[choice?.side] ?? [];
  }

  #valueAt(index) {
    const choice = this.choices[index];
    return choice?.value ?? this.parts[index].given.get(choice?.side) ?? null;
  }

  /** Whether that side has what is chosen for the part. Several sides may share it. */
  isChosen(index, side) {
    const [{ votes, given }, choice] = [this.parts[index], this.choices[index]];
    if (!choice || this.isVoid(side) || this.isVoid(choice.side)) return side === choice?.side;
    if (votes) return areSame(this.dispute.text, votes[side], this.#marksAt(index));
    return given ? given.get(side) === this.#valueAt(index) : side === choice.side;
  }

  /** Void applies to the whole item, so it is chosen or cleared for all parts at once. */
  choose(index, choice) {
    if (this.isVoid(choice?.side)) this.choices.fill(choice);
    else if (this.isVoid(this.choices[index]?.side)) this.#reset();
    this.choices[index] = choice;
    if (this.parts[index].votes) this.#lastSide = choice.side;
    this.isUntouched = false;
    this.current = index;
  }

  goToOpenPart() {
    if (!this.isComplete) this.current = this.choices.indexOf(null);
  }

  step(by) {
    this.current = (this.current + by + this.parts.length) % this.parts.length;
  }

  /** The settled `values` of a mark, or of the item, with those chosen for it. */
  #valuesFor(mark, values) {
    const all = { ...values };
    this.parts.forEach((part, index) => {
      if (part.type !== "value" || part.mark !== mark) return;
      all[part.field.name] = withCell(part, all[part.field.name], this.#valueAt(index));
    });
    return all;
  }

  /** A common mark, with the values chosen for it. */
  filled(mark) {
    const given = { ...mark.values, polarity: mark.polarity };
    const { polarity, ...values } = this.#valuesFor(mark, given);
    return withValues({ ...mark, polarity }, values);
  }

  /** The answer that is chosen as a whole, if there is one. */
  get #adopted() {
    const side = this.choices[0]?.side;
    return this.isVoid(side) || this.parts[0].type === "answer" ? this.dispute.answers[side] : null;
  }

  get marks() {
    if (this.#adopted) return marksOf(this.#adopted);
    const common = this.settled.common.map((mark) => this.filled(mark));
    const startOf = (mark) => anchorOf(mark)?.[0] ?? 0;
    const chosen = this.parts.flatMap((_, index) => this.#marksAt(index));
    return [...common, ...chosen].sort((a, b) => startOf(a) - startOf(b));
  }

  get values() {
    return this.#adopted ? valuesOf(this.#adopted) : this.#valuesFor(null, this.settled.values);
  }

  /** Null while it depends on an open part. */
  get label() {
    const { text, answers } = this.dispute;
    const { hasMarkParts, voters, label } = this.settled;
    if (this.parts.some((part, index) => part.movesLabel && !this.choices[index])) return null;
    if (this.parts[0].type === "label") return answers[this.choices[0].side].label;
    if (!config.impliedLabels) return label;
    // If someone made exactly these marks, use their label.
    const { marks } = this;
    const madeThem = (row) => row && areSame(text, marksOf(row), marks, { inValues: false });
    const people = hasMarkParts ? [answers[this.#lastSide]] : voters.filter((row) => row.label === label);
    return people.find(madeThem)?.label ?? impliedLabel(marks);
  }

  /** The answer made from the choices. The page both shows and saves this value. */
  get row() {
    if (this.#adopted) return this.whole(this.#adopted);
    return rowOf(this.dispute.text, this.label, this.marks, this.values);
  }

  /** The row that a side of the only part would save. */
  rowWith(side) {
    const other = new RulingDraft(this.dispute);
    other.choose(0, { side });
    return other.row;
  }

  /** One person's whole answer, or the gold, without its note. */
  whole(answer) {
    const { label, reason } = answer;
    const row = rowOf(this.dispute.text, label, marksOf(answer), answer);
    return { ...row, ...(reason && { reason }) };
  }
}
