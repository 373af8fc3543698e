// Play that needs no further steps: spare moves, the potential, and settled positions.

import { best, cellsOf, has, isSubset, sizeOf } from "../game/cells.js";

/** @import { Rules } from "../game/rules.js" */

/** A strategy that looks only at the position.
 * @param {(state: State) => Omit<Choice, "next">} choose @returns {Strategy} */
export function positional(choose) {
  /** @type {Strategy} */
  const next = { choose: (state) => ({ ...choose(state), next }), answer: () => next };
  return next;
}

/** A sensible move where the proof leaves the choice open. The reach fact asks only that it be
 * in play, that a turn end when it may, and that a race be won at once if it can be.
 * @param {Rules} rules @param {State} state @returns {Move} */
export function spareMove(rules, state) {
  if (rules.isLegal(state, null)) return null;
  const isRed = rules.mover(state.clock) === "red";
  const legal = rules.legalCells(state);
  if (rules.isRace && !isRed) {
    const win = legal.find((cell) => rules.blueTargets.completed(state.blue, cell));
    if (win !== undefined) return win;
  }
  const inPlay = rules.inPlay(state);
  const useful = legal.filter((cell) => has(inPlay, cell));
  const sign = rules.isAvoidance || (rules.countsUnion && !isRed) ? -1 : 1;
  const held = rules.isStrong && rules.isAvoidance && !isRed ? state.blue : rules.scored(state);
  const gain = (/** @type {number} */ cell) => rules.targets.through(held, cell);
  return best(useful.length > 0 ? useful : legal, (cell) => sign * gain(cell).length);
}

/** @param {Rules} rules @param {Ground} ground @param {View} [view] */
export const sparePlay = (rules, ground = "spare", view = undefined) =>
  positional((state) => ({ move: spareMove(rules, state), ground, view }));

/** Blue claims a heaviest cell (the potential fact).
 * @param {Rules} rules @param {() => Cells[]} list what each target misses now @param {View} [view] */
export function potentialPlay(rules, list, view) {
  /** @type {Cells[] | undefined} */
  let targets;
  return positional((state) => {
    const weights = new Float64Array(rules.game.cells.length);
    for (const target of (targets ??= list())) {
      if (!isSubset(target, state.red | state.free)) continue;
      const missing = cellsOf(target & state.free);
      for (const cell of missing) weights[cell] += (1 + rules.game.bias.blue) ** -missing.length;
    }
    const heavy = rules.legalCells(state).filter((cell) => weights[cell] > 0);
    if (heavy.length === 0) return { move: spareMove(rules, state), ground: "spare" };
    return { move: best(heavy, (cell) => weights[cell]), ground: "potential", view };
  });
}

/** Play from a position whose bound holds without a move being looked at.
 * @param {Rules} rules @param {Side} side @param {State} origin @returns {Strategy} */
export function settledPlay(rules, side, origin) {
  const spare = sparePlay(rules, "settled");
  const isSharedBan = rules.bansUnion && !rules.countsUnion;
  if (side === "red" || !(rules.blueOnlyBlocks || rules.isRace || isSharedBan)) return spare;
  const winsAtOnce =
    rules.isRace &&
    rules.mover(origin.clock) === "blue" &&
    rules.legalCells(origin).some((cell) => rules.blueTargets.completed(origin.blue, cell));
  if (winsAtOnce) return spare;
  return potentialPlay(rules, () => {
    const open = rules.inPlay(origin);
    const claims = rules.claimsLeft(origin.clock, sizeOf(open));
    const missing = rules.targets.inside(open, origin.red).map((target) => target & open);
    return missing.filter((cells) => sizeOf(cells) <= claims);
  });
}

/** Blue first claims what she lacks of a core, and then goes on with `then`.
 * @param {Cells} core @param {View} view @param {Strategy} then @returns {Strategy} */
export function completing(core, view, then) {
  /** @type {Strategy} */
  const next = {
    choose(state) {
      const [move] = cellsOf(core & state.free);
      return move === undefined ? then.choose(state) : { move, ground: "core", view, next };
    },
    answer: then.answer,
  };
  return next;
}

/** Blue's spare claims, until Red's move decides how she goes on.
 * @param {Rules} rules @param {(state: State, cell: number) => Strategy} after @returns {Strategy} */
export function awaiting(rules, after) {
  /** @type {Strategy} */
  const next = {
    choose: (state) => ({ move: spareMove(rules, state), ground: "spare", next }),
    answer: (state, move) => (move === null ? next : after(state, move)),
  };
  return next;
}
