// What the page calls things: cells, sets, graphs and the players.

import { cellsOf, certain, ends, range, setOf } from "../game/cells.js";
import { tally } from "../game/components.js";

/** @import { Component } from "../game/components.js" */
/** @import { Rules } from "../game/rules.js" */

/** @type {BySide<{ he: string, him: string, his: string }>} */
export const PRONOUNS = {
  red: { he: "he", him: "him", his: "his" },
  blue: { he: "she", him: "her", his: "her" },
};

/** @type {Record<string, string>} */
const PATTERN_NOUNS = {
  K2: "edge",
  K3: "triangle",
  triangle: "triangle",
  cycles: "cycle",
  "odd-cycles": "odd cycle",
  "hamilton-cycle": "Hamilton cycle",
  "hamilton-path": "Hamilton path",
  "perfect-matching": "perfect matching",
  "spanning-tree": "spanning tree",
};

/** @param {string} noun such as "edge" or "copy of H" */
export const plural = (noun) => (noun.startsWith("copy ") ? `copies${noun.slice(4)}` : `${noun}s`);

/** @param {number} count @param {string} one @param {string} many */
export const counted = (count, one, many = plural(one)) =>
  `${count || "no"} ${count === 1 ? one : many}`;

/** @param {string} noun */
export const withArticle = (noun) => `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;

/** @param {string} text of the page's own */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Those that are not left out, as one text. @param {(string | false | undefined)[]} parts */
export const sentences = (...parts) => parts.filter(Boolean).join(" ");

/** As in "a, b and c", or past the limit "a, b and 7 others".
 * @param {string[]} items @param {"and" | "or"} conjunction */
export function series(items, conjunction = "and", limit = Infinity) {
  const shown =
    items.length > limit
      ? [
          ...items.slice(0, limit - 1),
          `${conjunction === "or" ? "one of " : ""}${items.length - limit + 1} others`,
        ]
      : items;
  return shown.length < 2
    ? shown.join()
    : `${shown.slice(0, -1).join(", ")} ${conjunction} ${shown.at(-1)}`;
}

/** @param {Rules} rules */
export const cellWord = (rules) =>
  rules.vertices > 0 ? "edge" : rules.game.numbers ? "number" : "cell";

/** @param {Rules} rules @param {number} count @param {string} [adjective] */
export const cellCount = (rules, count, adjective) =>
  counted(count, sentences(adjective, cellWord(rules)));

/** @param {Rules} rules @param {Move} move */
export function moveName({ game: { cells, labels } }, move) {
  if (move === null) return "end of turn";
  if (labels.length === 0) return certain(cells[move]);
  return ends(move)
    .map((vertex) => labels[vertex])
    .join("–");
}

/** @param {Rules} rules @param {Cells} cells */
export const cellNames = (rules, cells) => cellsOf(cells).map((cell) => moveName(rules, cell));

/** @param {Rules} rules @param {Cells} cells */
export const setName = (rules, cells) => `{${cellNames(rules, cells).join(", ")}}`;

/** As in "3 or 5", or "any of 9 edges at vertex 1". @param {Rules} rules @param {number[]} cells */
export function anyOf(rules, cells, determiner = "any") {
  if (cells.length <= (rules.vertices > 0 ? 4 : 8))
    return series(cellNames(rules, setOf(cells)), "or");
  const hub = range(rules.vertices).find((v) => cells.every((cell) => ends(cell).includes(v)));
  const where =
    hub === undefined
      ? `, such as ${moveName(rules, cells[0])}`
      : ` at vertex ${rules.game.labels[hub]}`;
  return `${determiner} of ${cellCount(rules, cells.length)}${where}`;
}

/** As in "takes 3 and 5". @param {Rules} rules @param {Move[]} moves @param {Side} side */
export function takes(rules, moves, side) {
  const claims = moves.flatMap((move) => (move === null ? [] : [moveName(rules, move)]));
  const stop = moves.includes(null) ? [`ends ${PRONOUNS[side].his} turn`] : [];
  return series([...(claims.length > 0 ? [`takes ${series(claims)}`] : []), ...stop]);
}

/** A graph's symbol, such as P₄, or else the letter that stands for it.
 * @param {string} name @param {"H" | "F"} letter */
export const graphSymbol = (name, letter) =>
  /^\d*[KPCSM]\d+$/.test(name)
    ? name.replace(/\d+$/, (size) => [...size].map((digit) => "₀₁₂₃₄₅₆₇₈₉"[Number(digit)]).join(""))
    : letter;

/** @param {string} name @param {"H" | "F"} letter */
export const patternNoun = (name, letter) =>
  Object.hasOwn(PATTERN_NOUNS, name) ? PATTERN_NOUNS[name] : `copy of ${graphSymbol(name, letter)}`;

/** @param {Rules} rules */
export function targetNoun({ game: { targets, numbers }, hasScore, isAvoidance }) {
  if ("name" in targets) return patternNoun(targets.name, "H");
  if (numbers) return "terms" in numbers ? "progression" : "solution set";
  return hasScore ? "scoring set" : isAvoidance ? "losing set" : "winning set";
}

/** @param {Rules} rules */
export const forbiddenNoun = ({ game: { forbidden } }) =>
  "name" in forbidden ? patternNoun(forbidden.name, "F") : "forbidden set";

/** As in "3 copies of P₄". @param {Rules} rules @param {number} count */
export const targetCount = (rules, count) => counted(count, targetNoun(rules));

/** As in "star with 6 leaves + 2 × edge". @param {Component[]} parts */
export const shapeName = (parts) =>
  tally(parts)
    .map(({ part: { name, type }, count }) =>
      sentences(count > 1 && `${count} ×`, name, type !== undefined && `(type ${type})`),
    )
    .join(" + ") || "no edges";
