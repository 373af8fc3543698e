// What each step says, how to draw it and what it cites, all in the reader's labels.

import { bit, cellsOf, certain, pullBack, relabelled, setOf } from "../game/cells.js";
import { kindOf, twinsOf } from "../game/twins.js";
import { branchFor } from "../strategy/positions.js";
import { refutationTwins } from "../strategy/refutations.js";
import { cellNames, cellWord, counted, moveName, series, setName, targetCount } from "./names.js";
import { promise } from "./verdicts.js";

/** @import { Proof } from "../strategy/proof.js" */

/** A case of a step. It has no view if it needs no further step.
 * @typedef {{ label: string, view?: View }} CitedCase */
/** @typedef {{ title: string, claim: string, reason: string, layers: Layers, cases: () => CitedCase[] }} Account */

const ONE_SURVIVES = "Whatever she claims in her turn, she misses the zone of one of these plans.";

/** @param {Proof} proof @param {View} view of a step that is no image @returns {Account} */
export function accountOf(proof, view) {
  const step = proof.steps[view.step];
  switch (step.kind) {
    case "plan":
      return planAccount(proof, view, step);
    case "refutation":
      return refutationAccount(proof, view, step);
    case "ceiling":
      return ceilingAccount(proof, view, step);
    case "relevance plan":
      return relevancePlanAccount(proof, view, step);
    case "relevance refutation":
      return relevanceRefutationAccount(proof, view, step);
    default:
      return positionAccount(proof, view, proof.get("position", view.step));
  }
}

/** Passes over steps that only relabel another one.
 * @param {Proof} proof @param {View} view @returns {View} */
export function firstTelling(proof, view) {
  const step = proof.steps[view.step];
  if (step.kind !== "position" || step.reason.by !== "same") return proof.original(view);
  const { next } = step.reason;
  return firstTelling(proof, { step: next.step, map: relabelled(view.map, next.images) });
}

/** @param {Proof} proof @param {CellMap} map @param {StepNumber} number @returns {Layers} */
function arenaLayers(proof, map, number) {
  const { red, open } = proof.get("arena", number);
  return [
    ["open", pullBack(map, open)],
    ["red", pullBack(map, red)],
  ];
}

/** @param {Proof} proof @param {StepNumber} number */
function inRounds(proof, number) {
  const { rounds } = proof.get("arena", number);
  return rounds === null ? "" : ` in ${counted(rounds, "turn")}`;
}

/** Images of one plan are folded into a count.
 * @param {Proof} proof @param {StepNumber[]} plans @param {CellMap} map @returns {CitedCase[]} */
function planCases(proof, plans, map) {
  const views = plans.map((step) => proof.original({ step, map }));
  return [...new Set(views.map(({ step }) => step))].map((step) => {
    const [view, ...images] = views.filter((other) => other.step === step);
    const others = images.length > 0 ? `, or ${counted(images.length, "image")} of it` : "";
    return { label: `Follow this plan${others}`, view };
  });
}

/** @param {Proof} proof @param {Move} move @param {number} count of the moves that it stands for */
function moveLabel({ rules }, move, count) {
  if (move === null) return "If the turn ends";
  return `If ${moveName(rules, move)}${count > 1 ? ` or ${count - 1} like it` : ""}`;
}

/** @param {Proof} proof @param {CellMap} map @param {StepNumber} link
 * @param {number[]} twins @param {Cells} open */
function linkLabel(proof, map, link, twins, open) {
  const kind = kindOf(twins, certain(proof.get("link", link).cell));
  const alike = cellsOf(open).filter((cell) => kindOf(twins, cell) === kind);
  const gain = proof.gain(link);
  return moveLabel(proof, proof.moveOf(map, link), alike.length) + (gain ? ` (gains ${gain})` : "");
}

/** @param {Proof} proof @param {Cells} cells */
const replyWords = ({ rules }, cells) =>
  cells === 0n ? "any reply will do" : `reply ${series(cellNames(rules, cells))}`;

