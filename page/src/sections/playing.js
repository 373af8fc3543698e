// The section in which the reader plays one side against the proof.

import { button, html, section, switcher } from "../drawing/dom.js";
import { Picker } from "../drawing/picker.js";
import { bit, certain, has } from "../game/cells.js";
import { SIDES, opponent } from "../game/rules.js";
import { Match } from "../strategy/match.js";
import { capital, cellWord, moveName, sentences, withArticle } from "../words/names.js";
import { objection, standing } from "../words/standing.js";
import { promise } from "../words/verdicts.js";
import { Scene, fillLog } from "./scene.js";
import { savePlay, savedPlay } from "./storage.js";

/** @import { Proof } from "../strategy/proof.js" */

/** How many edges are offered beside the one that a click has chosen. */
const MAX_RIVALS = 5;

export class Playing {
  /** @param {Proof} proof @param {Go} go */
  constructor(proof, go) {
    const { rules } = proof;
    this.proof = proof;
    this.go = go;
    const saved = savedPlay(proof);
    /** @type {Side} */
    this.reader = saved.reader ?? (proof.claim("blue") ? "red" : "blue");
    /** Each side has a game of its own, so that changing sides loses neither. */
    this.matches = {
      red: this.#resumed("red", saved.red),
      blue: this.#resumed("blue", saved.blue),
    };

    this.sides = switcher(
      SIDES.map((side) => [side, `Play as ${rules.game.roles[side]}`]),
      (side) => this.#goOn(this.matches[side], side),
    );
    this.opposition = html("p");
    this.prompt = html("p", { id: "prompt", "aria-live": "polite" });
    this.log = html("ol", { class: "log" });
    this.claim = button({ id: "claim", class: "primary" }, (event) =>
      this.#play(certain(this.picker.selection.cell), event),
    );
    this.endTurn = button({}, (event) => this.#play(null, event), "End the turn");
    this.endTurn.hidden = !rules.isMonotone;
    this.hint = button({}, () => this.#suggest(), "Suggest");
    this.undo = button({}, () => this.#goOn(certain(this.#ownLastPly()).before), "Undo");
    this.restart = button({}, () => this.#goOn(this.#resumed(this.reader, [])), "New game");
    const actions = html(
      "div",
      { class: "actions" },
      this.claim,
      this.endTurn,
      this.hint,
      this.undo,
    );
    this.scene = new Scene(
      proof,
      html("div", {}, actions, this.prompt),
      html("div", {}, this.log, this.restart),
    );
    this.picker = new Picker(rules, this.scene.figure, () => this.#showSelection());
    this.node = section(
      "play",
      "Play against the strategy",
      this.sides.node,
      this.opposition,
      this.scene.node,
    );
    this.#show();
  }

  get match() {
    return this.matches[this.reader];
  }

  /** @param {Side} reader @param {Move[]} moves the reader's own */
  #resumed(reader, moves = []) {
    return Match.start(this.proof, SIDES).against(opponent(reader), moves);
  }

  #ownLastPly() {
    return this.match.plies().findLast(({ side }) => side === this.reader);
  }

  /** The second half of a double click plays nothing. @param {Move} move @param {MouseEvent} click */
  #play(move, { detail }) {
    if (detail > 1) return;
    this.#goOn(this.match.play(move).playTurn(opponent(this.reader)));
  }

  /** @param {Match} match */
  #goOn(match, reader = this.reader) {
    this.reader = reader;
    this.matches[reader] = match;
    savePlay(this.proof, {
      reader,
      red: this.matches.red.moves("red"),
      blue: this.matches.blue.moves("blue"),
    });
    this.#show();
  }

  #suggest() {
    const { suggestion, choice } = this.match;
    this.picker.select({ cell: suggestion ?? undefined });
    const source = choice
      ? "The proof's move is"
      : "The proof has no move for you here. A greedy one is";
    this.prompt.textContent = `${source} ${suggestion === null ? "to end the turn" : moveName(this.proof.rules, suggestion)}.`;
  }

  #show() {
    const { proof, match, reader } = this;
    const { rules } = proof;
    const other = opponent(reader);
    this.opposition.textContent = proof.claim(other)
      ? `${capital(promise(rules, other, proof.bounds[other]))}, and the page plays that strategy against you.`
      : `The proof has no strategy for ${rules.game.roles[other]}, so the page plays that side greedily.`;
    this.sides.press(reader);
    this.scene.show(match, standing(match, reader));
    this.undo.disabled = this.restart.disabled = !this.#ownLastPly();
    this.hint.disabled = !match.mover;
    this.endTurn.disabled = !match.mover || !rules.isLegal(match.state, null);
    fillLog(this.log, match, this.go);
    this.picker.claimed = match.state.red | match.state.blue;
    this.picker.select({});
  }

  #showSelection() {
    const { match } = this;
    const { rules } = this.proof;
    const { state, mover } = match;
    const { cell, near = [], end } = this.picker.selection;
    const problem = cell === undefined ? "" : objection(match, cell);
    const isReady = cell !== undefined && !problem;
    const breach =
      cell !== undefined && mover && has(state.free, cell) ? rules.breach(state, mover, cell) : 0n;
    this.scene.mark(match, ["breach", breach], ["chosen", isReady ? bit(cell) : 0n]);
    this.claim.disabled = !isReady;
    this.claim.textContent = sentences("Claim", isReady && moveName(rules, cell));

    const offer = (/** @type {number} */ other) =>
      button(
        {},
        () => this.picker.select({ cell: other, near: [certain(cell), ...near] }),
        moveName(rules, other),
      );
    const rivals = [...new Set(near)]
      .filter((other) => other !== cell && !objection(match, other))
      .slice(0, MAX_RIVALS);
    const advice = isReady
      ? `You have chosen ${moveName(rules, cell)}. Press Claim to play it.`
      : this.#instruction(end);
    this.prompt.replaceChildren(
      problem || advice,
      rivals.length > 0 ? " Or did you mean " : "",
      ...rivals.map(offer),
    );
    this.prompt.classList.toggle("warning", problem !== "");
  }

  /** @param {number | undefined} end */
  #instruction(end) {
    const { rules } = this.proof;
    if (!this.match.mover) return "The game is over.";
    if (end !== undefined) return `One end is ${rules.game.labels[end]}. Now choose the other.`;
    return `Choose ${rules.vertices > 0 ? "an edge, or its two ends" : withArticle(cellWord(rules))}, then press Claim.`;
  }
}
