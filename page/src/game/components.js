// The connected parts of graphs, up to isomorphism, and their usual names.

import { adjacency, cellsOf, edge, ends, range, setOf } from "./cells.js";
import { finderOf } from "./copies.js";

/** @import { Finder } from "./copies.js" */

/** A part with no usual name is told from others of its size by a number, its type.
 * @typedef {{ id: number, name: string, type?: number, edges: Edge[], neighbours: number[][] }} Component */

export class Catalogue {
  /** @type {Map<string, (Component & { find: import("./copies.js").Finder })[]>} */
  #byDegrees = new Map();
  /** @type {Map<string, number>} */
  #types = new Map();
  #count = 0;

  /** The parts of a graph, largest first. Isomorphic parts are one object.
   * @param {Cells} cells @param {number} vertices @returns {Component[]} */
  components(cells, vertices) {
    const edges = cellsOf(cells).map(ends);
    const neighbours = adjacency(edges, vertices);
    const [parts, seen] = [/** @type {Component[]} */ ([]), new Set()];
    for (const root of range(vertices).filter((v) => neighbours[v].length > 0)) {
      if (seen.has(root)) continue;
      const reached = new Set([root]);
      for (const u of reached) neighbours[u].forEach((v) => reached.add(v));
      const order = [...reached];
      order.forEach((v) => seen.add(v));
      const inside = edges.filter(([u]) => reached.has(u));
      parts.push(this.#entry(inside.map(([u, v]) => [order.indexOf(u), order.indexOf(v)])));
    }
    return parts.sort((a, b) => b.edges.length - a.edges.length || a.id - b.id);
  }

  /** @param {Edge[]} edges of a connected graph on the first vertices */
  #entry(edges) {
    const neighbours = adjacency(edges, Math.max(...edges.flat()) + 1);
    const around = neighbours.map((list) => list.map((v) => neighbours[v].length).sort());
    const degrees = around.map(String).sort().join(" ");
    const alike = this.#byDegrees.get(degrees) ?? [];
    // Between graphs with equally many edges, a copy is an isomorphism.
    let entry = alike.find(({ find }) => find(neighbours, edges[0], () => true));
    if (!entry) {
      const naming = this.#naming(neighbours, edges.length);
      entry = { id: this.#count++, ...naming, edges, neighbours, find: finderOf(edges) };
      this.#byDegrees.set(degrees, [...alike, entry]);
    }
    return entry;
  }

  /** @param {number[][]} neighbours @param {number} edges */
  #naming(neighbours, edges) {
    const [usual, n] = [usualName(neighbours, edges), neighbours.length];
    if (usual) return { name: usual };
    const name =
      edges < n ? `tree on ${n} vertices` : `graph with ${n} vertices and ${edges} edges`;
    const type = (this.#types.get(name) ?? 0) + 1;
    this.#types.set(name, type);
    return { name, type };
  }
}

/** @param {Component} component */
export const cellsOfComponent = ({ edges }) => setOf(edges.map(([u, v]) => edge(u, v)));

/** A name that no other graph has.
 * @param {number[][]} neighbours of a connected graph @param {number} edges */
function usualName(neighbours, edges) {
  const n = neighbours.length;
  const degrees = neighbours.map((list) => list.length).sort((a, b) => b - a);
  const isTree = edges === n - 1;
  if (2 * edges === n * (n - 1)) return ["edge", "triangle"][n - 2] ?? `clique on ${n} vertices`;
  if (degrees[0] === 2) return `${isTree ? "path" : "cycle"} on ${n} vertices`;
  if (isTree && degrees[1] === 1) return `star with ${edges} leaves`;
  if (isTree && degrees[2] === 1) {
    return `double star with ${degrees[0] - 1} and ${degrees[1] - 1} leaves`;
  }
  if (String(degrees) === "3,2,2,1") return "triangle with a pendant edge";
  if (String(degrees) === "3,3,2,2") return "diamond";
  const side = neighbours[0];
  const isAcross = (/** @type {number[]} */ list, /** @type {number} */ u) =>
    list.every((v) => side.includes(u) !== side.includes(v));
  const isBiclique = edges === side.length * (n - side.length) && neighbours.every(isAcross);
  return isBiclique
    ? `complete bipartite graph on ${degrees[n - 1]} and ${degrees[0]} vertices`
    : "";
}

/** Each different part, with how often it occurs. @param {Component[]} parts */
export const tally = (parts) =>
  [...new Set(parts)].map((part) => ({ part, count: parts.filter((p) => p === part).length }));