/** @param {Proof} proof @param {View} view @param {Steps["plan"]} plan @returns {Account} */
function planAccount(proof, { map }, { arena, zone, least, reason }) {
  const { rules } = proof;
  const { red, blue } = rules.game.roles;
  /** @type {Account} */
  const account = {
    title: "Plan",
    claim: `While ${blue} holds nothing of the zone, ${red} adds at least ${targetCount(rules, least)}${inRounds(proof, arena)}.`,
    reason: `Nothing in the zone is forbidden, so he always takes the best ${cellWord(rules)} left in it.`,
    layers: [...arenaLayers(proof, map, arena), ["zone", pullBack(map, zone)]],
    cases: () => [],
  };
  if (reason.by === "waiting") {
    account.reason = `This holds even if she first makes ${counted(reason.claims, "claim")}, since one of these plans survives.`;
    account.cases = () => planCases(proof, reason.plans, map);
  } else if (reason.by === "move") {
    const [move, gain] = [proof.moveOf(map, reason.link), proof.gain(reason.link)];
    account.layers.push(["latest", bit(move)], ["red", bit(move)]);
    account.reason = `He claims ${moveName(rules, move)}${gain ? `, which gains ${gain}` : ""}.`;
    if (gain < least) {
      account.reason += ` ${ONE_SURVIVES}`;
      account.cases = () => planCases(proof, reason.plans, proof.across(map, reason.link));
    }
  }
  return account;
}

/** @param {Proof} proof @param {View} view @param {Steps["refutation"]} refutation
 * @returns {Account} */
function refutationAccount(proof, view, { arena, core, most, reason }) {
  const { rules } = proof;
  const { red, blue } = rules.game.roles;
  const held = proof.core(view);
  const premise = held === 0n ? "From here" : `Once ${blue} holds the core`;
  /** @type {Account} */
  const account = {
    title: "Refutation",
    claim: `${premise}, ${red} adds at most ${targetCount(rules, most)}${inRounds(proof, arena)}.`,
    reason: "He could not do better even if she never moved.",
    layers: [...arenaLayers(proof, view.map, arena), ["blue", held]],
    cases: () =>
      "step" in reason
        ? [{ label: "Whatever she does", view: { ...view, step: reason.step } }]
        : [],
  };
  if (reason.by !== "moves") return account;

  const others =
    reason.answers.length > 0 ? "She has an answer to these moves. Each other" : "Each";
  account.reason = `${others} move of his is illegal or leaves too little potential.`;
  account.cases = () => {
    const twins = refutationTwins(proof, view.step);
    const open = BigInt(proof.get("arena", arena).open) & ~BigInt(core);
    return reason.answers.map(({ link, step }) => {
      const label = linkLabel(proof, view.map, link, twins, open);
      if (step === null) return { label: `${label}: too little potential is left` };
      const next = proof.original({ step, map: proof.across(view.map, link) });
      return { label: `${label}: ${replyWords(proof, proof.core(next) & ~held)}`, view: next };
    });
  };
  return account;
}

/** @param {Proof} proof @param {View} view @param {Steps["ceiling"]} ceiling @returns {Account} */
function ceilingAccount(proof, { map }, { arena, most, reason }) {
  const { rules } = proof;
  const { red, blue } = rules.game.roles;
  const onward = (/** @type {Onward} */ { link, step }) => ({ step, map: proof.across(map, link) });
  return {
    title: "Ceiling",
    claim: `Even if ${blue} never moves, ${red} adds at most ${targetCount(rules, most)}${inRounds(proof, arena)}.`,
    reason:
      reason.by === "fork"
        ? "These cases cover all that he can claim."
        : "No more can still be completed.",
    layers: arenaLayers(proof, map, arena),
    cases() {
      if (reason.by !== "fork") return [];
      const stated = proof.get("arena", arena);
      const twins = twinsOf([stated.red, stated.open].map(BigInt), rules.vertices);
      const moves = reason.moves.map((move) => ({
        label: linkLabel(proof, map, move.link, twins, BigInt(stated.open)),
        view: onward(move),
      }));
      const rest = reason.rest && {
        label: "If he claims none of those",
        view: onward(reason.rest),
      };
      return rest ? [...moves, rest] : moves;
    },
  };
}

/** @param {Proof} proof @param {View} view @param {Steps["relevance plan"]} plan @returns {Account} */
function relevancePlanAccount(proof, { map }, { needs, zone, least, cell, plans }) {
  const { rules } = proof;
  const { red, blue } = rules.game.roles;
  const move = cell === null ? 0n : pullBack(map, bit(cell));
  const then = plans.length > 0 ? ONE_SURVIVES : "That is enough.";
  return {
    title: "Plan",
    claim: `If ${red} holds what is drawn and ${blue} nothing of the zone, he gets at least ${targetCount(rules, least)}.`,
    reason: move ? `He claims ${cellNames(rules, move)}. ${then}` : then,
    layers: [
      ["zone", pullBack(map, zone)],
      ["red", pullBack(map, needs)],
      ["latest", move],
      ["red", move],
    ],
    cases: () => planCases(proof, plans, map),
  };
}

