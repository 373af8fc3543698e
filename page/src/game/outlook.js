// What a position shows to anyone: the barred cells, the threats, the symmetry and the winner.

import { cellsOf, has, setOf, sizeOf } from "./cells.js";
import { kindOf, twinsOf } from "./twins.js";

/** @import { Rules } from "./rules.js" */

/** The free cells that would complete a forbidden set for a side.
 * @param {Rules} rules @param {State} state @param {Side} side */
export const barredCells = (rules, state, side) =>
  setOf(cellsOf(state.free).filter((cell) => rules.breach(state, side, cell) !== 0n));

/** The cells in which a side's targets count. @param {Rules} rules @param {State} state @param {Side} side */
export const holding = (rules, state, side) => (side === "red" ? rules.scored(state) : state.blue);

/** The cells with which a side could complete targets at once, and those targets.
 * @param {Rules} rules @param {State} state @param {Side} side @returns {Map<number, Cells[]>} */
export function threatsOf(rules, state, side) {
  const mayScore = side === "red" ? !rules.isLastMove : rules.isStrong;
  if (!mayScore || rules.claimsLeft(state.clock, sizeOf(state.free), side) === 0) {
    return new Map();
  }
  const [targets, held] = [rules.targetsOf(side), holding(rules, state, side)];
  const legal = cellsOf(state.free & ~barredCells(rules, state, side));
  const gains = legal.map((cell) => /** @type {const} */ ([cell, targets.through(held, cell)]));
  return new Map(gains.filter(([, completed]) => completed.length > 0));
}

/** A whole target of a side's, or the empty set. @param {Rules} rules @param {State} state @param {Side} side */
export function wholeTarget(rules, state, side) {
  if (rules.hasScore || rules.isLastMove || (side === "blue" && !rules.isStrong)) return 0n;
  const completed = (/** @type {number} */ cell) =>
    rules.targetsOf(side).completed(state[side], cell);
  const cell = cellsOf(state[side]).find(completed);
  return cell === undefined ? 0n : completed(cell);
}

/** Who has won a win-or-lose game that is over. Nobody has if it is drawn.
 * @param {Rules} rules @param {State} state @returns {Side | undefined} */
export function winnerOf(rules, state) {
  if (rules.result(state) > 0) return "red";
  const decisive = rules.isAvoidance ? "red" : "blue";
  return rules.isStrong && !wholeTarget(rules, state, decisive) ? undefined : "blue";
}

/** The legal moves, in classes that come to the same: swaps of twins take them to each other, or
 * they are Blue's claims of cells that Red could not use (the dead cell fact).
 * @param {Rules} rules @param {State} state @returns {Move[][]} */
export function alikeMoves(rules, state) {
  const { red, blue, free } = state;
  const dead = rules.blueOnlyBlocks ? barredCells(rules, state, "red") : 0n;
  const held = rules.blueOnlyBlocks
    ? [red]
    : rules.bansUnion && rules.countsUnion
      ? [red | blue]
      : [red, blue];
  const twins = twinsOf([...held, free & ~dead], rules.vertices);
  /** @type {Map<number | string, Move[]>} */
  const classes = new Map();
  for (const move of rules.legalMoves(state)) {
    const kind = move === null ? "end" : has(dead, move) ? "dead" : kindOf(twins, move);
    if (!classes.get(kind)?.push(move)) classes.set(kind, [move]);
  }
  const isWasted = (/** @type {Move[]} */ [move]) => Number(move !== null && has(dead, move));
  return [...classes.values()].sort((a, b) => isWasted(a) - isWasted(b));
}
