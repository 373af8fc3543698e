// A game in progress. A move makes a new one, which keeps the last for undoing.

import { certain } from "../game/cells.js";
import { opponent } from "../game/rules.js";
import { greedyMove } from "./greedy.js";
import { positionPlay } from "./positions.js";

/** @import { Proof } from "./proof.js" */
/** @typedef {{ before: Match, after: State, side: Side, move: Move, choice?: Choice }} Ply */

export class Match {
  /** @type {Choice | undefined} */
  #choice;

  /** @param {Proof} proof @param {State} state
   * @param {Partial<BySide<Strategy>>} strategies of the sides that have kept to the proof
   * @param {Ply} [last] */
  constructor(proof, state, strategies, last) {
    this.proof = proof;
    this.state = state;
    this.strategies = strategies;
    this.last = last;
    /** Undefined once the game is over. */
    this.mover = proof.rules.isOver(state) ? undefined : proof.rules.mover(state.clock);
  }

  /** The start, with the strategies that the proof has for these sides.
   * @param {Proof} proof @param {Side[]} sides */
  static start(proof, sides) {
    /** @type {Partial<BySide<Strategy>>} */
    const strategies = {};
    for (const side of sides) {
      const claim = proof.claim(side);
      strategies[side] = claim && positionPlay(proof, claim);
    }
    return new Match(proof, proof.rules.start(), strategies);
  }

  /** The proof's move, if the mover has a strategy and has kept to it. */
  get choice() {
    return (this.#choice ??= this.mover && this.strategies[this.mover]?.choose(this.state));
  }

  /** @param {Move} move a legal one */
  play(move) {
    const { proof, state } = this;
    const side = certain(this.mover);
    const choice = this.choice?.move === move ? this.choice : undefined;
    const strategies = {
      [side]: choice?.next,
      [opponent(side)]: this.strategies[opponent(side)]?.answer(state, move),
    };
    const after = proof.rules.play(state, move);
    return new Match(proof, after, strategies, { before: this, after, side, move, choice });
  }

  /** The proof's move, or else a greedy one. */
  get suggestion() {
    return this.choice ? this.choice.move : greedyMove(this.proof.rules, this.state);
  }

  playOn() {
    return this.play(this.suggestion);
  }

  /** Plays on to the end. */
  playOut() {
    /** @type {Match} */
    let match = this;
    while (match.mover) match = match.playOn();
    return match;
  }

  /** Makes these moves of both sides, as far as they are legal.
   * @param {Move[]} moves @returns {Match} */
  along(moves) {
    return this.against(undefined, moves);
  }

  /** Plays on for one side, against these moves of the other, as far as they are legal.
   * @param {Side | undefined} side @param {Move[]} moves */
  against(side, moves) {
    let match = this.playTurn(side);
    for (const move of moves) {
      if (!match.mover || !this.proof.rules.isLegal(match.state, move)) break;
      match = match.play(move).playTurn(side);
    }
    return match;
  }

  /** Plays on for as long as this side is to move. @param {Side | undefined} side */
  playTurn(side) {
    /** @type {Match} */
    let match = this;
    while (side && match.mover === side) match = match.playOn();
    return match;
  }

  /** The moves so far, of one side or both. @param {Side} [only] */
  moves(only) {
    return this.plies().flatMap(({ side, move }) => (side === (only ?? side) ? [move] : []));
  }

  /** The moves so far, in order. @returns {Ply[]} */
  plies() {
    const plies = [];
    for (let ply = this.last; ply; ply = ply.before.last) plies.push(ply);
    return plies.reverse();
  }
}

/** A repeatable source of whole numbers below a bound. @param {number} seed */
export function seededRandom(seed) {
  return (/** @type {number} */ bound) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * bound);
  };
}
