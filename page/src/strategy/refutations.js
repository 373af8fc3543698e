// Blue's play by refutations.

import { certain, has, image, inverse, relabelled, sizeOf } from "../game/cells.js";
import { kindOf, twinSwap, twinsOf } from "../game/twins.js";
import { awaiting, completing, potentialPlay, sparePlay } from "./tactics.js";

/** @import { Proof } from "./proof.js" */

/** Blue completes the core, and then answers Red's next move.
 * @param {Proof} proof @param {View} cited @returns {Strategy} */
export function refutationPlay(proof, cited) {
  const view = proof.original(cited);
  const { arena, reason } = proof.get("refutation", view.step);
  if (reason.by !== "moves") {
    return completing(proof.core(view), view, sparePlay(proof.rules, "settled", view));
  }
  const open = BigInt(proof.get("arena", arena).open);
  /** @type {Strategy} */
  const waiting = awaiting(proof.rules, (_, cell) =>
    // A cell that a link has dropped is a pass of Red's (the link fact).
    has(open, view.map[cell]) ? replyTo(proof, view, reason.answers, view.map[cell]) : waiting,
  );
  return completing(proof.core(view), view, waiting);
}

/** The twins by which a refutation's listed moves stand for others.
 * @param {Proof} proof @param {StepNumber} step */
export function refutationTwins(proof, step) {
  const { arena, core } = proof.get("refutation", step);
  const { red, open } = proof.get("arena", arena);
  return twinsOf([red, open, core].map(BigInt), proof.rules.vertices);
}

/** @param {Proof} proof @param {View} view
 * @param {{ link: StepNumber, step: StepNumber | null }[]} answers
 * @param {number} cell Red's move, in the arena's labels */
function replyTo(proof, view, answers, cell) {
  const twins = refutationTwins(proof, view.step);
  const listed = (/** @type {StepNumber} */ link) => certain(proof.get("link", link).cell);
  const answer = answers.find(({ link }) => kindOf(twins, listed(link)) === kindOf(twins, cell));
  if (!answer) {
    const { arena } = proof.get("refutation", view.step);
    return potentialPlay(proof.rules, () => aliveTargets(proof, arena, view.map), view);
  }
  const swap = twinSwap(twins, cell, listed(answer.link));
  const map = proof.across(relabelled(view.map, swap), answer.link);
  if (answer.step !== null) return refutationPlay(proof, { step: answer.step, map });
  const { to } = proof.get("link", answer.link);
  return potentialPlay(proof.rules, () => aliveTargets(proof, to, map), view);
}

/** What the targets that are alive in an arena miss, in the labels that the map starts from.
 * @param {Proof} proof @param {StepNumber} number @param {CellMap} map */
function aliveTargets(proof, number, map) {
  const { targets, forbidden } = proof.rules;
  const arena = proof.get("arena", number);
  const [red, open, back] = [BigInt(arena.red), BigInt(arena.open), inverse(map)];
  return targets
    .inside(open, red)
    .map((target) => target & open)
    .filter((cells) => sizeOf(cells) <= (arena.rounds ?? Infinity))
    .filter((cells) => !forbidden.occursIn(cells, red))
    .map((cells) => image(back, cells));
}
