// The section in which a whole game is stepped through, forwards and backwards.

import { button, html, section } from "../drawing/dom.js";
import { SIDES, opponent } from "../game/rules.js";
import { Match } from "../strategy/match.js";
import { PRONOUNS } from "../words/names.js";
import { securedStanding, standing } from "../words/standing.js";
import { Scene, fillLog } from "./scene.js";

/** @import { Proof } from "../strategy/proof.js" */

/** The game in which each side follows the proof, if it can. @param {Match} end @returns {Recording} */
export const sampleRecording = (end, shown = 0) => ({
  title: sampleWords(end.proof),
  moves: end.moves(),
  shown,
});

/** @param {Proof} proof */
export function sampleWords({ rules, sides }) {
  if (sides.length === 2) return "Both players follow their strategies.";
  const { roles } = rules.game;
  const [side] = sides;
  return `${roles[side]} follows ${PRONOUNS[side].his} strategy. Nothing is proved for ${roles[opponent(side)]}, who plays greedily: each move is the one that looks best at once.`;
}

export class Replay {
  /** @type {Match[]} The position after each number of moves. */
  #positions = [];
  /** @type {Recording} */
  #recording = { title: "", moves: [], shown: 0 };

  /** @param {Proof} proof @param {Go} go @param {(recording: Recording) => void} stepped */
  constructor(proof, go, stepped) {
    this.proof = proof;
    this.go = go;
    const stepTo = (/** @type {number} */ shown) => {
      this.#showMove(shown);
      stepped(this.#recording);
    };
    this.back = [
      button({}, () => stepTo(0), "Start"),
      button({}, () => stepTo(this.#recording.shown - 1), "‹ Previous"),
    ];
    this.forward = [
      button({ class: "primary" }, () => stepTo(this.#recording.shown + 1), "Next ›"),
      button({}, () => stepTo(Infinity), "End"),
    ];
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Moves shown" });
    this.slider.addEventListener("input", () => stepTo(this.slider.valueAsNumber));
    this.counter = html("span", { class: "quiet" });
    this.title = html("p");
    this.log = html("ol", { class: "log" });
    const controls = html(
      "div",
      {},
      html("div", { class: "actions" }, ...this.back, ...this.forward),
      html("div", { class: "actions" }, this.slider, this.counter),
    );
    this.scene = new Scene(proof, controls, this.log);
    this.node = section("replay", "Step through a game", this.title, this.scene.node);
  }

  /** @param {Recording} recording */
  show(recording) {
    const end = Match.start(this.proof, SIDES).along(recording.moves);
    this.#positions = [...end.plies().map(({ before }) => before), end];
    this.#recording = recording;
    this.title.textContent = recording.title;
    this.#showMove(recording.shown);
  }

  /** @param {number} wanted */
  #showMove(wanted) {
    const last = this.#positions.length - 1;
    const shown = Math.min(wanted, last);
    const match = this.#positions[shown];
    this.#recording = { ...this.#recording, shown };
    const stopsEarly = shown === last && match.mover;
    this.scene.show(match, stopsEarly ? securedStanding(match, "red") : standing(match));
    fillLog(this.log, match, this.go);
    for (const node of this.back) node.disabled = shown === 0;
    for (const node of this.forward) node.disabled = shown === last;
    Object.assign(this.slider, { max: last, value: shown });
    this.counter.textContent = `Move ${shown} of ${last}`;
  }
}
