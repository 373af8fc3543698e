// Red's play by plans.

import {
  best,
  cellsOf,
  certain,
  claimedBy,
  image,
  inverse,
  pullBack,
  sizeOf,
} from "../game/cells.js";
import { sparePlay } from "./tactics.js";

/** @import { Proof } from "./proof.js" */

/** Red waits for Blue's claims, and then follows a plan that they have not spoiled.
 * @param {Proof} proof @param {StepNumber[]} plans @param {CellMap} map @returns {Strategy} */
export function planPlay(proof, plans, map) {
  /** @type {Strategy} */
  const strategy = {
    choose: (state) => followPlan(proof, intactPlan(proof, plans, map, state.free), state),
    answer: () => strategy,
  };
  return strategy;
}

/** A plan withstands as many claims in its zone as it waits for. So one that is touched no more
 * often cites another such plan, and the descent ends at an untouched plan that does not wait.
 * @param {Proof} proof @param {StepNumber[]} plans @param {CellMap} map @param {Cells} free
 * @returns {View} */
function intactPlan(proof, plans, map, free) {
  const taken = ~image(map, free);
  const isIntact = (/** @type {StepNumber} */ step) =>
    sizeOf(BigInt(proof.get("plan", step).zone) & taken) <= withstands(proof, step);
  const view = proof.original({ step: certain(plans.find(isIntact)), map });
  const { reason } = proof.get("plan", view.step);
  return reason.by === "waiting" ? intactPlan(proof, reason.plans, view.map, free) : view;
}

/** @param {Proof} proof @param {StepNumber} step @returns {number} */
function withstands(proof, step) {
  const { reason } = proof.get("plan", step);
  if (reason.by === "image") return withstands(proof, reason.step);
  return reason.by === "waiting" ? reason.claims : 0;
}

/** @param {Proof} proof @param {View} view @param {State} state @returns {Choice} */
function followPlan(proof, view, state) {
  const { least, reason } = proof.get("plan", view.step);
  if (reason.by !== "move") return freeZonePlay(proof, view).choose(state);
  const next =
    proof.gain(reason.link) >= least
      ? sparePlay(proof.rules, "settled")
      : planPlay(proof, reason.plans, proof.across(view.map, reason.link));
  return { move: proof.moveOf(view.map, reason.link), ground: "plan", view, memory: "", next };
}

/** Red takes the best cell left, by what each completed at the start (the free zone fact).
 * @param {Proof} proof @param {View} view @returns {Strategy} */
function freeZonePlay(proof, view) {
  const { rules } = proof;
  const plan = proof.get("plan", view.step);
  const red = pullBack(view.map, proof.get("arena", plan.arena).red);
  const back = inverse(view.map);
  /** @type {Strategy} */
  const next = {
    choose(state) {
      const left = BigInt(plan.zone) & image(view.map, state.free);
      if (left === 0n) return sparePlay(rules, "settled").choose(state);
      const cells = cellsOf(left).map((cell) => back[cell]);
      const move = best(cells, (cell) => rules.targets.through(red, cell).length);
      return { move, ground: "free zone", view, memory: String(left), next };
    },
    answer: () => next,
  };
  return next;
}

/** The moves of which one follows a plan's own, whatever Blue claims. None if they are not fixed.
 * @param {Proof} proof @param {View} view */
export function followUps(proof, view) {
  const step = proof.steps[view.step];
  /** @param {StepNumber[]} plans @param {CellMap} map @returns {Move[]} */
  const firstMoves = (plans, map) =>
    plans.flatMap((number) => {
      const original = proof.original({ step: number, map });
      const cited = proof.steps[original.step];
      if (cited.kind === "relevance plan")
        return [cited.cell === null ? null : original.map.indexOf(cited.cell)];
      const { reason } = proof.get("plan", original.step);
      if (reason.by === "waiting") return firstMoves(reason.plans, original.map);
      return [reason.by === "move" ? proof.moveOf(original.map, reason.link) : null];
    });
  const moves =
    step.kind === "plan" && step.reason.by === "move"
      ? firstMoves(step.reason.plans, proof.across(view.map, step.reason.link))
      : firstMoves(step.kind === "relevance plan" ? step.plans : [], view.map);
  return moves.includes(null) ? 0n : claimedBy(moves);
}
