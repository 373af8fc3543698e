// How a graph board is drawn, so that no edge runs under a vertex that is not its end.

import { adjacency, cellsOf, ends, range, sizeOf } from "../game/cells.js";
import { namedPlaces } from "./grid.js";
import { boxOf, byDistance, distanceToPath, isClear, onCircle, scaled } from "./layout.js";

/** @import { Rules } from "../game/rules.js" */
/** @import { Point } from "./layout.js" */

/** `radius` is that of a vertex. `bend` is how far the middles of edges give way to the centre.
 * @typedef {{ points: Point[], radius: number, bend: number }} Embedding */

/** Drawings are about twice this wide. */
const REACH = 100;
/** An edge keeps this many radii from the centres of other vertices. */
const CLEARANCE = 1.55;

/** @type {WeakMap<Rules, Embedding>} */
const embeddings = new WeakMap();

/** The same in every picture of a game. @param {Rules} rules */
export function embeddingOf(rules) {
  const embedding = embeddings.get(rules) ?? flatEmbedding(rules) ?? roundEmbedding(rules.vertices);
  embeddings.set(rules, embedding);
  return embedding;
}

/** The more edges there are, the finer each is drawn. @param {Rules} rules */
export const penOf = (rules) => Math.min(1, 45 / sizeOf(rules.board)) ** 0.3;

/** A host by the grid that its labels name, or by its distances, if straight edges are then clear.
 * @param {Rules} rules @returns {Embedding | undefined} */
function flatEmbedding(rules) {
  if (rules.isClique) return undefined;
  const edges = cellsOf(rules.board).map(ends);
  for (const places of [
    namedPlaces(rules.game.labels),
    byDistance(adjacency(edges, rules.vertices)),
  ]) {
    if (!places) continue;
    const unit = (2 * REACH) / Math.max(...boxOf(places).slice(2));
    const [points, radius] = [scaled(places, unit), Math.min(10, unit / 4)];
    if (isClear(points, edges, CLEARANCE * radius)) return { points, radius, bend: 0 };
  }
  return undefined;
}

/** On a circle, with edges that bend inwards no more than they must.
 * @param {number} vertices @returns {Embedding} */
export function roundEmbedding(vertices) {
  const embedding = {
    points: scaled(onCircle(vertices), REACH),
    radius: Math.min(10, 190 / vertices),
    bend: 0,
  };
  const grazes = (/** @type {number} */ v) => {
    const path = edgePath(embedding, 0, v);
    return embedding.points
      .slice(1, v)
      .some((point) => distanceToPath(point, path) < CLEARANCE * embedding.radius);
  };
  while (
    range(Math.floor(vertices / 2) + 1)
      .slice(2)
      .some(grazes)
  )
    embedding.bend += 0.01;
  return embedding;
}

/** An edge's ends, and between them the control point of its curve.
 * @param {Embedding} embedding @param {number} u @param {number} v @returns {Point[]} */
export function edgeCurve({ points, bend }, u, v) {
  const [[a, b], [c, d]] = [points[u], points[v]];
  const isRim = [1, points.length - 1].includes(Math.abs(u - v));
  const pull = isRim ? 0.5 : (1 - bend) / 2;
  return [points[u], [pull * (a + c), pull * (b + d)], points[v]];
}

/** Points along an edge. @param {Embedding} embedding @param {number} u @param {number} v
 * @returns {Point[]} */
export function edgePath(embedding, u, v) {
  const PIECES = 16;
  const [from, via, to] = edgeCurve(embedding, u, v);
  return range(PIECES + 1).map((piece) => {
    const t = piece / PIECES;
    const [x, y] = [0, 1].map(
      (axis) => (1 - t) ** 2 * from[axis] + 2 * t * (1 - t) * via[axis] + t * t * to[axis],
    );
    return [x, y];
  });
}
