// One case of a strategy as a sentence: "If she takes one of these, he takes that, and has so many."

import { claimedBy, sizeOf } from "../game/cells.js";
import { barredCells } from "../game/outlook.js";
import { opponent } from "../game/rules.js";
import {
  PRONOUNS,
  capital,
  cellCount,
  cellWord,
  moveName,
  plural,
  sentences,
  series,
  takes,
  targetCount,
} from "./names.js";
import { reasonFor } from "./reasons.js";
import { outcome } from "./standing.js";

/** @import { Rules } from "../game/rules.js" */
/** @import { Case } from "../strategy/cases.js" */
/** @import { Match } from "../strategy/match.js" */

/** @param {Rules} rules @param {Move[]} moves */
export const optionName = (rules, moves) => moves.map((move) => moveName(rules, move)).join(" & ");

/** @param {Match} match with the opponent to move @param {Side} side @param {Case} found */
export function caseWords(match, side, found) {
  const { options, reply } = found;
  const { rules } = match.proof;
  const { roles } = rules.game;
  const other = opponent(side);
  const [{ moves, after }] = options;
  const names = series(
    options.map((option) => optionName(rules, option.moves)),
    "or",
    6,
  );
  const condition = `If ${roles[other]} ${moves[0] === null ? takes(rules, moves, other) : `takes ${names}`},`;

  const score = rules.hasScore ? rules.result(after.state) : undefined;
  const isOwn = side === "red" && !rules.countsUnion && reply.length > 0;
  const total =
    score === undefined
      ? ""
      : `, and ${isOwn ? `has ${targetCount(rules, score)}` : `the score is ${score}`}`;
  const unanswered = after.mover ? `it is still ${PRONOUNS[other].his} turn` : "that ends the game";
  const answer = sentences(
    `${reply.length > 0 ? `${roles[side]} ${takes(rules, reply, side)}` : unanswered}${total}.`,
    !after.mover && reply.length > 0 && "The game is over.",
    !after.mover && !rules.hasScore && `${capital(outcome(rules, after.state))}.`,
  );

  const replies =
    reply.length > 0
      ? after.plies().slice(-reply.length)
      : after.mover
        ? []
        : after.plies().slice(-1);
  const why = sentences(...replies.map((ply) => reasonFor(ply).effect));
  const reason =
    why && `Why${options.length > 1 ? `, in the case of ${optionName(rules, moves)}` : ""}: ${why}`;
  return { condition, answer, reason, coverage: coverageWords(match, found) };
}

/** What a case covers besides the moves that it names. @param {Match} match @param {Case} found */
function coverageWords({ proof: { rules }, state }, { options, covered }) {
  if (options[0].moves.length > 1) {
    return rules.vertices > 0 || !rules.forbidden.isEmpty
      ? `Not listed are the turns that differ only ${rules.vertices > 0 ? "by renaming vertices, or " : ""}in ${plural(cellWord(rules))} that ${rules.game.roles.red} could not use.`
      : "";
  }
  const more = covered & ~claimedBy(options.flatMap(({ moves }) => moves));
  const wasted = rules.blueOnlyBlocks ? more & barredCells(rules, state, "red") : 0n;
  const [alike, useless] = [sizeOf(more & ~wasted), sizeOf(wasted)];
  const others = [
    ...(alike > 0 ? [`${cellCount(rules, alike)} by symmetry`] : []),
    ...(useless > 0
      ? [`${cellCount(rules, useless)} that ${rules.game.roles.red} could not use anyway`]
      : []),
  ];
  return more === 0n ? "" : `This also covers ${series(others)}.`;
}
