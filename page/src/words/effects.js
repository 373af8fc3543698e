// What a claim does on the board, in terms that a reader can check by looking.

import { adjacency, best, bit, cellsOf, degree, ends, setOf, sizeOf } from "../game/cells.js";
import { Catalogue } from "../game/components.js";
import { alikeMoves, barredCells, holding, threatsOf, wholeTarget } from "../game/outlook.js";
import { opponent } from "../game/rules.js";
import {
  PRONOUNS,
  anyOf,
  cellCount,
  cellWord,
  counted,
  forbiddenNoun,
  moveName,
  sentences,
  series,
  setName,
  targetCount,
  targetNoun,
  withArticle,
} from "./names.js";

/** @import { Rules } from "../game/rules.js" */
/** @typedef {{ rules: Rules, side: Side, cell: number, before: State, after: State }} Claim */

/** Counting the targets through a cell stops here. */
const MAX_COUNTED = 500;

/** @param {Claim} claim */
export function effectsOf(claim) {
  const { rules, before } = claim;
  const [alike, ...others] = alikeMoves(rules, before);
  const choice =
    others.length === 0 &&
    (alike.length > 1
      ? `${alike.length > 2 ? `All ${alike.length}` : "Both"} choices are alike by symmetry.`
      : "It is the only legal move.");
  if (rules.isLastMove)
    return sentences(choice, shapeEffect(claim), banEffect(claim), parityEffect(claim));
  if (rules.isAvoidance) return sentences(choice, avoidanceEffect(claim));
  if (!rules.hasScore) {
    const effect =
      raceEffect(claim) || openEffect(claim) || "It makes no new threat, and stops none.";
    return sentences(choice, claim.side === "red" && shapeEffect(claim), effect, banEffect(claim));
  }
  const scores = claim.side === "red" || rules.countsUnion;
  return sentences(choice, scores ? scoringEffect(claim) : blockingEffect(claim), banEffect(claim));
}

/** Where Red's next claim would score most. @param {Rules} rules @param {State} state */
function bestGain(rules, state) {
  const threats = [...threatsOf(rules, state, "red")];
  const gain = threats.reduce((most, [, completed]) => Math.max(most, completed.length), 0);
  const cells = threats.flatMap(([cell, completed]) => (completed.length === gain ? [cell] : []));
  return { gain, cells };
}

/** What an edge builds, if that has a name. @param {Claim} claim */
function shapeEffect({ rules, side, cell, before, after }) {
  const cells = rules.scored(after);
  if (rules.vertices === 0 || cells === bit(cell)) return "";
  const neighbours = adjacency(cellsOf(cells).map(ends), rules.vertices);
  const reached = new Set(ends(cell));
  for (const u of reached) neighbours[u].forEach((v) => reached.add(v));
  if (reached.size === 2) return "It starts a new component.";
  const inside = setOf(cellsOf(cells).filter((other) => reached.has(ends(other)[0])));
  const [{ name, type }] = new Catalogue().components(inside, rules.vertices);
  if (type !== undefined) return "";
  const hub = best(ends(cell), (v) => neighbours[v].length);
  const isLeaf = ends(cell).some((v) => neighbours[v].length === 1);
  const blocked = degree(before[opponent(side)], hub);
  const rival = rules.countsUnion
    ? ""
    : `, where ${rules.game.roles.blue} has ${counted(blocked, "edge")}`;
  const how = isLeaf
    ? `adds a leaf at vertex ${rules.game.labels[hub]}${rival}, and makes`
    : "makes";
  return `It ${how} ${withArticle(name)}.`;
}

/** @param {Claim} claim */
function scoringEffect(claim) {
  const { rules, side, cell, before, after } = claim;
  const gain = rules.targets.through(rules.scored(before), cell).length;
  const next = bestGain(rules, after);
  const onlyCounts = "name" in rules.game.targets && targetNoun(rules) === "edge";
  const prospect = rules.countsUnion ? "The next claim can add up to" : "Next he threatens to add";
  return sentences(
    shapeEffect(claim),
    gain > 0 &&
      (onlyCounts
        ? `The score rises to ${rules.result(after)}.`
        : `It completes ${targetCount(rules, gain)}, so the score is ${rules.result(after)}.`),
    gain === 0 &&
      (side === "red"
        ? sentences("It scores nothing yet.", next.gain === 0 && openEffect(claim))
        : "It adds nothing to the score."),
    next.gain > 0 && !onlyCounts && `${prospect} ${next.gain}, with ${anyOf(rules, next.cells)}.`,
  );
}

