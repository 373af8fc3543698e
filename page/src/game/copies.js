// The copies of a pattern through an edge of a graph. A copy may be shown more than once.

import { adjacency, best, bit, edge, range, setOf } from "./cells.js";
import { twinsOf } from "./twins.js";

/** @typedef {(graph: number[][], through: Edge, visit: Visit) => boolean} Finder */
/** A vertex of a pattern: the earlier ones that it is joined to, and one whose image is less.
 * @typedef {{ joined: number[], above: number }} Slot */

/** @param {Pattern} pattern @returns {Finder} */
export function finderOf(pattern) {
  if (pattern === "spanning-tree") return findTrees;
  if (typeof pattern === "string") {
    return (graph, through, visit) => findCycles(graph, through, pattern === "odd-cycles", visit);
  }
  const layouts = layoutsOf(pattern);
  return (graph, [u, v], visit) => layouts.some((slots) => placeNext(graph, slots, [u, v], visit));
}

/** An order of placing for each way, up to twins, to lay an edge of the pattern on a given one.
 * @param {Edge[]} edges @returns {Slot[][]} */
function layoutsOf(edges) {
  const neighbours = adjacency(edges, Math.max(...edges.flat()) + 1);
  const twins = twinsOf([setOf(edges.map(([u, v]) => edge(u, v)))], neighbours.length);
  const arcs = edges.flatMap(([u, v]) => [
    [u, v],
    [v, u],
  ]);
  const kinds = new Map(arcs.map(([u, v]) => [`${twins[u]} ${twins[v]}`, [u, v]]));
  return [...kinds.values()].map((order) => {
    const placed = (/** @type {number} */ v) => order.includes(v);
    let left = range(neighbours.length).filter((v) => neighbours[v].length > 0 && !placed(v));
    for (; left.length > 0; left = left.filter((v) => !placed(v))) {
      order.push(best(left, (v) => neighbours[v].filter(placed).length));
    }
    return order.map((v, at) => ({
      joined: range(at).filter((i) => neighbours[v].includes(order[i])),
      above: order.findLastIndex((u, i) => i >= 2 && i < at && twins[u] === twins[v]),
    }));
  });
}

/** @param {number[][]} graph @param {Slot[]} slots @param {number[]} images @param {Visit} visit
 * @returns {boolean} */
function placeNext(graph, slots, images, visit) {
  if (images.length === slots.length) {
    const edges = slots.flatMap((slot, at) => slot.joined.map((i) => edge(images[i], images[at])));
    return visit(setOf(edges));
  }
  const { joined, above } = slots[images.length];
  const choices = joined.length > 0 ? graph[images[joined[0]]] : range(graph.length);
  return choices.some(
    (v) =>
      (above < 0 || v > images[above]) &&
      !images.includes(v) &&
      joined.every((i) => graph[v].includes(images[i])) &&
      placeNext(graph, slots, [...images, v], visit),
  );
}

/** @param {number[][]} graph @param {Edge} through @param {boolean} onlyOdd @param {Visit} visit */
function findCycles(graph, [home, start], onlyOdd, visit) {
  /** @param {number[]} path @param {Cells} edges @returns {boolean} */
  function extend(path, edges) {
    const tip = path[path.length - 1];
    const mayClose = path.length > 2 && !(onlyOdd && path.length % 2 === 0);
    return graph[tip].some((v) =>
      v === home
        ? mayClose && visit(edges | bit(edge(tip, v)))
        : !path.includes(v) && extend([...path, v], edges | bit(edge(tip, v))),
    );
  }
  return extend([home, start], bit(edge(home, start)));
}

/** An edge that leaves the tree so far is taken, or else banned from then on. @type {Finder} */
function findTrees(graph, [a, b], visit) {
  /** @param {number[]} inside @param {Cells} tree @param {number[]} banned @returns {boolean} */
  function grow(inside, tree, banned) {
    if (inside.length === graph.length) return visit(tree);
    const exits = (/** @type {number} */ u) => graph[u].filter((v) => !banned.includes(edge(u, v)));
    const reached = new Set(inside);
    for (const u of reached) exits(u).forEach((v) => reached.add(v));
    if (reached.size < graph.length) return false;
    const [[v, cell]] = inside.flatMap((u) =>
      exits(u).flatMap((w) => (inside.includes(w) ? [] : [[w, edge(u, w)]])),
    );
    return grow([...inside, v], tree | bit(cell), banned) || grow(inside, tree, [...banned, cell]);
  }
  return grow([a, b], bit(edge(a, b)), []);
}
