// The rules of a game in words, for every rule set and board.

import { range, setOf, sizeOf } from "../game/cells.js";
import { SIDES } from "../game/rules.js";
import {
  cellCount,
  cellNames,
  cellWord,
  counted,
  forbiddenNoun,
  plural,
  sentences,
  series,
  targetNoun,
  withArticle,
} from "./names.js";

/** @import { Family } from "../game/family.js" */
/** @import { Rules } from "../game/rules.js" */

/** @param {Rules} rules @returns {[string, Prose][]} each rule under its heading */
export function rulebook(rules) {
  /** @type {[string, Prose][]} */
  const entries = [
    ["Board", boardRule(rules)],
    ["Turns", [turnRule(rules)]],
    ["Start", [startRule(rules)]],
    ["Forbidden", [banRule(rules)]],
    ["Goal", [goalRule(rules), " ", ...targetRule(rules)]],
    ["End", [endRule(rules)]],
  ];
  return entries.filter(([, [first]]) => first !== "");
}

/** @param {Rules} rules @returns {Prose} */
function boardRule(rules) {
  const { vertices, game } = rules;
  const cells = cellCount(rules, sizeOf(rules.board));
  if (game.numbers) return [`The whole numbers from 1 to ${game.cells.length}.`];
  if (rules.isClique)
    return [`The ${cells} of the complete graph `, { tex: `K_{${vertices}}` }, "."];
  const graph = ` of the graph on ${counted(vertices, "vertex", "vertices")} that is`;
  return [`The ${cells}${vertices > 0 ? graph : ""} drawn here.`];
}

/** @param {Rules} rules */
function turnRule(rules) {
  const { roles, bias, first, script } = rules.game;
  const players = `${roles.red} (he, in red) and ${roles.blue} (she, in blue) take turns to claim free ${plural(cellWord(rules))}, which they then keep.`;
  if (script) return sentences(players, scriptRule(rules, script));
  const share = (/** @type {Side} */ side) =>
    sentences(rules.isMonotone && "at least", cellCount(rules, bias[side]));
  const shares =
    bias.red === bias.blue
      ? `Each claims ${share("red")} a turn`
      : `In a turn he claims ${share("red")} and she ${share("blue")}`;
  return sentences(
    players,
    `${roles[first]} begins.`,
    `${shares}${bias.red + bias.blue > 2 ? ", one at a time" : ""}.`,
    rules.isOwnBan ? "Only a player who has no legal claim passes." : "Nobody may pass.",
  );
}

/** @param {Rules} rules @param {NonNullable<Game["script"]>} script */
function scriptRule(rules, { turns, firstMoves }) {
  const { roles } = rules.game;
  const starts = range(turns.length).filter((time) => turns[time] !== turns[time - 1]);
  const runs = starts.map((time) => `${roles[turns[time]]} ${rules.due({ time })}`);
  const order =
    starts.length === turns.length && turns.length > 1
      ? `${roles[turns[0]]} begins, and each claims 1 cell a turn.`
      : `The claims are made in this order: ${runs.join(", then ") || "none"}.`;
  const firsts = series(cellNames(rules, setOf(firstMoves)), "or");
  return sentences(order, firsts && `The very first claim must be ${firsts}.`, "Nobody may pass.");
}

/** @param {Rules} rules */
function startRule(rules) {
  const { roles, start } = rules.game;
  const held = (/** @type {Side} */ side) => series(cellNames(rules, setOf(start[side])));
  return sentences(
    ...SIDES.map((side) => held(side) && `${roles[side]} already holds ${held(side)}.`),
  );
}