/** @param {Proof} proof @param {View} view @param {Steps["relevance refutation"]} refutation
 * @returns {Account} */
function relevanceRefutationAccount(proof, view, { zone, most, reason }) {
  const { rules } = proof;
  const { red, blue } = rules.game.roles;
  const { map } = view;
  const held = proof.core(view);
  /** @type {Account} */
  const account = {
    title: "Refutation",
    claim: `If ${blue} holds the core and ${red} nothing of the zone, he gets at most ${targetCount(rules, most)}.`,
    reason: "Too little potential is left: she always claims where it is greatest.",
    layers: [
      ["zone", pullBack(map, zone)],
      ["blue", held],
    ],
    cases: () => [],
  };
  if (reason.by === "pairing") {
    const pairs = reason.pairs.map((pair) => pullBack(map, setOf(pair)));
    const names = pairs.map((pair) => setName(rules, pair)).join(" ");
    account.layers.push(["pair", pairs.reduce((all, pair) => all | pair, 0n)]);
    account.reason = names
      ? `She takes the partner of whatever he takes: ${names}.`
      : "No more avoid the core.";
  } else if (reason.by === "replies") {
    account.reason = "Whatever he claims, he misses the zone of one of these.";
    account.cases = () =>
      reason.steps.map((step) => {
        const next = proof.original({ step, map });
        const reply = replyWords(proof, proof.core(next) & ~held);
        return { label: `If he misses this zone: ${reply}`, view: next };
      });
  }
  return account;
}

/** @param {Proof} proof @param {View} view @param {Steps["position"]} position
 * @returns {Account} */
function positionAccount(proof, view, { side, bound, reason }) {
  const { rules } = proof;
  const { map } = view;
  const state = proof.state(view.step);
  const mover = rules.mover(state.clock);
  const turn = mover ? `With ${rules.game.roles[mover]} to move` : "With no turn left";
  /** @type {Account} */
  const account = {
    title: "Position",
    claim: `${turn}, ${promise(rules, side, bound)}.`,
    reason: "The position shows this as it stands.",
    layers: [
      ["open", pullBack(map, state.free)],
      ["blue", pullBack(map, state.blue)],
      ["red", pullBack(map, state.red)],
    ],
    cases: () => [],
  };
  const because = (/** @type {string} */ text, /** @type {() => CitedCase[]} */ cases) => ({
    ...account,
    reason: text,
    cases,
  });
  const refuted = (/** @type {View} */ next) => [{ label: "Follow this refutation", view: next }];
  switch (reason.by) {
    case "plans":
      if (rules.result(state) >= bound) return account;
      return because("He has a plan for it.", () =>
        planCases(proof, reason.plans, proof.across(map, reason.link)),
      );
    case "relevance plans":
      return because("He has a plan for it.", () => planCases(proof, reason.plans, map));
    case "refutation":
      return because("She can refute whatever he tries.", () =>
        refuted({ step: reason.step, map: proof.across(map, reason.link) }),
      );
    case "relevance refutation":
      return because("She can refute whatever he tries.", () =>
        refuted(proof.original({ step: reason.step, map })),
      );
    case "moves": {
      const [{ cell }] = reason.branches;
      const cases = () => branchCases(proof, view, reason, mover === side);
      if (mover !== side) return because("Every move is like one of these.", cases);
      if (cell === null) return because("The turn ends here.", cases);
      const claimed = pullBack(map, bit(cell));
      account.layers.push(["latest", claimed], [side, claimed]);
      return because(`The move is ${moveName(rules, map.indexOf(cell))}.`, cases);
    }
    default:
      return account;
  }
}

/** @param {Proof} proof @param {View} view
 * @param {{ symmetries: number[][], branches: Branch[] }} moves @param {boolean} isChosen
 * @returns {CitedCase[]} */
function branchCases(proof, { step, map }, moves, isChosen) {
  const state = proof.state(step);
  const legal = isChosen ? [] : proof.rules.legalMoves(state);
  const taken = legal.map((move) => branchFor(proof, state, moves, move)[0]);
  return moves.branches.map((branch) => {
    const { cell, next } = branch;
    const count = taken.filter((other) => other === branch).length;
    const move = cell === null ? null : map.indexOf(cell);
    const label = isChosen ? "After that" : moveLabel(proof, move, count);
    if (!next) return { label: `${label}: the position is settled` };
    return { label, view: { step: next.step, map: relabelled(map, next.images) } };
  });
}
