// What is marked on the board in a game, and the key to the marks.

import { claimedBy, setOf } from "../game/cells.js";
import { barredCells, threatsOf, wholeTarget } from "../game/outlook.js";
import { SIDES } from "../game/rules.js";
import { forbiddenNoun, targetNoun } from "../words/names.js";
import { html, svg } from "./dom.js";

/** @import { Rules } from "../game/rules.js" */
/** @import { Match } from "../strategy/match.js" */

/** Whose illegal cells are shown. @param {Match} match @returns {Side} */
const barredSide = ({ proof, mover }) => (proof.rules.isOwnBan && mover) || "red";

/** The claims of the last turn. @param {Match} match */
function lastTurn(match) {
  const plies = match.plies();
  return plies.slice(plies.findLastIndex(({ side }) => side !== match.last?.side) + 1);
}

/** The claimed cells alone, over these marks. @param {State} state @param {Layers} under @returns {Layers} */
export const claimLayers = ({ red, blue }, ...under) => [...under, ["blue", blue], ["red", red]];

/** @param {Match} match @returns {Layers} */
export function matchLayers(match) {
  const { proof, state, mover } = match;
  const { rules } = proof;
  const illegal = barredCells(rules, state, barredSide(match));
  const won = mover
    ? 0n
    : SIDES.reduce((cells, side) => cells | wholeTarget(rules, state, side), 0n);
  // In a graph that is played for a score, nearly every edge would be a threat.
  const showsThreats = mover && !(rules.hasScore && rules.vertices > 0);
  const threats = (/** @type {Side} */ side) =>
    showsThreats ? setOf([...threatsOf(rules, state, side).keys()]) : 0n;
  return claimLayers(
    state,
    ["illegal", illegal],
    ["open", state.free & ~illegal],
    ["threat-red", threats("red")],
    ["threat-blue", threats("blue")],
    ["latest", won ? 0n : claimedBy(lastTurn(match).map(({ move }) => move))],
    ["won", won],
  );
}

/** @param {Match} match @returns {Partial<Record<Role, string>>} */
export function matchMeanings(match) {
  const { rules } = match.proof;
  const { roles } = rules.game;
  const verb = rules.hasScore ? "score" : rules.isAvoidance ? "lose" : "win";
  return {
    red: `${roles.red}'s`,
    blue: `${roles.blue}'s`,
    open: "free",
    illegal: `free, but illegal${rules.bansUnion ? "" : ` for ${roles[barredSide(match)]}`}`,
    latest: "just claimed",
    "threat-red": `${rules.countsUnion ? "a claim" : roles.red} would ${verb} here`,
    "threat-blue": `${roles.blue} would ${verb} here`,
    won: `the whole ${targetNoun(rules)}`,
    chosen: "your choice",
    breach: `the ${forbiddenNoun(rules)} that it would complete`,
  };
}

/** The players' colours, and whatever else is drawn.
 * @param {Rules} rules @param {Layers} layers @param {Partial<Record<Role, string>>} meanings */
export function legend(rules, layers, meanings) {
  const drawn = new Set(
    layers.flatMap(([role, cells]) =>
      cells !== 0n || role === "red" || role === "blue" ? [role] : [],
    ),
  );
  const sample = (/** @type {string} */ role) =>
    rules.vertices > 0
      ? svg(
          "svg",
          { class: "key", viewBox: "0 -4 18 8" },
          svg("path", { d: "M2 0H16", class: role }),
        )
      : html("span", { class: `key cell ${role}` });
  const keys = Object.entries(meanings).filter(([role]) => drawn.has(/** @type {Role} */ (role)));
  return html(
    "ul",
    { class: "legend" },
    ...keys.map(([role, meaning]) => html("li", {}, sample(role), meaning)),
  );
}
