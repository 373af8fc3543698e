// The targets of a game, or its forbidden sets.

import { adjacency, bit, cellsOf, ends, isSubset, range, setOf } from "./cells.js";
import { finderOf } from "./copies.js";

export class Family {
  /** @type {(held: Cells) => Search} */
  #prepare;
  /** @type {{ held: Cells, search: Search } | undefined} */
  #latest;

  /** @param {StatedFamily} stated @param {Game} game */
  constructor(stated, game) {
    this.stated = stated;
    /** The members, unless they are the copies of a pattern. */
    this.listed = "sets" in stated ? stated.sets.map(setOf) : [];
    this.isEmpty = ("sets" in stated ? stated.sets : stated.patterns).length === 0;
    this.#prepare =
      "sets" in stated
        ? listedSearch(this.listed, game.cells.length)
        : graphSearch(stated.patterns, game.labels.length);
  }

  /** @param {Cells} held */
  #within(held) {
    if (this.#latest?.held !== held) this.#latest = { held, search: this.#prepare(held) };
    return this.#latest.search;
  }

  /** A member made of `cell` and cells of `held`, or the empty set.
   * @param {Cells} held @param {number} cell */
  completed(held, cell) {
    let found = 0n;
    if (!this.isEmpty) this.#within(held)(cell, (member) => (found = member) !== 0n);
    return found;
  }

  /** The members made of `cell` and cells of `held`, up to a limit.
   * @param {Cells} held @param {number} cell */
  through(held, cell, limit = Infinity) {
    /** @type {Map<string, Cells>} Engines hash a long number by its lowest word alone. */
    const members = new Map();
    this.#within(held)(cell, (member) => members.set(member.toString(32), member).size >= limit);
    return [...members.values()];
  }

  /** The members that adding `more` to `held` completes. @param {Cells} more @param {Cells} held */
  inside(more, held = 0n) {
    return cellsOf(more & ~held).flatMap((cell) => {
      const members = this.through(held, cell);
      held |= bit(cell);
      return members;
    });
  }

  /** Whether adding `more` to `held` completes a member. @param {Cells} more @param {Cells} held */
  occursIn(more, held = 0n) {
    return cellsOf(more & ~held).some((cell) => this.completed(held | more, cell) !== 0n);
  }
}

/** @param {Cells[]} sets @param {number} cells @returns {(held: Cells) => Search} */
function listedSearch(sets, cells) {
  /** @type {Cells[][]} */
  const through = range(cells).map(() => []);
  for (const member of sets) cellsOf(member).forEach((cell) => through[cell].push(member));
  return (held) => (cell, visit) => {
    const usable = held | bit(cell);
    return through[cell].some((member) => isSubset(member, usable) && visit(member));
  };
}

/** @param {Pattern[]} patterns @param {number} vertices @returns {(held: Cells) => Search} */
function graphSearch(patterns, vertices) {
  const finders = patterns.map(finderOf);
  return (held) => {
    const graph = adjacency(cellsOf(held).map(ends), vertices);
    return (cell, visit) => finders.some((find) => find(graph, ends(cell), visit));
  };
}
