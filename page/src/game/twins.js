// Two vertices are twins if swapping them preserves each of some sets of edges.

import { cellsOf, edge, ends, range, swapped } from "./cells.js";

/** The least twin of each vertex. @param {Cells[]} sets @param {number} vertices */
export function twinsOf(sets, vertices) {
  if (vertices === 0) return [];
  const colours = new Uint32Array((vertices * (vertices - 1)) / 2);
  sets.forEach((set, at) => cellsOf(set).forEach((cell) => (colours[cell] |= 1 << at)));
  const all = range(vertices);
  return all.map((v) =>
    all.findIndex((u) =>
      all.every((w) => w === u || w === v || colours[edge(u, w)] === colours[edge(v, w)]),
    ),
  );
}

/** The same number for cells that swaps of twins take to each other.
 * @param {number[]} twins @param {number} cell */
export function kindOf(twins, cell) {
  if (twins.length === 0) return cell;
  const [a, b] = ends(cell).map((v) => twins[v]);
  return Math.min(a, b) * twins.length + Math.max(a, b);
}

/** Swaps of twins that take one cell to another of its kind, as the images of the vertices.
 * @param {number[]} twins @param {number} from @param {number} to */
export function twinSwap(twins, from, to) {
  if (from === to) return [];
  const [u, v] = ends(from);
  const [x, y] = twins[u] === twins[ends(to)[0]] ? ends(to) : ends(to).reverse();
  const images = swapped(range(twins.length), u, x);
  return swapped(images, images[v], y);
}
