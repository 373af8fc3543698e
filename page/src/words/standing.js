// How a game stands: whose turn it is, or why it is over and who has won.

import { certain, has, sizeOf } from "../game/cells.js";
import { barredCells, wholeTarget, winnerOf } from "../game/outlook.js";
import { SIDES } from "../game/rules.js";
import { isBlockedForGood } from "../strategy/cases.js";
import {
  PRONOUNS,
  cellWord,
  counted,
  forbiddenNoun,
  moveName,
  sentences,
  setName,
  targetCount,
  targetNoun,
  withArticle,
} from "./names.js";

/** @import { Rules } from "../game/rules.js" */
/** @import { Match } from "../strategy/match.js" */

/** The score so far, or nothing in a game without one. @param {Rules} rules @param {State} state */
const scoreWords = (rules, state) =>
  rules.hasScore ? `Score so far: ${rules.result(state)}.` : "";

/** A heading and the details. @param {Match} match @param {Side} [reader] who is addressed as "you"
 * @returns {[string, string]} */
export function standing(match, reader) {
  const { proof, state, mover } = match;
  const { rules } = proof;
  if (!mover)
    return [
      `Game over: ${outcome(rules, state)}.`,
      sentences(endReason(rules, state), scoreVerdict(match)),
    ];
  const { roles, script } = rules.game;
  const { clock } = state;
  const due = Math.min(rules.due(clock), sizeOf(state.free));
  const claims =
    due === 0
      ? "claim more, or end the turn"
      : sentences(rules.isMonotone && "at least", counted(due, "claim"), "left in this turn");
  const who = mover === reader ? `Your turn, as ${roles[mover]}` : `${roles[mover]}'s turn`;
  const legal = rules.legalCells(state).length;
  const free = `Free ${cellWord(rules)}s: ${sizeOf(state.free)}`;
  const details = sentences(
    scoreWords(rules, state),
    legal < sizeOf(state.free) ? `${free}, with ${legal} of them legal.` : `${free}.`,
    "rounds" in clock &&
      clock.rounds !== null &&
      `${roles.red} has ${counted(clock.rounds, "turn")} left.`,
    "time" in clock &&
      `The game has ${counted(certain(script).turns.length - clock.time, "claim")} left.`,
    isBlockedForGood(rules, state) &&
      `${roles.red} can complete no ${rules.hasScore ? "further " : ""}${targetNoun(rules)}: each is blocked.`,
  );
  return [`${who}: ${claims}.`, details];
}

/** The result of a game that is over, as a clause. @param {Rules} rules @param {State} state */
export function outcome(rules, state) {
  if (rules.hasScore) return `the score is ${rules.result(state)}`;
  const winner = winnerOf(rules, state);
  return winner ? `${rules.game.roles[winner]} wins` : "a draw";
}

/** @param {Rules} rules @param {State} state */
function endReason(rules, state) {
  const { roles, rounds, script } = rules.game;
  const [cell, noun] = [cellWord(rules), targetNoun(rules)];
  const owner = SIDES.findLast((side) => wholeTarget(rules, state, side));
  if (owner)
    return `${roles[owner]} holds a whole ${noun}, marked on the board: ${setName(rules, wholeTarget(rules, state, owner))}.`;

  const mover = rules.mover(state.clock);
  const left = sizeOf(state.free);
  const banned = `${left > 1 ? `each of the ${left} free ${cell}s` : `the last free ${cell}`} would complete ${withArticle(forbiddenNoun(rules))}`;
  let why;
  if (left === 0) why = `Every ${cell} is claimed`;
  else if (mover === undefined) {
    why = script
      ? `All ${counted(script.turns.length, "claim")} of the game have been made`
      : `${roles.red} has ${rounds ? `had his ${counted(rounds, "turn")}` : "no turn"}`;
  } else if (barredCells(rules, state, rules.blueOnlyBlocks ? "red" : mover) !== state.free) {
    why = "None of the cells to which the first claim is limited is free";
  } else
    why = `${rules.blueOnlyBlocks ? `${roles.red} has no legal claim` : "No legal claim is left"}: ${banned}`;

  if (rules.hasScore) return `${why}.`;
  if (rules.isLastMove)
    return `${why}. It is ${roles[certain(mover)]}'s turn, so ${PRONOUNS[certain(mover)].he} loses.`;
  return `${why}, and ${rules.isStrong ? "neither player holds a" : `${roles.red} holds no`} whole ${noun}.`;
}

/** A game with a score has no winner, but one side may have done better than it could force.
 * @param {Match} match */
function scoreVerdict({ proof: { rules, bounds }, state }) {
  if (!rules.hasScore) return "";
  const { red, blue } = rules.game.roles;
  const score = rules.result(state);
  const total = `${rules.countsUnion ? "Together the players have" : `${red} has`} ${targetCount(rules, score)}`;
  if (score < bounds.red)
    return `${total}, ${bounds.red - score} fewer than ${red} can force, so ${blue} comes out ahead.`;
  if (score > bounds.blue)
    return `${total}, ${score - bounds.blue} more than ${blue} need allow, so ${red} comes out ahead.`;
  return `${total}, ${bounds.red === bounds.blue ? "which is the value of the game" : "within the proved bounds"}.`;
}

/** Why the mover may not claim a cell, or nothing if it is legal.
 * @param {Match} match @param {number} cell */
export function objection({ proof: { rules }, state, mover }, cell) {
  const name = moveName(rules, cell);
  const owner = SIDES.find((side) => has(state[side], cell));
  if (owner) return `${name} is taken: it is ${rules.game.roles[owner]}'s.`;
  if (!has(rules.board, cell)) return `The board has no edge ${name}.`;
  if (!mover) return "The game is over.";
  if (rules.isLegal(state, cell)) return "";
  const breach = rules.breach(state, mover, cell);
  if (!breach) return `The game does not allow ${name} as its first claim.`;
  return `${name} is illegal. It would complete ${withArticle(forbiddenNoun(rules))}: ${setName(rules, breach)}.`;
}

/** How things stand where a side's proof ends. @param {Match} match @param {Side} side
 * @returns {[string, string]} */
export function securedStanding(match, side) {
  if (!match.mover) return standing(match);
  const { rules, bounds } = match.proof;
  const { red } = rules.game.roles;
  const why =
    side === "red"
      ? `${red} was promised ${bounds.red}, and the score cannot fall.`
      : `Every ${targetNoun(rules)} that ${red} lacks is blocked.`;
  return ["The proof ends here.", sentences(scoreWords(rules, match.state), why)];
}
