// Graphs drawn apart from the board: shapes, patterns, and steps with their twins folded.

import { certain, edge, has, range } from "../game/cells.js";
import { cellsOfComponent, tally } from "../game/components.js";
import { twinsOf } from "../game/twins.js";
import { sentences, setName, shapeName, targetCount } from "../words/names.js";
import { html, svg } from "./dom.js";
import { roundEmbedding } from "./embedding.js";
import { canvas, disc, stillBoard, stroke } from "./figure.js";
import { boxOf, byDistance, inTwoRows, isClear, onCircle, scaled, zigzag } from "./layout.js";

/** @import { Component } from "../game/components.js" */
/** @import { Rules } from "../game/rules.js" */
/** @import { Proof } from "../strategy/proof.js" */

/** A connected graph, untangled. @param {Component} part */
function partPicture({ neighbours, edges, name }) {
  const n = neighbours.length;
  const crowd = Math.max(...neighbours.map((list) => list.length));
  const isPath = crowd === 2 && edges.length < n;
  const spread = isPath ? zigzag(neighbours) : certain(byDistance(neighbours));
  const unit = 30 + 1.5 * crowd;
  const flat = scaled(spread, unit);
  const rows = inTwoRows(neighbours);
  const points = isClear(flat, edges, 3.5)
    ? flat
    : rows
      ? scaled(rows, 24)
      : scaled(onCircle(n), Math.max(unit, 5 * n));
  const lines = edges.map(([u, v]) => svg("path", { d: `M${points[u]}L${points[v]}` }));
  const dots = points.map(([cx, cy]) => svg("circle", { cx, cy, r: 3.2 }));
  const picture = canvas(points, 5, name, ...lines, ...dots);
  picture.setAttribute("width", `${boxOf(points, 5)[2]}`);
  return picture;
}

/** @param {Component[]} parts */
export function partsPicture(parts) {
  const figures = tally(parts).map(({ part, count }) =>
    html("span", { class: "part" }, count > 1 ? `${count} ×` : "", partPicture(part)),
  );
  return html("div", { class: "parts" }, ...figures);
}

/** Some cells: untangled on a graph, and otherwise in their places.
 * @param {Proof} proof @param {Cells} cells @param {string} colour a class */
export function shapePicture(
  { rules, catalogue },
  cells,
  colour = rules.countsUnion ? "both" : "red",
) {
  if (rules.vertices === 0) return stillBoard(rules, [["red", cells]]);
  const picture = partsPicture(catalogue.components(cells, rules.vertices));
  picture.classList.add(colour);
  return picture;
}

/** A shape with its name, and its score as the sum over the parts where it is one.
 * @param {Proof} proof @param {Cells} cells */
export function captionedShape(proof, cells) {
  const { rules, catalogue } = proof;
  const parts = rules.vertices > 0 ? catalogue.components(cells, rules.vertices) : [];
  const name = html("b", {}, rules.vertices > 0 ? shapeName(parts) : setName(rules, cells));
  if (!rules.hasScore) return [shapePicture(proof, cells), name];
  const score = rules.targets.inside(cells).length;
  const terms = tally(parts).map(({ part, count }) => ({
    count,
    each: rules.targets.inside(cellsOfComponent(part)).length,
  }));
  const isSum =
    parts.length > 1 && terms.reduce((sum, { count, each }) => sum + count * each, 0) === score;
  const sum = terms.map(({ count, each }) => (count > 1 ? `${count} × ${each}` : each)).join(" + ");
  return [
    shapePicture(proof, cells),
    name,
    html("span", {}, sentences(isSum && `${sum} =`, targetCount(rules, score))),
  ];
}

/** A group of twins is one disc with their number. A loop stands for all edges among them.
 * @param {Rules} rules @param {Layers} layers */
export function foldedPicture({ vertices, game: { labels } }, layers) {
  const all = range(vertices);
  const twins = twinsOf(
    layers.map(([, set]) => set),
    vertices,
  );
  const groups = [...new Set(twins)].map((least) => all.filter((v) => twins[v] === least));
  const embedding = roundEmbedding(groups.length);
  const { points, radius } = embedding;
  const strokes = layers.flatMap(([role, cells]) =>
    groups.flatMap(([u, twin], i) => {
      const joined = range(i).filter((j) => has(cells, edge(u, groups[j][0])));
      /** @type {SVGElement[]} */
      const lines = joined.map((j) => stroke(embedding, [i, j], role));
      if (twin === undefined || !has(cells, edge(u, twin))) return lines;
      const [cx, cy] = groups.length > 1 ? scaled(points, 1 + radius / 80)[i] : [0, -1.25 * radius];
      return [...lines, svg("circle", { cx, cy, r: 0.8 * radius, class: `loop ${role}` })];
    }),
  );
  const discs = groups.map((group, at) => {
    const names = group.map((v) => labels[v]).join(", ");
    const node = disc(points[at], radius, group.length > 1 ? `×${group.length}` : names, names);
    node.classList.toggle("twins", group.length > 1);
    return node;
  });
  const picture = canvas(scaled(onCircle(4), 100), 25, "The step as a graph", ...strokes, ...discs);
  picture.classList.add("figure", "still");
  return picture;
}
