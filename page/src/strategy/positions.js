// Play by position steps. A cited position is an imagined game: relabelled, and perhaps without
// some cells that no longer matter. Each citation adds one such game inside the last.

import { certain, has, relabelled, sizeOf, swapped } from "../game/cells.js";
import { kindOf, twinSwap, twinsOf } from "../game/twins.js";
import { planPlay } from "./plans.js";
import { refutationPlay } from "./refutations.js";
import { settledPlay, spareMove, sparePlay } from "./tactics.js";
import { relevancePlanPlay, relevanceRefutationPlay } from "./relevance.js";

/** @import { Rules } from "../game/rules.js" */
/** @import { Proof } from "./proof.js" */

/** The strategy of the side that a position step favours.
 * @param {Proof} proof @param {View} view @returns {Strategy} */
export function positionPlay(proof, { step, map }) {
  return imagining(proof.rules, map, proof.state(step), reasonPlay(proof, step));
}

/** Plays `inner` in an imagined position. A claim that is not possible there is imagined as
 * another one (the spare cell and idle cell facts).
 * @param {Rules} rules @param {CellMap} map @param {State} imagined @param {Strategy} inner
 * @returns {Strategy} */
function imagining(rules, map, imagined, inner) {
  if (!rules.canMove(imagined)) return sparePlay(rules, "settled");
  // Free cells that the imagined position does not have free, and that are in play, are sure cells:
  // each is answered with another (the sure cell fact).
  const sureCells = (/** @type {State} */ state) =>
    rules.bansUnion ? rules.legalCells(state).filter((cell) => !has(imagined.free, map[cell])) : [];
  /** @type {Strategy} */
  const strategy = {
    choose(state) {
      const sure = sureCells(state);
      if (sure.length % 2 === 1) return { move: sure[0], ground: "parity", next: strategy };
      const { move, view, next, ...rest } = inner.choose(imagined);
      const real = move === null ? null : map.indexOf(move);
      return {
        ...rest,
        // Blue may imagine cells free that she holds, and then has a claim to spare.
        move: rules.isLegal(state, real) ? real : spareMove(rules, state),
        view: view && { step: view.step, map: map.map((cell) => view.map[cell]) },
        next: imagining(rules, map, rules.play(imagined, move), next),
      };
    },
    answer(state, real) {
      if (real !== null && sureCells(state).includes(real)) return strategy;
      const mapped = real === null ? null : map[real];
      const move = rules.isLegal(imagined, mapped) ? mapped : rules.legalCells(imagined)[0];
      return imagining(rules, map, rules.play(imagined, move), inner.answer(imagined, move));
    },
  };
  return strategy;
}

/** @param {Proof} proof @param {StepNumber} step @returns {Strategy} */
function reasonPlay(proof, step) {
  const { rules, identity } = proof;
  const { side, bound, reason } = proof.get("position", step);
  switch (reason.by) {
    case "settled":
      return settledPlay(rules, side, proof.state(step));
    case "same":
      return citedPlay(proof, reason.next, identity);
    case "moves":
      return movesPlay(proof, step, reason);
    case "plans":
      if (rules.result(proof.state(step)) >= bound) return sparePlay(rules, "settled");
      return planPlay(proof, reason.plans, proof.across(identity, reason.link));
    case "refutation":
      return refutationPlay(proof, { step: reason.step, map: proof.across(identity, reason.link) });
    case "relevance plans":
      return relevancePlanPlay(proof, reason.plans, identity);
    case "relevance refutation":
      return relevanceRefutationPlay(proof, { step: reason.step, map: identity });
  }
}

/** @param {Proof} proof @param {Citation} citation @param {CellMap} map */
const citedPlay = (proof, { step, images }, map) =>
  positionPlay(proof, { step, map: relabelled(map, images) });

/** @param {Proof} proof @param {StepNumber} step
 * @param {{ symmetries: number[][], branches: Branch[] }} moves @returns {Strategy} */
function movesPlay(proof, step, moves) {
  const { rules, identity } = proof;
  const [state, { side }] = [proof.state(step), proof.get("position", step)];
  /** @param {Branch} branch @param {CellMap} map */
  function along({ cell, next }, map) {
    if (next) return citedPlay(proof, next, map);
    const after = rules.play(state, cell);
    return imagining(rules, map, after, settledPlay(rules, side, after));
  }
  return {
    choose: () => ({
      move: moves.branches[0].cell,
      ground: "position",
      view: { step, map: identity },
      // Which idle cells were dropped on the way here still matters to the final shape.
      memory: rules.hasIdleCells ? undefined : "",
      next: along(moves.branches[0], identity),
    }),
    answer: (_, move) => along(...branchFor(proof, state, moves, move)),
  };
}

/** The listed branch that stands for a move, and a symmetry that takes the move to its cell.
 * @param {Proof} proof @param {State} state
 * @param {{ symmetries: number[][], branches: Branch[] }} moves @param {Move} move
 * @returns {[Branch, CellMap]} */
export function branchFor({ rules, identity }, state, { symmetries, branches }, move) {
  const listed = branches.find(({ cell }) => cell === move);
  if (listed || move === null) return [certain(listed), identity];

  const twins = twinsOf([state.red, state.blue, state.free], rules.vertices);
  const orbit = new Map([[move, identity]]);
  for (const [reached, map] of orbit) {
    const kind = kindOf(twins, reached);
    const branch = branches.find(({ cell }) => cell !== null && kindOf(twins, cell) === kind);
    if (branch) return [branch, relabelled(map, twinSwap(twins, reached, certain(branch.cell)))];
    for (const next of symmetries.map((images) => relabelled(map, images))) {
      if (!orbit.has(next[move])) orbit.set(next[move], next);
    }
  }
  // What is left is no better than some listed move, and is played as that (the dominance fact).
  const targets = possibleTargets(rules, state);
  const follows = (/** @type {number} */ a, /** @type {number} */ b) =>
    targets.every((target) => !has(target, a) || has(target, b));
  const isAsGood = (/** @type {Branch} */ { cell }) =>
    cell !== null && (rules.isAvoidance ? follows(cell, move) : follows(move, cell));
  const better = certain(branches.find(isAsGood));
  return [better, swapped(identity, move, certain(better.cell))];
}

/** The targets that either player can still complete. @param {Rules} rules @param {State} state */
function possibleTargets(rules, { red, blue, free, clock }) {
  const inTime = (/** @type {Side} */ side, /** @type {Cells[]} */ targets) => {
    const claims = rules.isMonotone ? Infinity : rules.claimsLeft(clock, sizeOf(free), side);
    return targets.filter((target) => sizeOf(target & free) <= claims);
  };
  const blues = rules.isStrong ? rules.blueTargets.inside(free, blue) : [];
  return [...inTime("red", rules.targets.inside(free, red)), ...inTime("blue", blues)];
}
