// Play by relevance-zone lemmas (the relevance-zone lemma fact). They need no relabelling.

import { certain, has, isSubset } from "../game/cells.js";
import {
  awaiting,
  completing,
  positional,
  potentialPlay,
  spareMove,
  sparePlay,
} from "./tactics.js";

/** @import { Proof } from "./proof.js" */

/** Red follows one of the plans whose zone Blue has not touched.
 * @param {Proof} proof @param {StepNumber[]} plans @returns {Strategy} */
export function relevancePlanPlay(proof, plans) {
  if (plans.length === 0) return sparePlay(proof.rules, "settled");
  /** @type {Strategy} */
  const strategy = {
    choose(state) {
      const isIntact = (/** @type {StepNumber} */ step) =>
        isSubset(BigInt(proof.get("relevance plan", step).zone), state.red | state.free);
      const step = certain(plans.find(isIntact));
      const plan = proof.get("relevance plan", step);
      const next = relevancePlanPlay(proof, plan.plans);
      if (plan.cell === null || has(state.red, plan.cell)) return next.choose(state);
      const view = { step, map: proof.identity };
      return { move: plan.cell, ground: "plan", view, memory: "", next };
    },
    answer: () => strategy,
  };
  return strategy;
}

/** @param {Proof} proof @param {StepNumber} step @returns {Strategy} */
export function relevanceRefutationPlay(proof, step) {
  const view = { step, map: proof.identity };
  return completing(proof.core(view), view, behindCore(proof, view));
}

/** @param {Proof} proof @param {View} view @returns {Strategy} */
function behindCore(proof, view) {
  const { rules } = proof;
  const { zone, core, reason } = proof.get("relevance refutation", view.step);
  switch (reason.by) {
    case "replies":
      return awaiting(rules, (_, cell) => {
        const isMissed = (/** @type {StepNumber} */ step) =>
          !has(BigInt(proof.get("relevance refutation", step).zone), cell);
        return relevanceRefutationPlay(proof, certain(reason.steps.find(isMissed)));
      });
    case "pairing":
      return positional((state) => {
        for (const [a, b] of reason.pairs.flatMap((pair) => [pair, pair.toReversed()])) {
          if (has(state.red, a) && has(state.free, b)) return { move: b, ground: "pairing", view };
        }
        return { move: spareMove(rules, state), ground: "spare" };
      });
    case "potential": {
      const targets = () => rules.targets.inside(rules.board & ~BigInt(core));
      return potentialPlay(rules, () => targets().map((target) => target & BigInt(zone)), view);
    }
  }
}