/** @param {Rules} rules */
function banRule(rules) {
  const { roles, forbidden } = rules.game;
  const [cells, banned] = [plural(cellWord(rules)), withArticle(forbiddenNoun(rules))];
  if (rules.forbidden.isEmpty) {
    const isTooLarge = "name" in forbidden && forbidden.name !== "none";
    const why = isTooLarge ? `, since ${banned} does not fit on this board` : "";
    return `Nothing${why}. Any free ${cellWord(rules)} may be claimed.`;
  }
  if (rules.bansUnion)
    return `Neither player may make a claim after which the claimed ${cells}, red and blue together, contain ${banned}.`;
  if (rules.isOwnBan)
    return `Neither player's own ${cells} may ever contain ${banned}. One in mixed colours is allowed.`;
  return `${roles.red}'s own ${cells} may never contain ${banned}. ${roles.blue} may claim any free ${cellWord(rules)}.`;
}

/** @param {Rules} rules */
function goalRule(rules) {
  const { red, blue } = rules.game.roles;
  const [noun, cells] = [targetNoun(rules), plural(cellWord(rules))];
  const whole = `all ${cells} of ${withArticle(noun)}`;
  if (rules.isLastMove)
    return "To make the last move: the player who has to claim and cannot loses.";
  if (rules.hasScore) {
    const owned = rules.countsUnion
      ? `all claimed ${cells}, red and blue together`
      : `${red}'s ${cells}`;
    const counts = noun === "edge" ? owned : `${plural(noun)} among ${owned}`;
    return `The score is the number of ${counts}, at the end. ${red} wants it high and ${blue} wants it low.`;
  }
  if (rules.isAvoidance && rules.isStrong)
    return `The first player to hold ${whole} loses. If neither does, the game is a draw.`;
  if (rules.isAvoidance)
    return `${red} loses if he ever holds ${whole}, and wins otherwise. ${blue} tries to force him to.`;
  if (!rules.isRace)
    return `${red} wins if he gets ${whole}. ${blue} wins if she prevents that; what she holds herself does not count.`;
  const own = hasOwnTargets(rules) ? " Each player has a list of their own." : "";
  return `The first player to hold ${whole} wins. If neither does, the game is a draw.${own}`;
}

/** Whether Blue races for other sets than Red's. @param {Rules} rules */
export function hasOwnTargets({ isRace, targets, blueTargets }) {
  const text = (/** @type {Family} */ { listed }) => listed.map(String).sort().join();
  return isRace && text(targets) !== text(blueTargets);
}

/** @param {Rules} rules @returns {Prose} */
function targetRule(rules) {
  const { numbers, targets } = rules.game;
  if (rules.isLastMove) return [];
  if ("name" in targets && rules.targets.isEmpty) return ["None fits on this board."];
  if (!numbers) return [];
  if ("terms" in numbers)
    return [
      `A progression here is an arithmetic progression of ${numbers.terms} different numbers.`,
    ];
  const values = numbers.distinct
    ? "The variables must take different values."
    : "Variables may share a value, so a set may have fewer numbers than there are variables.";
  const tex = numbers.equation.normalize("NFKC").replace(/(\p{L})(\d+)/gu, "$1_{$2}");
  return ["A solution set is the set of the numbers in one solution of ", { tex }, `. ${values}`];
}

/** @param {Rules} rules */
function endRule(rules) {
  const { roles, rounds, script } = rules.game;
  const stuck = rules.blueOnlyBlocks
    ? `${roles.red} has no legal claim left`
    : rules.isLastMove
      ? "the player to move has no legal claim"
      : "neither player has a legal claim";
  if (rounds === 0) return "The game ends before anybody moves.";
  const owner = rules.isStrong ? "a player" : roles.red;
  const reasons = [
    !rules.hasScore && !rules.isLastMove && `${owner} holds a whole ${targetNoun(rules)}`,
    rules.forbidden.isEmpty ? `every ${cellWord(rules)} is claimed` : stuck,
    rounds !== null && `${roles.red} has had ${counted(rounds, "turn")}`,
    script !== null && `${counted(script.turns.length, "claim has", "claims have")} been made`,
  ];
  return `The game ends as soon as ${series(
    reasons.filter((reason) => reason !== false),
    "or",
  )}.`;
}
