// Why a move is made: what it does on the board, and what the proof goes on to do with it.

import { cellsOf, certain, has, isSubset, pullBack, setOf, sizeOf } from "../game/cells.js";
import { threatsOf } from "../game/outlook.js";
import { opponent } from "../game/rules.js";
import { followUps } from "../strategy/plans.js";
import { effectsOf } from "./effects.js";
import {
  PRONOUNS,
  anyOf,
  cellNames,
  cellWord,
  plural,
  sentences,
  series,
  setName,
  targetNoun,
} from "./names.js";

/** @import { Ply } from "../strategy/match.js" */
/** @import { Proof } from "../strategy/proof.js" */

/** The cells that a plan needs are named if there are no more than this. */
const MAX_NAMED = 8;

/** @type {WeakMap<Ply, { effect: string, purpose: string }>} */
const knownReasons = new WeakMap();

/** @param {Ply} ply */
export function reasonFor(ply) {
  const { side, move: cell, before, after, choice } = ply;
  const { rules } = before.proof;
  if (cell === null) return { effect: "", purpose: "" };
  const reason = knownReasons.get(ply) ?? {
    effect: effectsOf({ rules, side, cell, before: before.state, after }),
    purpose: (choice && !rules.isOver(after) && purposeOf(ply, choice, cell)) || "",
  };
  knownReasons.set(ply, reason);
  return reason;
}

/** What a side's strategy does in every case, as in "reaches 18". @param {Proof} proof @param {Side} side */
export function aimOf({ rules, bounds }, side) {
  if (!rules.hasScore) return rules.isStrong && side === "blue" ? "avoids a loss" : "wins";
  return side === "red" ? `reaches ${bounds.red}` : `holds the score to ${bounds.blue}`;
}

/** @param {Ply} ply @param {Choice} choice @param {number} cell */
function purposeOf({ side, before, after }, { ground, view }, cell) {
  const { proof, state } = before;
  const { rules, bounds } = proof;
  const other = rules.game.roles[opponent(side)];
  const [word, { he }] = [cellWord(rules), PRONOUNS[side]];
  const aim = aimOf(proof, side);
  if (side === "red" && rules.hasScore && rules.result(after) >= bounds.red) {
    return rules.result(state) < bounds.red ? `That secures the promised ${bounds.red}.` : "";
  }
  const endsTurn = rules.mover(after.clock) !== side;
  const onward = endsTurn && `Whatever ${other} does next, ${he} has an answer that still ${aim}.`;
  switch (ground) {
    case "plan": {
      const next = followUps(proof, certain(view));
      const step = proof.steps[certain(view).step];
      const needed = pullBack(certain(view).map, "zone" in step ? step.zone : 0n) & after.free;
      const isFew = needed !== next && needed !== after.free && sizeOf(needed) <= MAX_NAMED;
      if (next === 0n || !isSubset(next, after.free)) return onward;
      return sentences(
        `Whatever ${other} takes now, he has an answer that still ${aim}. Which one depends on her move: it is ${anyOf(rules, cellsOf(next), "one")}.`,
        isFew && `For that he needs no ${word}s but ${series(cellNames(rules, needed))}.`,
      );
    }
    case "free zone":
      return `From here he simply takes the best of some ${word}s that are legal in any combination. There are enough of them that he ${aim}, whichever ${other} takes.`;
    case "pairing": {
      const { reason } = proof.get("relevance refutation", certain(view).step);
      const pairs = ("pairs" in reason ? reason.pairs : []).map((pair) =>
        pullBack(certain(view).map, setOf(pair)),
      );
      const pair = pairs.find((cells) => has(cells, cell) && cells & state.red);
      const which = rules.hasScore
        ? `all but a few of the open ${plural(targetNoun(rules))} contain`
        : `every open ${targetNoun(rules)} contains`;
      const names = series(
        pairs.filter((cells) => cells & state.free).map((cells) => setName(rules, cells)),
        "and",
        7,
      );
      return `It is the partner of his ${pair ? cellNames(rules, pair & state.red) : word}: she keeps him from getting both of a pair, since ${which} one. The pairs are ${names}.`;
    }
    case "potential":
      return `Give each ${targetNoun(rules)} that he can still complete the weight 1, and divide it by ${1 + rules.game.bias.blue} for each ${word} that he lacks. This ${word} lies in the greatest total weight. By that rule, of Erdős and Selfridge, she ${aim}.`;
    case "parity":
      return `This ${word} would stay legal whatever happens, and such ${word}s are claimed in pairs so that the turn order is kept.`;
    case "settled":
    case "spare":
      // The proof may have set aside all the other cells, and then a block is no free choice.
      if (threatsOf(rules, state, opponent(side)).has(cell)) return onward;
      return `Any ${word} that still matters would do here: ${he} still ${aim}.`;
    default:
      return onward;
  }
}
