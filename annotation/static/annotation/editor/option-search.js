// Finds options by a part of their name, or by pinyin initials. The browser sorts characters by
// their pinyin, so a character's initial is that of the last of these that is not after it.
const FIRSTS = [..."吖八嚓咑妸发旮哈丌咔垃呣拏喔妑七呥仨他屲夕丫帀"];
const LETTERS = "abcdefghjklmnopqrstwxyz";
// Common characters with a second initial.
const READINGS =
  "行xh 重zc 长zc 長zc 乐ly 樂ly 便bp 调dt 調dt 传cz 傳cz 弹dt 藏cz 朝cz 会hk 校xj 率ls 省sx " +
  "系xj 降jx 给gj 卡kq 壳kq 厦sx 恶ew 属sz";
const { compare } = new Intl.Collator("zh-u-co-pinyin");
const known = new Map(READINGS.split(" ").map((each) => [each[0], each.slice(1)]));

function initialsOf(character) {
  if (!known.has(character)) {
    const isHan = /\p{sc=Han}/u.test(character);
    const index = isHan ? FIRSTS.findLastIndex((first) => compare(first, character) <= 0) : -1;
    known.set(character, LETTERS[index] ?? "");
  }
  return known.get(character);
}

// An input method puts spaces or apostrophes between the letters.
const lettersOf = (text) =>
  [...String(text).normalize("NFKC").toLowerCase().replace(/[\s\p{P}]/gu, "")];

/** Lower is better: the whole name, its start, a part of it, or its letters in order. */
function rankOf(name, query) {
  const fits = (at, letter) => name[at] === letter || initialsOf(name[at] ?? "").includes(letter);
  const start = name.findIndex((_, at) => query.every((letter, step) => fits(at + step, letter)));
  if (start >= 0) return start ? 2 : Number(name.length > query.length);
  let found = 0;
  name.forEach((_, at) => (found += found < query.length && fits(at, query[found])));
  return found === query.length ? 3 : Infinity;
}

export function matching(options, typed) {
  const query = lettersOf(typed);
  if (!query.length) return options;
  const best = ({ title, name }) =>
    Math.min(...[...new Set([title, name])].map((text) => rankOf(lettersOf(text), query)));
  return options
    .map((option) => [best(option), option])
    .filter(([rank]) => rank < Infinity)
    .sort((a, b) => a[0] - b[0])
    .map(([, option]) => option);
}
