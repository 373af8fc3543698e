// Play by relevance-zone lemmas and their images (the relevance-zone lemma and automorphism facts).

import { certain, has, image, isSubset, pullBack } from "../game/cells.js";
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
 * @param {Proof} proof @param {StepNumber[]} plans @param {CellMap} map @returns {Strategy} */
export function relevancePlanPlay(proof, plans, map) {
  if (plans.length === 0) return sparePlay(proof.rules, "settled");
  /** @type {Strategy} */
  const strategy = {
    choose(state) {
      const usable = state.red | state.free;
      const isIntact = (/** @type {View} */ view) =>
        isSubset(BigInt(proof.get("relevance plan", view.step).zone), image(view.map, usable));
      const view = certain(plans.map((step) => proof.original({ step, map })).find(isIntact));
      const plan = proof.get("relevance plan", view.step);
      const next = relevancePlanPlay(proof, plan.plans, view.map);
      const move = plan.cell === null ? null : view.map.indexOf(plan.cell);
      if (move === null || has(state.red, move)) return next.choose(state);
      return { move, ground: "plan", view, memory: "", next };
    },
    answer: () => strategy,
  };
  return strategy;
}

/** @param {Proof} proof @param {View} cited @returns {Strategy} */
export function relevanceRefutationPlay(proof, cited) {
  const view = proof.original(cited);
  return completing(proof.core(view), view, behindCore(proof, view));
}

/** @param {Proof} proof @param {View} view @returns {Strategy} */
function behindCore(proof, view) {
  const { rules } = proof;
  const { map } = view;
  const { zone, reason } = proof.get("relevance refutation", view.step);
  switch (reason.by) {
    case "replies":
      return awaiting(rules, (_, cell) => {
        const isMissed = (/** @type {View} */ reply) =>
          !has(BigInt(proof.get("relevance refutation", reply.step).zone), reply.map[cell]);
        const replies = reason.steps.map((step) => proof.original({ step, map }));
        return relevanceRefutationPlay(proof, certain(replies.find(isMissed)));
      });
    case "pairing": {
      const pairs = reason.pairs.map((pair) => pair.map((cell) => map.indexOf(cell)));
      return positional((state) => {
        for (const [a, b] of pairs.flatMap((pair) => [pair, pair.toReversed()])) {
          if (has(state.red, a) && has(state.free, b)) return { move: b, ground: "pairing", view };
        }
        return { move: spareMove(rules, state), ground: "spare" };
      });
    }
    case "potential": {
      const targets = () => rules.targets.inside(rules.board & ~proof.core(view));
      const guarded = pullBack(map, zone);
      return potentialPlay(rules, () => targets().map((target) => target & guarded), view);
    }
  }
}