/** @param {Claim} claim */
function blockingEffect(claim) {
  const { rules, cell, before, after } = claim;
  const { roles, labels } = rules.game;
  if (rules.breach(before, "red", cell)) return `${roles.red} could not have claimed it anyway.`;
  const denied = rules.targets.through(before.red, cell).length;
  const denial =
    denied > 0
      ? `${moveName(rules, cell)} would have added ${denied} to ${roles.red}'s score.`
      : openEffect(claim);
  if (rules.vertices === 0) return denial;
  const usable = rules.inPlay(after);
  const hub = best(ends(cell), (v) => degree(before.red, v));
  const room =
    degree(before.red, hub) > 0
      ? `It leaves him ${cellCount(rules, degree(usable, hub), "legal")} at vertex ${labels[hub]}, where he has ${counted(degree(before.red, hub), "edge")}.`
      : `It touches none of ${roles.red}'s edges, and leaves him ${cellCount(rules, sizeOf(usable), "legal")}.`;
  return sentences(denial, room);
}

/** The wins, blocks and threats of a game in which a whole target wins. @param {Claim} claim */
function raceEffect({ rules, side, cell, before, after }) {
  const noun = targetNoun(rules);
  const won = wholeTarget(rules, after, side);
  if (won) return `It completes the ${noun} ${setName(rules, won)}.`;
  const other = opponent(side);
  const [stopped] = threatsOf(rules, before, other).get(cell) ?? [];
  const earlier = threatsOf(rules, before, side);
  const threats = [...threatsOf(rules, after, side)];
  const shown = threats.map(([at, [set]]) => `${moveName(rules, at)} for ${setName(rules, set)}`);
  const blocks = rules.mover(after.clock) === other ? rules.due(after.clock) : 0;
  const tooMany =
    blocks > 0 && threats.length > blocks
      ? ` ${rules.game.roles[other]} can block only ${blocks} of these.`
      : "";
  return sentences(
    stopped !== undefined &&
      `It stops ${rules.game.roles[other]} from completing ${setName(rules, stopped)}.`,
    threats.length > earlier.size &&
      `It threatens to win with ${series(shown, "or", 4)}.${tooMany}`,
  );
}

/** How many targets that can still be completed a claim advances, or blocks. @param {Claim} claim */
function openEffect({ rules, side, cell, before }) {
  if (rules.vertices > 0 && !rules.forbidden.isEmpty) return "";
  /** @param {Side} owner @param {number} at */
  const through = (owner, at) =>
    rules.targetsOf(owner).through(holding(rules, before, owner) | before.free, at, MAX_COUNTED)
      .length;
  const { roles } = rules.game;
  /** @param {Side} owner */
  function share(owner) {
    const count = through(owner, cell);
    const isMost =
      count > 0 &&
      count < MAX_COUNTED &&
      rules.vertices === 0 &&
      cellsOf(before.free).every((at) => through(owner, at) <= count);
    const amount = sentences(count === MAX_COUNTED && "at least", targetCount(rules, count));
    return `${amount} still open to ${roles[owner]}${isMost ? `, as many as any ${cellWord(rules)} does` : ""}.`;
  }
  return sentences(
    (side === "red" || rules.isRace) && `It lies in ${share(side)}`,
    (side === "blue" || rules.isRace) && `It blocks ${share(opponent(side))}`,
  );
}

/** @param {Claim} claim */
function avoidanceEffect({ rules, side, cell, before, after }) {
  const avoider = rules.isStrong ? side : "red";
  const [name, noun] = [rules.game.roles[avoider], targetNoun(rules)];
  const completed = rules.targets.completed(before[avoider], cell);
  if (completed && side === avoider)
    return `It completes the ${noun} ${setName(rules, completed)}.`;
  const unsafe = cellsOf(after.free).filter((at) =>
    rules.targets.completed(after[avoider], at),
  ).length;
  const own =
    side === avoider
      ? `It is safe: it completes no ${noun}.`
      : completed
        ? `${name} could not have claimed it safely anyway.`
        : `It takes a safe ${cellWord(rules)} away from ${name}.`;
  const left = `That leaves ${PRONOUNS[avoider].him} ${cellCount(rules, sizeOf(after.free) - unsafe, "safe")}, and ${unsafe} that would lose.`;
  return sentences(own, after.free !== 0n && left);
}

/** @param {Claim} claim */
function banEffect({ rules, side, before, after }) {
  const barred = sizeOf(barredCells(rules, after, side) & ~barredCells(rules, before, side));
  if (barred === 0) return "";
  const whom = rules.bansUnion ? "" : ` for ${PRONOUNS[side].him}`;
  return `It rules out ${cellCount(rules, barred, "free")}${whom}, which would now complete ${withArticle(forbiddenNoun(rules))}.`;
}

/** @param {Claim} claim */
function parityEffect({ rules, after }) {
  const legal = rules.inPlay(after);
  const isFixed = legal !== 0n && !rules.forbidden.occursIn(legal, after.red | after.blue);
  const fixed = isFixed
    ? " None of them can become illegal, so exactly that many moves remain."
    : "";
  return `It leaves ${cellCount(rules, sizeOf(legal), "legal")}.${fixed}`;
}
