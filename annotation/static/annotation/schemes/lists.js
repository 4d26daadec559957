// A list of options as lines of text: name, title and description, parted by | or by tabs.

const KEYS = ["name", "title", "description"];
const isWhole = (name) => /^(0|-?[1-9]\d{0,8})$/.test(name);

export const asNamed = (each) => (each && typeof each === "object" ? each : { name: each });
export const listOf = (value) => (Array.isArray(value) ? value.map(asNamed) : []);

/** Each option on a line that `parse` reads back the same. */
function format(options) {
  const lines = options.map((option) => {
    const cells = KEYS.map((key) => String(option[key] ?? ""));
    if (cells.some((cell) => /[|｜]/.test(cell))) return cells.join("\t");
    while (cells.length > 1 && !cells.at(-1)) cells.pop();
    return cells.join(" | ");
  });
  return lines.length === 1 && cellsOf(lines[0]).length === 1 && namesIn(lines[0]).length > 1
    ? `${lines[0]} |`
    : lines.join("\n");
}

const cellsOf = (line) => line.split(line.includes("\t") ? "\t" : /[|｜]/).map((cell) => cell.trim());
const namesIn = (line) => line.split(/[,，、;；]/).map((name) => name.trim()).filter(Boolean);

/** A single line of names may be parted by commas. */
function parse(text) {
  const rows = text.split("\n").filter((line) => line.trim()).map(cellsOf);
  if (rows.length === 1 && rows[0].length === 1) return namesIn(rows[0][0]).map((name) => ({ name }));
  return rows.map(([name, title, ...rest]) => ({ name, title, description: rest.join(" ").trim() }));
}

/** The object without what is empty or false. */
export function compact(object) {
  const isSet = (value) => value === 0 || (Array.isArray(value) ? value.length : value);
  return Object.fromEntries(Object.entries(object).filter(([, value]) => isSet(value)));
}

export class OptionList {
  #hidden = new Set();
  #namesAreText = false;

  /** With `canHide`, each option has a box to untick. */
  constructor(element, canHide) {
    this.box = element.querySelector("textarea");
    this.offers = element.querySelector(".row");
    this.canHide = canHide;
    this.box.addEventListener("input", () => this.#drawOffers());
  }

  set options(given) {
    const options = listOf(given);
    this.box.value = format(options);
    this.#hidden = new Set(options.filter((each) => each.hidden).map((each) => String(each.name)));
    // "1" and 1 are different values in stored answers.
    this.#namesAreText = options.length > 0 && options.every(({ name }) => typeof name === "string" && isWhole(name));
    this.#drawOffers();
  }

  get options() {
    const options = parse(this.box.value);
    const asNumbers = !this.#namesAreText && options.every(({ name }) => isWhole(name));
    return options.map((each) => {
      const name = asNumbers ? Number(each.name) : each.name;
      const rest = compact({ title: each.title, description: each.description, hidden: this.#hidden.has(each.name) });
      return Object.keys(rest).length ? { name, ...rest } : name;
    });
  }

  #drawOffers() {
    if (!this.offers || !(this.canHide || this.#hidden.size)) return;
    const template = document.querySelector("#offer-template").content.firstElementChild;
    this.offers.replaceChildren(...parse(this.box.value).map(({ name, title }) => {
      const offer = template.cloneNode(true);
      const [box, text] = offer.children;
      box.checked = !this.#hidden.has(name);
      box.addEventListener("input", () => this.#hidden[box.checked ? "delete" : "add"](name));
      text.textContent = title || name;
      return offer;
    }));
  }
}
