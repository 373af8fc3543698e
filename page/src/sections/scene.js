// A position as playing, reading and replaying all show it: the board, its key and how things stand.

import { button, html, unbroken } from "../drawing/dom.js";
import { figureOf } from "../drawing/figure.js";
import { legend, matchLayers, matchMeanings } from "../drawing/marks.js";
import { shapePicture } from "../drawing/pictures.js";
import { setsPanel } from "../drawing/sets.js";
import { opponent } from "../game/rules.js";
import { isSecured } from "../strategy/cases.js";
import { Match } from "../strategy/match.js";
import { PRONOUNS, takes } from "../words/names.js";
import { reasonFor } from "../words/reasons.js";

/** @import { Ply } from "../strategy/match.js" */
/** @import { Proof } from "../strategy/proof.js" */

export class Scene {
  /** @param {Proof} proof @param {Node} controls go under the board @param {Node} main goes beside it */
  constructor(proof, controls, main) {
    this.proof = proof;
    this.figure = figureOf(proof.rules);
    this.figure.node.classList.add("board");
    this.status = html("p", { class: "status", role: "status" });
    this.key = html("div", { class: "scene-key" });
    this.holdings = html("div", { class: "holdings" });
    this.node = html(
      "div",
      { class: "scene" },
      html(
        "div",
        {},
        html("div", { class: "scene-board" }, this.figure.node, controls),
        this.key,
        this.holdings,
      ),
      html("div", {}, this.status, html("div", { class: "scene-main" }, main)),
    );
  }

  /** @param {Match} match @param {[string, string]} status a heading and the details */
  show(match, [heading, details]) {
    const { rules } = this.proof;
    this.mark(match);
    this.status.replaceChildren(html("b", {}, heading), " ", details);
    this.status.classList.toggle("over", !match.mover);
    this.holdings.replaceChildren(
      rules.vertices > 0 ? this.#untangled(match.state) : setsPanel(match, this.figure),
    );
  }

  /** @param {Match} match @param {Layers} more marks, which go under the claimed cells */
  mark(match, ...more) {
    const layers = matchLayers(match).toSpliced(-2, 0, ...more);
    this.figure.show(layers);
    this.key.replaceChildren(legend(this.proof.rules, layers, matchMeanings(match)));
  }

  /** @param {State} state */
  #untangled(state) {
    const { rules } = this.proof;
    const cells = rules.scored(state);
    if (cells === 0n) return "";
    const whose = rules.countsUnion ? "All claimed edges" : `${rules.game.roles.red}'s graph`;
    return html("div", {}, html("h4", {}, `${whose}, untangled`), shapePicture(this.proof, cells));
  }
}

/** A move with its reason. One of the proof's links to the cases that justify it.
 * @param {Ply} ply @param {Go} [go] */
export function moveEntry(ply, go) {
  const { before, side, move, choice } = ply;
  const { rules } = before.proof;
  const what = html(
    "b",
    { class: side },
    `${rules.game.roles[side]} ${takes(rules, [move], side)}.`,
  );
  const { effect, purpose } = reasonFor(ply);
  const aim = html("span", { class: "purpose" }, ...unbroken(purpose));
  const entry = html(
    "li",
    { value: before.plies().length + 1 },
    what,
    " ",
    ...unbroken(effect),
    " ",
    aim,
  );
  if (go && choice && !isSecured(new Match(before.proof, ply.after, {}), side)) {
    const read = () => go("strategy", { line: { side, moves: before.moves(opponent(side)) } });
    entry.append(" ", button({ class: "link" }, read, `See ${PRONOUNS[side].his} answers`));
  }
  return entry;
}

/** Lists the moves so far, with the latest in view. Of a long game it lists only the last, unless asked.
 * @param {HTMLElement} log @param {Match} match @param {Go} go */
export function fillLog(log, match, go, count = 50) {
  const plies = match.plies();
  const earlier = button(
    { class: "link" },
    () => {
      fillLog(log, match, go, 2 * count);
      log.scrollTop = 0;
    },
    "Show earlier moves",
  );
  log.replaceChildren(...plies.slice(-count).map((ply) => moveEntry(ply, go)));
  if (plies.length > count) log.prepend(html("li", { class: "earlier" }, earlier));
  log.scrollTop = log.scrollHeight;
}
