// The ten rule sets: the turn order, the legal moves, the end of the game and its result.

import { bit, cellsOf, has, range, setOf } from "./cells.js";
import { Family } from "./family.js";

/** @type {Side[]} */
export const SIDES = ["red", "blue"];

/** @param {Side} side @returns {Side} */
export const opponent = (side) => (side === "red" ? "blue" : "red");

export class Rules {
  /** @param {Game} game */
  constructor(game) {
    const is = (/** @type {string[]} */ ...names) => names.includes(game.rules);
    this.game = game;
    this.vertices = game.labels.length;
    this.board = setOf(range(game.cells.length).filter((cell) => game.cells[cell] !== null));
    this.isClique = this.vertices > 0 && !game.cells.includes(null);
    this.targets = new Family(game.targets, game);
    this.forbidden = new Family(game.forbidden, game);
    this.blueTargets = game.script ? new Family(game.script.blueTargets, game) : this.targets;

    this.hasScore = is("constructor-blocker", "saturation", "shared-ban", "own-ban");
    this.blueOnlyBlocks = is("constructor-blocker", "maker-breaker");
    this.countsUnion = is("saturation", "own-ban", "last-move");
    this.bansUnion = is("saturation", "shared-ban", "last-move");
    this.isOwnBan = is("own-ban");
    this.isLastMove = is("last-move");
    this.isRace = is("maker-maker");
    /** Both players have targets, the first whole one ends the game, and without one it is a draw. */
    this.isStrong = is("maker-maker", "avoider-avoider");
    this.isAvoidance = is("avoider-enforcer", "avoider-enforcer-monotone", "avoider-avoider");
    this.isMonotone = is("avoider-enforcer-monotone");
    this.hasIdleCells =
      this.forbidden.isEmpty && (this.blueOnlyBlocks || this.isRace || this.isAvoidance);
  }

  /** @returns {State} */
  start() {
    const { start, script, first, rounds } = this.game;
    const [red, blue] = [setOf(start.red), setOf(start.blue)];
    const clock = script ? { time: 0 } : this.#turnOf(first, rounds);
    return this.#passIfStuck({ red, blue, free: this.board & ~red & ~blue, clock });
  }

