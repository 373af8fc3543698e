// Choosing a cell by pointer or keyboard. Choosing never claims: a button does that.

import { bit, cellsOf, edge, ends, has } from "../game/cells.js";
import { onKey } from "./dom.js";
import { edgePath, embeddingOf, penOf } from "./embedding.js";
import { distance, distanceToPath } from "./layout.js";

/** @import { Rules } from "../game/rules.js" */
/** @import { Figure } from "./figure.js" */

/** A cell with the others that may have been meant, or one end of an edge, or nothing.
 * @typedef {{ cell?: number, near?: number[], end?: number }} Selection */

/** How near a click must be, in the units of the drawing: to an edge, to a claimed edge that is
 * drawn over it, to another that may have been meant, and to the rim of a vertex. */
const NEAR = { edge: 7, claimed: 1.3, rival: 3.5, firstEnd: 2.5, secondEnd: 20 };

export class Picker {
  /** @type {Selection} */
  selection = {};
  /** The cells that are drawn on top. */
  claimed = 0n;

  /** @param {Rules} rules @param {Figure} figure @param {() => void} changed */
  constructor(rules, figure, changed) {
    this.figure = figure;
    this.changed = changed;
    figure.node.setAttribute("role", "group");
    figure.node.classList.add("live");
    figure.parts.forEach((part, at) => {
      const press = () => this.select(rules.vertices > 0 ? this.#withEnd(at) : { cell: at });
      onKey(part, press);
      // A screen reader's click has no count, and no pointer.
      part.addEventListener("click", (event) => {
        if (rules.vertices === 0 || (event instanceof MouseEvent && event.detail === 0)) press();
      });
    });
    if (figure.node instanceof SVGSVGElement) this.#followPointer(rules, figure.node);
  }

  /** @param {Selection} selection */
  select(selection) {
    this.selection = selection;
    const pressed = this.figure.node instanceof SVGElement ? selection.end : selection.cell;
    this.figure.parts.forEach((part, at) => part.setAttribute("aria-pressed", `${at === pressed}`));
    this.figure.point(0n);
    this.changed();
  }

  /** @param {number} vertex @returns {Selection} */
  #withEnd(vertex) {
    const { end } = this.selection;
    return end === undefined ? { end: vertex } : end === vertex ? {} : { cell: edge(end, vertex) };
  }

  /** @param {Rules} rules @param {SVGSVGElement} node */
  #followPointer(rules, node) {
    const embedding = embeddingOf(rules);
    const paths = cellsOf(rules.board).map((cell) => ({
      cell,
      path: edgePath(embedding, ...ends(cell)),
    }));
    /** @param {PointerEvent} event @returns {Selection} */
    const pointedAt = ({ clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
        node.getScreenCTM()?.inverse(),
      );
      const gaps = embedding.points.map((point) => distance([x, y], point) - embedding.radius);
      const vertex = gaps.indexOf(Math.min(...gaps));
      // With one end chosen only the other is looked for, so a near miss finds no stray edge.
      if (this.selection.end !== undefined)
        return gaps[vertex] < NEAR.secondEnd ? this.#withEnd(vertex) : {};
      if (gaps[vertex] < NEAR.firstEnd) return { end: vertex };

      const edges = paths.map(({ cell, path }) => ({ cell, gap: distanceToPath([x, y], path) }));
      const near = edges.filter(({ gap }) => gap < NEAR.edge).sort((a, b) => a.gap - b.gap);
      const hit =
        near.find(
          ({ cell, gap }) => gap < NEAR.claimed * penOf(rules) && has(this.claimed, cell),
        ) ?? near[0];
      const rivals = near.filter((other) => other !== hit && other.gap < hit.gap + NEAR.rival);
      return { cell: hit?.cell, near: rivals.map(({ cell }) => cell) };
    };

    // A click's own place is rounded to pixels, and on touch it may be moved to a nearby button.
    /** @type {Selection} */
    let pressed = {};
    node.addEventListener("pointerdown", (event) => (pressed = pointedAt(event)));
    node.addEventListener("click", ({ detail }) => {
      const undoesItself =
        detail > 1 && (pressed.cell === undefined || pressed.cell === this.selection.cell);
      if (detail > 0 && !undoesItself) this.select(pressed);
    });
    node.addEventListener("pointerleave", () => this.figure.point(0n));
    node.addEventListener("pointermove", (event) => {
      const { cell } = pointedAt(event);
      this.figure.point(cell === undefined ? 0n : bit(cell) & rules.board);
    });
  }
}
