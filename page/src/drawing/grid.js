// Finds the grid of a listed board: from the names of its cells, or else from its targets.

import { certain, range } from "../game/cells.js";
import { boxOf } from "./layout.js";

/** @import { Point } from "./layout.js" */

/** The column and row of each cell. A hexagonal grid has each row half a cell further right.
 * @typedef {{ places: Point[], isHex: boolean }} Grid */

const SQUARE_STEPS = ["1,0", "0,1"];
const HEX_STEPS = [...SQUARE_STEPS, "1,-1"];
const KING_STEPS = [...HEX_STEPS, "1,1"];

/** @param {string[]} names @param {number[][]} sets @returns {Grid | undefined} */
export function gridOf(names, sets) {
  const places = namedPlaces(names) ?? impliedPlaces(names.length, sets);
  if (!places) return undefined;
  const joinedBy = (/** @type {string[]} */ steps) =>
    sets.every((set) =>
      isJoined(
        set.map((cell) => places[cell]),
        steps,
      ),
    );
  return { places, isHex: joinedBy(HEX_STEPS) && !joinedBy(SQUARE_STEPS) };
}

/** Rows of at most ten, for cells that have no grid of their own. @param {number} count @returns {Grid} */
export function inRows(count) {
  const width = count > 10 && count < 20 ? Math.ceil(count / 2) : 10;
  return { places: rowByRow(count, width), isHex: false };
}

/** @param {number} count @param {number} width @returns {Point[]} */
const rowByRow = (count, width) =>
  range(count).map((cell) => [cell % width, Math.floor(cell / width)]);

/** Reads a column and a row from names such as b3, and a row and a column from r3c2, (3, 2) or 32.
 * @param {string[]} names @returns {Point[] | undefined} */
export function namedPlaces(names) {
  const forms = [/^([a-z])(\d+)$/i, /^\D*(\d+)\D+(\d+)\D*$/, /^\D*(\d)(\d)$/];
  const form = forms.find((pattern) => names.every((name) => pattern.test(name)));
  if (!form) return undefined;
  const pairs = names.map((name) => {
    const [, first, second] = certain(name.match(form));
    return form === forms[0]
      ? [parseInt(first, 36), Number(second)]
      : [Number(second), Number(first)];
  });
  const [left, top, width, height] = boxOf(/** @type {Point[]} */ (pairs));
  const area = (width + 1) * (height + 1);
  // Two digits may just be a number, unless they fill their grid.
  const isFilled =
    form === forms[2] ? area === names.length && width < 9 : area <= 2 * names.length;
  const isGrid =
    width > 0 && height > 0 && isFilled && new Set(pairs.map(String)).size === names.length;
  return isGrid ? pairs.map(([x, y]) => [x - left, y - top]) : undefined;
}

/** Cells that are listed row by row, if the sets have the symmetry of a grid of some width.
 * @param {number} count @param {number[][]} sets @returns {Point[] | undefined} */
function impliedPlaces(count, sets) {
  const key = (/** @type {number[]} */ set) => set.toSorted((a, b) => a - b).join();
  const keys = new Set(sets.map(key));
  const keeps = (/** @type {(cell: number) => number} */ map) =>
    sets.every((set) => keys.has(key(set.map(map))));
  if (sets.length < 2 || !keeps((cell) => count - 1 - cell)) return undefined;

  const widths = range(count).filter(
    (width) => width >= 3 && count % width === 0 && count >= 3 * width,
  );
  const skew = (/** @type {number} */ width) => Math.abs(Math.log((width * width) / count));
  for (const width of widths.sort((a, b) => skew(a) - skew(b))) {
    const places = rowByRow(count, width);
    const isMirrored = keeps((cell) => cell + width - 1 - 2 * (cell % width));
    if (
      isMirrored ||
      sets.every((set) =>
        isJoined(
          set.map((cell) => places[cell]),
          KING_STEPS,
        ),
      )
    )
      return places;
  }
  return undefined;
}

/** Whether such steps, taken either way, lead from any place to any other.
 * @param {Point[]} places @param {string[]} steps */
function isJoined(places, steps) {
  const reached = new Set(places.slice(0, 1));
  for (const [x, y] of reached) {
    const isNext = (/** @type {Point} */ [a, b]) =>
      steps.includes(`${a - x},${b - y}`) || steps.includes(`${x - a},${y - b}`);
    places.filter(isNext).forEach((place) => reached.add(place));
  }
  return reached.size === places.length;
}
