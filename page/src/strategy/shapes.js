// The shapes in which play against a strategy can end.

import { image } from "../game/cells.js";
import { winnerOf } from "../game/outlook.js";
import { Match, seededRandom } from "./match.js";

/** @import { Component } from "../game/components.js" */
/** @import { Proof } from "./proof.js" */
/** @typedef {{ parts: Component[], result: number, match: Match }} Shape */

/** Random games are mixed in, so that a search that is cut off has seen more than one corner. */
const [RANDOM_GAMES, POSITIONS_BETWEEN] = [300, 200];
const MAX_SHAPES = 2000;

export class ShapeSearch {
  /** @type {Map<string, Shape>} */
  #found = new Map();
  #work;
  /** Whether every play against the strategy has been accounted for. */
  isComplete = false;
  isFinished = false;

  /** @param {Proof} proof @param {Side} side who follows the proof */
  constructor(proof, side) {
    this.proof = proof;
    this.side = side;
    /** Red's proof ends when he has his score, so his shapes are taken then. */
    this.goal = side === "red" && proof.rules.hasScore ? proof.about.lower : Infinity;
    this.#work = this.#search();
  }

  /** Looks at one more position. */
  advance() {
    this.isComplete = Boolean(this.#work.next().done);
    this.isFinished = this.isComplete || this.#found.size >= MAX_SHAPES;
  }

  get hasShapes() {
    return this.#found.size > 0;
  }

  /** Those that are best for the other side come first. */
  shapes() {
    const sign = this.side === "red" ? 1 : -1;
    return [...this.#found.values()].sort((a, b) => sign * (a.result - b.result));
  }

  *#search() {
    const { proof, side } = this;
    const start = Match.start(proof, [side]);
    let duel = Match.start(proof, ["red", "blue"]);
    for (; !this.#isEnd(duel); yield) duel = duel.playOn();

    const [random, everyPlay] = [seededRandom(1), this.#everyPlay(start, new Set())];
    for (let games = 0; games < RANDOM_GAMES; games++) {
      for (let count = 0; count < POSITIONS_BETWEEN; count++, yield) {
        if (everyPlay.next().done) return;
      }
      for (let match = start; !this.#isEnd(match); yield) {
        const moves = this.#moves(match);
        match = match.play(moves[random(moves.length)]);
      }
    }
    yield* everyPlay;
  }

  /** @param {Match} match */
  #moves(match) {
    return match.choice ? [match.choice.move] : this.proof.rules.legalMoves(match.state);
  }

  /** @param {Match} match @param {Set<string>} seen @returns {Generator<void>} */
  *#everyPlay(match, seen) {
    yield;
    if (this.#isEnd(match)) return;
    const { view, memory, ground } = match.choice ?? {};
    if (view && memory !== undefined) {
      const { rules } = this.proof;
      const scored = image(view.map, rules.scored(match.state));
      // Blue may hold more than her position does, which leaves Red fewer plays.
      const mayHoldMore = ground === "position" && this.side === "blue" && rules.blueOnlyBlocks;
      const open = mayHoldMore ? image(view.map, rules.inPlay(match.state)) : "";
      const key = `${view.step} ${scored} ${open} ${memory} ${JSON.stringify(match.state.clock)}`;
      if (seen.has(key)) return;
      seen.add(key);
    }
    for (const move of this.#moves(match)) yield* this.#everyPlay(match.play(move), seen);
  }

  /** Whether the play stops here. If so, its shape is kept. @param {Match} match */
  #isEnd(match) {
    const { rules, catalogue } = this.proof;
    const { state, mover, last } = match;
    const mayHaveScored = this.goal < Infinity && (last?.side !== "blue" || rules.countsUnion);
    if (mover && !(mayHaveScored && rules.result(state) >= this.goal)) return false;
    const cells = rules.scored(state);
    const parts = rules.vertices > 0 ? catalogue.components(cells, rules.vertices) : [];
    const shape = rules.vertices > 0 ? parts.map(({ id }) => id).join() : cells;
    const key = `${shape} ${rules.hasScore || winnerOf(rules, state)}`;
    if (!this.#found.has(key)) this.#found.set(key, { parts, result: rules.result(state), match });
    return true;
  }
}
