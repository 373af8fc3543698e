// The board, drawn the same way in every picture: a graph, a grid, or a row of cells.

import { cellsOf, edge, ends, has } from "../game/cells.js";
import { moveName } from "../words/names.js";
import { html, svg } from "./dom.js";
import { edgeCurve, embeddingOf, penOf } from "./embedding.js";
import { gridOf, inRows } from "./grid.js";
import { boxOf } from "./layout.js";

/** @import { Rules } from "../game/rules.js" */
/** @import { Embedding } from "./embedding.js" */
/** @import { Grid } from "./grid.js" */
/** @import { Point } from "./layout.js" */

/** `parts` are the vertices of a graph, or else the cells. `point` marks cells for a moment.
 * @typedef {{ node: HTMLElement | SVGElement, parts: (HTMLElement | SVGElement)[],
 *   show(layers: Layers): void, point(cells: Cells): void }} Figure */

/** @type {WeakMap<Rules, Grid | undefined>} */
const grids = new WeakMap();

/** The grid that a listed board has, if any. @param {Rules} rules */
export function boardGrid(rules) {
  const { cells, numbers, targets } = rules.game;
  if (!grids.has(rules)) {
    grids.set(
      rules,
      "sets" in targets && !numbers ? gridOf(cells.map(String), targets.sets) : undefined,
    );
  }
  return grids.get(rules);
}

/** @param {Rules} rules @returns {Figure} */
export const figureOf = (rules) => (rules.vertices > 0 ? graphFigure(rules) : cellFigure(rules));

/** @param {Rules} rules @param {Layers} layers */
export function stillBoard(rules, layers) {
  const figure = figureOf(rules);
  figure.show(layers);
  figure.node.classList.add("still");
  return figure.node;
}

/** @param {Point[]} points @param {number} margin @param {string} description @param {Node[]} content */
export const canvas = (points, margin, description, ...content) =>
  svg(
    "svg",
    { viewBox: boxOf(points, margin).join(" "), role: "img", "aria-label": description },
    ...content,
  );

/** @param {Embedding} embedding @param {Edge} joined @param {Role} role */
export function stroke(embedding, [u, v], role) {
  const [from, via, to] = edgeCurve(embedding, u, v);
  return svg("path", { d: `M${from}Q${via} ${to}`, class: role, "data-cell": edge(u, v) });
}

/** A disc with a label, which shrinks to fit and is whole in the tooltip.
 * @param {Point} point @param {number} r @param {string} label @param {string} tooltip */
export function disc([x, y], r, label, tooltip = label) {
  const letters = [...label];
  const shown = letters.length > 6 ? `${letters.slice(0, 5).join("")}…` : label;
  const size = r * Math.min(1.1, 3 / Math.min(letters.length, 6));
  return svg(
    "g",
    { class: "vertex", transform: `translate(${x} ${y})`, "aria-label": tooltip },
    svg("title", {}, tooltip),
    svg("circle", { r }),
    svg("text", { "font-size": size }, shown),
  );
}

/** @param {Rules} rules @returns {Figure} */
function graphFigure(rules) {
  const embedding = embeddingOf(rules);
  const { points, radius } = embedding;
  const parts = rules.game.labels.map((label, vertex) => disc(points[vertex], radius, label));
  const [drawn, pointed] = [svg("g"), svg("g")];
  const node = canvas(points, radius + 3, "The board", drawn, pointed, ...parts);
  node.classList.add("figure");
  node.style.setProperty("--pen", `${penOf(rules)}`);
  /** @param {Layers} layers */
  const strokes = (layers) =>
    layers.flatMap(([role, cells]) =>
      cellsOf(cells).map((cell) => stroke(embedding, ends(cell), role)),
    );
  return {
    node,
    parts,
    show: (layers) => drawn.replaceChildren(...strokes(layers)),
    point: (cells) => pointed.replaceChildren(...strokes([["pointed", cells]])),
  };
}

/** @param {Rules} rules @returns {Figure} */
function cellFigure(rules) {
  const parts = cellsOf(rules.board).map((cell) =>
    html("span", { "data-cell": cell }, moveName(rules, cell)),
  );
  const node = html("div", { class: "figure cells" }, ...parts);
  const letters = Math.max(...parts.map(({ textContent }) => textContent.length));
  // Long names are left to run on as words do.
  const grid = boardGrid(rules) ?? (letters <= 4 ? inRows(parts.length) : undefined);
  if (grid) {
    node.style.setProperty("--letters", `${Math.max(letters, 2)}`);
    const halves = grid.places.map(([x, y]) => 2 * x + (grid.isHex ? y : 0));
    node.classList.add(grid.isHex ? "hex" : "square", "grid");
    node.style.setProperty("--halves", `${Math.max(...halves) + 2}`);
    parts.forEach(
      ({ style }, cell) =>
        (style.gridArea = `${grid.places[cell][1] + 1} / ${halves[cell] + 1} / auto / span 2`),
    );
  }
  /** @param {Layers} layers @param {number} cell */
  const roles = (layers, cell) =>
    layers.flatMap(([role, cells]) => (has(cells, cell) ? [role] : []));
  return {
    node,
    parts,
    show: (layers) =>
      parts.forEach((part, cell) => (part.className = ["cell", ...roles(layers, cell)].join(" "))),
    point: (cells) =>
      parts.forEach((part, cell) => part.classList.toggle("pointed", has(cells, cell))),
  };
}
