// The controls that show and edit a scheme. The server alone decides whether it is valid.
import { OptionList, compact, listOf } from "./lists.js";

const PARTS = ["spans", "mark_fields", "fields"];
const USUAL_SPANS = ["phrase", "target"];
const NEW_FIELD = { type: "choice", min: 1, max: 5 };

const copy = (name) => document.querySelector(`#${name}-template`).content.firstElementChild.cloneNode(true);

export class Builder {
  #lists = new WeakMap();
  #scheme = {};
  #columns = [];

  /** `config.stored` is an existing project's scheme, and `config.isKept` says that answers rely on it. */
  constructor(root, config, onChange) {
    this.root = root;
    this.config = config;
    this.labels = new OptionList(this.#find("[data-list=labels]"));
    const changed = () => {
      this.#refresh();
      onChange();
    };
    root.addEventListener("input", ({ target }) => {
      if (target.id === "label-mode" && !this.labels.options.length) this.labels.options = this.kind.labels;
      if (!target.name) changed();
    });
    root.addEventListener("click", ({ target }) => {
      const button = target.closest("[data-add], [data-act]");
      if (!button) return;
      this.#act(button);
      changed();
    });
    root.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
    });
  }

  show(kind, scheme) {
    this.kind = this.config.kinds[kind];
    this.#scheme = scheme;
    this.labels.options = scheme.labels;
    this.#find("#label-mode").value = !scheme.labels ? "usual" : scheme.labels.length ? "own" : "none";
    const phrase = this.#usualSpan("phrase");
    this.#find("#phrase-mode").value = !phrase ? "required" : phrase.hidden ? "hidden" : "optional";
    this.#find("#target-outside").checked = Boolean(this.#usualSpan("target")?.outside);
    for (const key of PARTS) {
      const parts = listOf(scheme[key]).filter(({ name }) => key !== "spans" || !USUAL_SPANS.includes(name));
      this.#holder(key).replaceChildren(...parts.map((part) => this.#draw(key, part)));
    }
    this.#holder("context").replaceChildren(...listOf(scheme.context).map(({ name }) => this.#drawColumn(name)));
    this.#refresh(scheme.polarity_from ?? "");
  }

  set columns(names) {
    this.#columns = names;
    for (const row of [...this.#holder("context").children]) row.replaceWith(this.#drawColumn(this.#column(row)));
  }

  get scheme() {
    const parts = (key) => [...this.#holder(key).children].map((element) => this.#read(element));
    const labels = { own: this.labels.options, none: [] }[this.#find("#label-mode").value];
    return {
      ...(labels && { labels }),
      ...compact({
        fields: parts("fields"),
        spans: this.kind.hasSpans && [...this.#usualSpans(), ...parts("spans")],
        mark_fields: parts("mark_fields"),
        context: [...this.#holder("context").children].map((row) => this.#column(row)),
        polarity_from: this.#find("#polarity-from").value,
        preset: this.#scheme.preset,
      }),
    };
  }

  /** Outlines the place of a path such as `fields.NAME.options[2].title`, and names it as the form does. */
  pointAt(where) {
    this.#find(".faulty")?.classList.remove("faulty");
    const [, key, rest] = where.match(/^(\w*)(.*)$/s);
    const section = key && this.#find(`[data-parts=${key}], [data-list=${key}]`)?.closest("section");
    if (!section) return null;
    const parts = [...section.querySelectorAll(".part")];
    const nameOf = (part) => part.querySelector("[data-key=name]").value.trim();
    const isNamed = (part) => `${rest}.`.startsWith(`.${nameOf(part)}.`);
    const part = parts.find(isNamed);
    const inPart = part ? rest.slice(nameOf(part).length + 1) : rest;
    const [, inner, index] = inPart.match(/^(?:\.(\w+))?(?:\[(\d+)\])?/);
    const box = inner && part?.querySelector(`[data-key=${inner}], [data-list=${inner}] textarea`);
    // The server's list of spans begins with the usual ones, which have no part here.
    const number = index && Number(index) - (key === "spans" ? this.#usualSpans().length : 0) + 1;
    (box || part || parts[number - 1] || section).classList.add("faulty");
    const words = [section.querySelector("h3").textContent, part && nameOf(part), box?.labels?.[0]?.firstChild.textContent];
    return [...words, number > 0 && `#${number}`].filter(Boolean).map((word) => word.trim()).join(" › ");
  }

  #find(selector) {
    return this.root.querySelector(selector);
  }

  #holder(key) {
    return this.#find(`[data-parts=${key}]`);
  }

  #usualSpan(name) {
    return listOf(this.#scheme.spans).find((span) => span.name === name);
  }

  /** What has no control here, such as their titles, is kept. */
  #usualSpans() {
    const [mode, outside] = [this.#find("#phrase-mode").value, this.#find("#target-outside").checked];
    const [phrase, target] = USUAL_SPANS.map((name) => this.#usualSpan(name));
    return [
      mode !== "required" && { ...phrase, name: "phrase", hidden: mode === "hidden" },
      (outside || target) && { ...target, name: "target", outside },
    ].filter(Boolean).map(compact);
  }

  #act(button) {
    const { add, act } = button.dataset;
    const part = button.closest(".part, .column");
    if (act === "remove") part.remove();
    if (act === "up") {
      part.previousElementSibling?.before(part);
      button.focus();
    }
    if (!add) return;
    const made = add === "context"
      ? this.#drawColumn(this.#columns[0] ?? "")
      : this.#draw(add, { ...NEW_FIELD, required: !this.config.isKept });
    this.#holder(add).append(made);
    made.querySelector("input, select").focus();
  }

  #draw(key, part) {
    const element = copy(key === "spans" ? key : "fields");
    const values = { required: true, ...part };
    for (const input of element.querySelectorAll("[data-key]")) {
      if (input.type === "checkbox") input.checked = Boolean(values[input.dataset.key]);
      else input.value = values[input.dataset.key] ?? "";
    }
    for (const list of element.querySelectorAll("[data-list]")) {
      this.#lists.set(list, new OptionList(list, this.config.isKept));
      this.#lists.get(list).options = part[list.dataset.list];
    }
    element.querySelector("[data-hiding]").hidden = !(this.config.isKept || part.hidden);
    if (this.config.isKept && listOf(this.config.stored[key]).some(({ name }) => name === part.name)) {
      for (const control of element.querySelectorAll("[data-fixed]")) control.disabled = true;
    }
    return element;
  }

  #read(element) {
    const part = {};
    for (const input of element.querySelectorAll("[data-key], [data-list]")) {
      if (input.closest("[data-types]")?.hidden) continue;
      const { key, list } = input.dataset;
      if (list) part[list] = this.#lists.get(input).options;
      else if (input.type === "checkbox") part[key] = input.checked;
      else part[key] = "number" in input.dataset ? numberOrText(input.value) : input.value.trim();
    }
    const { required, ...rest } = part;
    return { ...compact(rest), ...(required === false && { required }) };
  }

  /** A name that the corpus lacks stays in the scheme until a column is chosen. */
  #drawColumn(wanted) {
    const row = copy("context");
    const select = row.querySelector("select");
    const fold = (name) => String(name).toLowerCase();
    const found = this.#columns.find((name) => name === wanted) ?? this.#columns.find((name) => fold(name) === fold(wanted));
    if (!found) {
      const advice = this.#columns.length ? row.dataset.missing : row.dataset.none;
      const title = Object.hasOwn(this.config.titles, wanted) ? this.config.titles[wanted] : wanted;
      select.add(new Option(wanted ? `${title} · ${advice}` : advice, wanted));
    }
    for (const name of this.#columns) select.add(new Option(name, name, false, name === found));
    for (const control of row.children) control.disabled = Boolean(this.config.stored);
    return row;
  }

  #column(row) {
    return row.querySelector("select").value;
  }

  /** Shows only the controls that apply. */
  #refresh(polarityFrom = this.#find("#polarity-from").value) {
    for (const part of this.root.querySelectorAll(".part")) {
      const value = (key) => part.querySelector(`[data-key=${key}]`)?.value;
      for (const each of part.querySelectorAll("[data-types]")) each.hidden = !each.dataset.types.split(" ").includes(value("type"));
      const { titles } = this.config;
      part.querySelector("[data-key=title]").placeholder = Object.hasOwn(titles, value("name")) ? titles[value("name")] : value("name");
    }
    const fields = [...this.#holder("mark_fields").children].map((element) => this.#read(element));
    const numbers = fields.filter(({ type, name }) => type === "number" && name).map(({ name }) => name);
    const select = this.#find("#polarity-from");
    select.replaceChildren(select.options[0], ...numbers.map((name) => new Option(name, name)));
    select.value = numbers.includes(polarityFrom) ? polarityFrom : "";
    select.disabled = Boolean(this.config.isKept);
    const shown = {
      spans: this.kind.hasSpans,
      mark_fields: this.kind.hasMarks,
      polarity_from: numbers.length,
      context: !this.config.stored || this.#holder("context").children.length,
    };
    for (const [name, isShown] of Object.entries(shown)) this.#find(`[data-section=${name}]`).hidden = !isShown;
    this.#find("[data-add=context]").hidden = Boolean(this.config.stored);
    this.#find("[data-list=labels]").hidden = this.#find("#label-mode").value !== "own";
  }
}

/** What is not a number is sent as typed, for the server to refuse. */
function numberOrText(typed) {
  const text = typed.normalize("NFKC").trim();
  return text && Number.isFinite(Number(text)) ? Number(text) : text;
}
