// Cuts a dispute into what is settled, and the parts that the arbiter is asked about. A part is
// - `marks`: a group of marks whose spans differ, with each person's `votes` there;
// - `value`: one field, grid row or option, of the item or of one `mark` whose spans are agreed;
// - `label`; or, if nothing else differs, the whole `answer`.
import { config } from "./dom.js";
import { VOID, contradicts, marksOf, placesOf, readMark, valuesOf, withValues } from "./marks.js";
import { slice } from "./text.js";

export const hasFields = config.fields.length + config.markFields.length > 0;

/** Any mention of a target or holder will do. */
export function areSame(text, one, other, { inValues = true } = {}) {
  const keyOf = (mark) => {
    const strings = placesOf(mark).map((place) => slice(text, place));
    return JSON.stringify([mark.span, strings, mark.polarity, inValues && mark.values]);
  };
  const keysOf = (marks) => [...new Set(marks.map(keyOf))].sort().join();
  return keysOf(one) === keysOf(other);
}

function valuePart({ field: name, cell, votes }, mark = null, span = null) {
  const fields = mark ? [config.polarityField, ...config.markFields] : config.fields;
  const field = fields.find((each) => each.name === name);
  const given = new Map(votes.map(({ answer, value }) => [answer, value]));
  const isPolar = Boolean(mark) && ["polarity", config.polarityFrom?.name].includes(name);
  const movesLabel = isPolar && Boolean(config.impliedLabels);
  return { type: "value", field, cell, given, mark, span, movesLabel };
}

export class Parts {
  /** The marks whose spans everyone agrees on. Their disputed values are empty. */
  common = [];
  list = [];

  constructor(dispute) {
    this.dispute = dispute;
    const voters = (this.voters = dispute.answers.filter((answer) => answer.label !== VOID));
    // Against void, one person's values stand or fall together.
    const isAlone = voters.length === 1;
    this.values = valuesOf(isAlone ? voters[0] : dispute.values);
    if (!isAlone) this.list.push(...dispute.differences.map((each) => valuePart(each)));
    for (const group of dispute.groups) this.#addGroup(group);
    this.hasMarkParts = this.list.some((part) => part.type === "marks");
    const labels = new Set(voters.map((answer) => answer.label));
    this.label = labels.size === 1 ? voters[0].label : dispute.label === VOID ? null : dispute.label;
    if (labels.size > 1 && !this.label && !this.#labelFollows) this.#addWhole("label");
    if (!this.list.length) this.#addWhole(hasFields || !config.hasLabels ? "answer" : "label");
  }

  get #labelFollows() {
    const follows = (row) => marksOf(row).length && !contradicts(row.label, marksOf(row));
    return config.impliedLabels && (this.hasMarkParts || this.voters.every(follows));
  }

  #addWhole(type) {
    this.list.unshift({ type, movesLabel: true });
  }

  // Marks that most people made are preselected, but not if most people marked nothing. Only the
  // arbiter may drop an opinion that someone found.
  #addGroup({ span, votes: rows, settled: agreed, drafts, same_spans: hasSameSpans }) {
    const { text, answers } = this.dispute;
    const votes = rows.map((vote) => vote.map(readMark));
    const settled = agreed?.length ? agreed.map(readMark) : null;
    const supports = (vote, side) => answers[side].label === VOID || areSame(text, vote, settled);
    if (drafts?.length && hasSameSpans && (config.markFields.length || votes.every(supports))) {
      for (const draft of drafts) this.#addDraft(draft, span);
    } else {
      const movesLabel = Boolean(config.impliedLabels);
      this.list.push({ type: "marks", span, votes, settled, movesLabel });
    }
  }

  #addDraft({ mark: row, differences }, span) {
    const mark = withValues(readMark(row), {});
    if (differences.some(({ field }) => field === "polarity")) mark.polarity = null;
    this.common.push(mark);
    this.list.push(...differences.map((each) => valuePart(each, mark, span)));
  }
}
