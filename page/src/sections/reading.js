// The section in which a strategy is read as cases, one turn at a time.

import {
  aside,
  batched,
  button,
  html,
  inSlices,
  section,
  switcher,
  unbroken,
} from "../drawing/dom.js";
import { stillBoard } from "../drawing/figure.js";
import { claimLayers, legend } from "../drawing/marks.js";
import { certain, claimedBy } from "../game/cells.js";
import { opponent } from "../game/rules.js";
import { casesOf, isSecured } from "../strategy/cases.js";
import { Match } from "../strategy/match.js";
import { caseWords, optionName } from "../words/cases.js";
import { capital, counted } from "../words/names.js";
import { aimOf } from "../words/reasons.js";
import { securedStanding, standing } from "../words/standing.js";
import { promise } from "../words/verdicts.js";
import { Scene, moveEntry } from "./scene.js";
import { StepViewer } from "./steps.js";

/** @import { Case } from "../strategy/cases.js" */
/** @import { Proof } from "../strategy/proof.js" */

export class Reading {
  #stop = () => {};

  /** @param {Proof} proof @param {Go} go */
  constructor(proof, go) {
    const { roles } = proof.rules.game;
    this.proof = proof;
    this.go = go;
    /** @type {Line} */
    this.line = { side: proof.sides[0], moves: [] };
    this.sides = switcher(
      proof.sides.map((side) => [side, `${roles[side]}'s strategy`]),
      (side) => side === this.line.side || go("strategy", { line: { side, moves: [] } }),
    );
    this.claim = html("p");
    this.trail = html("div", { class: "actions" });
    this.exchange = html("ol", { class: "log whole" });
    this.cases = html("div", { id: "cases" });
    this.scene = new Scene(proof, this.trail, html("div", {}, this.exchange, this.cases));
    this.steps = new StepViewer(proof);
    this.node = section(
      "strategy",
      "The strategy, case by case",
      this.sides.node,
      this.claim,
      this.scene.node,
      this.steps.node,
    );
  }

  stop() {
    this.#stop();
  }

  /** @param {Line} line */
  show(line) {
    const { proof } = this;
    const { rules } = proof;
    const { side, moves } = line;
    const other = opponent(side);
    const match = Match.start(proof, [side]).against(side, moves);
    const plies = match.plies();
    const isDone = isSecured(match, side);
    this.line = line;
    this.sides.press(side);
    this.claim.textContent = `${capital(promise(rules, side, proof.bounds[side]))}. At each turn, the cases cover every move that ${rules.game.roles[other]} can make. Follow one to see the next turn.`;
    this.scene.show(match, isDone ? securedStanding(match, side) : standing(match));

    const turnStart = plies.findLastIndex(
      (ply, at) => ply.side === other && plies[at - 1]?.side !== other,
    );
    this.exchange.replaceChildren(
      ...plies.slice(Math.max(turnStart, 0)).map((ply) => moveEntry(ply)),
    );
    const earlier = plies[turnStart]?.before;
    const back = button({}, () => this.#follow(earlier.moves(other)), "‹ One turn back");
    const restart = button({}, () => this.#follow([]), "To the start");
    back.disabled = restart.disabled = !earlier;
    this.trail.replaceChildren(back, restart);
    this.steps.show(side, plies.findLast(({ choice }) => choice?.view)?.choice?.view);

    this.stop();
    this.cases.ariaBusy = `${!isDone}`;
    this.cases.replaceChildren(isDone ? "" : aside("Working out the cases…"));
    if (!isDone) this.#listCases(match);
  }

  /** @param {Move[]} moves */
  #follow(moves) {
    this.go("strategy", { line: { side: this.line.side, moves } });
  }

  /** @param {Match} match */
  #listCases(match) {
    const { side } = this.line;
    const { rules } = this.proof;
    const work = casesOf(match, side);
    /** @type {IteratorResult<void, Case[]>} */
    let step;
    const finish = () => {
      const cases = certain(step.done ? step.value : null);
      const key = legend(
        rules,
        [
          [`option-${opponent(side)}`, 1n],
          ["latest", 1n],
        ],
        {
          [`option-${opponent(side)}`]: "moves that the case covers",
          latest: "the first move named, and the answer to it",
        },
      );
      const heading = html(
        "h3",
        {},
        `${rules.game.roles[opponent(side)]}'s next move: ${counted(cases.length, "case")}`,
      );
      const outlook = `In each, ${rules.game.roles[side]} has an answer and still ${aimOf(this.proof, side)}.`;
      const list = batched("cases", 6, cases, (found) => this.#card(match, found));
      this.cases.replaceChildren(heading, html("p", {}, outlook), key, list);
      this.cases.ariaBusy = "false";
    };
    this.#stop = inSlices(() => Boolean((step = work.next()).done), finish);
  }

  /** @param {Match} match @param {Case} found */
  #card(match, found) {
    const { side } = this.line;
    const { rules } = this.proof;
    const { options, reply, covered } = found;
    const [{ moves, after }] = options;
    const { condition, answer, coverage, reason } = caseWords(match, side, found);
    const picture = stillBoard(
      rules,
      claimLayers(
        after.state,
        [`option-${opponent(side)}`, covered & after.state.free],
        ["latest", claimedBy([...moves, ...reply])],
      ),
    );
    const onward = batched("actions", 8, options, (option) => {
      const follow = () => this.#follow(option.after.moves(opponent(side)));
      return button({}, follow, `${optionName(rules, option.moves)} ›`);
    });
    const text = html(
      "div",
      {},
      html(
        "p",
        {},
        html("b", { class: opponent(side) }, ...unbroken(condition)),
        " ",
        html("b", { class: side }, ...unbroken(answer)),
      ),
      reason && html("p", {}, ...unbroken(reason)),
      coverage && aside(coverage),
      html("div", { class: "onward" }, html("span", { class: "quiet" }, "Go on after"), onward),
    );
    return html("div", { class: "case" }, picture, text);
  }
}
