// Play for a side that the proof says nothing about.

import { best, certain, sizeOf } from "../game/cells.js";
import { threatsOf } from "../game/outlook.js";
import { SIDES, opponent } from "../game/rules.js";
import { spareMove } from "./tactics.js";

/** @import { Rules } from "../game/rules.js" */

/** Where a whole target wins: a win, else a block, else the cell in the most promising targets.
 * @param {Rules} rules @param {State} state @returns {Move} */
export function greedyMove(rules, state) {
  if (rules.hasScore || rules.isAvoidance || rules.isLastMove) return spareMove(rules, state);
  const side = certain(rules.mover(state.clock));
  const legal = rules.legalCells(state);
  const threats = [side, opponent(side)].flatMap((owner) => [
    ...threatsOf(rules, state, owner).keys(),
  ]);
  const urgent = threats.find((cell) => legal.includes(cell));
  if (urgent !== undefined) return urgent;
  if (rules.vertices > 0) return spareMove(rules, state);

  const owners = rules.isRace ? SIDES : SIDES.slice(0, 1);
  const weight = (/** @type {number} */ cell) =>
    owners
      .flatMap((owner) => rules.targetsOf(owner).through(state[owner] | state.free, cell))
      .reduce((sum, target) => sum + 2 ** -sizeOf(target & state.free), 0);
  return best(legal, weight);
}
