// Where vertices are drawn.

import { best, inverse, range } from "../game/cells.js";

/** @typedef {[number, number]} Point */

/** @param {Point} from @param {Point} to */
export const distance = ([a, b], [c, d]) => Math.hypot(c - a, d - b);

/** @param {Point} point @param {Point[]} path straight from each to the next */
export function distanceToPath([x, y], path) {
  const toSegment = (/** @type {Point} */ [c, d], /** @type {number} */ at) => {
    const [a, b] = path[at];
    const along = ((x - a) * (c - a) + (y - b) * (d - b)) / ((c - a) ** 2 + (d - b) ** 2);
    const t = Math.min(1, Math.max(0, along));
    return Math.hypot(x - a - t * (c - a), y - b - t * (d - b));
  };
  return Math.min(...path.slice(1).map(toSegment));
}

/** @param {Point[]} points @param {number} factor @returns {Point[]} */
export const scaled = (points, factor) => points.map(([x, y]) => [factor * x, factor * y]);

/** The left, top, width and height of the least box around some points. @param {Point[]} points */
export function boxOf(points, margin = 0) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return [left, top, Math.max(...xs) + margin - left, Math.max(...ys) + margin - top];
}

/** On the unit circle, clockwise from the top. @param {number} count @returns {Point[]} */
export function onCircle(count) {
  const angles = range(count).map((at) => (2 * Math.PI * at) / count);
  return count === 1 ? [[0, 0]] : angles.map((angle) => [Math.sin(angle), -Math.cos(angle)]);
}

/** A path, from left to right. @param {number[][]} neighbours @returns {Point[]} */
export function zigzag(neighbours) {
  const order = new Set([neighbours.findIndex((list) => list.length === 1)]);
  for (const u of order) neighbours[u].forEach((v) => order.add(v));
  return inverse([...order]).map((at) => [0.75 * at, -0.66 * (at % 2)]);
}

/** A connected graph, with each side in a row. Nothing, unless it is bipartite.
 * @param {number[][]} neighbours @returns {Point[] | undefined} */
export function inTwoRows(neighbours) {
  const rows = new Map([[0, 0]]);
  for (const [u, row] of rows) {
    if (neighbours[u].some((v) => rows.get(v) === row)) return undefined;
    neighbours[u].forEach((v) => rows.set(v, 1 - row));
  }
  return neighbours.map((_, v) => {
    const row = [...rows.keys()].filter((u) => rows.get(u) === rows.get(v));
    return [row.indexOf(v) - row.length / 2, row.includes(0) ? 0 : 2.5];
  });
}

/** Whether no straight edge comes this near another vertex, and no two vertices twice as near.
 * @param {Point[]} points @param {Edge[]} edges @param {number} gap */
export const isClear = (points, edges, gap) =>
  points.every(
    (point, w) =>
      points.every((other, v) => v === w || distance(point, other) >= 2 * gap) &&
      edges.every(
        ([u, v]) => u === w || v === w || distanceToPath(point, [points[u], points[v]]) >= gap,
      ),
  );

/** Places a graph so that distances on the page follow those in it. Nothing, unless it is connected.
 * @param {number[][]} neighbours @returns {Point[] | undefined} */
export function byDistance(neighbours) {
  const all = range(neighbours.length);
  const hops = all.map((root) => {
    const reached = new Map([[root, 0]]);
    for (const [u, steps] of reached) {
      for (const v of neighbours[u]) if (!reached.has(v)) reached.set(v, steps + 1);
    }
    return all.map((v) => reached.get(v) ?? Infinity);
  });
  if (hops[0].includes(Infinity)) return undefined;

  // Two pairs of vertices that are far apart give the first guess its axes.
  const farthest = (/** @type {number} */ u) => best(all, (v) => hops[u][v]);
  const a = farthest(0);
  const b = farthest(a);
  const c = best(all, (v) => Math.min(hops[a][v], hops[b][v]) - neighbours[v].length / 100);
  const d = farthest(c);
  const points = onCircle(all.length).map(
    ([x, y], v) =>
      /** @type {Point} */ ([x + hops[a][v] - hops[b][v], y + hops[c][v] - hops[d][v]]),
  );
  for (let round = 0; round < 200; round++)
    all.forEach((u) => (points[u] = relaxed(points, u, hops[u])));
  return levelled(points, neighbours);
}

/** Where the other vertices would have this one, on average.
 * @param {Point[]} points @param {number} u @param {number[]} hops @returns {Point} */
function relaxed(points, u, hops) {
  const [x, y] = points[u];
  let [sumX, sumY, total] = [0, 0, 0];
  points.forEach(([a, b], v) => {
    if (v === u) return;
    const [weight, stretch] = [hops[v] ** -2, hops[v] / (Math.hypot(x - a, y - b) || 1)];
    sumX += weight * (a + (x - a) * stretch);
    sumY += weight * (b + (y - b) * stretch);
    total += weight;
  });
  return [sumX / total, sumY / total];
}

/** Turned so that some edge is level, and the whole as flat as that allows.
 * @param {Point[]} points @param {number[][]} neighbours */
function levelled(points, neighbours) {
  const turns = neighbours.map(([v], u) => {
    const angle = Math.atan2(points[v][1] - points[u][1], points[v][0] - points[u][0]);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return points.map(([x, y]) => /** @type {Point} */ ([x * cos + y * sin, y * cos - x * sin]));
  });
  return best(turns, (turned) => -boxOf(turned)[3]);
}
