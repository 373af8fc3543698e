// What the proof shows, and how that stands to published results.

import { certain } from "../game/cells.js";
import { opponent } from "../game/rules.js";
import { capital, sentences } from "./names.js";

/** @import { Rules } from "../game/rules.js" */
/** @import { Proof } from "../strategy/proof.js" */

/** What a side can force, as a clause. @param {Rules} rules @param {Side} side @param {number} bound */
export function promise(rules, side, bound) {
  const name = rules.game.roles[side];
  if (rules.hasScore) {
    return `${name} can ${side === "red" ? "force a score of at least" : "hold the score to at most"} ${bound}`;
  }
  if (bound > 0 !== (side === "red")) return "nothing is promised";
  return `${name} can force ${side === "blue" && rules.isStrong ? "at least a draw" : "a win"}`;
}

/** The result in a few words. @param {Proof} proof */
export function headline({ rules, about: { lower, upper } }) {
  const { red, blue } = rules.game.roles;
  if (rules.hasScore) {
    const score =
      lower === upper
        ? lower
        : upper === null
          ? `at least ${lower}`
          : `between ${lower} and ${upper}`;
    return `With best play the score is ${score}`;
  }
  if (lower !== upper) return "The winner is not known";
  return lower > 0 ? `${red} wins` : rules.isStrong ? `${red} cannot force a win` : `${blue} wins`;
}

/** The result in the notation of the literature, if the game has one. @param {About} about */
export function notationTex({ notation, lower, upper, game: { labels, targets, forbidden } }) {
  if (notation === null) return undefined;
  const symbol = (/** @type {StatedFamily} */ family, /** @type {string} */ letter) => {
    const name = "name" in family ? family.name : "";
    if (name === "none") return "\\emptyset";
    return /^\d*[KPCSM][\d,]+$/.test(name) ? name.replace(/[\d,]+$/, "_{$&}") : letter;
  };
  const value = `g(${labels.length},${symbol(targets, "H")},${symbol(forbidden, "F")})`;
  if (lower === upper) return `${value}=${lower}`;
  return upper === null ? `${value}\\ge ${lower}` : `${lower}\\le ${value}\\le ${upper}`;
}

/** @param {Proof} proof */
export function resultWords({ rules, sides, bounds }) {
  const against = (/** @type {Side} */ side) =>
    `${promise(rules, side, bounds[side])}, however ${rules.game.roles[opponent(side)]} plays.`;
  return sentences(
    ...sides.map((side) => capital(against(side))),
    rules.hasScore &&
      bounds.red === bounds.blue &&
      `So the value of the game, its score when both play perfectly, is exactly ${bounds.red}.`,
    rules.hasScore &&
      bounds.red < bounds.blue &&
      "The value of the game, its score when both play perfectly, is not settled further here.",
    rules.isStrong &&
      bounds.blue === 0 &&
      "This proof does not ask whether she can do better than that.",
  );
}

/** A published statement, without its source. @param {Published} published @returns {Prose} */
export const statementOf = ({ latex, result }) =>
  latex
    .split("$")
    .map((piece, at) =>
      at % 2 ? { tex: piece } : piece.replace(/[{}]/g, "").replace(` (${result.source})`, ""),
    );

/** What a published result gives for this game, and whether the proof contradicts it.
 * @param {Proof} proof @param {Published} published */
export function comparison({ rules, bounds }, published) {
  if (!published.gives) return "It gives no number to compare with.";
  const [[lower, upper], { range: scope, agrees }] = [published.gives, published.result];
  const n = rules.vertices || rules.game.cells.length;
  const given =
    lower === upper
      ? `${lower}`
      : upper === null
        ? `at least ${lower}`
        : lower === 0
          ? `at most ${upper}`
          : `${lower} to ${upper}`;

  if (scope === "asymptotic") {
    return `At n = ${n} the leading terms give about ${given}. The error terms can be of any size at one n, so no value here could contradict it.`;
  }
  if (!rules.hasScore && lower !== upper)
    return `It does not say who wins at n = ${n}, so there is no contradiction.`;
  const gives = `At n = ${n} it ${rules.hasScore ? `gives ${given}` : `says that ${rules.game.roles[lower > 0 ? "red" : "blue"]} wins`}`;
  if (agrees === null)
    return `${gives}. The bounds proved here neither confirm nor contradict that.`;
  if (agrees) return `${gives}, which agrees with the result here.`;

  const gap =
    bounds.red > (upper ?? Infinity)
      ? `${bounds.red - certain(upper)} more`
      : `${lower - bounds.blue} less`;
  const differs = rules.hasScore
    ? `the true value is ${bounds.red < bounds.blue ? "at least " : ""}${gap}`
    : "the opposite is true";
  const verdict =
    scope === "large-n"
      ? `That is no contradiction: the formula is claimed only for large n, and this shows that ${n} is not large enough.`
      : "This contradicts the statement as it is given here, which is for every n.";
  return `${gives}, but ${differs}. ${verdict}`;
}
