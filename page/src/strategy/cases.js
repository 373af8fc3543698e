// A strategy as cases: the opponent's moves in a real game, grouped by the reply that they get.

import { claimedBy, isSubset } from "../game/cells.js";
import { alikeMoves, winnerOf } from "../game/outlook.js";

/** @import { Rules } from "../game/rules.js" */
/** @import { Match } from "./match.js" */

/** Each option is some moves of the opponent's, and the game after the reply to them. `covered`
 * has the cells that the options begin with, and those that come to the same.
 * @typedef {{ options: { moves: Move[], after: Match }[], reply: Move[], covered: Cells }} Case */

/** A turn of several claims is one option, unless there would be more options than this. */
const MAX_WHOLE_TURNS = 600;

/** Whether the side has what its strategy promised, so that the proof ends here.
 * @param {Match} match @param {Side} side */
export function isSecured({ proof, state, mover }, side) {
  const { rules } = proof;
  if (!mover) return true;
  if (side === "red") return rules.hasScore && rules.result(state) >= proof.bounds.red;
  return isBlockedForGood(rules, state);
}

/** Whether Blue holds a cell of every listed target that is not whole.
 * @param {Rules} rules @param {State} state */
export function isBlockedForGood(rules, { red, blue }) {
  const isDecided = (/** @type {Cells} */ set) => (set & blue) !== 0n || isSubset(set, red);
  return (
    rules.vertices === 0 &&
    (rules.blueOnlyBlocks || rules.isRace) &&
    rules.targets.listed.every(isDecided)
  );
}

/** Yields between options, since there may be thousands.
 * @param {Match} match with the opponent to move @param {Side} side @returns {Generator<void, Case[]>} */
export function* casesOf(match, side) {
  const { rules } = match.proof;
  const due = rules.due(match.state.clock);
  const isWhole =
    !rules.isMonotone && alikeMoves(rules, match.state).length ** due <= MAX_WHOLE_TURNS;
  /** @type {Map<string, Case>} */
  const cases = new Map();
  const seen = new Set();
  for (const { moves, before, alike } of optionsOf(match, isWhole ? due : 1)) {
    const claimed = String(claimedBy(moves));
    if (seen.has(claimed)) continue;
    seen.add(claimed);
    const after = before.playTurn(side);
    const reply = after.moves().slice(before.plies().length);
    const standing = rules.hasScore
      ? rules.result(after.state)
      : after.mover || winnerOf(rules, after.state);
    const key = JSON.stringify([reply, standing, after.mover, moves[0] === null]);
    const found = cases.get(key) ?? { options: [], reply, covered: 0n };
    found.options.push({ moves, after });
    found.covered |= claimedBy(moves.length > 1 ? moves : alike);
    cases.set(key, found);
    yield;
  }
  return [...cases.values()];
}

/** The ways, up to symmetry, to make the next claims of a turn.
 * @param {Match} match @param {number} claims
 * @returns {Generator<{ moves: Move[], before: Match, alike: Move[] }>} */
function* optionsOf(match, claims) {
  for (const alike of alikeMoves(match.proof.rules, match.state)) {
    const before = match.play(alike[0]);
    const goesOn = claims > 1 && before.mover === match.mover;
    for (const rest of goesOn ? optionsOf(before, claims - 1) : [{ moves: [], before }]) {
      yield { moves: [alike[0], ...rest.moves], before: rest.before, alike };
    }
  }
}
