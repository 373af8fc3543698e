// Keeps the reader's games in the browser, where neither a reload nor Back can lose them.

/** @import { Proof } from "../strategy/proof.js" */

/** The side that the reader plays, and the reader's own moves in the game as each side.
 * @typedef {{ reader?: Side } & Partial<BySide<Move[]>>} SavedPlay */

/** @param {Proof} proof */
const storageKey = ({ about }) => `cbsolve ${location.pathname} ${about.game.text}`;

/** @param {Proof} proof @returns {SavedPlay} */
export function savedPlay(proof) {
  try {
    return JSON.parse(localStorage.getItem(storageKey(proof)) ?? "{}");
  } catch {
    return {};
  }
}

/** @param {Proof} proof @param {SavedPlay} play */
export function savePlay(proof, play) {
  try {
    localStorage.setItem(storageKey(proof), JSON.stringify(play));
  } catch {
    // A browser that refuses to store anything can still play.
  }
}
