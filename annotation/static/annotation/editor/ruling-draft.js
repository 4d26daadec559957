// One dispute and the sides chosen so far. Its parts are the groups of marks on which the answers
// differ or, where they differ on none, the label.
import { VOID, impliedLabel, marksOf, readMark, rowOf } from "./marks.js";
import { slice } from "./text.js";

export class RulingDraft {
  /** The marks that everyone made. */
  common = [];
  parts = [];
  #lastSide = null;

  constructor(dispute) {
    this.dispute = dispute;
    for (const group of dispute.groups) this.#addGroup(group);
    if (!this.parts.length) this.parts = [{ span: null, votes: null, majority: null }];
    this.sides = this.parts.map((part) => part.majority);
    this.current = Math.max(this.sides.indexOf(null), 0);
  }

  // A side is preselected if two people made the same marks, but not if two people marked nothing.
  // Only the arbiter may drop an opinion that someone found.
  #addGroup({ span, votes: rows, settled }) {
    const votes = rows.map((vote) => vote.map(readMark));
    const marks = (settled ?? []).map(readMark);
    const supports = votes.map((vote) => marks.length > 0 && this.#areSame(vote, marks));
    if (supports.every((does, side) => does || this.isVoid(side))) this.common.push(...marks);
    else this.parts.push({ span, votes, majority: marks.length ? supports.indexOf(true) : null });
  }

  #areSame(one, other) {
    const keyOf = ({ span, polarity, target }) =>
      JSON.stringify([span, polarity, slice(this.dispute.text, target)]);
    const keysOf = (marks) => [...new Set(marks.map(keyOf))].sort().join();
    return keysOf(one) === keysOf(other);
  }

  isVoid(side) {
    return this.dispute.answers[side]?.label === VOID;
  }

  /** Whether that side's marks are the chosen ones of the part. Two people may share them. */
  isChosen(part, side) {
    const [{ votes }, chosen] = [this.parts[part], this.sides[part]];
    if (!votes || chosen === null || this.isVoid(side) || this.isVoid(chosen)) return side === chosen;
    return this.#areSame(votes[side], votes[chosen]);
  }

  get isUntouched() {
    return this.#lastSide === null;
  }

  get isComplete() {
    return !this.sides.includes(null);
  }

  get marks() {
    if (this.isVoid(this.#lastSide)) return [];
    const chosen = this.parts.flatMap((part, index) => part.votes?.[this.sides[index]] ?? []);
    return [...this.common, ...chosen].sort((a, b) => a.span[0] - b.span[0]);
  }

  /** Void applies to the whole item, so it is chosen or cleared for all parts at once. */
  choose(part, side) {
    if (this.isVoid(side)) this.sides.fill(side);
    else if (this.isVoid(this.#lastSide)) this.sides = this.parts.map((each) => each.majority);
    this.sides[part] = this.#lastSide = side;
    this.current = this.isComplete ? part : this.sides.indexOf(null);
  }

  step(by) {
    this.current = (this.current + by + this.parts.length) % this.parts.length;
  }

  /** The answer made from the chosen sides. The page both shows and saves this value. */
  get row() {
    const { marks } = this;
    const answer = this.dispute.answers[this.#lastSide];
    // If someone made exactly these marks, use their label.
    if (answer && this.#areSame(marksOf(answer), marks)) return this.whole(answer);
    return rowOf(this.dispute.text, impliedLabel(marks), marks);
  }

  /** One person's whole answer, or the gold, without its note. */
  whole(answer) {
    const { label, reason } = answer;
    return { ...rowOf(this.dispute.text, label, marksOf(answer)), ...(reason && { reason }) };
  }
}
