// Sets of cells, cells as edges, and maps between labellings.

/** @param {number} cell */
export const bit = (cell) => 1n << BigInt(cell);

/** @param {Cells} set @param {number} cell */
export const has = (set, cell) => (set & bit(cell)) !== 0n;

/** @param {Cells} set @param {Cells} other */
export const isSubset = (set, other) => (set & other) === set;

/** @param {number[]} cells */
export const setOf = (cells) => cells.reduce((set, cell) => set | bit(cell), 0n);

/** The cells that some moves claim. @param {Move[]} moves */
export const claimedBy = (moves) => setOf(moves.filter((move) => move !== null));

/** @param {number} length */
export const range = (length) => Array.from({ length }, (_, index) => index);

/** @param {Cells} set */
export function cellsOf(set) {
  const cells = [];
  for (let base = 0; set !== 0n; base += 32, set >>= 32n) {
    for (let word = Number(BigInt.asIntN(32, set)); word !== 0; word &= word - 1) {
      cells.push(base + 31 - Math.clz32(word & -word));
    }
  }
  return cells;
}

/** @param {Cells} set */
export const sizeOf = (set) => cellsOf(set).length;

/** @param {number} u @param {number} v @returns {number} */
export const edge = (u, v) => (u > v ? edge(v, u) : (v * (v - 1)) / 2 + u);

/** @param {number} cell @returns {Edge} */
export function ends(cell) {
  const v = Math.floor((1 + Math.sqrt(1 + 8 * cell)) / 2);
  return [cell - (v * (v - 1)) / 2, v];
}

/** @param {Cells} edges @param {number} vertex */
export const degree = (edges, vertex) =>
  cellsOf(edges).filter((cell) => ends(cell).includes(vertex)).length;

/** The neighbours of each vertex. @param {Edge[]} edges @param {number} vertices */
export function adjacency(edges, vertices) {
  /** @type {number[][]} */
  const neighbours = range(vertices).map(() => []);
  for (const [u, v] of edges) {
    neighbours[u].push(v);
    neighbours[v].push(u);
  }
  return neighbours;
}

/** @param {CellMap} map @param {Cells} set */
export const image = (map, set) => setOf(cellsOf(set).map((cell) => map[cell]));

/** @param {CellMap} map @param {Cells | StatedCells} set */
export const pullBack = (map, set) => image(inverse(map), BigInt(set));

/** @param {number[]} map */
export function inverse(map) {
  const sources = map.slice();
  map.forEach((target, source) => (sources[target] = source));
  return sources;
}

/** The map followed by a permutation of the vertices. No images stand for the identity.
 * @param {CellMap} map @param {number[]} images */
export function relabelled(map, images) {
  if (images.length === 0) return map;
  return map.map((cell) => {
    const [u, v] = ends(cell);
    return edge(images[u], images[v]);
  });
}

/** The map followed by a swap. @param {number[]} map @param {number} a @param {number} b */
export const swapped = (map, a, b) => map.map((x) => (x === a ? b : x === b ? a : x));

/** The first item with the highest score.
 * @template T @param {T[]} items @param {(item: T) => number} score */
export function best(items, score) {
  const scores = items.map(score);
  return items[scores.reduce((top, value, at) => (value > scores[top] ? at : top), 0)];
}

/** For what the checked proof guarantees to exist. @template T @param {T | undefined | null} found */
export function certain(found) {
  if (found === undefined || found === null) throw new Error("The proof has no answer here.");
  return found;
}