  /** @param {Side} mover @param {number | null} rounds */
  #turnOf(mover, rounds) {
    return { mover, due: this.game.bias[mover], rounds };
  }

  /** Who is to move, unless time is up. @param {Clock} clock @returns {Side | undefined} */
  mover(clock) {
    if ("time" in clock) return this.game.script?.turns[clock.time];
    return clock.rounds === 0 ? undefined : clock.mover;
  }

  /** @param {Clock} clock @returns {Clock} */
  afterTurn(clock) {
    if ("time" in clock) return { time: clock.time + 1 };
    const { mover, rounds } = clock;
    return this.#turnOf(opponent(mover), mover === "red" && rounds !== null ? rounds - 1 : rounds);
  }

  /** The forbidden set that this claim would complete, or the empty set.
   * @param {State} state @param {Side} side @param {number} cell */
  breach(state, side, cell) {
    if (side === "blue" && !this.bansUnion && !this.isOwnBan) return 0n;
    return this.forbidden.completed(this.bansUnion ? state.red | state.blue : state[side], cell);
  }

  /** @param {State} state @param {Side} side */
  #isStuck(state, side) {
    return cellsOf(state.free).every((cell) => this.breach(state, side, cell) !== 0n);
  }

  /** The free cells that are legal for Red or, under own-ban, for either player.
   * @param {State} state */
  inPlay(state) {
    const sides = this.isOwnBan ? SIDES : SIDES.slice(0, 1);
    const free = cellsOf(state.free);
    return setOf(free.filter((cell) => sides.some((side) => !this.breach(state, side, cell))));
  }

  /** Whether the mover may make this move, in a game that is not over.
   * @param {State} state @param {Move} move */
  isLegal(state, move) {
    const { clock } = state;
    const mover = this.mover(clock);
    if (mover === undefined) return false;
    if (move === null) return "due" in clock && clock.due === 0 && state.free !== 0n;
    const first = "time" in clock && clock.time === 0 ? this.game.script?.firstMoves : undefined;
    if (first?.length && !first.includes(move)) return false;
    return has(state.free, move) && !this.breach(state, mover, move);
  }

  /** @param {State} state */
  legalCells(state) {
    return cellsOf(state.free).filter((cell) => this.isLegal(state, cell));
  }

  /** @param {State} state @returns {Move[]} */
  legalMoves(state) {
    return [...cellsOf(state.free), null].filter((move) => this.isLegal(state, move));
  }

  /** @param {State} state */
  canMove(state) {
    return cellsOf(state.free).some((cell) => this.isLegal(state, cell));
  }

  /** @param {State} state @param {Move} move @returns {State} */
  play(state, move) {
    const { clock } = state;
    const next = { ...state, clock: this.afterTurn(clock) };
    if (move !== null) {
      next.free &= ~bit(move);
      next[this.mover(clock) ?? "red"] |= bit(move);
      if ("due" in clock && (clock.due > 1 || this.isMonotone)) {
        next.clock = { ...clock, due: Math.max(clock.due - 1, 0) };
      }
    }
    return this.#passIfStuck(next);
  }

  /** @param {State} state */
  #passIfStuck(state) {
    const mover = this.isOwnBan && this.mover(state.clock);
    const passes = mover && this.#isStuck(state, mover) && !this.#isStuck(state, opponent(mover));
    return passes ? { ...state, clock: this.afterTurn(state.clock) } : state;
  }

  /** The cells in which Red's targets count. @param {State} state */
  scored(state) {
    return this.countsUnion ? state.red | state.blue : state.red;
  }

  /** @param {State} state */
  #blueHasTarget(state) {
    return this.isStrong && this.blueTargets.occursIn(state.blue);
  }

  /** A win-or-lose game stops at the first whole target. @param {State} state */
  isOver(state) {
    if (!this.canMove(state) || (this.blueOnlyBlocks && this.#isStuck(state, "red"))) return true;
    if (this.hasScore || this.isLastMove) return false;
    return this.targets.occursIn(state.red) || this.#blueHasTarget(state);
  }

  /** The result if the game ended here: the score, or 1 for Red's win. @param {State} state */
  result(state) {
    if (this.hasScore) return this.targets.inside(this.scored(state)).length;
    if (this.isLastMove) return Number(this.mover(state.clock) === "blue");
    if (this.isStrong) {
      const [red, blue] = [this.targets.occursIn(state.red), this.#blueHasTarget(state)];
      return Number(this.isAvoidance ? blue && !red : red && !blue);
    }
    return Number(this.targets.occursIn(state.red) !== this.isAvoidance);
  }

  /** The claims that the mover still has to make in this turn, if the cells last.
   * @param {Clock} clock */
  due(clock) {
    if ("due" in clock) return clock.due;
    const turns = this.game.script?.turns.slice(clock.time) ?? [];
    return [...turns, undefined].findIndex((side) => side !== turns[0]);
  }

  /** The sets that this side plays for, or against. @param {Side} side */
  targetsOf(side) {
    return side === "blue" && this.isStrong ? this.blueTargets : this.targets;
  }

  /** The most claims that can still count for a side, when this many cells are in play.
   * @param {Clock} clock @param {number} cells @param {Side} side */
  claimsLeft(clock, cells, side = "red") {
    let claims = 0;
    for (; cells > 0 && this.mover(clock); clock = this.afterTurn(clock)) {
      const taken = "due" in clock ? Math.min(cells, clock.due) : 1;
      cells -= taken;
      if (this.mover(clock) === side || this.countsUnion) claims += taken;
    }
    return claims;
  }
}
